"""The messages of those who take matches as pictures and sound. See docs/pictures.md."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from shared.simulation import SEATS_MAX, Mode, Score, Tick
from shared.wire.message import Message
from shared.wire.records import Phase, Presence, Result

Name = Annotated[str, Meta(max_length=40)]
Lane = Annotated[int, Meta(ge=0, lt=SEATS_MAX)]


class Look(Message, tag="look"):
    """It holds until the connection drops."""

    what: Literal["own", "all", "controller", "none"] = "own"
    focus: Lane | None = None  # Of a race. Without one, the leader's.
    sound: bool = False


class Press(Message, tag="key"):
    """A key of the sender's own keyboard or pad."""

    name: Name
    down: bool


class Hold(Message, tag="machine"):
    """A key of the machine's."""

    name: Name
    down: bool


class Text(Message, tag="text"):
    text: str


class Tap(Message, tag="tap"):
    x: Annotated[float, Meta(ge=-10_000, le=10_000)]
    y: Annotated[float, Meta(ge=-10_000, le=10_000)]


class Release(Message, tag="release"):
    pass


class UseStick(Message, tag="stick"):
    name: Name


class WatchReplay(Message, tag="replay"):
    match: Name  # Empty to stop.


class Seek(Message, tag="seek"):
    tick: Tick | None = None
    paused: bool = False
    speed: Annotated[float, Meta(ge=0.25, le=16)] = 1.0


class Mark(Message, tag="m"):
    """The client sends it straight back, and so the server knows how much is still on its way."""

    number: int


class Frame(Message, tag="f"):
    screen: Lane
    packet: bytes


class Sound(Message, tag="a"):
    packet: bytes


class SceneSeat(Struct, frozen=True):
    name: str
    short: str
    colour: int
    score: Score | None
    place: int | None
    presence: Presence
    ready: bool
    awaited: bool
    bars: int = 0  # Of their link, up to 3.


class Button(Struct, frozen=True):
    key: str
    label: str
    enabled: bool


class Position(Struct, frozen=True):
    """In a replay."""

    first: int
    last: int
    tick: int
    paused: bool
    speed: float
    caveat: str


class Scene(Struct, frozen=True):
    """All that is shown beside the pictures."""

    match: str
    game: str
    mode: Mode
    title: str
    phase: Phase
    seats: tuple[SceneSeat, ...]
    seconds_left: int | None = None
    slow: bool = False
    outcome: Result | None = None
    replay: Position | None = None
    tick: int | None = None  # Left out while a clock runs, or no scene would last.
    recap: tuple[str, ...] = ()  # The last turn in words, once it has been shown.
    idle_commands: tuple[str, ...] = ()
    # The rest depends on who is looking.
    screens: tuple[int, ...] = ()
    seat: int | None = None
    notice: str = ""
    typing: bool = False
    stick: str = ""
    buttons: tuple[Button, ...] = ()
    entered: tuple[str, ...] = ()
    sealed: bool = False
    reviewing: bool = False


class SetScene(Message, tag="scene"):
    scene: Scene | None  # None when there is no match on show.


InputRequest = Press | Hold | Text | Tap | Release | UseStick
PictureRequest = Look | Mark | WatchReplay | Seek | InputRequest
PictureReply = SetScene | Frame | Sound | Mark
