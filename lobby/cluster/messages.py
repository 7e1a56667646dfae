"""What servers list in the directory, and say to each other. New fields need defaults."""

from msgspec import Struct

from shared.wire.records import Server
from shared.wire.replies import Chat
from shared.wire.tournaments import TournamentRequest


class ServerEntry(Struct, frozen=True):
    reached: Server
    fill: float  # At 1 it takes no more rooms.
    rooms: int
    leaving: bool = False


class PersonEntry(Struct, frozen=True):
    name: str
    player: str
    token_hash: bytes
    room: int | None
    address: str | None  # While they are connected.


class Stored(Struct, tag=True):
    """The database has changed."""


class Said(Struct, tag=True):
    """In the lobby, or by the host."""

    chat: Chat


class Forwarded(Struct, tag=True):
    """To the server that runs the tournament."""

    person: int
    request: TournamentRequest


class Relayed(Struct, tag=True):
    """To the server that the people are connected to."""

    people: list[int]
    reply: bytes


class Summoned(Struct, tag=True):
    """Their heat is about to start on the sender."""

    person: int


class Expelled(Struct, tag=True):
    person: int
    code: str
    text: str


class Barred(Struct, tag=True):
    """The address of a player who has just been banned."""

    source: str
    player: str


class PassesWithdrawn(Struct, tag=True):
    player: str


class RoomClosed(Struct, tag=True):
    room: int
    reason: str


class KnockAnswered(Struct, tag=True):
    knock: int
    admitted: bool


class CodeOffered(Struct, tag=True):
    """A pairing code is new, or has been taken or withdrawn."""

    code: str
    player: str
    name: str
    lasts_s: float
    taken_by: str


PeerMessage = (
    Stored | Said | Forwarded | Relayed | Summoned | Expelled | Barred | PassesWithdrawn
    | RoomClosed | KnockAnswered | CodeOffered
)  # fmt: skip
