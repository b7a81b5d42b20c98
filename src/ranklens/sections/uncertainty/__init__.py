"""Would new replicates, or other scenarios like these, change the ranking?"""
