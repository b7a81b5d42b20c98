"""The output of evaluation harnesses, as tables with one score in each row."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

import polars as pl

from ranklens import phrases
from ranklens.errors import InputError
from ranklens.findings import Finding, info, warning
from ranklens.io.formats.files import File, hashed, with_fields
from ranklens.io.formats.harness import dialects
from ranklens.io.formats.harness.dialects import Evaluation
from ranklens.io.names import usual_role
from ranklens.io.table import Sheet
from ranklens.plan import Plan

# A quick sign that a file is worth parsing.
_MARK = re.compile(rb'"(results|mteb_version|doc_id)"\s*:')


def read_harness(files: Sequence[File], plan: Plan) -> list[Sheet]:
    """A sheet for each file that a harness wrote. None, if the plan reads them as plain JSON."""
    if plan.data.split or any(name.startswith(("results.", "scores.")) for name in plan.metrics):
        return []
    logs = [file for file in files if dialects.ITEM_LOG.fullmatch(file.base_name)]
    summaries = [file for file in files if file.base_name.endswith(".json")]
    if not (found := _evaluations(summaries) or _evaluations(logs)):
        return []
    # Checkpoints of one model share its name.
    versions = defaultdict(set)
    for _, _, run in found:
        versions[run.model].add(run.version)
    sheets = [
        _sheet(file, digest, run, len(versions[run.model]) > 1) for file, digest, run in found
    ]
    findings = _on_other_files(files, {sheet.file for sheet in sheets})
    findings += _on_shots(row for _, _, run in found for row in run.rows)
    return [replace(sheets[0], findings=tuple(findings)), *sheets[1:]]


def _evaluations(files: Sequence[File]) -> list[tuple[File, Future[str], Evaluation]]:
    found = []
    for file in files:
        if file.path is None or not _MARK.search(content := file.content()):
            continue
        try:
            run = dialects.evaluation(file.path, content)
        except json.JSONDecodeError:
            continue
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(
                f"{file.name} is not laid out as its harness writes it ({error!r}). Write it again."
            ) from None
        if run and run.rows:
            found.append((file, hashed(content), run))
    return found


def _sheet(file: File, sha256: Future[str], run: Evaluation, by_version: bool) -> Sheet:
    cells = pl.DataFrame(run.rows, infer_schema_length=None).cast({"value": pl.Float64})
    method = next((name for name in file.fields if usual_role(name) == "method"), None)
    if method is None:
        model = f"{run.model}@{run.version}" if by_version and run.version else run.model
        cells = cells.select(pl.lit(model).alias("model"), pl.all())
    implied = {"method": method or "model", "value_column": "value", **run.keys}
    rows = pl.Series(range(1, len(cells) + 1))
    sheet = Sheet(file.name, cells, rows, "score", file=file.name, sha256=sha256)
    return with_fields(replace(sheet, implied=implied, directions=run.directions), file.fields)


def _on_other_files(files: Sequence[File], read: set[str]) -> list[Finding]:
    findings, others = [], []
    for file in files:
        if file.name in read or file.base_name == dialects.MTEB_MODEL:
            continue
        if dialects.ITEM_LOG.fullmatch(file.base_name):
            message = "The results are read, not the per-item logs. To use those, name only them."
            findings = [info("files_not_read", message)]
        elif file.in_folder and not _is_damaged(file):
            others.append(file.name)
        else:
            raise InputError(
                f"{file.name} holds no results of a harness, as the other files do. It may be "
                "damaged. Write it again, or leave it out."
            )
    if others:
        message = f"Not read, since they hold no results of a harness: {phrases.listing(others)}."
        findings.append(warning("files_not_read", message))
    return findings


def _is_damaged(file: File) -> bool:
    try:
        return file.base_name.endswith(".json") and json.loads(file.content()) is None
    except (ValueError, RecursionError):
        return True


def _on_shots(rows: Iterable[dict[str, Any]]) -> list[Finding]:
    shots = defaultdict(set)
    for row in rows:
        shots[row["task"]].add(row.get("shots"))
    tasks = [task for task, numbers in shots.items() if len(numbers - {None}) > 1]
    message = f"The models saw different numbers of examples (shots) in {phrases.listing(tasks)}."
    return [warning("shots_differ", message)] if tasks else []
