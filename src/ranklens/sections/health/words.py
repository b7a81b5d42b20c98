"""The health of the benchmark: a sentence for each finding, and one for all that is in order."""

from collections.abc import Iterator

import polars as pl

from ranklens.context import Context
from ranklens.core.stages.pooling import POOLS
from ranklens.findings import Finding, info
from ranklens.records.base import DETAIL, Statement
from ranklens.sections.health.result import N_LEADERS, NEAR_THE_BEST, SAME_METRIC, Health, Split
from ranklens.text import phrases
from ranklens.text.mentions import setting, spelt
from ranklens.wording.limits import cut_downs

# Another winner matters more than how near one is, which is what the other sections tell first.
_NEW_WINNER = -1
# Without ties, these taus mean that 85% and 75% of the pairs keep their order.
_WELL, _PARTLY = 0.7, 0.5
_MOST_NAMED = 3


def of_health(result: Health, context: Context) -> Health:
    found = list(_families(result, context))
    if result.split:
        found += _split(result.split, result, context)
    for name, words in (
        ("conditional_split", _conditional_split),
        ("against_the_rest", _against),
        ("saturated", _saturated),
        ("same_metrics", _same_metrics),
        ("reliability", _unreliable),
    ):
        if text := words(result, context):
            found.append(Statement(name, text))
    if in_order := list(_in_order(result, context)):
        start = "Otherwise nothing stands out" if found else "Nothing stands out"
        found.append(Statement("healthy", f"{start}: {'; '.join(in_order)}."))
    findings = [*_by_mean_rank(result, context), *cut_downs(result.caveats)]
    return result.saying(found, findings, unit=context.unit)


def _families(result: Health, context: Context) -> Iterator[Statement]:
    families, winners = result.families, result.family_winners
    if winners is None:
        return
    n_members, share = families["scenarios"].list.len().sum(), sum(families["weight"])
    form = "are one family" if len(families) == 1 else f"fall into {len(families):,} families"
    what = (
        f"By their names, {n_members:,} of the {context.n_counted:,} {context.nouns.scenarios} "
        f"{form} ({phrases.listing(families['prefix'])}), with {phrases.percent(share)} of the "
        "weight."
    )
    once = f"If {'it' if len(families) == 1 else 'each'} counts as one {context.nouns.scenario}"
    changes = set(winners) != set(context.winners)
    priority = _NEW_WINNER if changes else DETAIL
    outcome = (
        f"{phrases.first_place(winners)}, instead of {phrases.listing(context.winners)}"
        if changes
        else f"{phrases.listing(winners)} {'stays' if len(winners) == 1 else 'stay'} first"
    )
    yield Statement("families", f"{what} {once}, {outcome}.", priority)
    settings = {**result.family_settings, **context.witness_settings}
    flags = phrases.joined([setting(name, value) for name, value in settings.items()])
    yield Statement(
        "families",
        spelt(f"To rank that way, add {flags}."),
        priority if len(families) <= _MOST_NAMED else DETAIL,
    )


def _who_is_best(split: Split, result: Health, context: Context) -> str:
    inside, outside, trait, value = map(
        phrases.short, (split.inside, split.outside, split.trait, split.value)
    )
    among = ""
    if result.pool != context.recipe.pool:
        among = "By mean rank, "
    if result.split_methods < context.n_methods:
        among += (
            f"{'of' if among else 'Of'} the {result.split_methods:,} {context.nouns.methods} with "
            f"a result in every {context.nouns.scenario}, "
        )
    return (
        f"{among}{inside} is best{' or tied for best' if split.tied else ''} on the "
        f"{split.n_inside:,} {context.nouns.scenarios} where {trait} is "
        f"{'at most ' if split.relation == '<=' else ''}{value}, and {outside} on the other "
        f"{split.n_outside:,}."
    )


def _split(split: Split, result: Health, context: Context) -> Iterator[Statement]:
    yield Statement("split", _who_is_best(split, result, context), _NEW_WINNER)
    if split.unsure:
        whose = f"{phrases.short(split.unsure[0])}'s" if len(split.unsure) == 1 else "Either"
        yield Statement(
            "split",
            f"{whose} lead there may be chance, as the best of "
            f"{phrases.few(result.split_methods, context.nouns.method)}.",
            _NEW_WINNER,
        )
    score = POOLS[result.pool].called.format("score")
    yield Statement(
        "split",
        f"Choosing that way improves the {score} by {phrases.number(split.gain, 2)} over the best "
        f"single {context.nouns.method} ({phrases.p_value(split.p_value)}, allowing for every "
        f"split by {phrases.few(len(result.split_traits), 'trait')}, if the "
        f"{context.unit}s are independent).",
    )


def _conditional_split(result: Health, context: Context) -> str:
    if (found := result.conditional_split) is None:
        return ""
    shared = {
        "results": "identical results",
        "name": "like names",
        "trait": f"the same {phrases.short(found.trait or '')}",
    }[found.related_by]
    return (
        f"{_who_is_best(found.split, result, context)} That may be chance, unless "
        f"{context.nouns.scenarios} with {shared} are separate evidence. "
    ) + spelt(f"If they are, add {setting('clusters', 'none')}.")


