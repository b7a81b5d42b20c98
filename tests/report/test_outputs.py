"""Writing a file loses nothing."""

from pathlib import Path

import pytest

import ranklens as rl


def test_no_output_replaces_an_input(cli):
    table = "method,scenario,rmse\nA,s1,1\nA,s2,9\nB,s1,5\nB,s2,6\n"
    Path("ranking.csv").write_text(table)
    Path("weights.csv").write_text("s1,1\ns2,1\n")
    Path("link.csv").symlink_to("ranking.csv")
    before = set(Path().iterdir())
    for target in (
        ["--out", "./ranking.csv"],
        ["--out", "link.csv"],
        ["--out", "weights.csv"],
        ["--tables", "."],
    ):
        run = cli(
            "rank", "ranking.csv", "--scenario-weights", "weights.csv", "--out", "r.md", *target
        )
        assert (run.code, "is an input" in run.err) == (2, True)
    assert (Path("ranking.csv").read_text(), set(Path().iterdir())) == (table, before)


def test_a_failed_write_leaves_the_old_file(audit, tmp_path, monkeypatch):
    path = tmp_path / "report.md"
    path.write_text("old")

    def fill_the_disk(self, content):
        self.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(rl.InputError, match="No space left"):
        audit.save(path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
