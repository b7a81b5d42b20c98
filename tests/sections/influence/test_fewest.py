"""How few scenarios must go to change the winner?"""

from itertools import combinations

import numpy as np
import pytest

import ranklens as rl

from brute_force import problem
from helpers import POOLS, bench


@pytest.mark.parametrize("pool", POOLS)
def test_the_fewest_removals_equal_brute_force(pool):
    checked = 0
    for seed in range(12):
        data, declared = problem(seed, failures=seed % 2)
        audit = rl.audit(
            data,
            missing="worst",
            pool=pool,
            scenario_weights=declared,
            only=["influence", "weights"],
            resamples=20,
        )
        if len(audit.winners) > 1:
            assert audit.influence.fewest_scenarios in ((), None)
            continue
        winner, counted = audit.winners[0], [k for k in declared if declared[k]]
        harmless = {winner} | {b for a, b in audit.weights.scenario.dominance if a == winner}

        def flips(removed, data=data, declared=declared, winner=winner, harmless=harmless):
            result = rl.rank(
                data,
                missing="worst",
                pool=pool,
                scenario_weights=declared | dict.fromkeys(removed, 0),
            )
            places = dict(result.ranking.select("method", "rank").iter_rows())
            return any(places[m] <= places[winner] for m in places.keys() - harmless)

        sizes = (n for n in range(1, len(counted)) if any(map(flips, combinations(counted, n))))
        found = audit.influence.fewest_scenarios
        assert (found and len(found)) == next(sizes, None), seed
        assert found is None or flips(found)
        checked += found is not None
    assert checked >= 4


def test_many_scenarios_under_a_median_get_a_real_set_of_removals():
    data = bench(np.random.default_rng(3).random((4, 30)))
    found = rl.influence(data, pool="median")
    weights = {name: float(name not in found.fewest_scenarios) for name in data.scenarios}
    assert not found.fewest_exact
    assert found.fewest_rival in rl.rank(data, pool="median", scenario_weights=weights).winners


def test_under_a_claim_to_a_top_rank_the_sentences_name_that_rank():
    # B passes A once the first scenario is gone, but A stays second until the second goes too.
    audit = rl.audit(bench([[0, 1, 3], [9, 1.5, 1], [9, 9, 2]]), claim="A", within=2)
    assert "(1 and 2) lets C draw level or pass for rank 2" in audit.influence.statements[0]
    assert any("C draws level for rank 2 once" in text for text in audit.weights.statements)
