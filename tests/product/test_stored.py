"""Plans and audits that users have stored open whole. Fields may be added, at any depth."""

import json
from pathlib import Path

import pytest

import ranklens as rl

STORED = Path(__file__).parents[1] / "stored"


def lost_or_changed(stored, now, place=""):
    """The places where `now` lacks or alters what was stored. Only new keys are allowed."""
    if isinstance(stored, dict) and isinstance(now, dict):
        for key, value in stored.items():
            if key in now:
                yield from lost_or_changed(value, now[key], f"{place}/{key}")
            else:
                yield f"{place}/{key}"
    elif isinstance(stored, list) and isinstance(now, list) and len(stored) == len(now):
        for index, (before, after) in enumerate(zip(stored, now, strict=True)):
            yield from lost_or_changed(before, after, f"{place}/{index}")
    elif stored != now or isinstance(stored, bool) != isinstance(now, bool):
        yield place


def as_stored(name):
    return json.loads((STORED / name).read_text("utf-8"))


@pytest.mark.parametrize("name", ["audit-1.json", "audit-0.2.json"], ids=["0.1.0", "0.2.0"])
def test_a_stored_audit_opens_whole(name, tmp_path):
    stored, audit = as_stored(name), rl.Audit.load(STORED / name)
    assert list(lost_or_changed(stored, audit.to_dict())) == []
    page, saved = tmp_path / "report.html", tmp_path / "audit.json"
    audit.save(page, saved)
    assert "Is it noise?" in page.read_text()
    assert list(lost_or_changed(stored, json.loads(saved.read_text()))) == []


def stored_scores(name):
    return {row["method"]: row["score"] for row in as_stored(name)["ranking"]}


def test_a_plan_of_the_second_release_gives_the_stored_ranking():
    ranking = rl.rank(STORED / "plan-0.2.toml").ranking
    expected = stored_scores("audit-0.2.json")
    assert dict(ranking.select("method", "score").rows()) == pytest.approx(expected)


def test_a_plan_of_the_first_release_gives_the_stored_ranking():
    expected = stored_scores("audit-1.json")
    # C's one failed run took B's means (0.42 and 34), and now takes B's run on that seed.
    expected["C"] += (2 / 3 * (0.36 - 0.42) + 1 / 3 * (20 - 34) / 100) / 2 / 3
    ranking = rl.rank(STORED / "plan-1.toml").ranking
    assert dict(ranking.select("method", "score").rows()) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("now", "places"),
    [
        ({"rows": [{"rank": 1, "new": 0}, {"rank": 2, "new": 0}], "se": None, "new": {}}, []),
        ({"rows": [{"rank": 1}, {"rank": 2}]}, ["/se"]),
        ({"rows": [{"rank": 1}, {"rank": 2}], "se": 0}, ["/se"]),
        ({"rows": [{"rank": 1}, {"place": 2}], "se": None}, ["/rows/1/rank"]),
        ({"rows": [{"rank": True}, {"rank": 2}], "se": None}, ["/rows/0/rank"]),
        ({"rows": [{"rank": 2}, {"rank": 1}], "se": None}, ["/rows/0/rank", "/rows/1/rank"]),
        ({"rows": [{"rank": 1}], "se": None}, ["/rows"]),
        ({"rows": [{"rank": 1}, {"rank": 2}, {"rank": 3}], "se": None}, ["/rows"]),
        ({"rows": None, "se": None}, ["/rows"]),
    ],
)
def test_the_comparison_allows_new_keys_and_nothing_else(now, places):
    before = {"rows": [{"rank": 1}, {"rank": 2}], "se": None}
    assert list(lost_or_changed(before, now)) == places
