"""What the tests of noise assume or allow for, and the conditions that a lead can carry."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ranklens.context import Context
from ranklens.findings import Finding, warning
from ranklens.inference.assumptions import Assumption
from ranklens.inference.designs import DESIGNS, FEWEST_UNITS, INDEPENDENT
from ranklens.text import phrases
from ranklens.text.mentions import setting
from ranklens.text.nouns import Nouns
from ranklens.wording.votes import sharing_a_cluster


@dataclass(frozen=True)
class _DesignWords:
    # Completes `allowing for ...`.
    allowed_for: str
    # Completes `the lead is clear only if ...`.
    harmless_if: str
    # What settles it. `{}` is the setting that rules the design out.
    remedy: str


_FIRST_SIDE = _DesignWords(
    "an advantage of the first side",
    "the first side has no advantage",
    "If the order of the sides means nothing, add {}. If not, swap them in further votes.",
)
_DESIGNS: dict[Assumption, _DesignWords] = {
    "shared": _DesignWords(
        "replicates that recur across scenarios",
        "the replicates are independent runs",
        "Add {} only if no two runs share data or random numbers, in the same scenario or in "
        "different ones. For a cross-validation of each scenario's own data, add {folds}.",
    ),
    "folds": _DesignWords(
        "shared training data",
        "the replicates are independent runs",
        "Add {} only if no two runs share training data. In a cross-validation they do share it.",
    ),
    "larger_test_sets": _DesignWords(
        "test sets of up to a third of the data",
        "each test set is a small share of the data",
        "Give that share with {}.",
    ),
    "errors_move_together": _DesignWords(
        "errors that move together across metrics",
        "each metric was measured on test cases of its own",
        "If it was, add {}.",
    ),
    "small_samples": _DesignWords(
        "few items behind an error of 0",
        "each result with an error of 0 rests on many items",
        "Give the numbers of items with {}.",
    ),
    "noisy_single_runs": _DesignWords(
        "a single run that is noisier still",
        "a method that was run once is no noisier than the others",
        "More runs of that method would settle it.",
    ),
    "skewed_noise": _DesignWords(
        "skewed noise",
        "the noise is not skewed",
        f"It takes at least {FEWEST_UNITS} results of each method to tell.",
    ),
    "copied_scenarios": _DesignWords(
        "scenarios that are copies of each other",
        "the scenarios with identical results are separate evidence",
        "If they are, add {}. If they are copies, keep one of each.",
    ),
    "clustered_votes": _DesignWords(
        "{clustered}",
        "{clustered} are independent",
        "If they are, add {}. If not, it takes more clusters to tell.",
    ),
    "first_side": _FIRST_SIDE,
    "first_side_in_clusters": _FIRST_SIDE,
}
_ASSUMED: dict[Assumption, str] = {
    "sampled_scenarios": "taking the scenarios as an independent sample",
    "sampled_clusters": "taking the clusters as an independent sample",
    "fixed_groups": "holding the groups fixed",
    "independent": "taking runs as independent",
    "reported_errors": "using the reported errors",
    "sampled_items": "taking the test items as an independent sample",
    "independent_votes": "taking the votes as independent",
}
_ALLOWED_FOR: dict[Assumption, str] = {
    "stated_clusters": "{clustered}",
    **{name: words.allowed_for for name, words in _DESIGNS.items()},
    "noisy_distances": "the noise in distances from a target",
    "unequal_counts": "unequal numbers of runs or items",
}


def assumptions(assumed: Iterable[Assumption], context: Context) -> str:
    """What the tests assumed, as a few words to follow a comma."""
    names = set(assumed)
    if names & {"shared", "folds"}:
        names.discard("independent")
    if "clustered_votes" in names:
        names -= {"independent_votes", "first_side_in_clusters"}
    parts = [words for name, words in _ASSUMED.items() if name in names]
    if allowed := [words for name, words in _ALLOWED_FOR.items() if name in names]:
        parts.append(f"allowing for {' and for '.join(allowed)}")
    if "single_runs" in names:
        parts.append("taking a single run to be as noisy as the noisiest method's")
    if "shared_results" in names:
        parts.append("requiring the lead also on the results that both have")
    return _with_nouns(phrases.joined(parts), context)


def condition(unless: Iterable[Assumption], context: Context) -> str:
    """Completes `the lead is clear only if ...`."""
    return _with_nouns(harmless_if(unless), context)


def harmless_if(designs: Iterable[Assumption]) -> str:
    """In our own nouns."""
    return phrases.joined(list(dict.fromkeys(_DESIGNS[name].harmless_if for name in designs)))


def _with_nouns(words: str, context: Context) -> str:
    return context.nouns.of(words).format(clustered=sharing_a_cluster(context))


def what_settles_it(unless: Iterable[Assumption], context: Context) -> Iterator[Finding]:
    subject = phrases.short(context.subject)
    for name in unless:
        ruled_out_by = DESIGNS[name].ruled_out_by
        yield warning(
            "dependence_unstated" if ruled_out_by == INDEPENDENT else "lead_is_conditional",
            f"{subject}'s lead is clear only if {condition([name], context)}.",
            remedy(name, context.nouns),
        )


def remedy(design: Assumption, nouns: Nouns) -> str:
    """What rules the design out."""
    ruled_out_by = DESIGNS[design].ruled_out_by
    ruling_out = setting(*ruled_out_by) if ruled_out_by else ""
    return nouns.of(_DESIGNS[design].remedy).format(
        ruling_out, folds=setting("dependence", "folds")
    )
