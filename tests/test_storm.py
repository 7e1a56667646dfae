from contextlib import contextmanager
from itertools import cycle

import pytest

from lobby.people import tell
from lobby.pictures.live import LiveShow
from lobby.pictures.screen import Screen
from lobby.rooms.credits import Credits
from lobby.rooms.log_feed import LogFeed
from lobby.storage.adjourned import AdjournedMatches
from lobby.storage.database import Database
from lobby.storage.numbers import Numbers
from lobby.storage.roster import Roster
from lobby.storage.saved_rooms import SavedRooms
from shared.wire.replies import Accepted
from tests.storm import weather
from tests.toys import Tally


@pytest.mark.parametrize("seed", range(0, 20, 10))
def test_ten_storms(seed):
    assert sum(map(weather, range(seed, seed + 10))) >= 10


def test_five_storms_with_three_servers():
    assert sum(weather(seed, several=True) for seed in range(5)) >= 5


def test_the_storm_notices_a_server_that_writes_after_it_was_given_up(monkeypatch):
    monkeypatch.setattr(Roster, "retired", False)
    monkeypatch.setattr(Database, "transaction", lambda db, own_rows=False: unfenced(db))
    with pytest.raises(AssertionError):
        for seed in range(100):
            weather(seed, several=True)


@contextmanager
def unfenced(database):
    with database._atomically():
        yield database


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
        return real(self, match, entries, now)

    monkeypatch.setattr(LogFeed, "advanced", leaky)
    with pytest.raises(AssertionError, match="order leaked"):
        for seed in range(20):
            weather(seed)


def test_the_storm_notices_an_order_in_a_browsers_picture(monkeypatch):
    real = LiveShow.draft
    monkeypatch.setattr(LiveShow, "draft", lambda self, seat: real(self, int(not seat)))
    with pytest.raises(AssertionError, match="order leaked"):
        for seed in range(1, 400, 20):
            weather(seed)


def test_the_storm_notices_a_skipped_picture_that_is_never_made_up_for(monkeypatch):
    def careless(self, group, ready):
        if next(sending):
            real(self, group, ready)
        group.still = self.still

    real, sending = Screen._bring_up, cycle([True, False])
    monkeypatch.setattr(Screen, "_bring_up", careless)
    with pytest.raises(AssertionError, match="picture went wrong"):
        for seed in range(1, 400, 20):
            weather(seed)


def forgetful(monkeypatch):
    real = SavedRooms._write
    monkeypatch.setattr(SavedRooms, "_write", lambda self, *_: real(self, {}, {}))


def hasty(monkeypatch):
    def flush(self, rooms):
        waiting, self._waiting = self._waiting, []
        real(self, rooms)
        for then in waiting:
            then()

    real = SavedRooms.flush
    monkeypatch.setattr(SavedRooms, "flush", flush)


def renumbering(monkeypatch):
    monkeypatch.setattr(Numbers, "_reserve", lambda self: range(1, 101))


def generous(monkeypatch):
    monkeypatch.setattr(Credits, "_earned", lambda self, entrant: self._points(entrant.seat))


def discarding(monkeypatch):
    def drop(self, match, *_):
        self._database.change("DELETE FROM unfinished WHERE match = ?", match.id)

    monkeypatch.setattr(AdjournedMatches, "add", drop)


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        (forgetful, "room was lost|match was lost"),
        (hasty, "was lost|two endings|ends otherwise"),
        (renumbering, "number was used again"),
        (generous, "wrong player"),
        (discarding, "match was lost"),
    ],
)
def test_the_storm_notices_what_is_lost_or_miscredited(monkeypatch, fault, complaint):
    fault(monkeypatch)
    with pytest.raises(AssertionError, match=complaint):
        for seed in range(200):
            if seed % 10 != 9 and seed % 4 != 1:  # The real games and browsers are slow.
                weather(seed)
