from functools import partial

import pytest

from tests.client.window.match.seat import Offline, seated


@pytest.fixture
def offline(benches):
    """Starts a game or a file: `offline("vz200")`."""
    return partial(Offline, benches)


@pytest.fixture
def window_for(benches, world):
    """Gives a client whose match has begun a bench, with the screen as its `match`."""

    def open_window(client, **options):
        bench = benches(clock=lambda: world.now, **options)
        bench.match = seated(bench, client)
        return bench

    return open_window
