from functools import partial

import pytest

from client.window import launch
from tests.client.window import probe
from tests.client.window.driver import HeadlessWindow, RealWindow, need_x
from tests.client.window.players import Offline, seated
from tests.client.window.simulated_network import SimulatedNetwork


@pytest.fixture
def headless(monkeypatch):
    """Makes windows with no display: `headless(size=(1920, 1080))`."""
    probe.listen(lambda app, seen: setattr(app, "seen", seen), monkeypatch.setattr)
    launch.register_games()
    made = []

    def make(**options):
        made.append(HeadlessWindow(**options))
        return made[-1]

    yield make
    for window in made:
        window.app.shut()


@pytest.fixture
def window(headless):
    return headless()


@pytest.fixture
def windows(tmp_path):
    """Opens real windows, each a different user's: `windows("join", address)`."""
    need_x()
    opened = []

    def open_window(*arguments, **options):
        opened.append(RealWindow(tmp_path / f"window{len(opened)}", *arguments, **options))
        return opened[-1]

    yield open_window
    for window in opened:
        window.close()
    for window in opened:
        assert "Traceback" not in window.log.read_text(), window.log.read_text()
        faults = window.home / "faults.log"
        assert not faults.exists(), faults.read_text()


@pytest.fixture
def net(world, headless, monkeypatch):
    return SimulatedNetwork(world, headless, monkeypatch)


@pytest.fixture
def offline(headless):
    """Starts a game or a file: `offline("vz200")`."""
    return partial(Offline, headless)


@pytest.fixture
def window_for(headless, world):
    """Gives a client whose match has begun a window, with the screen as its `match`."""

    def open_window(client, **options):
        window = headless(clock=lambda: world.now, **options)
        window.match = seated(window, client)
        return window

    return open_window
