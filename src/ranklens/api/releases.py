"""Compare two releases of a board."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar, Unpack, get_args

from ranklens.api import inputs
from ranklens.api.functions import Data
from ranklens.api.keywords import Settings, with_keywords
from ranklens.api.saved import Diff
from ranklens.api.studies import as_study, display_names_of
from ranklens.api.workers import workers_for
from ranklens.benchmark import Benchmark
from ranklens.benchmark.votes import Votes
from ranklens.engine import Baseline
from ranklens.errors import InputError, OpenQuestions, Question, valid_names
from ranklens.findings import info, warning
from ranklens.plan.models import ClaimPlan
from ranklens.releases.release import Release
from ranklens.releases.result import Gate
from ranklens.text import phrases
from ranklens.text.mentions import setting
from ranklens.text.parts import named_by

Input = TypeVar("Input")
Output = TypeVar("Output")
Read = Benchmark | Votes


@with_keywords
def diff(
    old: Data,
    new: Data,
    *,
    fail_on: Gate | Sequence[Gate] | None = None,
    **settings: Unpack[Settings],
) -> Diff:
    """Say what changed between two releases of a board, and why the order did.

    Parameters
    ----------
    old, new : Benchmark, Votes, path, list of paths, frame or array
        The results of each release, or a plan that names them. See `read`. One method is enough.
    fail_on : {"worse", "winner", "revised"} or list of them, optional
        What makes `passed` false: that a method got worse (only the subject, under `claim`), that
        first place changed, or that a result was revised.
    **settings
        The plan's keys, which apply to both.

    Returns
    -------
    Diff
        Who came, left and moved, what was revised, and the steps from the old board to the new.

    Examples
    --------
    >>> import ranklens as rl
    >>> old = {"task": ["t1", "t2", "t3"], "A": [0.8, 0.7, 0.6], "B": [0.7, 0.7, 0.6]}
    >>> new = old | {"A": [0.8, 0.7, 0.42]}
    >>> import polars as pl
    >>> found = rl.diff(pl.DataFrame(old), pl.DataFrame(new), better="higher", fail_on="winner")
    >>> found.passed, found.steps["step"].to_list()
    (False, ['old', 'revised'])
    """
    from ranklens.releases.compute.analysis import compare, gated, noise_checks
    from ranklens.releases.words.diff import in_words

    gates = _gates(fail_on)
    was, now = _of_both(lambda source: inputs.benchmark_of(source, settings, True), old, new)
    was, now = _lined_up(was, now)
    if isinstance(now, Votes) and "worse" in gates:
        raise InputError(
            f"{setting('fail_on', 'worse')} has no meaning for votes: ratings are relative, so "
            f"nobody can be said to have got worse. Use {setting('fail_on', 'winner')}."
        )
    with workers_for(now.plan), named_by(display_names_of(was, now)):
        needs_winner = not gates or "winner" in gates
        before, after = _of_both(_ranked if needs_winner else _ranked_if_settled, was, now)
        noise = noise_checks(after.study) if after.study and before.is_settled else {}
        found = in_words(gated(compare(before, after), gates), before, after, noise)
    fields = dict(found)
    fields["schema"] = fields.pop("version")
    return Diff(**fields, input_paths=(*was.source.paths, *now.source.paths))


def _gates(given: str | Iterable[str] | None) -> list[Any]:
    names = [given] if isinstance(given, str) else list(given or ())
    for name in names:
        if name not in get_args(Gate):
            known = valid_names(name, get_args(Gate))
            raise InputError(f"{setting('fail_on')}: {name!r} is not an option. {known}")
    return list(dict.fromkeys(names))


def _of_both(work: Callable[[Input], Output], old: Input, new: Input) -> tuple[Output, Output]:
    """An error names its release, and the questions about both are asked at once."""
    done, questions = [], dict[str, Sequence[Question]]()
    for name, each in (("old", old), ("new", new)):
        try:
            done.append(work(each))
        except OpenQuestions as error:
            questions[name] = error.questions
        except InputError as error:
            if not questions:
                raise InputError(f"In the {name} release: {error.args[0]}") from None
    if questions:
        raise OpenQuestions(_each_once(questions))
    return done[0], done[1]


def _each_once(questions: Mapping[str, Sequence[Question]]) -> list[Question]:
    """A question with the same answers in both releases is asked of the new one."""

    def answers(question: Question) -> object:
        return [answer.settings for answer in question.answers] or question.text

    of_new = [answers(question) for question in questions.get("new", ())]
    return [
        replace(question, text=f"In the {name} release: {question.text}")
        for name in ("new", "old")
        for question in questions.get(name, ())
        if name == "new" or answers(question) not in of_new
    ]


def _lined_up(old: Read, new: Read) -> tuple[Read, Read]:
    """Refuse two inputs that cannot be compared, and let settings name what only one has."""
    if isinstance(old, Benchmark) and isinstance(new, Benchmark):
        old = _under_one_name(old, new)
        _require_shared("method", old.methods, new.methods, "method")
        _require_shared("scenario", old.scenarios, new.scenarios, "scenario")
        _require_shared("metric", old.metrics, new.metrics, "metrics")
        known = dict.fromkeys([*new.methods, *new.unranked, *old.methods, *old.unranked])
        for name in {*old.plan.data.exclude_methods, *new.plan.data.exclude_methods} - {*known}:
            hint = valid_names(name, known)
            raise InputError(f"{setting('exclude_methods')}: no method is called {name!r}. {hint}")
        old, new = _knowing_labels_of(new, old), _knowing_labels_of(old, new)
    elif isinstance(old, Votes) and isinstance(new, Votes):
        _require_shared("method", old.methods, new.methods, "sides")
    else:
        which = "old" if isinstance(old, Votes) else "new"
        raise InputError(f"Only the {which} release holds votes. Give two of one kind.")
    claim = old.plan.claim
    if not {*old.methods} >= {*filter(None, [claim.method]), *claim.beats}:
        old = replace(old, plan=old.plan.model_copy(update={"claim": ClaimPlan()}))
    return old, new


def _require_shared(noun: str, old: Sequence[str], new: Sequence[str], key: str) -> None:
    if {*old}.isdisjoint(new):
        raise InputError(
            f"The two releases share no {noun}. The old one has {phrases.listing(old)}, and the "
            f"new one has {phrases.listing(new)}. Give them the same labels, or check "
            f"{setting(key)}."
        )


def _under_one_name(old: Benchmark, new: Benchmark) -> Benchmark:
    """A lone method is often named after its file, folder or checkpoint."""
    if len(old.methods) > 1 or len(new.methods) > 1 or old.methods == new.methods:
        return old
    was, now = (phrases.short(each.methods[0]) for each in (old, new))
    note = info("one_method", f"Each release has one method, so {was} counts as the old {now}.")
    whole = old.unselected and replace(old.unselected, methods=new.methods)
    sittings = {
        (new.methods[0], *key[1:]): each
        for key, each in old.source.sittings.items()
        if key[0] in old.methods
    }
    source = replace(old.source, findings=(*old.source.findings, note), sittings=sittings)
    return replace(old, methods=new.methods, unselected=whole, source=source)


def _knowing_labels_of(other: Benchmark, bench: Benchmark) -> Benchmark:
    """Weights and groups may name a scenario or a metric that only the other release has."""
    absent = {*other.scenarios, *other.metrics} - {*bench.scenarios, *bench.metrics}
    return replace(bench, source=replace(bench.source, left_out=bench.source.left_out | absent))


def _without_study(bench: Benchmark) -> Release:
    board = Baseline(bench)
    is_lower = board.pipeline.score_sign > 0
    return Release(bench, board, "lower" if is_lower else "higher", bench.source.findings)


def _ranked_if_settled(data: Read) -> Release:
    """A gate that reads only the results is answered even if the ranking raises questions."""
    try:
        return _ranked(data)
    except OpenQuestions as error:
        if isinstance(data, Votes):
            raise
        asked = [
            warning("open_question", each.text, " ".join(f"With {x}." for x in each.answers))
            for each in error.questions
        ]
        return replace(
            _without_study(data), findings=(*asked, *data.source.findings), is_settled=False
        )


def _ranked(data: Read) -> Release:
    if isinstance(data, Benchmark) and len(data.methods) == 1:
        if (subject := data.plan.claim.method) not in (None, *data.methods):
            known = valid_names(subject, data.methods)
            raise InputError(f"{setting('claim')}: no method is called {subject!r}. {known}")
        return _without_study(data)
    own = as_study(data, only_ranking=True)
    study, ranking = own.study, own.ranking
    return Release(
        data,
        study.board,
        ranking.better,
        ranking.findings,
        ranking.recipe_words,
        study,
        own.context,
    )
