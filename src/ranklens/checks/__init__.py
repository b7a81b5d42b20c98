"""Does the claim survive each kind of challenge?"""
