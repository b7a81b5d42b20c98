"""The verdict's checks, as every output lists them."""

from dataclasses import dataclass

from ranklens.checks.table import CHECKS
from ranklens.results import AuditRecord, Verdict


@dataclass(frozen=True)
class State:
    """What a check's state is called on the page, and in the terminal's tally and list."""

    word: str
    tally: str
    mark: str
    style: str


# In the order in which they are listed.
STATES = {
    "reversed": State("Reversed", "Fails", "FAILS", "bold red"),
    "fails": State("Fails", "Fails", "FAILS", "bold red"),
    "inconclusive": State("Inconclusive", "Open", "OPEN", "bold yellow"),
    "conditional": State("Conditional", "Conditional", "ONLY IF", "bold yellow"),
    "untested": State("Not tested", "Untested", "UNTESTED", "bold yellow"),
    "holds": State("Holds", "Holds", "holds", "green"),
    "not_applicable": State("Does not apply", "", "n/a", "dim"),
}


@dataclass(frozen=True)
class CheckRow:
    id: str
    title: str
    # Its outcome, or else its status.
    state: str
    text: str
    # Set if it ran and did not pass, and the plan requires it.
    fails: bool


def check_title(check: str) -> str:
    return CHECKS[check].title if check in CHECKS else check


def check_rows(verdict: Verdict) -> list[CheckRow]:
    rows = []
    for row in verdict.checks.iter_rows(named=True):
        state = row["outcome"] or row["status"]
        waived = state not in ("holds", "not_applicable") and not row["required"]
        text = row["text"] + (" (Not required.)" if waived else "")
        fails = row["status"] == "fails" and not waived
        rows.append(CheckRow(row["id"], check_title(row["id"]), state, text, fails))
    return rows


def gate_in_words(audit: AuditRecord, verdict: Verdict) -> str:
    if verdict.passed:
        return "Every required check passes."
    if audit.claim and not audit.claim.true:
        return "The claim is false."
    if len(verdict.checks.filter("required", status="fails")):
        return "A required check fails."
    return "A required check could not be run."
