"""Damaged and oversized input gives an error, never a traceback."""

import gzip
import io
import json
import random

import numpy as np
import polars as pl
import pytest
import xarray as xr

import ranklens as rl

CLEAN = b"method,dataset,seed,acc\nA,x,1,0.5\nB,x,1,0.25\nA,y,1,0.75\nB,y,1,1\n"
FRAME = pl.read_csv(CLEAN)
MANY_ROWS = CLEAN + b"".join(b"A,x,%d,1\n" % seed for seed in range(2, 297))


def written(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


INTACT = {
    "csv": CLEAN,
    "wide.csv": b'Title\n"";"A";"B";Mean\nx;0,5;"1.200,5";1\ny;NA;3 (1);2\nAverage;1;2;3\n',
    "csv.gz": gzip.compress(CLEAN, mtime=0),
    "json": json.dumps({"results": FRAME.to_dicts()}).encode(),
    "jsonl": written(FRAME.write_ndjson),
    "parquet": written(FRAME.write_parquet),
    "xlsx": written(FRAME.write_excel),
}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b"method,acc\n", "no rows"),
        (b",,\n,,\n", "not a table"),
        (b"method\nA\nB\n", "not a table"),
        (b"method,acc,acc\nA,1,2\n", "column 3 is called 'acc'"),
        (CLEAN + b"C,y,1,0,5\n", "row 6 has more cells"),
        (CLEAN + b"C,y,0.5\n", "row 6 has 3 cells"),
        (CLEAN.replace(b".", b",").replace(b"1,1", b"1,1,0"), "row 2 has more cells"),
        (b"method,acc\nA,0,93\nB,1,95\n", "row 2 has more cells"),
        (b"name,A,B\nx,1,5,2,4\ny,3,5,4,5\n", "row 2 has more cells"),
        (MANY_ROWS + b"C,y,1,0,5\n", "row 301 has more cells"),
        (MANY_ROWS + b"C,y,1,0,5,5\n", "row 301 has more cells"),
        (CLEAN + b'"C,y,1,0.5\nD,y,1,1\n', "row 6: a quotation mark"),
        (INTACT["csv.gz"][:-9], "damaged gzip"),
        (INTACT["parquet"][:-9], "is damaged"),
        (INTACT["xlsx"][:-90], "not a workbook"),
        (INTACT["jsonl"][:-9], "line 4"),
        (b"[" * 100_000, "nested more than 32"),
        (b'{"a":' * 40 + b"1" + b"}" * 40, "nested more than 32"),
        (b'[{"method": "A", "acc": 1, "acc": 2}]', "'acc' twice"),
        (b'[{"method": "A", "acc": 1}, 2]', "not a record"),
        (b'{"method":"A","acc":1}\n\n{"method":"B","acc":[1]}', "line 3, column 'acc'"),
        (b"[]", "no rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_error_names_the_place(refusal, content, expected):
    message = refusal(content)
    assert "results.csv" in message
    assert expected in message


def test_paths_that_hold_nothing(tmp_path):
    for name, expected in (
        ("", "is a folder without"),
        ("no.csv", "No such file"),
        ("*.csv", "No file"),
    ):
        with pytest.raises(rl.InputError, match=expected):
            rl.read(tmp_path / name)


@pytest.mark.parametrize("kind", INTACT)
def test_random_damage(read, kind):
    rng = random.Random(kind)
    refused = 0
    for _ in range(40):
        content = bytearray(INTACT[kind])
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(content) + 1)
            content[at : at + rng.choice([0, 1, 1, 7, 10_000])] = rng.choice(
                [b"", b",", b";", b'"', b"\n", b" ", b"{", b"]", b"%", rng.randbytes(1)]
            )
        try:
            assert len(read(bytes(content), f"results.{kind}", better="higher").methods) > 1
        except rl.InputError:
            refused += 1
    assert refused


def long_table(methods, scenarios, **more):
    columns = {"method": methods, "scenario": scenarios, **more}
    return pl.DataFrame(columns).with_columns(acc=0.5)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (long_table(range(10_001), [1] * 10_001), "10,001 methods.*likely cause is 'method'"),
        (long_table([1] * 100_001, range(100_001)), "100,001 scenarios"),
        (long_table(range(9000), range(9000)), "81,000,000 values"),
        (
            long_table(np.arange(5000) % 500, range(5000)),
            "only 5,000 have a result. The likely cause is 'scenario'",
        ),
        (
            long_table(np.arange(30_000) % 9000, [1] * 30_000, run=np.arange(30_000) // 2),
            "limit is 50,000,000.*likely cause is 'run'",
        ),
        (
            pl.DataFrame({"method": "A", "metric": [f"m{k}" for k in range(201)], "value": 1}),
            "201 metrics.*Choose some with `metrics`",
        ),
        (xr.DataArray(np.broadcast_to(0.5, (10_000, 10_000))), "100,000,000 values"),
    ],
)
def test_limits(table, expected):
    with pytest.raises(rl.InputError, match=expected):
        rl.read(table)


@pytest.mark.parametrize(
    ("first", "width", "expected"),
    [("method", 100_001, "100,002 columns"), ("task", 10_001, "10,001 methods.*Each column")],
)
def test_too_many_columns(read, first, width, expected):
    text = f"{first},{','.join(f'c{k}' for k in range(width))}\nA{',1' * width}\nB{',2' * width}"
    with pytest.raises(rl.InputError, match=expected):
        read(text, better="lower")


def test_an_empty_name_is_not_the_working_folder(save, tmp_path, monkeypatch):
    path = save("method,task,acc\nA,x,.9\nB,x,.8\n")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(rl.InputError, match="name is empty"):
        rl.read("")
    with pytest.raises(rl.InputError, match="name is empty"):
        rl.read(path, traits="")
