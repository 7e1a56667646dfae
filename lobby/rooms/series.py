"""A room's matches, one after another: when each starts and ends, and how the last one went."""

import logging
from functools import partial

from lobby.people import Person
from lobby.rooms.log_feed import LogFeed
from lobby.rooms.match import RunningMatch, Store
from lobby.rooms.match_service import MatchService
from lobby.rooms.members import Members
from lobby.rooms.saving import saved_match
from lobby.rooms.seats import Seat, Seating
from lobby.rooms.setup import CheckedSetup
from lobby.storage.salvage import Salvaged
from lobby.storage.saved import RoomSettings, SavedMatch
from shared.errors import Refused
from shared.simulation import Outcome
from shared.wire.records import RoomState

log = logging.getLogger(__name__)


class Series:
    __slots__ = (
        "_members", "_rematch_for", "_room_id", "_seating", "_service", "_store", "fast", "feed",
        "match", "outcome", "played_by", "setup", "state",
    )  # fmt: skip

    def __init__(
        self,
        room_id: int,
        setup: CheckedSetup,
        members: Members,
        seating: Seating,
        service: MatchService,
        store: Store,
    ) -> None:
        self.setup, self.fast = setup, False
        self.state: RoomState = "waiting"
        self.match: RunningMatch | None = None
        self.feed: LogFeed | None = None  # Of that match, or of the last if it had an outcome.
        self.outcome: Outcome | None = None
        self.played_by: tuple[str, ...] = ()
        self._room_id, self._service, self._store = room_id, service, store
        self._members, self._seating = members, seating
        self._rematch_for: Person | None = None  # The owner who asked for one.

    def heard(self, person: Person, tick: int, now: float) -> int:
        """A member says how far the log has reached them. Returns how many steps they lag."""
        if not (self.match and self.feed):
            return 0
        if (seat := self._seating.seat_of(person)) is not None:
            self.match.heard(seat, now)
        return self.feed.reached(person, tick)

    def check_between_matches(self, action: str) -> None:
        if self.match:
            raise Refused(f"you cannot {action} during a match")

    def configure(self, setup: CheckedSetup) -> None:
        self.check_between_matches("change the game")
        self.close_feed()
        self.setup, self.state, self._rematch_for = setup, "waiting", None
        self._seating.reset(setup)

    def want_rematch(self, wanted: bool) -> None:
        """The owner's wish, which lapses with their ownership."""
        if wanted:
            self._seating.line_up(self.setup)
        self._rematch_for = self._members.owner if wanted else None

    def rematch_due(self) -> bool:
        if self._rematch_for is not self._members.owner:
            self._rematch_for = None
        return self._rematch_for is not None and not self._seating.not_ready(self._rematch_for)

    def start(self, fast: bool, now: float, all_ready: bool) -> None:
        self.check_between_matches("start another")
        self._rematch_for = None
        seats = self._seating.line_up(self.setup)
        if all_ready and (waiting := self._seating.not_ready(self._members.owner)):
            raise Refused(f"not everyone is ready: waiting for {', '.join(waiting)}")
        match = self._service.start(self.setup, seats, fast, self._store, now)
        log.info("room %d: match %s of %s starts", self._room_id, match.id, self.setup.game.id)
        self._play(match, seats, fast, now)

    def resume(self, saved: SavedMatch, found: Salvaged, seats: list[Seat], now: float) -> None:
        """Raises ZedcadeError."""
        match = self._service.resume(saved, found, self._store, now)
        if not any(seat.person for seat in seats):  # Its room may never have come back.
            match.credits.adjourn(saved.banned)
        log.info("room %d: match %s waits for its players", self._room_id, match.id)
        self._play(match, seats, saved.fast, now)

    def remember(self, outcome: Outcome | None, played_by: tuple[str, ...], fast: bool) -> None:
        """How the last match before a restart went."""
        self.outcome, self.played_by, self.fast = outcome, played_by, fast

    def _play(self, match: RunningMatch, seats: list[Seat], fast: bool, now: float) -> None:
        self.close_feed()
        self.match, self.state, self.outcome, self.fast = match, "playing", None, fast
        self.feed = LogFeed(match, self.setup.files, self._members, self._seating, now)
        match.subscribe(self.feed)
        self._seating.begin_match(seats, match, now)

    def saved(self, settings: RoomSettings) -> SavedMatch | None:
        if not self.match:
            return None
        banned = self._members.banned
        return saved_match(self.match, self.setup.files, settings, banned, self._seating, self.fast)

    def adjourn(self, settings: RoomSettings) -> None:
        match, text = self.match, "The match is adjourned. Its players will find it under Adjourned"
        assert match
        match.catch_up()
        duels = match.credits.settle()
        match.credits.adjourn(self._members.banned)
        saved = self.saved(settings)
        assert saved
        self._service.adjourn(match, saved, duels, partial(self._members.say, text))
        log.info("room %d: match %s is adjourned at step %d", self._room_id, match.id, saved.ticks)
        self._clear(None)

    def finish(self, outcome: Outcome | None, private: bool) -> None:
        """End the match. Without an outcome it was broken off."""
        if match := self.match:
            self.match, self.played_by = None, self._seating.names()
            if outcome and not match.in_turns:
                self.played_by = match.credits.names(self.played_by)
            self._service.end(match, outcome, self.played_by, self._room_id, private)
            ticks = match.recorded_ticks
            log.info("room %d: match %s ends at step %d", self._room_id, match.id, ticks)
        self._clear(outcome)

    def _clear(self, outcome: Outcome | None) -> None:
        self.match = self._rematch_for = None
        self.state, self.outcome = "finished" if outcome else "waiting", outcome
        if self.feed:
            self.feed.end(outcome, self.played_by)
        if not outcome:
            self.close_feed()
        self._seating.reset(self.setup)

    def close_feed(self) -> None:
        feed, self.feed = self.feed, None
        if feed:
            feed.close()
