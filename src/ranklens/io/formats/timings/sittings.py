"""How fast a benchmark was in one sitting, and how much the machine disturbed it."""

import numpy as np

from ranklens.io.formats.timings.dialects import DIRECTIONS, Dialect, Timing

# Waiting for a busy machine does not add to these.
_CPU_TIMES = ("cpu_time", "user", "system")


def median_and_scatter(timing: Timing, metric: str, dialect: Dialect) -> dict[str, float | None]:
    """See `Sittings`. A counter of the user's has neither, since it need not drift."""
    if metric not in DIRECTIONS:
        return {"median": None, "scatter": None}
    clock = metric if metric in _CPU_TIMES else dialect.wall_time
    (median, _), (typical, fastest) = (_median_and_least(timing, x) for x in (metric, clock))
    return {
        "median": median if np.isfinite(median) else None,
        "scatter": typical / fastest if fastest > 0 else 1.0,
    }


def _median_and_least(timing: Timing, metric: str) -> tuple[float, float]:
    result = timing.metrics[metric]
    if isinstance(result, list):
        runs = np.array(result)
        if len(timing.exited_badly) == len(runs) and not all(timing.exited_badly):
            runs = runs[~np.array(timing.exited_badly)]
        runs = runs[np.isfinite(runs)]
        return (float(np.median(runs)), float(runs.min())) if len(runs) else (np.nan, np.nan)
    if result.median is not None and result.least is not None:
        return result.median, result.least
    # Google Benchmark's aggregates have no minimum, so take a standard deviation below the mean.
    spread = result.sd / result.value if result.sd and result.value else 0.0
    return result.value, result.value / (1 + spread)
