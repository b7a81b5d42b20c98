"""Batched NumPy kernels. Nothing here knows a label, a file or a chart."""
