"""The page of an audit of votes."""

import pytest

import ranklens as rl

from vote_tables import votes_of

VOTES = votes_of("A B 6 3 1", "C B 4 14 2", "A C 2 2", "<new> C 0 1")


@pytest.mark.parametrize("compute", [rl.audit, rl.rank])
def test_the_page_has_ratings_and_records(reader, compute):
    result = compute(VOTES)
    page = reader.open(result)
    assert reader.scores == dict(result.ranking.select("method", "score").rows())
    low, high = result.ratings.select("low", "high").row(0)
    assert f"{low:,.0f} to {high:,.0f}" in reader.rows("#leaders")[0][2]
    assert "provisional, 0–1–0" in reader.rows("#leaders")[3][1]
    assert reader.rows("#votes")[1] == ["B", "#2", "3–6–110 votes", "", "14–4–220 votes", "–"]

    reader.choose("B")
    assert reader.rows("#results") == [["A", "3", "6", "1", "35%"], ["C", "14", "4", "2", "75%"]]
    reader.choose("A")
    assert page.text_content("#record") == "B went 3–6–1 against A in 10 votes."
    assert reader.rows("#results") == [["C", "14–4–2", "2–2–0"]]
    reader.choose("<new>")
    assert "never met" in page.text_content("#record")
    page.fill("#search", "NEW")
    assert reader.methods == ["<new>"]


def test_the_explorer_separates_the_thousands_of_a_rating(reader):
    # Odds of 10 to 1 are 400 points, around a mean of 1000.
    reader.open(rl.rank(votes_of("A B 100 10")), "#explore&method=A")
    assert [row[2] for row in reader.rows("#live-ranking")] == ["1,200", "800.0"]
    assert reader.rows(".facts")[0][1] == "1 (1,200.00)"
