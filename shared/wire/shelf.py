"""The messages of the host's shelf of programs, and of teaching a profile on the server."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from shared.goal import Goal
from shared.wire.message import Message
from shared.wire.records import Leader

PAGE_MAX = 48

Text = Annotated[str, Meta(max_length=200)]


class Item(Struct, frozen=True):
    """One file. The server looks into it when it is first shown, and sends it again."""

    name: str  # For `open`.
    title: str
    seen: bool = False  # Until then nothing below is known.
    game: str = ""  # Empty if that is a question, or there is a fault.
    picture: bytes = b""  # A PNG.
    fault: str = ""
    program: str = ""  # Its fingerprint.
    scored: bool = False  # It has a profile, which gives the next two.
    players: int = 1
    keys: tuple[str, ...] = ()  # Of its first player.
    measure: str = ""  # Of its record.
    record: Leader | None = None


class Finding(Struct, frozen=True):
    state: Literal["more", "found", "nothing"]
    value: int | None  # What the machine holds now, for the player to confirm.
    advice: str


class Search(Message, tag="search"):
    """For the files whose names hold every word."""

    words: Text = ""
    start: Annotated[int, Meta(ge=0)] = 0
    count: Annotated[int, Meta(ge=1, le=PAGE_MAX)] = 24


class AskProfile(Message, tag="profile"):
    """For the library's profile of a program. If there is none, there is no answer."""

    program: Text  # Its fingerprint.


class Shelve(Message, tag="shelve"):
    """The host keeps a room's program, and its profile."""

    room: int


class Teach(Message, tag="teach"):
    """One step of a lesson, by a room's owner. `begin` starts a match for it."""

    step: Literal["begin", "score", "lives", "undo score", "undo lives", "over", "start"]
    value: Annotated[int, Meta(ge=0)] = 0


class Learn(Message, tag="learn"):
    """End the lesson, and make the room a race with its profile."""

    goal: Goal = Goal()
    keys: Annotated[tuple[tuple[Text, ...], ...], Meta(max_length=8)] = ()  # For each player.


class Shelf(Message, tag="shelf"):
    words: str
    start: int
    total: int
    items: list[Item]


class Seen(Message, tag="item"):
    item: Item


class ShelfProfile(Message, tag="profile"):
    profile: bytes


class Shelved(Message, tag="shelved"):
    name: str


class Taught(Message, tag="lesson"):
    """How a lesson stands, whenever that changes."""

    match: str
    score: Finding
    lives: Finding
    over: Finding
    start: int | None  # The frame that has been marked.


class Learnt(Message, tag="learnt"):
    name: str  # For the file.
    profile: bytes


ShelfRequest = Search | AskProfile | Shelve
LessonRequest = Teach | Learn
ShelfReply = Shelf | Seen | ShelfProfile | Shelved | Taught | Learnt
