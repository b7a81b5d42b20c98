"""The study's challenges, as tables."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ranklens.checks.challenges import Challenges, setbacks
from ranklens.core.losses import LEFT_OUT, difference
from ranklens.sections.refits.result import ALTERNATIVES, REMOVALS, Refits
from ranklens.votes.study import VoteStudy


def refits(study: VoteStudy) -> Refits:
    alternatives, dropped = study.alternatives
    removals = [*study.challenges["cluster_removal"], *study.challenges["rival_removal"]]
    found = setbacks(study.board, study.claim, *alternatives, *removals)
    return Refits(
        alternatives=ALTERNATIVES.of_rows(_rows(study, alternatives, "change", "column")),
        without=REMOVALS.of_rows(_rows(study, removals, "axis", "label")),
        caveats=(*found, *dropped, *(cut for each in removals for cut in each.cut_down)),
    )


def _rows(
    study: VoteStudy, kinds: list[Challenges], kind: str, label: str
) -> Iterator[dict[str, Any]]:
    claim = study.claim
    for each in kinds:
        rival, subject = each.scores[:, claim.closest_rival], each.scores[:, claim.subject]
        leads = np.where(rival.value == LEFT_OUT, np.nan, difference(rival, subject))
        columns = each.labels, each.winners(study.board), leads, each.flipping(claim).tolist()
        for name, winners, lead, flips in zip(*columns, strict=True):
            yield {kind: each.kind, label: name, "winners": winners, "lead": lead, "flips": flips}
