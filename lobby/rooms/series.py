"""A room's matches, one after another: when each starts and ends, and how the last one went."""

import logging

from lobby.people import Person
from lobby.rooms.log_feed import LogFeed
from lobby.rooms.match import RunningMatch, Subscriber
from lobby.rooms.match_service import MatchService
from lobby.rooms.members import Members
from lobby.rooms.seats import Seat, Seating
from lobby.rooms.setup import CheckedSetup
from shared.errors import Refused
from shared.simulation import Outcome
from shared.wire.records import RoomState

log = logging.getLogger(__name__)


class Series:
    def __init__(
        self,
        room_id: int,
        setup: CheckedSetup,
        members: Members,
        seating: Seating,
        service: MatchService,
        fast: bool = False,
    ) -> None:
        self.setup, self.fast = setup, fast
        self.state: RoomState = "waiting"
        self.match: RunningMatch | None = None
        self.feed: LogFeed | None = None  # Of that match, or of the last if it had an outcome.
        self.outcome: Outcome | None = None
        self.played_by: tuple[str, ...] = ()
        self._room_id, self._service = room_id, service
        self._members, self._seating = members, seating
        self._subscribers: dict[Subscriber, None] = {}
        self._rematch_for: Person | None = None  # The owner who asked for one.

    def subscribe(self, subscriber: Subscriber) -> None:
        """To the match being played, and those after it."""
        self._subscribers[subscriber] = None
        if self.match:
            self.match.subscribe(subscriber)

    def unsubscribe(self, subscriber: Subscriber) -> None:
        del self._subscribers[subscriber]
        if self.match:
            self.match.unsubscribe(subscriber)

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
        self._seating.reset(setup.recipe.seats)

    def want_rematch(self, wanted: bool) -> None:
        """The owner's wish, which lapses with their ownership."""
        if wanted:
            self._seating.line_up(self.setup)
        self._rematch_for = self._members.owner if wanted else None

    def rematch_due(self) -> bool:
        if self._rematch_for is not self._members.owner:
            self._rematch_for = None
        return self._rematch_for is not None and not self._seating.not_ready(self._rematch_for)

    def start(self, fast: bool, now: float) -> None:
        self.check_between_matches("start another")
        self._rematch_for = None
        seats = self._seating.line_up(self.setup)
        if waiting := self._seating.not_ready(self._members.owner):
            raise Refused(f"not everyone is ready: waiting for {', '.join(waiting)}")
        match, self.fast = self._service.start(self.setup, seats, fast, now), fast
        log.info("room %d: match %s of %s starts", self._room_id, match.id, self.setup.game.id)
        self.play(match, seats, now)

    def play(self, match: RunningMatch, seats: list[Seat], now: float) -> None:
        self.close_feed()
        self.match, self.state, self.outcome = match, "playing", None
        self.feed = LogFeed(match, self.setup.files, self._members, self._seating, now)
        for subscriber in self.feed, *self._subscribers:
            match.subscribe(subscriber)
        self._seating.begin_match(seats, match, now)

    def finish(self, outcome: Outcome | None, private: bool) -> None:
        """End the match. Without an outcome it was broken off."""
        match, self.match, self._rematch_for = self.match, None, None
        self.state, self.outcome = "finished" if outcome else "waiting", outcome
        self.played_by = self._seating.names()
        if match:
            ended = self._service.end(match, outcome, self.setup.title, self.played_by, private)
            log.info(
                "room %d: match %s ends at step %d", self._room_id, match.id, ended.summary.ticks
            )
        if self.feed:
            self.feed.end()
        if not outcome:
            self.close_feed()
        self._seating.reset(self.setup.recipe.seats)

    def close_feed(self) -> None:
        feed, self.feed = self.feed, None
        if feed:
            feed.close()
