"""Tests of pairs of methods.

`designs` lists the ways in which a table may have been sampled. `estimator` measures the noise
under each, `pairs` takes the largest of their p-values, and `claims` judges a claim by those.
"""
