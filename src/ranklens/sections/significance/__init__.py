"""What do the classical rank tests say?"""
