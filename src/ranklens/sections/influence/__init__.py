"""Which scenarios, metrics and rivals does the claim rest on?"""
