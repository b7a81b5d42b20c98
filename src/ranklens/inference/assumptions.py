"""The kinds of noise, and what a test of them can assume or allow for."""

from typing import Literal

Over = Literal["replicates", "scenarios", "votes"]
Assumption = Literal[
    "independent",
    "shared",
    "folds",
    "sampled_scenarios",
    "sampled_clusters",
    "fixed_groups",
    "single_runs",
    "reported_errors",
    "sampled_items",
    "errors_move_together",
    "noisy_distances",
    "unequal_counts",
    "shared_results",
    "larger_test_sets",
    "small_samples",
    "noisy_single_runs",
    "skewed_noise",
    "copied_scenarios",
    "independent_votes",
    "stated_clusters",
    "clustered_votes",
    "first_side",
    "first_side_in_clusters",
]
