"""Compare the subject with the rival that decides the claim.

Returns
-------
HeadToHead
    Their gap with its interval, and the same for each group or scenario.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> found = rl.head_to_head(bench)
>>> found.gap, found.parts["gap"].to_list()
(0.5, [4.0, -3.0])
"""

from ranklens.checks.study import Study
from ranklens.report.blocks import Chapter
from ranklens.sections.definition import Section
from ranklens.sections.head_to_head.compute.analysis import head_to_head
from ranklens.sections.head_to_head.show import show
from ranklens.sections.head_to_head.words import of_head_to_head

SECTION = Section(
    title="Head to head",
    study=Study,
    compute=head_to_head,
    words=of_head_to_head,
    show=show,
    chapter=Chapter("gap", "Head to head", "How large is the gap, and where is it?", leads=True),
    comes_first=lambda found: found.sole_rival,
)
