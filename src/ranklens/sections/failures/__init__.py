"""Does it matter how failed runs are counted?"""
