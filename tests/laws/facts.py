"""What an audit found, by name and whatever the order, so that two audits can be compared."""

import math
from dataclasses import dataclass

NOISE_CHECKS = {"replicates": "replicate_noise", "scenarios": "scenario_sampling"}


@dataclass(frozen=True)
class Drawn:
    """A p-value that rests on random draws. Two are compared by their fourth roots."""

    p: float

    def is_near(self, other):
        # 200 draws cannot tell smaller values apart.
        a, b = (max(each.p, 0.02) ** 0.25 for each in (self, other))
        return abs(a - b) < 0.2


def draws_at_random(audit, over):
    """With shared labels, the test over scenarios takes in the one over replicates."""
    rank_sets = noise_of(audit).get(over)
    if rank_sets is None:
        return False
    if rank_sets.estimator == "bootstrap" or "unequal_counts" in rank_sets.assumed:
        return True
    shared = over == "scenarios" and "shared" in rank_sets.assumed
    return shared and draws_at_random(audit, "replicates")


def p_values(audit, over):
    """The subject's against each rival."""
    tests = noise_of(audit)[over].winner_tests.select("rival", "p_value").drop_nulls()
    return {rival: Drawn(p) if draws_at_random(audit, over) else p for rival, p in tests.rows()}


def noise_of(audit):
    kinds = {over: getattr(audit.uncertainty, over) for over in NOISE_CHECKS}
    return {over: rank_sets for over, rank_sets in kinds.items() if rank_sets}


def has_exact_intervals(audit):
    return not any(draws_at_random(audit, over) for over in NOISE_CHECKS)


def intervals_of(found):
    """Head to head: the label, ends and p-value of the whole gap, and of each part."""
    parts = found.parts.select("label", "low", "high", "p_holm").rows()
    return [("all", found.low, found.high, found.p_value), *parts]


def facts_of(audit, names=None):
    """`names` translates the audit's labels."""

    def name(label):
        return (names or {}).get(label, label)

    facts = {("winners",): sorted(map(name, audit.winners)), ("claim",): audit.claim.true}
    for method, score, rank in audit.ranking.select("method", "score", "rank").iter_rows():
        facts["score", name(method)], facts["rank", name(method)] = score, rank
    for method, best, worst in audit.rank_ranges.iter_rows():
        facts["rank range", name(method)] = best, worst
    for axis, label, winners, flips in audit.influence.without.iter_rows():
        facts["without", axis, name(label)] = sorted(map(name, winners)), flips
    # Of several clusters that would each do, any may be named, whatever its size.
    if audit.influence.fewest_exact and "cluster" not in audit.influence.without["axis"]:
        facts["fewest removals",] = len(audit.influence.fewest_scenarios or ())

    # Of several winners, any may be the subject of the default claim.
    one_subject = audit.claim.stated or len(audit.winners) == 1
    drawn = set()
    for over, rank_sets in noise_of(audit).items():
        facts["design", over] = rank_sets.estimator, rank_sets.units, sorted(rank_sets.assumed)
        if draws_at_random(audit, over):
            drawn.add(NOISE_CHECKS[over])
        for rival, p in p_values(audit, over).items() if one_subject else ():
            facts["p", over, name(rival)] = p
    for check, status, outcome in audit.verdict.checks.select("id", "status", "outcome").rows():
        if check not in drawn:
            facts["check", check] = status, outcome
    for rival, fails in audit.standing.select("rival", "fails").iter_rows() if one_subject else ():
        facts["fails", name(rival)] = sorted(set(fails) - drawn)

    # Of several rivals that tie, any may be the deciding one.
    found, scores = audit.head_to_head, dict(audit.ranking.select("method", "rank").rows())
    if one_subject and list(scores.values()).count(scores[found.rival]) == 1:
        facts["gap", name(found.rival)] = found.gap
        for label, gap in found.parts.select("label", "gap").rows():
            facts["gap in", name(label)] = gap
        for label, low, high, p in intervals_of(found) if has_exact_intervals(audit) else ():
            facts["low", name(label)], facts["high", name(label)] = low, high
            facts["p of the gap", name(label)] = p

    for axis, flips in audit.weights.by_axis().items():
        if flips.exact:
            facts["shift", axis] = flips.shift
            for label, weight in flips.tipping.select("label", "weight").iter_rows():
                facts["tipping", axis, name(label)] = weight
        if flips.tilt_exact:
            facts["tilt", axis] = flips.tilt
    return facts | health_facts(audit.health, names)


def health_facts(health, names=None):
    """Those that rest on no random draws."""
    if health is None:
        return {}

    def named(*labels):
        return tuple(sorted((names or {}).get(label, label) for label in labels))

    facts = {
        ("saturated",): named(*health.saturated),
        ("family winners",): named(*health.family_winners or ()),
        ("traits tried",): health.split_traits,
    }
    for scenario, rho, against in health.agreement.iter_rows():
        facts["rho", named(scenario)], facts["against", named(scenario)] = rho, against
    for a, b, rho in health.metrics.iter_rows():
        facts["metrics", named(a, b)] = rho
    for _, scenarios, weight in health.families.iter_rows():
        facts["family", named(*scenarios)] = weight
    return facts


def differences(first, second):
    """The facts on which two audits disagree, with both values."""
    pairs = {key: (first.get(key), second.get(key)) for key in first | second}
    return {key: pair for key, pair in pairs.items() if not _same(*pair)}


def _same(a, b):
    if isinstance(a, Drawn) or isinstance(b, Drawn):
        a, b = (x if isinstance(x, Drawn) or x is None else Drawn(x) for x in (a, b))
        return a is not None and b is not None and a.is_near(b)
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-8) or (math.isnan(a) and math.isnan(b))
    return a == b
