"""Does the claim survive other reasonable recipes?"""
