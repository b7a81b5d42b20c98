"""The pipeline again, in plain loops straight from the formulas. It shares no code with ranklens.

Tables are dicts, and a value that is left out is simply absent.
"""

import math
import statistics
from fractions import Fraction
from itertools import permutations, product

import numpy as np

SHIFT = 0.5


class CannotRun(Exception):
    """The recipe is undefined on these values. The message is part of the reason to give."""


def close(a, b):
    return math.isclose(a, b, rel_tol=1e-11, abs_tol=1e-13)


def rank_of(losses, failed=(), ties="average"):
    def compare(a, b):
        if (a in failed) or (b in failed):
            return (a in failed) - (b in failed)
        return 0 if close(losses[a], losses[b]) else 1 if losses[a] > losses[b] else -1

    ranks = {}
    for a in losses:
        better = [b for b in losses if compare(a, b) > 0]
        level = sum(compare(a, b) == 0 for b in losses)
        distinct = sum(all(compare(b, c) for c in better[:i]) for i, b in enumerate(better))
        ranks[a] = {
            "average": len(better) + (level + 1) / 2,
            "min": len(better) + 1,
            "max": len(better) + level,
            "dense": distinct + 1,
        }[ties]
    return ranks


def cells_of(runs, better, missing, summary, penalty):
    """One scenario and metric: {method: runs} to losses, who wholly failed, and counted runs."""
    summarise = getattr(statistics, summary)

    def loss(x):
        return {"lower": x, "higher": -x}[better] if isinstance(better, str) else abs(x - better)

    if missing == "common":
        shared = [not any(map(math.isnan, xs)) for xs in zip(*runs.values(), strict=True)]
        if not any(shared) and not all(math.isnan(x) for xs in runs.values() for x in xs):
            return None, set(), {}
        runs = {
            m: [x for x, kept in zip(xs, shared, strict=True) if kept] for m, xs in runs.items()
        }
    good = {m: [x for x in xs if not math.isnan(x)] for m, xs in runs.items()}
    losses = {m: loss(summarise(xs)) for m, xs in good.items() if xs}
    if not losses or missing in ("skip", "drop", "common"):
        return losses, set(), {m: list(map(loss, xs)) for m, xs in good.items()}
    wholly_failed = {m for m in runs if not good[m] and missing == "worst"}
    if not isinstance(better, str):
        fill = max(losses.values()) if missing == "worst" else loss(penalty)
        return (
            {
                m: statistics.mean([losses.get(m)] * len(xs) + [fill] * (len(runs[m]) - len(xs)))
                for m, xs in good.items()
            },
            wholly_failed,
            {},
        )

    def counted(m, replicate):
        if not math.isnan(runs[m][replicate]):
            return loss(runs[m][replicate])
        if missing == "penalty":
            return loss(penalty)
        rivals = [xs[replicate] for xs in runs.values() if not math.isnan(xs[replicate])]
        return max(map(loss, rivals or [x for xs in good.values() for x in xs]))

    filled = {m: [counted(m, r) for r in range(len(xs))] for m, xs in runs.items()}
    return {m: summarise(xs) for m, xs in filled.items()}, wholly_failed, filled


def scaled(losses, failed, scale, higher):
    values = list(losses.values())
    if scale == "none":
        return losses
    if scale == "rank":
        n = len(losses)
        return {m: (r - 1) / (n - 1) if n > 1 else 0.5 for m, r in rank_of(losses, failed).items()}
    if close(min(values), max(values)):
        return dict.fromkeys(losses, 0.5)
    if scale == "zscore":
        mean, sd = statistics.mean(values), statistics.pstdev(values)
        return {m: 1 / (1 + math.exp((mean - x) / sd)) for m, x in losses.items()}
    if scale == "log_min_max":
        losses = {m: -math.log(-x) if higher else math.log(x) for m, x in losses.items()}
    low, high = min(losses.values()), max(losses.values())
    return {m: (x - low) / (high - low) for m, x in losses.items()}


def scaled_runs(runs, losses, scale):
    """Single runs on the scale of their cells' losses."""
    if scale not in ("none", "min_max"):
        raise CannotRun("pooling runs needs a scaling of single runs")
    low, high = min(losses.values()), max(losses.values())

    def one(x):
        return x if scale == "none" else 0.5 if close(low, high) else (x - low) / (high - low)

    return {m: list(map(one, xs)) for m, xs in runs.items()}


