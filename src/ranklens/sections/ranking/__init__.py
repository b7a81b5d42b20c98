"""Who wins under the declared recipe?"""
