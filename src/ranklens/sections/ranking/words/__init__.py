"""Who wins, and under what conditions, in words."""
