from ranklens.checks.study import Study
from ranklens.report.blocks import Chapter
from ranklens.sections.definition import Section
from ranklens.sections.head_to_head.compute.analysis import head_to_head
from ranklens.sections.head_to_head.show import show
from ranklens.sections.head_to_head.words import of_head_to_head

SECTION = Section(
    "Head to head",
    Study,
    head_to_head,
    of_head_to_head,
    show,
    Chapter("gap", "Head to head", "How large is the gap, and where is it?", leads=True),
    comes_first=lambda found: found.sole_rival,
)
