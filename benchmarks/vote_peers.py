"""A peer's ratings and their times, as JSON. It runs in the peers' environment: PEER VOTES.csv"""

import json
import sys
import time

import evalica
import numpy as np
import pandas as pd
from arena_rank.models.bradley_terry import BradleyTerry
from arena_rank.utils.data_utils import PairDataset
from threadpoolctl import threadpool_limits

WINNERS = {"model_a": evalica.Winner.X, "model_b": evalica.Winner.Y, "tie": evalica.Winner.Draw}


def by_arena_rank(votes: pd.DataFrame) -> dict[str, float]:
    dataset = PairDataset.from_pandas(votes)
    found = BradleyTerry(n_competitors=len(dataset.competitors)).compute_ratings_and_cis(dataset)
    return dict(zip(found["competitors"], np.asarray(found["ratings"]).tolist(), strict=True))


def by_evalica(votes: pd.DataFrame) -> dict[str, float]:
    found = evalica.bootstrap(
        evalica.bradley_terry,
        votes["model_a"],
        votes["model_b"],
        [WINNERS[word] for word in votes["winner"]],
        n_resamples=100,
        bootstrap_method="percentile",
        random_state=0,
    )
    return (400 * np.log10(found.result.scores)).to_dict()


if __name__ == "__main__":
    threadpool_limits(1)
    # arena-rank compiles its code on the first call, so it is run twice.
    rate, n_runs = {"arena-rank": (by_arena_rank, 2), "evalica": (by_evalica, 1)}[sys.argv[1]]
    table, seconds = pd.read_csv(sys.argv[2]), []
    for _ in range(n_runs):
        start = time.process_time()
        ratings = rate(table)
        seconds.append(time.process_time() - start)
    print(json.dumps({"ratings": ratings, "seconds": seconds}))