def derived_weights(columns, name):
    z = {k: [1 - x for x in column.values()] for k, column in columns.items()}
    if name == "merec" and any(close(x, 0) for v in z.values() for x in v):
        raise CannotRun("merec needs scaled scores above zero")
    varying = {k: v for k, v in z.items() if not close(min(v), max(v))}
    raw = dict.fromkeys(z, 0.0)
    for k, v in varying.items():
        if name == "entropy":
            shares = [x / sum(v) for x in v if x > 1e-15]
            raw[k] = 1 + sum(p * math.log(p) for p in shares) / math.log(len(v))
        elif name == "std":
            raw[k] = statistics.pstdev(v)
        elif name == "critic":
            conflict = sum(round(1 - statistics.correlation(v, w), 13) for w in varying.values())
            raw[k] = statistics.pstdev(v) / (max(v) - min(v)) * conflict
        elif name == "merec":
            for i in range(len(v)):
                gains = {j: math.log(w[i] / min(w)) for j, w in z.items()}
                total = sum(gains.values())
                raw[k] += math.log(1 + total / len(z)) - math.log(1 + (total - gains[k]) / len(z))
    return raw if sum(raw.values()) > 1e-11 else dict.fromkeys(z, 1.0)


def combined(columns, failed, weights, rule):
    methods = sorted({m for column in columns.values() for m in column})
    weights = {k: weights[k] / sum(weights[j] for j in columns) for k in columns}
    if rule == "weighted_sum":
        has = {m: [k for k in columns if m in columns[k]] for m in methods}
        return {
            m: sum(weights[k] * columns[k][m] for k in ks) / sum(weights[k] for k in ks)
            for m, ks in has.items()
            if sum(weights[k] for k in ks)
        }
    if any(len(column) < len(methods) for column in columns.values()):
        raise CannotRun(f"{rule} needs every metric")
    z = {k: {m: 1 - x for m, x in column.items()} for k, column in columns.items()}
    best, worst = ({k: f(z[k].values()) for k in z} for f in (max, min))
    if rule == "topsis":
        to = [
            {m: math.hypot(*(weights[k] * (z[k][m] - end[k]) for k in z)) for m in methods}
            for end in (best, worst)
        ]
        return {m: to[0][m] / d if (d := to[0][m] + to[1][m]) > 1e-13 else 0.5 for m in methods}
    if rule == "vikor":
        varying = [k for k in z if not close(best[k], worst[k])]
        regrets = {
            m: [0] + [weights[k] * (best[k] - z[k][m]) / (best[k] - worst[k]) for k in varying]
            for m in methods
        }
        result = dict.fromkeys(methods, 0.0)
        for part in ({m: f(r) for m, r in regrets.items()} for f in (sum, max)):
            low, high = min(part.values()), max(part.values())
            for m in methods if not close(low, high) else ():
                result[m] += (part[m] - low) / (high - low) / 2
        return result
    if rule == "promethee_ii":
        places = {k: rank_of(columns[k], failed[k]) for k in columns}

        def flow(a):
            signs = (weights[k] * _sign(places[k][b] - places[k][a]) for k in z for b in methods)
            return sum(signs) / max(len(methods) - 1, 1)

        return {m: (1 - flow(m)) / 2 for m in methods}
    corners = list(product((0, 1), repeat=len(z)))
    sums = {c: sum(w * x for w, x in zip(weights.values(), c, strict=True)) for c in corners}
    levels = rank_of(sums, ties="dense")
    return {
        m: 1
        - sum(
            (levels[c] - 1)
            / (max(levels.values()) - 1)
            * math.prod(z[k][m] if x else 1 - z[k][m] for k, x in zip(z, c, strict=True))
            for c in corners
        )
        for m in methods
    }


def _sign(x):
    return (x > 0) - (x < 0)


