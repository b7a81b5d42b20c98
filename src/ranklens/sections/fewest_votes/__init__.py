"""How few votes would it take to overturn the claim?"""
