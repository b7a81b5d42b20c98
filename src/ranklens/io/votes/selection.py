"""Which rows are votes to be rated, and which methods get a rating."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ranklens.benchmark.selection import check_named_methods, with_too_few_results
from ranklens.benchmark.votes import ROW
from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.stages.bradley_terry import components
from ranklens.errors import InputError
from ranklens.findings import Finding, warning
from ranklens.io.layout.filters import Condition, passing, passing_all
from ranklens.io.names import column_named, find_name
from ranklens.io.table import Table
from ranklens.io.votes.outcomes import Contestants
from ranklens.plan import Data
from ranklens.text import phrases
from ranklens.text.mentions import setting


def rows_wanted(table: Table, data: Data) -> tuple[Ints, list[Finding]]:
    """The rows that pass `where`. The others are never read, and so may hold anything."""
    positions = np.arange(len(table))
    if not data.where:
        return positions, []
    if has_positions := find_name(ROW, table.columns) is None:
        table = table.with_columns([pl.Series(ROW, positions)])

    def passes(condition: Condition) -> Bools:
        column = column_named(condition.name, table.columns, condition.mention)
        listed = [each.strip() for each in condition.value.split(",")]
        is_list = condition.comparison == "!=" and all(map(str.isdecimal, listed))
        if has_positions and column == ROW and is_list:
            # A witness may list thousands, and `passing` compares each with every row.
            return ~table.rows_with(ROW, listed)
        return passing(table, column, condition)

    kept, finding = passing_all(table, data.where, passes)
    return positions[kept], [finding]


@dataclass
class KeptRows:
    table: Table
    methods: Contestants
    counts: Floats
    kept: Bools
    findings: list[Finding]

    def set_aside(self, rows: Bools, why: str) -> None:
        if (rows := rows & self.kept).any():
            message = f"Set aside {phrases.count(int(rows.sum()), 'row')} {why}."
            first = f"The first is at {self.table.place(rows.argmax())}."
            self.findings.append(warning("rows_skipped", message, first))
            self.kept &= ~rows

    def choose_methods(self, data: Data) -> Bools:
        """Which are ranked. The votes of the others are no longer kept."""
        methods, n = self.methods, len(self.methods.labels)
        labels = np.array(methods.labels, dtype=object)
        check_named_methods(methods.labels, data.exclude_methods, data.references)
        pairs = methods.first * n + methods.second
        by_pair = np.bincount(pairs, self.counts * self.kept, n * n).reshape(n, n)
        included = ~np.isin(labels, data.exclude_methods)
        met = (by_pair + by_pair.T) * np.outer(included, included)
        n_votes = met.sum(1).astype(int)
        wanted = n_votes > 0
        if not wanted.any():
            raise InputError(f"{self.table.name} has no vote between two methods to rank by.")
        too_few, findings = with_too_few_results(
            labels[wanted].tolist(), n_votes[wanted], data.min_results, "vote"
        )
        self.findings += findings
        ranked = self._largest_island(met, wanted & ~np.isin(labels, too_few))
        if not ranked.all():
            self.kept &= ranked[methods.first] & ranked[methods.second]
        return ranked

    def _largest_island(self, met: Floats, wanted: Bools) -> Bools:
        labels = np.array(self.methods.labels, dtype=object)
        ones, others = np.nonzero(met * np.outer(wanted, wanted))
        island = components(ones, others, len(labels), both_ways=True)
        largest: Bools = wanted & (island == np.bincount(island[wanted]).argmax())
        inside, outside = (phrases.listing(labels[x]) for x in (largest, wanted & ~largest))
        if 2 * largest.sum() <= wanted.sum():
            raise InputError(
                f"No vote links {inside} with {outside}, even through others, so they cannot be "
                f"rated together. Add such votes, or rank one set at a time with "
                f"{setting('where')} or {setting('exclude_methods')}."
            )
        if outside:
            message = f"Left out {outside}, which no vote links with the rest, even through others."
            self.findings.append(warning("methods_set_aside", message))
        return largest
