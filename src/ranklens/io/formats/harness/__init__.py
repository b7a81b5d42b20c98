"""The output of evaluation harnesses, as tables with one score in each row."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace

import polars as pl

from ranklens.benchmark.metrics import stated_for
from ranklens.cards import find_card
from ranklens.errors import OpenQuestions
from ranklens.findings import Finding, info
from ranklens.io.formats.documents import (
    as_written_by,
    marked_document,
    method_field,
    on_other_files,
)
from ranklens.io.formats.files import File, hashed, with_fields
from ranklens.io.formats.harness import lighteval, lm_eval, mteb
from ranklens.io.formats.harness.comparability import on_conditions, on_pairing
from ranklens.io.formats.harness.evaluation import Evaluation
from ranklens.io.formats.harness.filters import with_filters_chosen
from ranklens.io.formats.harness.groups import WEIGHTS, on_grouping, with_groups
from ranklens.io.formats.harness.reruns import latest_only, on_reruns
from ranklens.io.table import Sheet
from ranklens.plan import Data, Plan, matches

# Each gives None for a document that is not its own.
_DIALECTS = (mteb.results, lighteval.results, lm_eval.results)
# A quick sign that a file is worth parsing.
_MARK = re.compile(rb'"(results|mteb_version|mteb_dataset_name)"\s*:')


def read_harness(files: Sequence[File], plan: Plan) -> list[Sheet]:
    """A sheet for each file that a harness wrote. None, if the plan reads them as plain JSON."""
    if plan.data.split or any(name.startswith(("results.", "scores.")) for name in plan.metrics):
        return []
    logs = [file for file in files if lm_eval.ITEM_LOG.fullmatch(file.base_name)]
    summaries = [file for file in files if file.base_name.endswith((".json", ".json.gz"))]
    if not (found := _evaluations(summaries, plan.data) or _evaluations(logs, plan.data)):
        return []
    digests = {run.file: digest for run, digest in found}
    findings = _on_unread(files, {*digests})
    runs, noted = _reconciled([run for run, _ in found], plan)
    sheets = [_sheet(run, digests[run.file], plan) for run in runs]
    columns = {name for sheet in sheets for name in sheet.cells.columns}
    # The first sheet speaks for all.
    sheets[0] = replace(
        sheets[0],
        findings=(*findings, *noted),
        implied={**sheets[0].implied, **({"items": "items"} if "items" in columns else {})},
        directions=_directions(runs),
        group_weights={partition: name for partition, name in WEIGHTS.items() if name in columns},
        units_by_scenario=True,
    )
    return sheets


def _evaluations(files: Sequence[File], data: Data) -> list[tuple[Evaluation, Future[str]]]:
    found = []
    for file in files:
        with as_written_by("its harness", file):
            run = _evaluation(file, data)
        if run and run.rows:
            found.append((replace(run, file=file.name, fields=file.fields), hashed(file.content())))
    return found


def _evaluation(file: File, data: Data) -> Evaluation | None:
    if file.path is None:
        return None
    if lm_eval.ITEM_LOG.fullmatch(file.base_name):
        return lm_eval.item_log(file.path, file.content())
    document = marked_document(file, _MARK, data) or {}
    return next(filter(None, (dialect(file.path, document) for dialect in _DIALECTS)), None)


def _reconciled(runs: list[Evaluation], plan: Plan) -> tuple[list[Evaluation], list[Finding]]:
    """Settle what only the files together can show, and ask about what they leave open."""
    runs, findings = mteb.with_revisions_joined(lighteval.with_one_spelling(runs))
    runs, noted = mteb.with_aggregates_once(_with_method_names(runs))
    findings += noted
    if plan.data.latest:
        runs, noted = latest_only(runs)
        findings += noted
    runs = [run for run in runs if run.rows]
    counts = Counter(row["metric"] for run in runs for row in run.rows)
    # Without a stated metric, the questions are about the one that would be suggested.
    patterns = list(plan.metrics) or [counts.most_common(1)[0][0]]
    runs, questions = with_filters_chosen(runs, plan.data.filters, _matching(runs, patterns))
    metrics = _matching(runs, patterns)
    runs, noted = with_groups(runs, metrics)
    questions += on_reruns(runs, plan.data) + on_pairing(runs, plan.data)
    questions = questions or on_grouping(runs, plan, _higher_is_better(runs, metrics, plan))
    if questions:
        raise OpenQuestions(questions)
    return runs, findings + noted + on_conditions(runs)


def _with_method_names(runs: list[Evaluation]) -> list[Evaluation]:
    """Checkpoints of one model share its name. A field of the file's name overrules both."""
    revisions = defaultdict(set)
    for run in runs:
        revisions[run.model].add(run.revision)
    named = []
    for run in runs:
        is_one_of_several = run.revision and len(revisions[run.model]) > 1
        name = f"{run.model}@{run.revision}" if is_one_of_several else run.model
        field = method_field(run.fields)
        named.append(replace(run, model=run.fields[field] if field else name))
    return named


