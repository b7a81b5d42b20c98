import pytest

import ranklens
from ranklens.mentions import on_command_line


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
        with on_command_line():
            return str(caught.value)

    return message
