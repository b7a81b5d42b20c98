import shlex

import pytest

import ranklens
from ranklens.cli.app import as_flag
from ranklens.errors import OpenQuestions
from ranklens.text.mentions import spelt_by


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file, and return its path."""

    def write(content, name="results.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(save):
    """Read text as a file of results."""
    return lambda content, name="results.csv", **settings: ranklens.read(
        save(content, name), **settings
    )


@pytest.fixture
def refusal(read):
    """The command line's message for a file that must be refused."""

    def message(content, name="results.csv", **settings):
        with pytest.raises(ranklens.InputError) as caught:
            read(content, name, **settings)
        with spelt_by(as_flag):
            return str(caught.value)

    return message


@pytest.fixture
def following():
    """Read a source, with the suggested answers if it asks."""

    def follow(source, **settings):
        try:
            return ranklens.read(source, **settings)
        except OpenQuestions as error:
            return ranklens.read(source, **settings | error.suggested)

    return follow


@pytest.fixture
def answered(save, following):
    """Like `read`, with the suggested answers if it asks."""
    return lambda content, name="results.csv", **settings: following(
        save(content, name), **settings
    )


@pytest.fixture
def undecided(read):
    """The questions about a file for which nothing may be suggested."""

    def ask(content, name="results.csv", **settings):
        with pytest.raises(OpenQuestions) as caught:
            read(content, name, **settings)
        assert caught.value.suggested == {}
        with spelt_by(as_flag):
            return str(caught.value)

    return ask


@pytest.fixture
def ranked(cli):
    """The scores that `ranklens rank` gives, best first."""

    def scores(*arguments):
        run = cli("rank", *arguments, "--json")
        assert run.code == 0, run.err
        return {row["method"]: row["score"] for row in run.json["ranking"]}

    return scores


@pytest.fixture
def asked(cli, ranked):
    """The error of a `ranklens rank` that must ask, and the scores of the command it suggests."""

    def ask(*arguments):
        run = cli("rank", *arguments)
        assert run.code == 2, run.out
        command = shlex.split(run.err.splitlines()[-1])
        assert command[:2] == ["ranklens", "rank"], run.err
        return run.err, ranked(*command[2:])

    return ask
