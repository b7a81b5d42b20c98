"""Does the claim pass its checks?"""
