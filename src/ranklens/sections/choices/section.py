"""Rank the methods under every recipe in the product of the alternatives.

Returns
-------
Choices
    Each recipe's ranking, and the single changes that overturn the claim.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> found = rl.choices(bench, alternatives={"scale": [], "pool": ["worst_case"]})
>>> found.flips.rows()
[('pool', 'worst_case', ['B'])]
"""

from ranklens.report.blocks import RECIPES
from ranklens.sections.choices.compute import choices
from ranklens.sections.choices.show import show
from ranklens.sections.choices.words import of_choices
from ranklens.sections.definition import Section
from ranklens.tables.study import TableStudy

SECTION = Section(
    title="Other analyses",
    study=TableStudy,
    compute=choices,
    words=of_choices,
    show=show,
    chapter=RECIPES,
    informs_verdict=True,
)
