"""What if it were analysed differently?"""
