"""What if the weights were different?"""
