"""Who leads within each category of votes?"""
