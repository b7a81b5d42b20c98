"""What it takes to run an audit again: as it was, or with a reader's changes."""

import hashlib
from dataclasses import dataclass
from importlib.resources import files
from itertools import count

from ranklens.plan.writing import named_files
from ranklens.report.exports import plan_toml
from ranklens.results import AuditRecord
from ranklens.text import phrases

_DEMO_RESULTS = "results.csv.gz"
_COPY_DEMO_RESULTS = (
    'python -c "import ranklens, shutil; '
    f"shutil.copy(ranklens.demo_plan().with_name('{_DEMO_RESULTS}'), '.')\""
)


@dataclass(frozen=True)
class Rerun:
    # The resolved plan as TOML. An audit saved by release 0.1.0 has none.
    plan: str | None
    # The files that it reads, in words. Empty if the results came from Python.
    reads: str
    # Commands that must run first.
    before: list[str]
    # What a changed command states, so that it meets no question and the same claim.
    stated: dict[str, str | int]
    # A name for the reader's weights that the plan does not use yet.
    name: str
    file: str = "resolved-plan.toml"


def rerun(audit: AuditRecord) -> Rerun:
    plan = dict(audit.manifest.plan or {})
    taken = {*plan.get("scenario_weights", ()), *plan.get("metric_weights", ())}
    names = ("explored" if n == 1 else f"explored-{n}" for n in count(1))
    paths = named_files(plan) if "files" in plan.get("data", {}) else []
    return Rerun(
        plan=plan_toml(audit),
        reads=phrases.printable(phrases.listing(paths, 3)),
        before=[_COPY_DEMO_RESULTS] if _is_demo(audit) else [],
        stated=dict(audit.manifest.witness_settings),
        name=next(name for name in names if name not in taken),
    )


def _is_demo(audit: AuditRecord) -> bool:
    """The demo's results lie inside the package, where its readers would not find them."""
    bundled = (files("ranklens") / "demo" / _DEMO_RESULTS).read_bytes()
    inputs = [(each.name, each.sha256) for each in audit.manifest.inputs]
    return (_DEMO_RESULTS, hashlib.sha256(bundled).hexdigest()) in inputs
