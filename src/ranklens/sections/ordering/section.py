from ranklens.checks.study import Study
from ranklens.report.blocks import Chapter
from ranklens.sections.definition import Section
from ranklens.sections.ordering.compute.analysis import standings
from ranklens.sections.ordering.show import show
from ranklens.sections.ordering.words import ordering

SECTION = Section(
    "What holds",
    Study,
    standings,
    ordering,
    show,
    Chapter("holds", "What holds", "What holds under every check?", leads=True),
    comes_with="verdict",
    more_fields=lambda study: study.once(standings).tables(),
)
