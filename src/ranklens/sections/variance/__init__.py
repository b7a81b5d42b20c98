"""Is it the choices or the data that move the ranking?"""
