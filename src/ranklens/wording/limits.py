"""How far an answer goes: what was searched for, and what was cut down."""

from collections.abc import Iterable

from ranklens.context import Context
from ranklens.findings import Finding, info
from ranklens.records.base import Caveat
from ranklens.records.caveats import CutDown
from ranklens.text.mentions import setting

_CUT_DOWN = {
    "search": "This pool is slow, so searches of the {axis} weights tried up to {done} points on "
    "each path. {full} tries {wanted}.",
    "traits": "Tipping weights were searched for the levels of {done} of the {wanted} traits. "
    "{full} searches all.",
    "tipping": "Tipping weights were searched for {done} of the {wanted:,} {axis}s. "
    "{full} searches all.",
    "weight_draws": "{Axis} weights were sampled {done} times at each concentration. "
    "{full} draws all {wanted:,}.",
    "removals": "Only {done:,} of the {wanted:,} {axis}s were removed in turn. "
    "{full} removes each.",
    "penalties": "Penalties were searched for {done} of {wanted} metrics. {full} does all.",
    "variance_resamples": "The overall variance uses {done} resamples of the data for every "
    "recipe. {full} uses all {wanted:,}.",
    "noise_resamples": "Standard errors over {axis} use {done} resamples. "
    "{full} uses all {wanted:,}.",
    "rank_sets": "Rank sets over {axis} cover the {done:,} leading methods. {full} covers all.",
    "shared_leads": "Whether missing results decide the answer was checked for the best-placed "
    "{done:,} of the {wanted:,} sets of results that methods have. {full} checks all.",
    "overlaps": "Pairs with missing results were tested over {axis} on {done:,} of the "
    "{wanted:,} sets of results that they share. The others count as not separated. "
    "{full} tests all.",
    "overlap_resamples": "On the results that they share, pairs with missing results were tested "
    "over {axis} with {done} resamples. {full} uses all {wanted:,}.",
    "score_tests": "Of the {wanted:,} pairs with few votes, {done:,} got the score test. The "
    "others got the Wald test, which can miss a one-sided record. {full} tests all.",
    "fewest_votes": "The fewest votes were sought against the {done:,} likeliest of {wanted:,} "
    "rivals. {full} tries all.",
    "categories": "The {done:,} largest of {wanted:,} categories were rated. {full} rates all.",
    "halves": "Reliability uses {done} pairs of sets at each size. {full} uses all {wanted:,}.",
    "shuffles": "The best split was tested on {done} shuffles. {full} uses all {wanted:,}.",
    "contenders": "The best split was tested among the {done:,} of {wanted:,} methods that have "
    "most to gain. {full} takes all.",
    "wilcoxon": "Wilcoxon tests were run among the {done:,} leaders. Holm's correction counts the "
    "other pairs as p = 1, which can only hide differences. {full} tests all.",
    "parts": "Head to head, only the {done:,} of {wanted:,} {axis}s that add most to the gap were "
    "tested. The correction counts all of them. {full} tests all.",
    "improvement": "Probabilities of improvement cover {done} methods. {full} takes {wanted}.",
    "fewest_scenarios": "The fewest scenarios to remove were sought in {done:,} of {wanted:,} "
    "orders. {full} tries all.",
    "curve": "The curve of the nearest tipping {axis} weight has {done} steps. "
    "{full} draws {wanted}.",
}
FULL = setting("full", True)


def exactness(exact: bool) -> str:
    return "(exact)" if exact else "(found by search; a smaller change may do)"


def removed_noun(axis: str) -> str:
    return "rival" if axis == "method" else axis


def cut_down(cut: CutDown) -> Finding:
    axis = removed_noun(cut.axis).replace("_", " ")
    message = _CUT_DOWN[cut.work].format(
        done=cut.done, wanted=cut.wanted, axis=axis, Axis=axis.capitalize(), full=FULL
    )
    return info("cut_down", message)


def cut_downs(caveats: Iterable[Caveat]) -> list[Finding]:
    return [cut_down(each) for each in caveats if isinstance(each, CutDown)]


def leaders_only(context: Context) -> list[Finding]:
    if context.n_leaders == context.n_methods:
        return []
    listings = "Pairwise" if context.n_votes else "Dominance, attainable ranks and pairwise"
    message = (
        f"{listings} listings cover the {context.n_leaders} "
        f"leaders of {context.n_methods:,} methods. {setting('top')} sets how many."
    )
    return [info("leaders_only", message)]
