import pytest

from lobby.people import tell
from lobby.table import Table
from shared.wire.replies import Accepted
from tests.storm import weather
from tests.toys import Tally


@pytest.mark.parametrize("seed", range(0, 40, 10))
def test_ten_storms(seed):
    assert sum(map(weather, range(seed, seed + 10))) >= 10


@pytest.mark.parametrize("seed", [77, 257])
def test_storms_that_once_failed(seed):
    assert weather(seed)


def test_the_storm_notices_a_snapshot_that_forgets_something(monkeypatch):
    real = Tally.restore
    monkeypatch.setattr(Tally, "restore", lambda self, data: [real(self, data), self.stir([], [])])
    with pytest.raises(AssertionError, match="digest differed"):
        for seed in range(20):
            weather(seed)


def test_the_storm_notices_a_leaked_order(monkeypatch):
    real = Table.advance

    def leaky(self, audience, now):
        for draft in getattr(self.match, "_drafts", {}).values():
            tell(audience, Accepted(0, 0, draft.value, False))
        real(self, audience, now)

    monkeypatch.setattr(Table, "advance", leaky)
    with pytest.raises(AssertionError, match="order leaked"):
        for seed in range(20):
            weather(seed)
