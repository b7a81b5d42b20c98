"""The ranking under each way of counting failed runs."""

from collections.abc import Iterator
from functools import partial

from ranklens.report import views
from ranklens.report.blocks import Block, Sentences, TableBlock, Topic
from ranklens.report.views import METHOD, View
from ranklens.results import AuditRecord, Failures


def show(failures: Failures, _: AuditRecord) -> Iterator[Block]:
    table = TableBlock("policies", "The ranking under each policy", partial(_policies, failures))
    yield Topic("Failed runs", [Sentences(failures.statements), table])


def _policies(failures: Failures, most: int) -> View:
    by_policy = {
        str(policy): dict(part.select("method", "rank").iter_rows())
        for (policy,), part in failures.policies.group_by("policy", maintain_order=True)
    }
    methods = failures.policies.sort("rank", maintain_order=True)["method"].unique(
        maintain_order=True
    )
    places = [
        (m, *(views.rank_text(each[m]) for each in by_policy.values())) for m in methods.head(most)
    ]
    note = "Ranks under each way of counting failed runs. " + views.showing(
        len(places), len(methods), "methods"
    )
    return View((METHOD, *by_policy), places, note=note)
