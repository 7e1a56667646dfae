import pytest

from tests.client.window.conftest import windows  # noqa: F401
from tests.internet.world import Internet


@pytest.fixture
def internet(tmp_path):
    with Internet(tmp_path) as made:
        yield made
