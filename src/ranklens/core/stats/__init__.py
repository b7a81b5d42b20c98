"""The mathematics of the analyses: flips, sampling, tests and variance."""
