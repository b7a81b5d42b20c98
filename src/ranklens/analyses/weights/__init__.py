"""What change of scenario or metric weights would overturn the claim?"""
