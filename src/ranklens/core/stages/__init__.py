"""The kernels of a ranking's stages. Each module ends in the table of its options."""
