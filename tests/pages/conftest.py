import pytest

from tests.pages.browsing import Visits
from tests.serving import daemon, start_daemon  # noqa: F401


@pytest.fixture
def visit(browser):
    """Opens pages. Afterwards none may have thrown, broken its content policy, or asked another host for anything."""
    visits = Visits(browser)
    yield visits.open
    visits.close()
    assert visits.faults == []
