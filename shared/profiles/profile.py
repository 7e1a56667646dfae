"""The profile of one program, and its TOML file."""

import hashlib
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Literal

import msgspec
import tomlkit
from msgspec import Meta, Struct

from shared import files, toml
from shared.errors import BadData
from shared.goal import Goal, Wins
from shared.key_script import Press
from shared.simulation import SEATS_MAX, TICKS_PER_SECOND, OptionValue, Recipe

FORMAT = 1
ROLE, START_ROLE = "profile", "start"
FILE_BYTES_MAX = 64 * 1024
POINTS_MAX = 10**12 - 1
START_FRAMES_MAX = 600 * TICKS_PER_SECOND

Address = Annotated[int, Meta(ge=0, lt=2**18)]
Byte = Annotated[int, Meta(ge=0, le=255)]
Short = Annotated[str, Meta(max_length=40)]
Row = Annotated[int, Meta(ge=0, le=23)]
Column = Annotated[int, Meta(ge=0, le=31)]


class _Table(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Number(_Table, frozen=True):
    """Where a program keeps one."""

    kind: Literal["binary", "bcd", "digits", "variable", "screen"]
    address: Address | None = None
    name: Short = ""
    row: Row | None = None
    column: Column = 0
    length: Annotated[int, Meta(ge=1, le=12)] = 1
    order: Literal["high first", "low first"] = "high first"
    offset: Byte = 0  # The byte that stands for the digit 0.
    zeros: Annotated[int, Meta(ge=0, le=6)] = 0  # Shown after it, and not stored.

    def __post_init__(self) -> None:
        needed = {"variable": "name", "screen": "row"}.get(self.kind, "address")
        if getattr(self, needed) in (None, ""):
            raise ValueError(f"it needs the key {needed}")


class GameOver(_Table, frozen=True):
    """All that is given must hold."""

    lives: Byte | None = None  # The byte at the address of the lives, or else their number.
    text: Short = ""
    row: Row = 0
    memory: Annotated[tuple[tuple[Address, Byte], ...], Meta(max_length=16)] = ()

    def __post_init__(self) -> None:
        if self.lives is None and not (self.text or self.memory):
            raise ValueError("it needs lives, text or memory")


class Start(_Table, frozen=True):
    frame: Annotated[int, Meta(ge=1, le=START_FRAMES_MAX)]
    keys: tuple[Press, ...] = ()  # That lead there from switching on.


class Player(_Table, frozen=True):
    # A joystick's name, or the keys for up, down, left, right and fire.
    keys: Annotated[tuple[Short, ...], Meta(max_length=5)] = ()
    score: Number | None = None  # If it is not the common one.


class Profile(_Table, frozen=True):
    version: int
    machine: Short
    program: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
    title: Short = ""
    wins: Wins = "highest"
    target: Annotated[int, Meta(ge=0, le=POINTS_MAX)] = 0
    may_fall: bool = False  # A score that goes back to 0 is not the end of a game.
    options: dict[str, OptionValue] = {}  # The machine's, that `start` depends on.
    score: Number | None = None
    lives: Number | None = None
    over: GameOver | None = None
    start: Start | None = None
    player: Annotated[tuple[Player, ...], Meta(max_length=SEATS_MAX)] = ()

    def __post_init__(self) -> None:
        if (self.wins == "fastest") != (self.target > 0):
            raise ValueError('wins = "fastest" and a target go together')
        if self.over and self.over.lives is not None and not self.lives:
            raise ValueError("over.lives needs a [lives] table")

    @property
    def goal(self) -> Goal:
        return Goal(self.wins, self.target)

    def keys_of(self, seat: int) -> tuple[str, ...]:
        return self.player[seat].keys if seat < len(self.player) else ()

    def score_of(self, seat: int) -> Number | None:
        return (self.player[seat].score if seat < len(self.player) else None) or self.score

    def written(self) -> bytes:
        """The same for the same profile, however its file was laid out."""
        table = msgspec.json.decode(msgspec.json.encode(self))
        return tomlkit.dumps(table).encode()


def fingerprint(recipe: Recipe) -> str:
    return fingerprint_of(recipe.content)


def fingerprint_of(content: Mapping[str, bytes]) -> str:
    """Of a program as Zedcade has recognised it, so the same whether it came zipped or not."""
    return hashlib.sha256(content.get("program", b"")).hexdigest()


@lru_cache(maxsize=64)
def read_profile(data: bytes, name: str = "the profile") -> Profile:
    """Raises BadData."""
    if len(data) > FILE_BYTES_MAX:
        raise BadData(f"{name} is over {FILE_BYTES_MAX // 1024} KiB, and so is no profile")
    return toml.read(files.decode_text(data, name), Profile, name, FORMAT)


def profile_of(recipe: Recipe) -> Profile | None:
    data = recipe.content.get(ROLE)
    return read_profile(data) if data else None


def goal_of(recipe: Recipe) -> Goal:
    return profile.goal if (profile := profile_of(recipe)) else Goal()
