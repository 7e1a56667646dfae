"""The one shape that every game and machine has.

A match is a recipe plus a log of inputs. A simulation built from the same recipe and given the
same steps reaches the same snapshot, byte for byte, on every computer. So it uses no clock, no
`random`, no `hash()`, no set order and no C-library maths. Picture and sound are no part of
the state.
"""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, Literal, NamedTuple, TypeVar

from msgspec import Meta, Struct, structs

from shared.picture import Picture, Tiles
from shared.sound import SILENCE, Samples

TICKS_PER_SECOND = 50
TICK_S = 1 / TICKS_PER_SECOND
SEATS_MAX = 16
AT_ONE_KEYBOARD = range(1, 9)  # The seats that can share a machine.
INSERT_BYTES_MAX = 1024 * 1024  # It becomes part of the state.
OWNER = -1  # Stands for the room's owner where a seat is expected. The owner need not be seated.

Mode = Literal["shared", "race"]
OptionValue = int | str
Seat = Annotated[int, Meta(ge=OWNER, lt=SEATS_MAX)]
Tick = Annotated[int, Meta(ge=0, lt=2**40)]
Input = TypeVar("Input", int, bytes)


class Recipe(Struct, frozen=True):
    """All that it takes to build a simulation."""

    game: str
    rules: int = 1
    mode: Mode = "shared"
    seats: Annotated[int, Meta(ge=1, le=SEATS_MAX)] = 1
    seed: Annotated[int, Meta(ge=0)] = 0
    options: dict[str, OptionValue] = {}  # Complete and checked: see `Game.recipe`.
    content: dict[str, bytes] = {}  # By role: "program", "rom" or "level".


# Kinds of event that any match may log. A game adds its own through `Game.commands`.
ENTROPY = "entropy"  # With every step of a turn game: `value` is fresh from the server.
BEGIN = "begin"  # Leave the starting screen, if there is one.
AWAY = "away"  # Nobody is at `seat`.
LEFT = "left"  # Follows AWAY: nobody is expected back at `seat`, so do not wait for it.
BACK = "back"  # Somebody is at `seat` again.
END = "end"  # The owner ends the match. `seat` wins; OWNER means nobody.
INSERT = "insert"  # The owner puts a tape or a disk in a machine: `value` is its content.
TIME_UP = -2  # As the `value` of an END: a tournament's clock ends it, and whoever leads wins.


class Event(Struct, frozen=True, array_like=True):
    """Something in the log that is no seat's input. Simulations ignore kinds they do not know."""

    kind: str
    seat: Seat = OWNER
    value: int | bytes = 0

    def __post_init__(self) -> None:
        if isinstance(self.value, bytes) != (self.kind == INSERT):
            raise ValueError("an event's value does not fit its kind")
        if isinstance(self.value, bytes) and len(self.value) > INSERT_BYTES_MAX:
            raise ValueError("an event's content is too long")


class Score(Struct, frozen=True):
    """How one seat stands. Seats rank by `stage`, then by `points`."""

    points: int = 0
    stage: int = 0  # Levels finished, in a game that has them.
    note: str = ""  # A few words for the standings, such as "round 3".


def timed(score: Score, finish_ticks: int) -> Score:
    if not finish_ticks:
        return score
    return structs.replace(
        score, note=", ".join(filter(None, (score.note, stopwatch(finish_ticks))))
    )


