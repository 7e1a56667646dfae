"""The order of a tick's work in the rooms."""

from collections.abc import Callable, Collection, Iterable
from operator import attrgetter

from lobby.rooms.faults import fail, guard
from lobby.rooms.match import RunningMatch
from lobby.rooms.room import Room
from shared.pacing.budget import Budget


class Schedule:
    """It is kept from tick to tick, since to look into every room costs more than some steps."""

    def __init__(self, rooms: Collection[Room], budget: Budget) -> None:
        """`rooms` is a live view."""
        self._rooms, self._budget = rooms, budget
        self._playing: dict[RunningMatch, Room] = {}
        self._idle: list[Room] = []
        self._outdated = True

    def outdate(self) -> None:
        """A room or a match may have come or gone, or the matches' costs have drifted."""
        self._outdated = True

    def play(self, now: float) -> None:
        """Every match takes its steps before any is written or fed."""
        if self._outdated or self._budget.heavy_spent_s:  # Heavy matches take turns to go last.
            self._arrange()
        stepped = self._those_that(RunningMatch.advance, self._playing, now)
        for match in self._those_that(RunningMatch.publish, stepped, now):
            room = self._playing[match]
            guard(room, room.follow, now)

    def idle(self) -> list[Room]:
        """The rooms that have no match."""
        if self._outdated:
            self._arrange()
        return self._idle

    def _arrange(self) -> None:
        playing = {match: room for room in self._rooms if (match := room.series.match)}
        # Whoever has used least goes first, so that it is the costliest who find no time left.
        # It also brings like games together, which find their code in the processor's cache.
        self._playing = {m: playing[m] for m in sorted(playing, key=attrgetter("account.load"))}
        self._idle = [room for room in self._rooms if not room.series.match]
        self._outdated = False

    def _those_that(
        self,
        work: Callable[[RunningMatch, float], bool],
        matches: Iterable[RunningMatch],
        now: float,
    ) -> list[RunningMatch]:
        found = []
        for match in matches:
            try:
                if not match.stopped and work(match, now):
                    found.append(match)
            except Exception:
                fail(self._playing[match])
        return found
