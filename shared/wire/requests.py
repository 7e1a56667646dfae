"""What a client sends. Each is an array: its tag, then its fields in order."""

from typing import Annotated

from msgspec import Meta, Struct

from shared.simulation import OWNER, Seat, Tick
from shared.wire.content import Chunk, Fetch
from shared.wire.credentials import PROOFS_MAX
from shared.wire.links import TICKET_MAX
from shared.wire.pictures import PictureRequest
from shared.wire.records import File, Hash, Proposal, Rotation, Setup
from shared.wire.shelf import LessonRequest, ShelfRequest
from shared.wire.tournaments import TournamentRequest

PROTOCOL = 1
WORDS_MAX = 100

Number = Annotated[int, Meta(ge=1, lt=2**53)]
Name = Annotated[str, Meta(max_length=1000)]
Ticket = Annotated[str, Meta(max_length=TICKET_MAX)]
Size = Annotated[int, Meta(ge=0)]
Words = Annotated[str, Meta(max_length=WORDS_MAX)]


class Request(Struct, array_like=True):
    pass


class Versions(Request, tag="hello"):
    """The start of a Hello, which no later protocol may change."""

    protocol: int
    version: str


class Hello(Versions, tag="hello"):
    name: str  # Empty to look at the lists without being on them.
    secret: Annotated[bytes, Meta(min_length=16, max_length=64)]
    password: str = ""
    token: bytes = b""  # From an earlier Welcome, to carry on as that person.
    proofs: Annotated[list[Hash], Meta(max_length=PROOFS_MAX)] = []  # Of the sender's earlier keys.
    ticket: Ticket = ""  # An invitation's token, a pairing code or the host's key.
    knock: bool = False  # Ask the host to be let in to a locked server.
    pictures: bool = False  # In place of the log.
    follows: bool = False  # It understands Servers and Moved.
    moved: Annotated[bytes, Meta(max_length=1000)] = b""  # The pass from a Moved.
    find: Words | None = None  # If given, long lists are cut short, as after a Find.


class Ping(Request, tag="p"):
    """The heartbeat."""

    stamp: int | None = None  # If given, it comes back in a Pong.
    round_trip_ms: Annotated[int, Meta(ge=0, le=60_000)] = 0
    tick: Tick | None = None  # How far the log has reached this client.


class Bye(Request, tag="bye"):
    """Leave for good, so that no seat is held."""


class Find(Request, tag="find"):
    """Add those that match to lists that are cut short, in place of the last that were found."""

    words: Words


class Say(Request, tag="say"):
    text: str
    in_room: bool = False


class Create(Request, tag="create"):
    setup: Setup
    name: str = ""
    password: str = ""
    watchable: bool = True
    locked: bool = False  # Even without a password, so that only invitations and knocks open it.


class Join(Request, tag="join"):
    room: int
    password: str = ""
    watch: bool = False  # Otherwise take a seat, if one can be had.
    ticket: Ticket = ""
    knock: bool = False


class Leave(Request, tag="leave"):
    pass


class Sit(Request, tag="sit"):
    """Take a seat. For one's own seat, take it back from the bot that stood in."""

    seat: Seat


class Stand(Request, tag="stand"):
    heir: int | None = None  # A spectator to hand the seat to.


class Ready(Request, tag="ready"):
    ready: bool = True


class Rematch(Request, tag="rematch"):
    """Be ready. From the owner, also start as soon as everyone is."""


class SetBot(Request, tag="bot"):
    seat: Seat
    bot: bool = True


class Configure(Request, tag="configure"):
    setup: Setup


class Queue(Request, tag="queue"):
    """Wait for a seat, or stop waiting."""

    waiting: bool = True


class Reseat(Request, tag="reseat"):
    """The owner seats a watcher or, with no seat, stands a player down."""

    person: int
    seat: Seat | None = None


class Settings(Request, tag="settings"):
    """Change the room's name, its password, or both. An empty password unlocks it."""

    name: str | None = None
    password: str | None = None
    locked: bool | None = None
    rotation: Rotation | None = None


class Start(Request, tag="start"):
    fast: bool = False  # No countdown, and no waiting for animation.


