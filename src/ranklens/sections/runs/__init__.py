"""What do the single runs show?"""
