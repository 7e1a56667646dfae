import pytest

from lobby.people import tell
from lobby.rooms.log_feed import LogFeed
from shared.wire.replies import Accepted
from tests.storm import weather
from tests.toys import Tally


@pytest.mark.parametrize("seed", range(0, 40, 10))
def test_ten_storms(seed):
    assert sum(map(weather, range(seed, seed + 10))) >= 10


def test_the_storm_notices_a_snapshot_that_forgets_something(monkeypatch):
    real = Tally.restore
    monkeypatch.setattr(Tally, "restore", lambda self, data: [real(self, data), self.stir([], [])])
    with pytest.raises(AssertionError, match="digest differed"):
        for seed in range(20):
            weather(seed)


def test_the_storm_notices_a_leaked_order(monkeypatch):
    real = LogFeed.advanced

    def leaky(self, match, entries, now):
        for draft in getattr(match._pacing, "_drafts", {}).values():
            tell(self._members, Accepted(0, 0, draft.value, False))
        real(self, match, entries, now)

    monkeypatch.setattr(LogFeed, "advanced", leaky)
    with pytest.raises(AssertionError, match="order leaked"):
        for seed in range(20):
            weather(seed)