class Remove(Request, tag="remove"):
    """Put someone out of the room, and keep them out."""

    person: int


class Pause(Request, tag="pause"):
    paused: bool = True


class Command(Request, tag="command"):
    """One of the game's own commands, or "end" with the winning seat."""

    kind: str
    seat: Seat = OWNER


class Insert(Request, tag="insert"):
    """Put another tape or disk in the running machine. The server fetches it, if it must."""

    file: File
    title: Name = ""


class Propose(Request, tag="propose"):
    """To stop the match with no loss to anyone. Nothing withdraws what was proposed."""

    what: Proposal = ""


class ListAdjourned(Request, tag="adjourned"):
    pass


class Resume(Request, tag="resume"):
    """Take one's seat in an adjourned match, in a new room unless it has one already."""

    match: str


class Discard(Request, tag="discard"):
    """Take an adjourned match off one's list. It ends once all its players have."""

    match: str


class Keys(Request, tag="k"):
    """From this tick on, the sender's seat holds these controls."""

    tick: Tick
    bits: Annotated[int, Meta(ge=0)]


class Order(Request, tag="order"):
    """The sender's whole input so far for a turn. It replaces the last."""

    tick: Tick
    seat: Seat
    draft: bytes
    sealed: bool = False


class Repair(Request, tag="repair"):
    """Ask for a new Sync, after a digest differed at `tick` or, without one, to catch up."""

    tick: Tick | None = None


class Browse(Request, tag="browse"):
    """List a page of the host's library."""

    after: str = ""  # The last name of the page before.


class Borrow(Request, tag="borrow"):
    name: str


class Leaders(Request, tag="leaders"):
    pass


class History(Request, tag="history"):
    before: str = ""  # The last match of the page before.
    room: Number | None = None  # Only that room's,
    match: str = ""  # or only that one.


class Recall(Request, tag="recall"):
    """Borrow the replay of a match in the history."""

    match: str


class Keep(Request, tag="keep"):
    """Spare the replay of one's own match from the quota."""

    match: str
    keep: bool = True


class Beat(Request, tag="beat"):
    """Set up a race against the ghost of one seat of a past match."""

    match: str
    seat: Seat


class Administer(Request, tag="admin"):
    """One of the admin command's actions, by the host."""

    action: Name
    argument: Name = ""


class Invite(Request, tag="invite"):
    """Ask for a link to a room or, with none, to the server."""

    room: Number | None = None


class Withdraw(Request, tag="withdraw"):
    room: Number | None = None


class Admit(Request, tag="admit"):
    knock: int
    admitted: bool = True


class Pair(Request, tag="pair"):
    """Ask for a code that makes another device the same player."""


class Bring(Request, tag="bring"):
    """Have the server recognise a file, whose Parts follow. With no size, the one before."""

    name: Name
    size: Size
    machine: Name | None = None
    member: Name | None = None
    role: Name | None = None  # If it is no program, and so is taken as it is. Or "insert".
    # If it is several files end to end: the name and size of each.
    together: Annotated[list[tuple[Name, Size]], Meta(max_length=64)] = []


class Part(Request, tag="part"):
    data: bytes


class Open(Request, tag="open"):
    """Have the server recognise a file of its library."""

    name: Name
    machine: Name | None = None
    member: Name | None = None


AccessRequest = Invite | Withdraw | Admit | Pair
FileRequest = Bring | Part | Open
RoomRequest = (
    Create | Join | Leave | Sit | Stand | Ready | Rematch | SetBot | Configure | Start | Remove
    | Pause | Command | Insert | Repair | Settings | Propose | Queue | Reseat
)  # fmt: skip
RecordRequest = Browse | Borrow | Leaders | History | Recall | Keep
AdjournedRequest = ListAdjourned | Resume | Discard
AnyRequest = (
    Hello | Ping | Bye | Say | Find | Keys | Order | Fetch | Chunk
    | RoomRequest | RecordRequest | AdjournedRequest | AccessRequest | FileRequest
    | PictureRequest
    | TournamentRequest | Beat | ShelfRequest | LessonRequest | Administer
)  # fmt: skip
