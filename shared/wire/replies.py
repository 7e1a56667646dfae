"""What the server sends. Each is an array: its tag, then its fields in order."""

from typing import Annotated

from msgspec import Meta, Struct

from shared.simulation import Recipe, Seat, Tick
from shared.timeline import Checkpoint, Log
from shared.wire.content import Chunk, Fetch
from shared.wire.pictures import PictureReply
from shared.wire.records import (
    Adjourned,
    Board,
    File,
    Files,
    Finished,
    InternetState,
    Knock,
    Person,
    Phase,
    Presence,
    Room,
    Server,
    Setup,
    Way,
)
from shared.wire.shelf import ShelfReply
from shared.wire.tournaments import TournamentReply


class Reply(Struct, array_like=True):
    pass


class Welcome(Reply, tag="welcome"):
    protocol: int
    version: str
    server: str
    person: int
    token: bytes
    name: str = ""
    host: bool = False


class Goodbye(Reply, tag="goodbye"):
    """The server is about to close the connection."""

    code: str
    text: str


class Refusal(Reply, tag="refused"):
    request: str  # Its tag, if it had one.
    code: str
    text: str


class Pong(Reply, tag="P"):
    stamp: int


class Directory(Reply, tag="directory"):
    """What has changed in the lobby. The first after a Welcome starts the lists afresh."""

    people: list[Person] = []
    rooms: list[Room] = []
    people_gone: list[int] = []
    rooms_gone: list[int] = []
    totals: tuple[int, int] | None = None  # Of people and rooms, for who is not sent them all.


class Servers(Reply, tag="servers"):
    """Those of this lobby, the sender first. If it is lost, any other will do."""

    servers: list[Server]


class Voucher(Reply, tag="voucher"):
    """For a browser. With it, the lobby's other servers take a WebSocket from the same page."""

    voucher: str


class Moved(Reply, tag="moved"):
    """The connection closes. Say hello to that server with the pass, and then send `again`."""

    server: Server
    ticket: bytes = b""  # The pass.
    again: bytes = b""


class Inside(Reply, tag="room"):
    """The room that the receiver is in, whenever it changes."""

    room: Room | None
    reason: str = ""  # Why they are in none, if that was not their own doing.


class Chat(Reply, tag="chat"):
    name: str  # Empty when the server itself speaks.
    text: str
    in_room: bool = False
    by_host: bool = False  # An announcement, to be shown over whatever is on the screen.


class Sync(Reply, tag="sync"):
    """Drop all that is known of the match, confirmed or not, and go on from here."""

    match: str
    recipe: Recipe  # Without its content, which `files` names.
    files: Files
    engine: str
    checkpoint: Checkpoint
    seat: Seat | None  # The receiver's.


class Status(Reply, tag="s"):
    """How the match is being paced. None of it is in the log."""

    tick: Tick
    phase: Phase
    presence: tuple[Presence, ...] = ()
    pings_ms: tuple[int, ...] = ()
    left_ms: int | None = None  # Of the countdown, or until the turn's deadline.
    slow: bool = False  # The server cannot give the match its full speed.
    ready: tuple[int, ...] = ()  # Seats whose input for the turn is sealed.
    animation_ms: int = 0  # Of the last turn, still to run. `left_ms` includes it.
    speed: Annotated[int, Meta(ge=1, le=100)] = 1  # Of that animation, in times the usual.


class Accepted(Reply, tag="accepted"):
    """The Order that the server holds, told only to its sender."""

    tick: Tick
    seat: Seat
    draft: bytes
    sealed: bool


class Library(Reply, tag="library"):
    names: list[str]
    after: str = ""  # As asked.
    more: bool = False


class Lent(Reply, tag="lent"):
    """A file of the library or a replay, which the receiver may now fetch."""

    name: str
    file: File


class Boards(Reply, tag="boards"):
    boards: list[Board]


class Matches(Reply, tag="matches"):
    matches: list[Finished]  # Newest first.
    before: str = ""  # As asked.
    more: bool = False


class Kept(Reply, tag="kept"):
    """The receiver's mark on a replay is stored."""

    match: str
    kept: bool


class AdjournedMatches(Reply, tag="adjourned"):
    matches: list[Adjourned]  # Newest first.


class Administered(Reply, tag="administered"):
    action: str
    text: str  # As the admin command would print it.


class Invitation(Reply, tag="invitation"):
    room: int | None
    link: str
    address: str  # Short, to type.
    qr: list[str]  # Rows of "1" for dark and "0" for light, without the quiet zone.
    seconds: int | None  # Until it expires, if it holds a token.
    ways: list[Way] = []  # The link's own is first. Its fragment works on each.


class Internet(Reply, tag="internet"):
    """Told to hosts when they come, and whenever it changes."""

    state: InternetState
    text: str
    page: str  # The one that links lead to,
    nearby: str  # and the one on the LAN.
    invited_only: bool
    password: bool  # There is one, which decides who comes in.


class Knocks(Reply, tag="knocks"):
    """All who wait for the receiver to let them in, whenever that changes."""

    knocks: list[Knock]


class Pairing(Reply, tag="pairing"):
    code: str
    seconds: int
    link: str
    qr: list[str]


class Program(Reply, tag="program"):
    """What a file has turned out to be. The server holds its content."""

    game: str
    title: str
    files: Files
    notes: tuple[str, ...]
    scored: Setup | None = None  # A race on it, if there is a profile.


class Question(Reply, tag="question"):
    """What a file leaves open. Ask again, with a choice as the field that `about` names."""

    about: str
    text: str
    choices: list[tuple[str, str]]  # With their labels.


AnyReply = (
    Welcome | Goodbye | Refusal | Pong | Directory | Inside | Chat | Sync | Log | Status
    | Accepted | Library | Lent | Boards | Matches | Kept | AdjournedMatches | Fetch | Chunk
    | Invitation | Knocks | Pairing | Program | Question | PictureReply
    | TournamentReply | ShelfReply | Administered | Internet | Servers | Voucher | Moved
)  # fmt: skip
