import pytest

from tests.client.window import probe
from tests.client.window.driver import Bench, RealWindow, need_x
from tests.client.window.town import Town


@pytest.fixture
def benches(monkeypatch):
    """Makes shells with no display: `benches(size=(1920, 1080))`."""
    probe.listen(lambda app, seen: setattr(app, "seen", seen), monkeypatch.setattr)
    made = []

    def make(**options):
        made.append(Bench(**options))
        return made[-1]

    yield make
    for bench in made:
        bench.app.shut()


@pytest.fixture
def bench(benches):
    return benches()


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
def town(world, benches, monkeypatch):
    return Town(world, benches, monkeypatch)
