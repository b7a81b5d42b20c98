"""Which rows are votes to be rated, and which methods get a rating."""

import re
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from ranklens.benchmark.selection import with_too_few_results
from ranklens.benchmark.votes import ROW
from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.stages.bradley_terry import components
from ranklens.errors import InputError, valid_names
from ranklens.findings import Finding, info, warning
from ranklens.io.layout.filters import parse_condition, passing
from ranklens.io.names import column_named, find_name
from ranklens.io.table import Table
from ranklens.io.votes.outcomes import Contestants
from ranklens.plan import Data
from ranklens.text import phrases
from ranklens.text.mentions import setting


def rows_wanted(table: Table, data: Data) -> tuple[Ints, list[Finding]]:
    """The rows that pass `where`. The others are never read, and so may hold anything."""
    kept = np.ones(len(table), dtype=bool)
    if not data.where:
        return np.flatnonzero(kept), []
    if has_positions := find_name(ROW, table.columns) is None:
        table = table.with_columns([pl.Series(ROW, np.arange(len(table)))])
    for condition in map(parse_condition, data.where):
        column = column_named(condition.name, table.columns, condition.mention)
        is_list = condition.comparison == "!=" and re.fullmatch("[0-9,]+", condition.value)
        if has_positions and column == ROW and is_list:
            # A witness may list thousands, and `passing` compares each with every row.
            kept &= ~table.rows_with(ROW, condition.value.split(","))
        else:
            kept &= passing(table, column, condition, data.decimal)
        if not kept.any():
            raise InputError(f"No row of {table.name} is left after {condition.mention}. Relax it.")
    conditions = setting("where", data.where)
    message = f"Kept {kept.sum():,} of {phrases.count(len(kept), 'row')}, by {conditions}."
    return np.flatnonzero(kept), [info("rows_filtered", message)]


@dataclass
class Selection:
    table: Table
    methods: Contestants
    counts: Floats
    kept: Bools
    findings: list[Finding] = field(default_factory=list)

    def set_aside(self, rows: Bools, why: str) -> None:
        if (rows := rows & self.kept).any():
            how_many, place = (
                phrases.count(int(rows.sum()), "row"),
                self.table.place(int(rows.argmax())),
            )
            message = f"Set aside {how_many} {why}, starting at {place}."
            self.findings.append(warning("rows_skipped", message))
            self.kept &= ~rows

    @property
    def n_votes(self) -> Ints:
        """Each method's."""
        methods, counts = self.methods, self.counts * self.kept
        n = len(methods.labels)
        both = np.bincount(methods.first, counts, n) + np.bincount(methods.second, counts, n)
        return both.astype(int)

    def choose_methods(self, data: Data) -> None:
        labels = self.methods.labels
        for name in ("exclude_methods", "references"):
            for label in getattr(data, name):
                if label not in labels:
                    known = valid_names(label, labels)
                    raise InputError(f"{setting(name)}: no method is called {label!r}. {known}")
        self._leave_out(np.isin(labels, data.exclude_methods))
        present = np.flatnonzero(self.n_votes)
        if not len(present):
            raise InputError(f"{self.table.name} has no vote between two methods to rank by.")
        names, counts = [labels[at] for at in present.tolist()], self.n_votes[present]
        too_few, findings = with_too_few_results(names, counts, data.min_results, "vote")
        self.findings += findings
        self._leave_out(np.isin(labels, too_few))
        self._keep_largest_island(np.isin(labels, names) & ~np.isin(labels, too_few))

    def _leave_out(self, methods: Bools) -> None:
        if methods.any():
            self.kept &= ~methods[self.methods.first] & ~methods[self.methods.second]

    def _keep_largest_island(self, wanted: Bools) -> None:
        labels, n = np.array(self.methods.labels, dtype=object), len(wanted)
        met = np.zeros((n, n), dtype=bool)
        met[self.methods.first[self.kept], self.methods.second[self.kept]] = True
        winners, losers = np.nonzero(met)
        island = components(winners, losers, n, both_ways=True)
        largest = wanted & (island == np.bincount(island[wanted]).argmax())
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
            self._leave_out(~largest)
