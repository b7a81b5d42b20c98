"""The fewest votes, and the setting that leaves them out."""

from ranklens.benchmark.votes import ROW
from ranklens.context import Context
from ranklens.records.base import Statement
from ranklens.sections.fewest_votes.compute import WholeRows
from ranklens.sections.fewest_votes.result import FewestVotes
from ranklens.text import phrases
from ranklens.text.mentions import setting, spelt
from ranklens.wording.claims import already_tied, catches_up, changes_it
from ranklens.wording.limits import cut_downs, exactness

_MOST_ROWS_TYPED = 50


def of_fewest_votes(result: FewestVotes, context: Context) -> FewestVotes:
    sentences = [Statement("fewest_votes", _fewest(result, context), 1)]
    can_be_typed = any(isinstance(each, WholeRows) for each in result.caveats)
    if can_be_typed and len(result.rows) <= _MOST_ROWS_TYPED:
        # The spaces let a line break between two rows, so that a copy of it still works.
        rows = ", ".join(map(str, result.rows))
        settings = {"where": f"{ROW}!={rows}"} | context.witness_settings
        typed = " ".join(setting(name, value) for name, value in settings.items())
        sentences.append(Statement("witness", spelt(f"To leave them out, add {typed}.")))
    return result.saying(sentences, cut_downs(result.caveats))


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
