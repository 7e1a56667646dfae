"""The things that messages speak of. Each travels as a map."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from shared.simulation import SEATS_MAX, Mode, OptionValue, Outcome, Score
from shared.standings import headline, why

LOAN_BYTES_MAX = 48 * 1024 * 1024  # A replay is larger than any program.

Hash = Annotated[bytes, Meta(min_length=32, max_length=32)]


class File(Struct, frozen=True):
    """Content, named by its SHA-256. The bytes travel apart, in chunks."""

    hash: Hash
    size: Annotated[int, Meta(ge=1, le=LOAN_BYTES_MAX)]

    @classmethod
    def of(cls, data: bytes) -> "File":
        return cls(hashlib.sha256(data).digest(), len(data))


Files = Annotated[dict[str, File], Meta(max_length=8)]  # By role.


def files_of(content: Mapping[str, bytes]) -> dict[str, File]:
    return {role: File.of(data) for role, data in content.items()}


class Setup(Struct, frozen=True):
    """What a room plays. The server fills in whatever is left out."""

    game: str
    mode: Mode | None = None
    seats: int | None = None
    options: dict[str, OptionValue] = {}
    files: Files = {}
    title: str = ""  # The game's, or that of the program brought.


class Person(Struct, frozen=True):
    id: int
    name: str
    room: int | None = None
    connected: bool = True  # False while the server waits for them to come back.


Proposal = Literal["", "adjourn", "end"]


class Place(Struct, frozen=True):
    """One seat of a room. It is free if it has neither a person nor a bot."""

    name: str = ""
    person: int | None = None
    bot: bool = False
    ready: bool = False
    proposal: Proposal = ""
    colour: int = 0xFFFFFF
    short: str = ""  # The name, cut so that it still differs from the others'.
    ghost: bool = False  # It counts as a bot too.

    @property
    def free(self) -> bool:
        return self.person is None and not self.bot


Rotation = Literal["off", "winner stays", "in turn"]
RoomState = Literal["waiting", "playing", "finished"]


class Room(Struct, frozen=True):
    id: int
    name: str
    setup: Setup
    state: RoomState
    owner: int
    seats: Annotated[tuple[Place, ...], Meta(max_length=SEATS_MAX)]
    spectators: int
    locked: bool
    watchable: bool  # False if the room admits only players.
    rules: int
    engine: str
    outcome: Outcome | None = None  # Of the last match.
    played_by: tuple[str, ...] = ()  # The names at the seats of that match.
    paused: bool = False
    rated: bool = False  # Rivals are at war: to leave it or end it, unless all agree, is to lose.
    tournament: int | None = None  # If it is a heat, which has no owner: `owner` is then 0.
    queue: tuple[int, ...] = ()  # People, first in line first.
    rotation: Rotation = "off"
    starting: bool = False  # It has rotated, and starts by itself when all are ready, or in 20 s.

    def __post_init__(self) -> None:
        _check_names(self.played_by, self.outcome)

    @property
    def players(self) -> int:
        return sum(not place.free for place in self.seats)

    def seat_of(self, person: int) -> int | None:
        return next((n for n, place in enumerate(self.seats) if place.person == person), None)

    def summary(self) -> dict[str, object]:
        """As `zedcade rooms --json` and the web's /api/rooms give it."""
        return {
            "id": self.id,
            "name": self.name,
            "game": self.setup.game,
            "title": self.setup.title,
            "mode": self.setup.mode,
            "options": self.setup.options,
            "state": self.state,
            "players": self.players,
            "seats": len(self.seats),
            "names": [place.name for place in self.seats if not place.free],
            "spectators": self.spectators,
            "locked": self.locked,
            "watchable": self.watchable,
            "paused": self.paused,
        }


class Server(Struct, frozen=True):
    """How one of a lobby's servers is reached. Either may be empty."""

    address: str  # HOST:PORT, of its game port.
    page: str


class Knock(Struct, frozen=True):
    """Someone who asks to be let in to a room or, with none, the server."""

    id: int
    name: str
    room: int | None


class Way(Struct, frozen=True):
    """One of the addresses of a server's page."""

    label: str  # For whom it works.
    page: str


# With "nat" there is a second one beyond the router, and "proxy" is also for a tunnel.
InternetState = Literal["closed", "asking", "open", "refused", "nat", "proxy"]


class Leader(Struct, frozen=True):
    name: str
    value: int
    note: str
    match: str = ""  # Of a run that can be raced against,
    seat: int = 0  # and its seat.


class Board(Struct, frozen=True):
    game: str
    title: str
    measure: str  # Such as "Rating" or "High score".
    leaders: tuple[Leader, ...]
    variant: str = ""  # The way of playing that a table of high scores ranks.
    program: str = ""  # The SHA-256 of its fingerprint, since it may be private.


class Result(Struct, frozen=True):
    """An outcome, with its words."""

    headline: str
    reason: str
    winners: tuple[int, ...]
    scores: tuple[Score, ...]
    places: tuple[int, ...]

    @classmethod
    def of(cls, outcome: Outcome, names: Sequence[str]) -> "Result":
        words = headline(outcome, names), why(outcome)
        return cls(*words, outcome.winners, outcome.shown_scores(), outcome.ranking())


class Finished(Struct, frozen=True):
    """A past match."""

    id: str
    game: str
    title: str
    mode: Mode
    names: tuple[str, ...]
    ticks: int
    ended: Annotated[int, Meta(ge=0, lt=2**35)]  # Unix time.
    outcome: Outcome | None  # None if everyone left first.
    cut_short: bool = False  # The owner ended it.
    replay: bool = True  # The server still has it.
    mine: bool = False  # The receiver played in it,
    kept: bool = False  # and has marked its replay to keep.
    room: int | None = None
    result: Result | None = None  # Sent, but not stored.

    def __post_init__(self) -> None:
        _check_names(self.names, self.outcome)


class Adjourned(Struct, frozen=True):
    """An unfinished match in which the receiver has a seat."""

    id: str
    game: str
    title: str
    mode: Mode
    names: tuple[str, ...]
    ticks: int
    when: Annotated[int, Meta(ge=0, lt=2**35)]  # Unix time.
    room: int | None = None  # If it is being played, or waits for its players.


def _check_names(names: tuple[str, ...], outcome: Outcome | None) -> None:
    if outcome and len(names) != len(outcome.scores):
        raise ValueError("an outcome needs a name for each score")


Presence = Literal["here", "lagging", "away", "bot", "free"]
Phase = Literal["countdown", "running", "paused", "over"]
