"""The output of evaluation harnesses, as tables with one score in each row."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from ranklens.cards import find_card
from ranklens.errors import OpenQuestions
from ranklens.findings import Finding, info
from ranklens.io.formats.documents import (
    as_written_by,
    marked_document,
    model_sheet,
    on_other_files,
)
from ranklens.io.formats.files import File
from ranklens.io.formats.harness import lighteval, lm_eval, mteb
from ranklens.io.formats.harness.comparability import on_conditions, on_pairing
from ranklens.io.formats.harness.evaluation import Evaluation
from ranklens.io.formats.harness.filters import with_filters_chosen
from ranklens.io.formats.harness.groups import WEIGHTS, with_groups
from ranklens.io.formats.harness.reruns import latest_only, on_reruns
from ranklens.io.table import Implied, Sheet, Table
from ranklens.plan import Data, Plan, matching

# Each gives None for a document that is not its own.
_DIALECTS = (mteb.results, lighteval.results, lm_eval.results)
# A quick sign that a file is worth parsing.
_MARK = re.compile(rb'"(results|mteb_version|mteb_dataset_name)"\s*:')


def read_harness(files: Sequence[File], plan: Plan) -> Table | None:
    """None if no file is a harness's, or if the plan reads them as plain JSON."""
    data = plan.data
    if data.split or any(name.startswith(("results.", "scores.")) for name in plan.metrics):
        return None
    logs = [file for file in files if lm_eval.ITEM_LOG.fullmatch(file.base_name)]
    summaries = [file for file in files if file.base_name.endswith((".json", ".json.gz"))]
    if not (runs := _evaluations(summaries, data) or _evaluations(logs, data)):
        return None
    findings = _on_unread(files, {run.file.name for run in runs})
    runs, noted = _reconciled(runs, plan)
    sheets = [_sheet(run, data) for run in runs]
    columns = {name for sheet in sheets for name in sheet.cells.columns}
    method = runs[0].file.method_field or "model"
    settings = {"method": method, "value_column": "value", **runs[0].keys}
    if data.replicate_rows:
        settings.pop("replicate", None)
    if "items" in columns:
        settings["items"] = "items"
    implied = Implied(
        settings,
        _directions(runs),
        findings + noted,
        on_ranked_rows=lambda ranked: on_conditions(_only(runs, ranked)),
        group_weights={partition: name for partition, name in WEIGHTS.items() if name in columns},
        scores_groups=any(run.parents and run.aggregates for run in runs),
        units_by_scenario=True,
    )
    return Table.of(sheets, implied)


def _evaluations(files: Sequence[File], data: Data) -> list[Evaluation]:
    return [run for file in files if (run := _evaluation(file, data)) and run.rows]


def _evaluation(file: File, data: Data) -> Evaluation | None:
    if (path := file.path) is None:
        return None
    with as_written_by("its harness", file):
        if lm_eval.ITEM_LOG.fullmatch(file.base_name):
            return lm_eval.item_log(file, path)
        document = marked_document(file, _MARK, data) or {}
        return next(filter(None, (dialect(file, path, document) for dialect in _DIALECTS)), None)


def _reconciled(runs: list[Evaluation], plan: Plan) -> tuple[list[Evaluation], list[Finding]]:
    """Settle what only the files together can show, and ask about what they leave open."""
    runs, findings = mteb.with_revisions_joined(lighteval.with_one_spelling(runs))
    runs, noted = mteb.with_aggregates_once(_with_method_names(runs))
    findings += noted
    if plan.data.latest:
        runs, noted = latest_only(runs)
        findings += noted
    runs = [run for run in runs if run.rows]
    counts = _metrics(runs)
    # Without a stated metric, the questions are about the one that would be suggested.
    patterns = list(plan.metrics) or [counts.most_common(1)[0][0]]
    runs, questions = with_filters_chosen(runs, plan.data.filters, matching(patterns, counts))
    runs, noted = with_groups(runs, matching(patterns, _metrics(runs)))
    questions += on_reruns(runs, plan.data) + on_pairing(runs, plan.data)
    if questions:
        raise OpenQuestions(questions)
    return runs, findings + noted


def _with_method_names(runs: list[Evaluation]) -> list[Evaluation]:
    """Checkpoints of one model share its name. A field of the file's name overrules both."""
    revisions = defaultdict(set)
    for run in runs:
        revisions[run.model].add(run.revision)
    named = []
    for run in runs:
        is_one_of_several = run.revision and len(revisions[run.model]) > 1
        name = f"{run.model}@{run.revision}" if is_one_of_several else run.model
        field = run.file.method_field
        named.append(replace(run, model=run.file.fields[field] if field else name))
    return named


def _metrics(runs: list[Evaluation]) -> Counter[str]:
    return Counter(row["metric"] for run in runs for row in run.rows)


def _directions(runs: list[Evaluation]) -> dict[str, str]:
    """Where files disagree, one that contradicts the card is kept, so that the user is asked."""
    stated = defaultdict(set)
    for metric, up in set().union(*(run.higher for run in runs)):
        stated[metric].add("higher" if up else "lower")
    directions = {}
    for name in _metrics(runs):
        metric = name.partition(",")[0]
        ways = stated[metric]
        if len(ways) > 1 and (card := find_card(metric)):
            ways = ways - {card.better}
        if len(ways) == 1:
            (directions[name],) = ways
    return directions


def _sheet(run: Evaluation, data: Data) -> Sheet:
    cells = pl.DataFrame(run.rows, infer_schema_length=None).cast({"value": pl.Float64})
    blank = [name for name in ("items", "shots") if name in cells and cells[name].is_null().all()]
    unused = ["filter", *blank]
    if "doc_hash" not in data.replicate:
        unused.append("doc_hash")
    if data.replicate_rows:
        unused.append("item")
    rows = pl.Series(range(1, len(cells) + 1))
    return model_sheet(run.file, run.model, cells.drop(unused, strict=False), rows, "score")


def _only(runs: list[Evaluation], ranked: pl.DataFrame) -> list[Evaluation]:
    """With just these rows of their sheets, each with its scenario."""
    rows = defaultdict(list)
    for sheet, number, scenario in ranked.select("sheet", "row", "scenario").iter_rows():
        rows[sheet].append(runs[sheet].rows[number - 1] | {"scenario": scenario})
    return [replace(run, rows=rows[sheet]) for sheet, run in enumerate(runs)]


def _on_unread(files: Sequence[File], read: set[str]) -> list[Finding]:
    """A harness writes more than its results, and those files are no cause for a warning."""
    unread = [file for file in files if file.name not in read]
    logs = {file.name for file in unread if lm_eval.ITEM_LOG.fullmatch(file.base_name)}
    model_files = {file.name for file in unread if file.base_name == mteb.MODEL_FILE}
    message = "The results are read, not the per-item logs. To use those, name only them."
    on_logs = [info("files_not_read", message)] if logs else []
    return on_logs + on_other_files(unread, logs | model_files, "a harness")
