"""Who leads if the votes are analysed differently, or some are removed?"""
