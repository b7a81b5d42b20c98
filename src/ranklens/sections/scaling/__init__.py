"""How far would a fixed anchor have to move?"""
