"""How precise each result is: its reported error, and the counts behind it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ranklens.benchmark.metrics import Metric
from ranklens.cards import find_card
from ranklens.core.arrays import Floats, divide
from ranklens.errors import InputError
from ranklens.findings import Finding, info, warning
from ranklens.plan import Data
from ranklens.text import phrases
from ranklens.text.mentions import setting

# How many items a share is feared to rest on, where nothing tells.
SMALL_SAMPLE = 10
# Rounding may take a share just past the end of its range.
_SLACK = 1e-4


@dataclass(frozen=True)
class Reported:
    """What a table says beside its results. Each array is laid out like the runs, NaN if blank."""

    errors: Floats | None = None
    # The runs behind a standard deviation, and the test items behind a share.
    runs: Floats | None = None
    items: Floats | None = None

    def of_methods(self, rows: list[int]) -> "Reported":
        arrays = (self.errors, self.runs, self.items)
        return Reported(*(None if x is None else x[rows] for x in arrays))


@dataclass(frozen=True)
class Precision:
    """The Benchmark's `errors`, `error_df`, `small_sample_errors`, `items` and `right_items`."""

    errors: Floats | None = None
    df: Floats | None = None
    small_sample_errors: Floats | None = None
    items: Floats | None = None
    right_items: Floats | None = None

    def changed(self, change: Callable[[Floats], Floats]) -> "Precision":
        arrays = (self.errors, self.df, self.small_sample_errors, self.items, self.right_items)
        return Precision(*(None if x is None else change(x) for x in arrays))


def share_error(share: Floats, n: Floats | float) -> Floats:
    """The standard error of a share of n items.

    The usual one vanishes at 0 and 1, so Agresti and Coull's (1998) is its floor.
    """
    shrunk = (share * n + 2) / (n + 4)
    usual = share * (1 - share) / np.maximum(n - 1, 1)
    return np.sqrt(np.maximum(usual, shrunk * (1 - shrunk) / (n + 4)))


def precision_of(
    runs: Floats, reported: Reported, specs: Sequence[Metric], data: Data
) -> tuple[Precision, list[Finding]]:
    if reported.errors is None and reported.items is None:
        return Precision(), []
    errors, n_runs, items = (
        np.where(np.isnan(runs), np.nan, np.nan if given is None else given)
        for given in (reported.errors, reported.runs, reported.items)
    )
    whole = _wholes(runs, items, specs, data)[:, None]
    shares = np.clip(runs / whole, 0, 1)
    items[np.isnan(shares)] = np.nan
    findings = _on_items(shares, items, specs, data)

    claims_certainty = (errors == 0) & ~np.isnan(shares) & np.isnan(items)
    items = np.where(claims_certainty, _implied_items(shares, errors / whole, items), items)
    uncounted = claims_certainty & np.isnan(items)
    if n_implied := int((claims_certainty & ~uncounted).sum()):
        message = (
            "A share of a sample is never certain. Where one reports an error of 0 "
            f"({phrases.count(n_implied, 'result')}), it takes the error for the fewest items "
            "that the method's other results imply."
        )
        findings.append(info("items_implied", message))

    from_items = whole * share_error(shares, items)
    stands = ~np.isnan(errors) & ~(from_items > errors)
    count = np.where(stands & ~np.isnan(n_runs), n_runs, items)
    precision = Precision(
        errors=_if_any(np.fmax(errors, from_items)),
        df=_if_any(np.maximum(count - 1, 1)),
        small_sample_errors=_if_any(
            np.where(uncounted, whole * share_error(shares, SMALL_SAMPLE), np.nan)
        ),
        items=_if_any(np.round(items)),
        right_items=_if_any(np.round(shares * np.round(items))),
    )
    return precision, findings


def _wholes(runs: Floats, items: Floats, specs: Sequence[Metric], data: Data) -> Floats:
    """For each metric, 1 if it is a fraction, 100 if it is a percent, and NaN if it is no share."""
    wholes, possible = np.full((2, len(specs)), np.nan)
    for at, metric in enumerate(specs):
        values, card = runs[:, :, at], find_card(metric.name)
        lowest, highest = np.fmin.reduce(values, None), np.fmax.reduce(values, None)
        if metric.statistic or lowest < -_SLACK or highest > 100 + _SLACK:
            continue
        whole = 100 if highest > 1 + _SLACK or data.percent == "all" else 1
        if card is not None:
            wholes[at] = whole if (card.low, card.high) == (0, 1) else np.nan
            continue
        possible[at] = whole
        # A harness counts the items behind every metric, so its counts do not prove a share.
        right = values / whole * items[:, :, at]
        contradicted = data.items is None and (np.abs(right - np.round(right)) > _SLACK).any()
        if (whole == 1 or highest == 100) and not contradicted:
            wholes[at] = whole
    # To state `items` is to say that something is a share.
    return np.asarray(possible if data.items is not None and np.isnan(wholes).all() else wholes)


def _implied_items(shares: Floats, errors: Floats, items: Floats) -> Floats:
    """For each method, the fewest items behind any of its shares, or NaN."""
    variances = shares * (1 - shares)
    implied = divide(np.where(variances > 0, variances, np.nan), errors**2) + 1
    counts = np.where(np.isnan(items), implied, items)
    return np.asarray(np.fmin.reduce(counts, axis=(1, 2, 3), keepdims=True))


def _on_items(shares: Floats, items: Floats, specs: Sequence[Metric], data: Data) -> list[Finding]:
    if data.items is not None and np.isnan(shares).all():
        raise InputError(
            f"{setting('items')} counts the test items behind a share, such as an accuracy, but "
            f"there is none among {phrases.listing(repr(metric.name) for metric in specs)}. "
            f"Remove it, and name any reported errors with {setting('se')}."
        )
    findings = []
    if names := [m.name for at, m in enumerate(specs) if not np.isnan(items[:, :, at]).all()]:
        message = (
            f"Each value of {phrases.listing(names)} is taken as a share of its test items, which "
            "gives its standard error. A larger reported error stands."
        )
        findings.append(info("errors_from_items", message))
    blank = int((np.isnan(items) & ~np.isnan(shares)).sum())
    if data.items is not None and blank:
        message = f"{data.items!r} gives no number of items for {phrases.count(blank, 'result')}."
        findings.append(warning("items_missing", message))
    return findings


def _if_any(values: Floats) -> Floats | None:
    values.flags.writeable = False
    return None if np.isnan(values).all() else values
