import pytest

from tsuzume.condensing.condenser import load_condenser


@pytest.fixture(scope="session")
def condenser():
    return load_condenser("en")


@pytest.fixture(scope="session")
def english(condenser):
    return condenser.language


@pytest.fixture(scope="session")
def captions(condenser):
    """The best caption of a text for every budget."""

    def every(text):
        candidates = condenser.prepare(text)
        return {candidates.within(budget).text for budget in range(1, candidates.verbatim_length + 1)}

    return every
