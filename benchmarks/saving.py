"""How long a large ranking takes to become JSON, beside `json.dumps` of its dicts."""

import json
import time

import numpy as np

import ranklens
from ranklens.records.columns import as_json

SHAPE = (50, 14_000)

if __name__ == "__main__":
    solved = np.random.default_rng(0).integers(0, 2, SHAPE)
    result = ranklens.rank(ranklens.Benchmark.from_array(solved, better="higher"))
    start = time.process_time()
    direct = as_json(result)
    middle = time.process_time()
    through_dicts = json.dumps(result.to_dict())
    ours, theirs = middle - start, time.process_time() - middle
    assert json.loads(direct) == json.loads(through_dicts)
    print(
        f"{len(direct) / 1e6:.0f} MB of JSON: {ours:.2f} s of CPU time, against {theirs:.2f} s "
        f"through dicts, {theirs / ours:.1f} times as fast"
    )
