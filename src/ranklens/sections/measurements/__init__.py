"""What was measured, and who can be told from the best in each scenario?"""
