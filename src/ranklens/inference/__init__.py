"""Tests of pairs of methods. A p-value is the largest that any of these steps gives.

1. `jackknife` or `bootstrap` measures the noise over replicates, and `scenarios` the noise over
   scenarios. That is an `Estimate`: a t test, with an exact test as its floor for coarse results.
2. `estimator` adds a `FurtherTest` for each bias that could pass for a lead: unequal counts, noisy
   distances and lone scenarios. `shared_results` adds one for values that were filled in.
3. `designs` repeats this for each way in which the table may have been sampled. The estimates
   together are `PairTests`.

`claims` then judges a claim by the p-values of its subject's pairs.
"""
