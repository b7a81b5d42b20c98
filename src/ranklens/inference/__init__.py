"""Tests of pairs of methods. A p-value is the largest that any of these steps gives.

1. `jackknife` or `bootstrap` measures the noise over replicates, with what `cells` knows of each
   cell, and `scenarios` the noise over scenarios. That is an `Estimate`: a t test or a count of
   reversals (`core.stats.pair_tests`), with an exact test as its floor for coarse results.
2. `estimator` adds a test for each bias that could pass for a lead: `unequal_counts`, noisy
   `distances` and lone scenarios.
3. `table` repeats this for each of the `designs` by which the table may have been sampled. The
   estimates together are `PairTests`.
4. Where results are missing, `table_tests` repeats all that on a pair's `shared_results`.

`claims` then judges a claim by the p-values of its subject's pairs.
"""
