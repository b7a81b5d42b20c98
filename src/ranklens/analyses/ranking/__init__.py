"""Who wins, where does it lose, and what does the ranking assume?"""
