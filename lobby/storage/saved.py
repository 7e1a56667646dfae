"""Rooms and unfinished matches as the database holds them. New fields need defaults."""

from typing import Literal

from msgspec import Struct

from shared.replay import Header
from shared.simulation import Outcome
from shared.wire.records import File, Rotation, Setup
from shared.wire.replies import Accepted


class RoomSettings(Struct, frozen=True):
    name: str
    lock: bytes = b""  # A hash of its password.
    watchable: bool = True
    tournament: int | None = None  # If it is a heat.
    rotation: Rotation = "off"

    @property
    def private(self) -> bool:
        return bool(self.lock) or not self.watchable


class SavedMember(Struct):
    id: int
    name: str
    player: str
    token: bytes


class SavedSeat(Struct):
    person: int | None
    bot: bool
    name: str
    player: str
    ready: bool = False
    ghost: bool = False


class SavedRoom(Struct):
    id: int
    settings: RoomSettings
    setup: Setup
    owner: SavedMember  # The rightful one, who may have dropped out of the room.
    members: list[SavedMember]
    seats: list[SavedSeat]
    banned: list[str]
    fast: bool
    playing: bool
    outcome: Outcome | None = None
    played_by: tuple[str, ...] = ()
    queue: list[int] = []


# Why a player is not at their seat. See `Credits`.
Absence = Literal["", "stepped out", "walked out", "adjourned", "excused"]


class Entrant(Struct):
    """One player at one seat of a match."""

    seat: int
    name: str
    player: str
    rated: bool
    points: int = 0  # Up to when they last got up.
    sat_at: int | None = None  # The seat's points when they sat down, while they sit.
    absence: Absence = ""
    conceded_by: str = ""  # A player who was behind them, and went on without them.


class SavedCredits(Struct):
    entrants: list[Entrant] = []
    taken: set[int] = set()  # Seats that anyone, or a bot, has had.
    under_way: bool = False
    ended_by: str = ""


class SavedMatch(Struct):
    """What a match's replay does not say, and what it would be lost without."""

    id: str
    header: Header  # Without its content, which `files` names.
    files: dict[str, File]
    settings: RoomSettings
    banned: list[str]
    seats: list[SavedSeat]
    credits: SavedCredits
    orders: list[Accepted]
    ticks: int
    fast: bool
    paused: bool

    def names(self) -> tuple[str, ...]:
        return tuple(
            f"Bot {n + 1}" if seat.bot and not seat.ghost else seat.name
            for n, seat in enumerate(self.seats)
        )
