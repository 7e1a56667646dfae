import pytest

from tests.toys import Tally


@pytest.fixture
def drawn(monkeypatch):
    """Makes each of Tally's steps look different, and lists the steps that are drawn."""
    steps, plain = [], Tally.picture

    def picture(self, view):
        steps.append(self.steps)
        made = plain(self, view)
        made.pixels.flat[self.steps] ^= 1
        return made

    monkeypatch.setattr(Tally, "picture", picture)
    return steps