def interquartile_mean(cells, weights):
    """Of one method's {scenario: runs}. A run that straddles a cut counts in part."""
    runs = sorted((x, Fraction(weights[s], len(xs))) for s, xs in cells.items() for x in xs)
    total = sum(weight for _, weight in runs)
    cut = total * Fraction(len(runs) // 4, len(runs))
    summed = reached = 0
    for x, weight in runs:
        summed += x * max(0, min(reached + weight, total - cut) - max(reached, cut))
        reached += weight
    return summed / (total - 2 * cut)


def elo_ratings(n_methods, table, failed, weights):
    """By Newton's method on the penalised likelihood, halving any step that lowers it."""
    wins = np.zeros((n_methods, n_methods))
    for s in table:
        places = rank_of(table[s], failed[s])
        for a, b in permutations(places, 2):
            wins[a, b] += weights[s] / sum(weights) * (1 + _sign(places[b] - places[a])) / 2
    games = wins + wins.T
    if not np.linalg.matrix_power(games + np.eye(n_methods), n_methods).all():
        raise CannotRun("elo needs comparisons that connect all methods")
    if any(len(table[s]) < n_methods for s in table):
        met = sum(
            np.outer(*[np.isin(range(n_methods), list(table[s]))] * 2) * 1
            for s in table
            if weights[s]
        )
        reaches = np.linalg.matrix_power((wins > 0) + np.eye(n_methods), n_methods) > 0
        together = reaches & reaches.T
        for a, b in np.argwhere(~together & (games > 0)):
            wins[a, b] += games[a, b] / met[together[a]][:, together[b]].sum() / 2
        games = wins + wins.T

    def likelihood(t):
        return -(wins * np.logaddexp(0, t - t[:, None])).sum() - 1e-6 * (t @ t) / 2

    t = np.zeros(n_methods)
    for _ in range(40):
        chance = 1 / (1 + np.exp(t - t[:, None]))
        slope = (wins - games * chance).sum(1) - 1e-6 * t
        spread = games * chance * chance.T
        step = np.linalg.solve(np.diag(spread.sum(1) + 1e-6) - spread, slope)
        while likelihood(t + step) < likelihood(t) - 1e-12:
            step /= 2
        t += step
    return 1000 + 400 * (t - t.mean()) / math.log(10)


def pooled(method, table, failed, weights, pool, ties, sign):
    """Weights are whole numbers, so a weighted quantile is one of a list with repeats.

    `sign` is -1 if the losses are negated scores.
    """
    mine = [s for s in table if method in table[s]]
    if not mine:
        raise CannotRun("needs a successful run of every method")
    if pool in ("mean_rank", "win_rate", "copeland"):
        rule = "average" if pool == "win_rate" else ties
        places = {s: rank_of(table[s], failed[s], rule) for s in table}
    if pool == "copeland":
        rivals = {m for row in table.values() for m in row} - {method}
        leads = (
            sum(weights[s] * _sign(places[s][r] - places[s][method]) for s in mine if r in table[s])
            for r in rivals
        )
        return -sum((_sign(lead) + 1) / 2 for lead in leads)
    if pool == "mean_rank":
        values = {s: places[s][method] for s in mine}
    elif pool == "win_rate":
        n = {s: len(table[s]) for s in mine if len(table[s]) > 1}
        values = {s: (places[s][method] - n[s]) / (n[s] - 1) for s in n}
    else:
        values = {s: table[s][method] for s in mine}
    listed = sorted(x for s, x in values.items() for _ in range(4 * weights[s]))
    if pool == "geometric_mean":
        if any(close(x, 0) for x in listed):
            raise CannotRun("geometric_mean needs positive values")
        return math.copysign(statistics.geometric_mean(map(abs, listed)), listed[0])
    if pool == "shifted_geometric_mean":
        return sign * (statistics.geometric_mean(sign * x + SHIFT for x in listed) - SHIFT)
    if pool == "trimmed_mean":
        listed = listed[len(listed) // 4 : -len(listed) // 4]
    return {"median": statistics.median, "worst_case": max}.get(pool, statistics.mean)(listed)


def scores(values, better, metric_weights, scenario_weights, penalty, recipe):
    """Each method's loss, from values[method][scenario][metric][replicate]."""
    if recipe["pool"] == "iqm" and (len(better) > 1 or not isinstance(better[0], str)):
        raise CannotRun("The recipe cannot run")
    table, wholly_failed, single_runs = {}, {}, {}
    sign = -1 if set(better) == {"higher"} else 1
    # The score z = 1 - L is pooled, and its loss is -z.
    offset = -1 if sign < 0 and recipe["scale"] != "none" else 0
    for s in range(len(values[0])):
        columns, failed, nothing_common = {}, {}, False
        for k, direction in enumerate(better):
            runs = {m: values[m][s][k] for m in range(len(values))}
            losses, gone, counted = cells_of(
                runs, direction, recipe["missing"], recipe["summary"], penalty
            )
            nothing_common |= losses is None
            if losses:
                columns[k] = scaled(losses, gone, recipe["scale"], direction == "higher")
                failed[k] = gone
        if (
            not columns
            or nothing_common
            or (recipe["missing"] == "drop" and min(map(len, columns.values())) < len(values))
        ):
            continue
        weights = metric_weights
        if isinstance(weights, str):
            weights = derived_weights(columns, weights)
        table[s] = (
            columns[0]
            if len(better) == 1
            else combined(columns, failed, weights, recipe["combine"])
        )
        table[s] = {m: loss + offset for m, loss in table[s].items()}
        single_runs[s] = counted, losses
        wholly_failed[s] = set.intersection(*(failed[k] for k in failed if weights[k]))
    if not table:
        raise CannotRun("needs a scenario that every method completed")
    methods = range(len(values))
    if recipe["pool"] == "elo":
        return list(-elo_ratings(len(values), table, wholly_failed, scenario_weights))
    if recipe["pool"] == "iqm":
        runs = {s: scaled_runs(*single_runs[s], recipe["scale"]) for s in table}
        by_method = [{s: runs[s][m] for s in runs if runs[s].get(m)} for m in methods]
        if not all(by_method):
            raise CannotRun("needs a successful run of every method")
        return [interquartile_mean(cells, scenario_weights) + offset for cells in by_method]
    return [
        pooled(m, table, wholly_failed, scenario_weights, recipe["pool"], recipe["ties"], sign)
        for m in methods
    ]
