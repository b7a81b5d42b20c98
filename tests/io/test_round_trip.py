"""Random benchmarks, written in every layout and form, read back as they were."""

import csv
import gzip
import io
import itertools
import json
import math
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import ranklens as rl

LABELS = ["NA", "None", "1.10", "1.1", "007", "a,b", "x;y", 'say "hi"', "Ünï", "k|n", "null", "[b]"]
AXES = ("method", "scenario", "metric", "replicate")
# The axes that each layout holds in column names, and the settings that say so.
LAYOUTS = {
    "metric columns": (("metric",), {"metrics": "*"}),
    "one value per row": ((), {}),
    "methods": (("method",), {}),
    "scenarios": (("scenario",), {}),
    "replicates": (("replicate",), {"wide": "replicates"}),
    "split": (("metric", "scenario"), {"split": "{metric}@{scenario}"}),
}
SPELLINGS = {
    "plain": repr,
    "exponent": lambda x: f"{x:.9E}",
    "thousands": lambda x: f"{x:,.4f}",
    "spaces": lambda x: f"{x:,.4f}".replace(",", "\u202f").replace("-", "−"),
    "percent": lambda x: f"{x:.4f}%",
    "plus-minus": lambda x: f"{x:.4f} ± 0.02",
    "brackets": lambda x: f"{x:.4f}(7.1)",
}
examples = settings(derandomize=True, max_examples=15, deadline=None, database=None)


@st.composite
def benchmarks(draw):
    def labels():
        return draw(st.lists(st.sampled_from(LABELS), min_size=2, max_size=3, unique=True))

    metrics = draw(st.permutations(["nll", "nlpd", "psnr"]))[: draw(st.integers(1, 2))]
    axes = (labels(), labels(), metrics, ["2", "10", "11"][: draw(st.integers(1, 3))])
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    shape = tuple(map(len, axes))
    values = (rng.normal(size=shape) * 10.0 ** rng.integers(-1, 6, shape)).round(4)
    values[1:][rng.random(values[1:].shape) < 0.15] = np.nan
    values[:, 0, 0, 0] = np.arange(shape[0]) + 0.25
    return dict(zip(AXES, axes, strict=True)), values


def laid_out(labels, values, in_columns):
    """A header, and rows of labels followed by floats."""
    in_rows = [axis for axis in AXES if axis not in in_columns]
    columns = list(itertools.product(*(labels[axis] for axis in in_columns)))
    rows = []
    for row in itertools.product(*(labels[axis] for axis in in_rows)):
        cells = [
            dict(zip((*in_rows, *in_columns), row + column, strict=True)) for column in columns
        ]
        places = [tuple(labels[axis].index(cell[axis]) for axis in AXES) for cell in cells]
        rows.append([*row, *(float(values[place]) for place in places)])
    return [*in_rows, *("@".join(column) or "value" for column in columns)], rows


def assert_same(bench, labels, values):
    found = (bench.methods, bench.scenarios, bench.metrics)
    assert found == tuple(tuple(labels[axis]) for axis in AXES[:3])
    np.testing.assert_allclose(bench.values, values, rtol=1e-12)
    assert bench.recorded.all()
    assert bench.paired


@pytest.mark.parametrize("layout", LAYOUTS)
@examples
@given(benchmarks(), st.data())
def test_text_as_people_save_it(layout, benchmark, data):
    def any_of(*options):
        return data.draw(st.sampled_from(options))

    in_columns, stated = LAYOUTS[layout]
    header, rows = laid_out(*benchmark, in_columns)
    spell, failed = SPELLINGS[any_of(*SPELLINGS)], any_of("", "NA", "N/A", "-", "null", "NaN")
    marks = any_of({}, str.maketrans(".,", ",."))

    def written(cell):
        if isinstance(cell, str):
            return cell
        return failed if math.isnan(cell) else spell(cell).translate(marks)

    keys = len(AXES) - len(in_columns)
    header[:keys] = map(any_of(str, str.upper, " {} ".format), header[:keys])
    grid = [header, *([*map(written, row)] for row in rows)]
    grid = any_of(grid, [["", *row] for row in grid], [[*row, ""] for row in grid])
    grid.insert(any_of(2, len(grid)), any_of([], [""] * len(grid[0])))
    title = any_of([], [["Results, 2024"], []], [["Table 1", *[""] * (len(grid[0]) - 1)]])
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=any_of(",", ";", "\t", "|"),
        lineterminator=any_of("\n", "\r\n", "\r"),
        quoting=any_of(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    ).writerows(title + grid)
    encoding = any_of("utf-8", "utf-8-sig", "utf-16")
    content = any_of(bytes, gzip.compress)(text.getvalue().encode(encoding))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, any_of("results.csv", "results.txt", "results"))
        path.write_bytes(content)
        bench = rl.read(path, encoding="utf-16" if encoding == "utf-16" else None, **stated)
    assert_same(bench, *benchmark)


def as_polars(header, rows, folder):
    return pl.DataFrame(rows, schema=header, orient="row")


def as_pandas(header, rows, folder):
    return pd.DataFrame(rows, columns=header).set_index(header[:2])


def as_parquet(header, rows, folder):
    as_polars(header, rows, folder).write_parquet(folder / "results.parquet")
    return folder / "results.parquet"


def as_json(header, rows, folder):
    records = [dict(zip(header, row, strict=True)) for row in rows]
    (folder / "results.json").write_text(json.dumps(records, indent=1))
    return folder / "results.json"


def as_json_lines(header, rows, folder):
    as_polars(header, rows, folder).write_ndjson(folder / "results.jsonl")
    return folder / "results.jsonl"


def as_xlsx(header, rows, folder):
    with xlsxwriter.Workbook(folder / "results.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "Results")
        for number, row in enumerate([header, *rows], 2):
            sheet.write_row(number, 1, [cell if cell == cell else None for cell in row])
    return folder / "results.xlsx"


def as_file_per_row_label(header, rows, folder):
    """One file for each label of the first key, each with its own separator."""
    for number, (_, group) in enumerate(itertools.groupby(rows, lambda row: row[0])):
        with (folder / f"{number}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=",;\t"[number]).writerows([header, *group])
    return folder / "*.csv"


@pytest.mark.parametrize(
    "form",
    [as_polars, as_pandas, as_parquet, as_json, as_json_lines, as_xlsx, as_file_per_row_label],
)
@pytest.mark.parametrize("layout", LAYOUTS)
@settings(examples, max_examples=3)
@given(benchmarks())
def test_every_source(layout, form, benchmark):
    in_columns, stated = LAYOUTS[layout]
    with tempfile.TemporaryDirectory() as folder:
        source = form(*laid_out(*benchmark, in_columns), Path(folder))
        assert_same(rl.read(source, **stated), *benchmark)


@examples
@given(benchmarks())
def test_xarray(benchmark):
    import xarray as xr

    labels, values = benchmark
    array = xr.DataArray(values, coords=labels, dims=AXES)
    assert_same(rl.read(array), labels, values)
    assert_same(rl.read(array.to_dataset("metric"), metrics="*"), labels, values)


@examples
@given(benchmarks(), st.randoms(use_true_random=True))
def test_row_order_moves_no_value(benchmark, random):
    labels, values = benchmark
    header, rows = laid_out(labels, values, ())
    random.shuffle(rows)
    bench = rl.read(as_polars(header, rows, None))
    seen = {axis: list(dict.fromkeys(row[at] for row in rows)) for at, axis in enumerate(AXES[:3])}
    order = [[labels[axis].index(label) for label in seen[axis]] for axis in seen]
    assert_same(bench, seen, values[np.ix_(*order)])