def _against(result: Health, context: Context) -> str:
    against = result.agreement.filter("against")
    if against.is_empty():
        return ""
    one, lowest = len(against) == 1, correlation(against["rho"][0])
    text = (
        f"{phrases.named(context.nouns.scenario.capitalize(), against['scenario'])} "
        f"{'orders' if one else 'order'} the {context.nouns.methods} against the rest "
        f"(Spearman's rho {'' if one else 'down to '}{lowest})."
    )
    if 2 * len(against) >= len(result.agreement):
        # Then it is more likely that a few others dominate the score.
        return text
    return f"{text} Check that {'its' if one else 'their'} results are not the wrong way round."


def _saturated(result: Health, context: Context) -> str:
    if not result.saturated:
        return ""
    n, nouns = len(result.saturated), context.nouns
    which = f"{n:,} of the {context.n_counted:,} {nouns.scenarios} {'is' if n == 1 else 'are'}"
    if context.n_counted == 1:
        which = f"The {nouns.scenario} is"
    return (
        f"{which} saturated ({phrases.listing(result.saturated, 6)}): the best three "
        f"{nouns.methods} are all but perfect on {phrases.listing(result.bounded_metrics)}, within "
        f"{phrases.percent(NEAR_THE_BEST)} of the range."
    )


def _same_metrics(result: Health, _: Context) -> str:
    same = result.metrics.filter(pl.col("rho") >= SAME_METRIC)
    if same.is_empty():
        return ""
    a, b, rho = same.row(0)
    text = f"Metrics {phrases.listing([a, b])} say the same (their ranks correlate at {rho:.3f})"
    if n_others := len(same) - 1:
        text += f", as {'does' if n_others == 1 else 'do'} {phrases.few(n_others, 'other pair')}"
    return f"{text}, so their weights add."


def _unreliable(result: Health, context: Context) -> str:
    if result.reliability.is_empty() or _is_reliable(result):
        return ""
    return phrases.sentence(_halves(result, context))


def _is_reliable(result: Health) -> bool:
    _, *taus = result.reliability.row(-1)
    return bool(min(taus) >= _PARTLY)


def _halves(result: Health, context: Context) -> str:
    _, of_all, of_leaders = result.reliability.row(-1)
    text = (
        f"half of the {context.unit}s predict the other half's order of the "
        f"{context.nouns.methods} {_how_well(of_all)} (Kendall's tau {correlation(of_all)})"
    )
    if context.n_methods <= N_LEADERS:
        return text
    if _how_well(of_leaders) == _how_well(of_all):
        return f"{text}, also among the best five ({correlation(of_leaders)})"
    link = "but" if of_leaders < _PARTLY <= of_all else "and"
    leaders = f"{_how_well(of_leaders)} ({correlation(of_leaders)})"
    return f"{text}, {link} that of the best five {leaders}"


def _how_well(tau: float) -> str:
    return "well" if tau >= _WELL else "fairly well" if tau >= _PARTLY else "poorly"


def _in_order(result: Health, context: Context) -> Iterator[str]:
    """A clause for each question that could be asked, and found nothing."""
    scenario = context.nouns.scenario
    if result.bounded_metrics and not result.saturated and context.n_counted > 1:
        yield f"no {scenario} is saturated"
    if len(result.agreement) and not result.agreement["against"].any():
        rho = result.agreement["rho"][0]
        lowest = result.agreement.filter(rho=rho)["scenario"]
        yield (
            f"{phrases.named(scenario, lowest, 2)} {'agrees' if len(lowest) == 1 else 'agree'} "
            f"least with the rest (Spearman's rho {correlation(rho)}"
            f"{', which may be chance' if rho < 0 else ''})"
        )
    if len(result.metrics) and result.metrics["rho"][0] < SAME_METRIC:
        yield "no two metrics say the same"
    if len(result.families) and not result.family_settings:
        share = phrases.percent(sum(result.families["weight"]))
        yield f"families of like names hold only {share} of the weight"
    if result.split_traits and not (result.split or result.conditional_split):
        yield (
            f"no split by {phrases.listing(result.split_traits, last='or')} gives each side its "
            f"own best {context.nouns.method} beyond chance"
        )
    if len(result.reliability) and _is_reliable(result):
        yield _halves(result, context)


def _by_mean_rank(result: Health, context: Context) -> Iterator[Finding]:
    is_used = len(result.agreement) or len(result.reliability) or result.split_traits
    if is_used and result.pool != context.recipe.pool:
        yield info(
            "health_by_mean_rank",
            f"The {context.nouns.scenarios}' agreement, reliability and splits go by the mean "
            f"rank, since {POOLS[context.recipe.pool].words} is no sum over them.",
        )


def correlation(value: float, decimals: int = 2) -> str:
    return f"{round(value, decimals) + 0.0:.{decimals}f}".replace("-", "−")
