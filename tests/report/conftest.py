import pytest

from helpers import awkward_audit


@pytest.fixture(scope="session")
def audit():
    return awkward_audit()
