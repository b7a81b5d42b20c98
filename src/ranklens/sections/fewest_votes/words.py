"""The fewest votes, and the setting that leaves them out."""

from ranklens.benchmark.votes import ROW
from ranklens.context import Context
from ranklens.findings import info
from ranklens.records.base import Statement
from ranklens.sections.fewest_votes.compute import StoppedEarly, Witness
from ranklens.sections.fewest_votes.result import FewestVotes
from ranklens.text import phrases
from ranklens.text.mentions import setting, spelt
from ranklens.wording.claims import already_tied, catches_up, changes_it
from ranklens.wording.limits import FULL, cut_downs, exactness

_MOST_ROWS_TYPED, _MOST_ROWS_EDITED = 50, 10


def of_fewest_votes(result: FewestVotes, context: Context) -> FewestVotes:
    sentences = [Statement("fewest_votes", _fewest(result, context), 1)]
    findings = cut_downs(result.caveats)
    for each in result.caveats:
        if isinstance(each, Witness):
            sentences.append(_to_leave_them_out(result, each, context))
        if isinstance(each, StoppedEarly):
            stopped = f"A search for the fewest votes was stopped early. {FULL} finishes it."
            findings.append(info("cut_down", stopped))
    return result.saying(sentences, findings)


def _to_leave_them_out(result: FewestVotes, witness: Witness, context: Context) -> Statement:
    """A condition leaves out whole rows, so a part of a row takes an edit of the file."""
    data, settings = context.plan.data, witness.settings | context.witness_settings
    typed = " ".join(setting(name, value) for name, value in settings.items())
    if witness.fills_rows and witness.can_name_rows and len(result.rows) <= _MOST_ROWS_TYPED:
        # The spaces let a line break between two rows, so that a copy of it still works.
        condition = f"{ROW}!={', '.join(map(str, result.rows))}"
        # The setting replaces a plan's own conditions, so it repeats them.
        where = setting("where", [*data.where, condition] if data.where else condition)
        return Statement("witness", spelt(f"To leave them out, add {where} {typed}".strip() + "."))
    counts = phrases.short(data.counts or "")
    if witness.fills_rows:
        edit = f"delete the {phrases.count(len(result.rows), 'row')} in the result's `rows`"
    elif len(result.rows) > _MOST_ROWS_EDITED:
        edit = f"lower {counts} by the result's `votes_by_row` in its `rows`"
    else:
        by_row = zip(result.votes_by_row, result.rows, strict=True)
        edit = f"lower {counts} {phrases.joined([f'by {n:,} in row {row}' for n, row in by_row])}"
    part = "" if witness.fills_rows else "They do not fill whole rows. "
    add = f", and add {typed}" if typed else ""
    text = f"{part}To leave them out, {edit} (counting from 0 after the header){add}."
    return Statement("edit", spelt(text))


def _fewest(result: FewestVotes, context: Context) -> str:
    if result.rival is None or result.share is None:
        return f"A search found no removal of votes that {changes_it(context)}."
    if not result.count:
        return f"{already_tied(context)}, with no vote removed (exact)."
    return (
        f"Removing {result.count:,} of the {context.n_votes:,} votes, or "
        f"{phrases.percent(result.share)}, lets {catches_up(result.rival, context)} "
        f"{exactness(False)}."
    )
