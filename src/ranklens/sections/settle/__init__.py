"""How much more data would tell the lead from noise?"""
