"""An entry of the catalogue: all that the lobby and the window know of a game."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from shared.controls import Controls
from shared.errors import Refused
from shared.ghost import ROLE as GHOST
from shared.options import Number, Option, resolve
from shared.simulation import (
    ClockSimulation,
    Mode,
    OptionValue,
    Recipe,
    Simulation,
    TurnSimulation,
)
from shared.words import counted

# Made from a seed, then asked once a tick for the keys that a seat holds. It runs inside the
# server's tick, so it must be quick. It may remember things, but must cope with starting at any
# moment. In a race it is given its own lane, and seat 0.
ClockBot = Callable[[Any, int], int]

# Given the simulation, a seat or OWNER, and a seed, it yields ever better inputs, and the last
# counts. It thinks for about a millisecond between yields, so that it never holds up the server.
TurnBot = Callable[[Any, int, int], Iterator[bytes]]

DEADLINE = Number(
    "deadline", "Turn time", 0, 600, 60, "Seconds for each turn", zero="off", stride=15, offline=0
)
TIME_LIMIT = Number("minutes", "Time limit", 0, 120, 0, "Minutes that the race lasts", zero="off")


class OrderKey(NamedTuple):
    """One thing that a player can add to their input for a turn."""

    key: str  # A capital letter, a digit, SPACE, UP, DOWN, LEFT or RIGHT.
    label: str  # A word or less, for its button.
    value: bytes  # It must not be the start of another's.


def players(counts: Sequence[int]) -> str:
    """Such as "2 to 4 players"."""
    least, most = min(counts), max(counts)
    return f"{least} to {most} players" if least < most else counted(most, "player")


def _no_files(options: Mapping[str, OptionValue]) -> dict[str, bytes]:
    return {}


@dataclass(frozen=True, kw_only=True)
class Game:
    id: str
    title: str
    blurb: str  # One line, for the picker.
    credit: str
    rules: int = 1  # Raised whenever the same log would give another state.
    earlier_rules: tuple[int, ...] = ()  # Those that `create` still follows, for replays.
    engine: str = ""  # The libraries and ROMs that the state depends on, with their versions.
    seats: Mapping[Mode, range]  # The first mode is the default.
    options: tuple[Option, ...] = ()
    keys: tuple[tuple[str, str], ...] = ()  # (Keys, what they do), for the countdown and help.
    guide: str = ""  # How to play, in a paragraph of the help.
    legend: tuple[tuple[str, str], ...] = ()  # (Symbol, what it means), for the help.
    colours: tuple[int, ...] = ()  # Of the seats on one screen, as 0xRRGGBB.
    commands: Mapping[str, str] = field(default_factory=dict)  # The owner's: event kind to label.
    # Raises BadData unless the content is a tape or a disk that a running match can take.
    check_insert: Callable[[bytes], object] | None = None
    roles: tuple[str, ...] = ()  # The content that a recipe may hold.
    # Reads the user's files that the options name. Runs only on that user's own computer.
    gather: Callable[[Mapping[str, OptionValue]], dict[str, bytes]] = _no_files
    # Raises BadData for bad content. For a race it is given each lane's one-seat recipe.
    create: Callable[[Recipe], Simulation[Any]]

    @property
    def default_mode(self) -> Mode:
        return next(iter(self.seats))

    @property
    def is_machine(self) -> bool:
        return "program" in self.roles

    def seats_for(self, mode: Mode | None, people: int) -> int:
        """As near to one each as the game allows."""
        allowed = self.seats.get(mode or self.default_mode, range(1, 2))
        return max(allowed[0], min(people, allowed[-1]))

    def options_in(self, mode: Mode) -> tuple[Option, ...]:
        """The game's own options, and those of the way it is paced."""
        return (*self.options, TIME_LIMIT) if mode == "race" else self.options

    def recipe(
        self,
        *,
        mode: Mode | None = None,
        seats: int | None = None,
        seed: int = 0,
        options: Mapping[str, OptionValue] | None = None,
        content: Mapping[str, bytes] | None = None,
        offline: bool = False,
    ) -> Recipe:
        """A checked recipe with defaults filled in. Raises Refused."""
        mode = mode or self.default_mode
        if mode not in self.seats:
            raise Refused(f"{self.title} has no {mode} mode: use {' or '.join(self.seats)}")
        allowed = self.seats[mode]
        seats = allowed[0] if seats is None else seats
        if seats not in allowed:
            raise Refused(f"{self.title} ({mode}) takes {players(allowed)}, not {seats}")
        for role in content or {}:
            if role == GHOST and mode == "race":
                seats = max(seats, 2)
            elif role not in self.roles:
                raise Refused(f"{self.title} takes no {role[:20]!r} file")
        values = resolve(self.options_in(mode), options or {}, offline)
        return Recipe(self.id, self.rules, mode, seats, seed, values, dict(content or {}))


@dataclass(frozen=True, kw_only=True)
class ClockGame(Game):
    create: Callable[[Recipe], ClockSimulation]
    controls: Controls
    bot: Callable[[int], ClockBot]
    one_screen: bool = False  # Its picture is the same whoever looks, so it is drawn only once.


@dataclass(frozen=True, kw_only=True)
class TurnGame(Game):
    create: Callable[[Recipe], TurnSimulation]
    bot: TurnBot
    orders: tuple[OrderKey, ...]
    # How many a player may send. Where that is one number, they go as soon as they are complete.
    orders_per_turn: range = range(1, 100)

    def options_in(self, mode: Mode) -> tuple[Option, ...]:
        return (*super().options_in(mode), DEADLINE)