def _matching(runs: list[Evaluation], patterns: Sequence[str]) -> list[str]:
    names = dict.fromkeys(row["metric"] for run in runs for row in run.rows)
    return [name for name in names if any(matches(pattern, name) for pattern in patterns)]


def _directions(runs: list[Evaluation]) -> dict[str, str]:
    """Where files disagree, one that contradicts the card is kept, so that the user is asked."""
    stated = defaultdict(set)
    for metric, up in set().union(*(run.higher for run in runs)):
        stated[metric].add("higher" if up else "lower")
    directions = {}
    for name in _matching(runs, ["*"]):
        metric = name.partition(",")[0]
        ways = stated[metric]
        if len(ways) > 1 and (card := find_card(metric)):
            ways = ways - {card.better}
        if len(ways) == 1:
            (directions[name],) = ways
    return directions


def _higher_is_better(runs: list[Evaluation], metrics: list[str], plan: Plan) -> dict[str, bool]:
    """For those of the metrics that have a direction."""
    from_files, higher = _directions(runs), {}
    for name in metrics:
        card = find_card(name)
        otherwise = card.better if card else from_files.get(name, plan.data.better)
        if (better := stated_for(name, plan).get("better", otherwise)) in ("higher", "lower"):
            higher[name] = better == "higher"
    return higher


def _sheet(run: Evaluation, sha256: Future[str], plan: Plan) -> Sheet:
    cells = pl.DataFrame(run.rows, infer_schema_length=None).cast({"value": pl.Float64})
    implied = {"method": method_field(run.fields) or "model", "value_column": "value", **run.keys}
    unused = [
        "filter",
        *(name for name in ("items", "shots") if name in cells and cells[name].is_null().all()),
    ]
    if "doc_hash" not in plan.data.replicate:
        unused.append("doc_hash")
    if plan.data.replicate_rows:
        implied.pop("replicate", None)
        unused.append("item")
    cells = cells.drop(unused, strict=False)
    if not method_field(run.fields):
        cells = cells.select(pl.lit(run.model).alias("model"), pl.all())
    rows = pl.Series(range(1, len(cells) + 1))
    sheet = Sheet(run.file, cells, rows, "score", file=run.file, sha256=sha256, implied=implied)
    return with_fields(sheet, dict(run.fields))


def _on_unread(files: Sequence[File], read: set[str]) -> list[Finding]:
    """A harness writes more than its results, and those files are no cause for a warning."""
    unread = [file for file in files if file.name not in read]
    logs = {file.name for file in unread if lm_eval.ITEM_LOG.fullmatch(file.base_name)}
    model_files = {file.name for file in unread if file.base_name == mteb.MODEL_FILE}
    message = "The results are read, not the per-item logs. To use those, name only them."
    on_logs = [info("files_not_read", message)] if logs else []
    return on_logs + on_other_files(unread, logs | model_files, "a harness")