def stopwatch(ticks: int) -> str:
    """Such as "1:03.40"."""
    minutes, hundredths = divmod(ticks * 100 // TICKS_PER_SECOND, 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


class Outcome(Struct, frozen=True):
    winners: tuple[int, ...]  # Several for a draw or a shared victory; none if all lost.
    scores: tuple[Score, ...]  # One for each seat.
    reason: str  # Such as "most battles won".
    places: tuple[int, ...] = ()  # Each seat's place from 1, where the scores alone do not tell.
    times: tuple[int, ...] = ()  # In a race, each seat's ticks to its finish, or 0.

    def __post_init__(self) -> None:
        seats = range(len(self.scores))
        lengths = {len(self.places), len(self.times)} - {0, len(seats)}
        if lengths or any(s not in seats for s in self.winners):
            raise ValueError("an outcome names seats that have no score")

    def agrees_with(self, recorded: "Outcome") -> bool:
        """Release 0.1.0 recorded no times."""
        return recorded in (self, structs.replace(self, times=()))

    def shown_scores(self) -> tuple[Score, ...]:
        """With the times, which break ties, in their notes."""
        return tuple(map(timed, self.scores, self.times or [0] * len(self.scores)))

    def ranking(self) -> tuple[int, ...]:
        """Each seat's place from 1. Equal seats share one."""
        merits = [
            (seat in self.winners, score.stage, score.points)
            for seat, score in enumerate(self.scores)
        ]
        return self.places or places_by(merits)


def places_by(merits: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    return tuple(1 + sum(other > merit for other in merits) for merit in merits)


@dataclass(frozen=True)
class View:
    """Who is looking, and what they know beyond the state."""

    seat: int | None = None  # None for a spectator.
    names: tuple[str, ...] = ()  # Of the seats. May be short or empty.
    # The rest matters only in turn games.
    frame: int | None = None  # Ticks into the last step's animation, which all see alike.
    draft: bytes = b""  # The viewer's own input so far.
    ready: frozenset[int] = frozenset()  # Seats that have sealed their input.
    deciding: bool = False  # The viewer is the owner.


class DiskInUse(NamedTuple):
    key: str  # The same whatever has been written on it.
    writes: int  # In this match.
    sectors: tuple[bytes, ...]


class Recording(NamedTuple):
    """What a machine has saved and printed in this match."""

    blocks: tuple[bytes, ...] = ()  # Joined, they are an ordinary tape file.
    saved: int = 0  # How many were ever saved: a full tape drops those that later ones replace.
    printout: bytes = b""  # UTF-8.
    disks: tuple[DiskInUse, ...] = ()


class Simulation(ABC, Generic[Input]):
    @abstractmethod
    def step(
        self, inputs: Sequence[Input], events: Sequence[Event] = (), shown: bool = False
    ) -> None:
        """Apply `events`, then advance by one step. Does nothing once there is an outcome.

        Any input of the right type is safe, and the time a step takes is bounded. `shown` asks
        for whatever `picture` and `sound` need of this step; it never changes the state.
        """

    @abstractmethod
    def snapshot(self) -> bytes:
        """The whole state, canonical and uncompressed, without the recipe's content."""

    @abstractmethod
    def restore(self, snapshot: bytes) -> None:
        """Take on a snapshot made from the same recipe. It may come from a stranger.

        Raises BadData, leaving the state as it was.
        """

    @abstractmethod
    def picture(self, view: View) -> Picture:
        """Works at any time, also straight after `restore` or a step that was not shown."""

    def tiles(self, view: View) -> Tiles | None:
        """The same picture, from a game that can give it in this form for less."""
        return None

    def scores(self) -> Sequence[Score]:
        """One for each seat, or none if the game keeps no score. Cheap."""
        return ()

    def outcome(self) -> Outcome | None:
        """Asked after every step, so cheap."""
        return None

    def idle_commands(self) -> tuple[str, ...]:
        """Those of the game's commands that have no use just now, and so are in no menu."""
        return ()

    def report(self) -> dict[str, object]:
        """For `run --headless --json`: `screen` as rows of text, `vram_hex`, and the like."""
        return {"screen": [], "vram_hex": self.picture(View()).pixels.tobytes().hex()}

    def recording(self, seat: int | None = None) -> Recording:
        """That of the machine which `seat` uses; None is a spectator. Cheap."""
        return Recording()

    def close(self) -> None:
        """Free what the garbage collector cannot."""


class ClockSimulation(Simulation[int]):
    """A step is one 50 Hz tick. A seat's input has a bit for each control held: see `Controls`."""

    def sound(self) -> Samples:
        """The last step's TICK_SAMPLES, if it was shown."""
        return SILENCE

    def wants_text(self) -> bool:
        """At a prompt, where characters are typed in order rather than keys held."""
        return False

    def asking(self, seat: int) -> bool:
        """A seat's next key is taken as one of `Controls.answers`."""
        return False

    def at_ready(self) -> bool:
        """The program has ended and the machine has printed READY."""
        return False

    def notice(self) -> str:
        """A line for whoever is watching, such as a tape's progress or why the machine stopped."""
        return ""


class TurnSimulation(Simulation[bytes]):
    """A step is one decision.

    There is an input for each seat, and a last one for the owner: `inputs[OWNER]`. Those not
    awaited are empty. An awaited one has passed `check`, but may be unfinished or empty.
    """

    @abstractmethod
    def awaited(self) -> tuple[int, ...]:
        """The seats, or OWNER, whose input the next step takes."""

    @abstractmethod
    def check(self, seat: int, draft: bytes) -> None:
        """Raise Refused unless `draft` is an input, or the start of one, that `seat` may give."""

    def animation_ticks(self) -> int:
        """How long the last step takes to show, whether shown or not. Zero after `restore`."""
        return 0

    def recap(self, names: Sequence[str]) -> tuple[str, ...]:
        """The last step in words, of which the first line sums it up. Empty after `restore`."""
        return ()

    def sound(self, frame: int) -> Samples:
        """TICK_SAMPLES for one tick of the last step's animation."""
        return SILENCE


def digest(snapshot: bytes) -> bytes:
    return hashlib.sha256(snapshot).digest()[:8]
