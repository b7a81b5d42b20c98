"""Which pairs of methods keep their order under every check?"""
