"""A match is a recipe plus a log: the one mechanism behind playing, watching and replaying."""

import zlib
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from shared import catalogue
from shared.codec import inflate, pack, unpack
from shared.errors import BadData, Refused
from shared.game import ClockGame, Game
from shared.race import Race
from shared.simulation import (
    END,
    OWNER,
    TIME_UP,
    ClockSimulation,
    Event,
    Outcome,
    Recipe,
    Score,
    Seat,
    Simulation,
    Tick,
    digest,
    places_by,
)

STATE_BYTES_MAX = 8 * 1024 * 1024

Value = Annotated[int, Meta(ge=0)] | bytes  # Keys held, or a turn's input.


class Entry(Struct):
    """What the log says of one step. On the clock, most steps need no entry."""

    tick: int  # Steps count from 1.
    inputs: list[tuple[int, int | bytes]] = []  # (Seat, its new input).
    events: list[Event] = []
    digest: bytes = b""  # Of the state after this step, if the server took one.


class Log(Struct, frozen=True, array_like=True, tag="l"):
    """A stretch of the log, complete up to step `upto`. Items say how many steps ago they were."""

    upto: Tick
    inputs: list[tuple[Tick, Seat, Value]] = []
    events: list[tuple[Tick, Event]] = []
    digests: list[tuple[Tick, bytes]] = []

    @classmethod
    def of(cls, upto: int, entries: Iterable[Entry]) -> "Log":
        log = cls(upto)
        for entry in entries:
            ago = upto - entry.tick
            for seat, value in entry.inputs:
                log.inputs.append((ago, seat, value))
            for event in entry.events:
                log.events.append((ago, event))
            if entry.digest:
                log.digests.append((ago, entry.digest))
        return log

    def entries(self) -> list[Entry]:
        found: dict[int, Entry] = {}

        def entry(ago: int) -> Entry:
            return found.setdefault(ago, Entry(self.upto - ago))

        for ago, seat, value in self.inputs:
            entry(ago).inputs.append((seat, value))
        for ago, event in self.events:
            entry(ago).events.append(event)
        for ago, taken in self.digests:
            entry(ago).digest = taken
        return [found[ago] for ago in sorted(found, reverse=True)]


class Checkpoint(Struct, frozen=True):
    tick: Tick
    state: bytes  # A timeline's state, compressed with zlib.

    @classmethod
    def of(cls, tick: int, state: bytes) -> "Checkpoint":
        return cls(tick, zlib.compress(state, 1))


class _State(Struct, array_like=True):
    inputs: list[Value]
    verdict: Annotated[int, Meta(ge=TIME_UP)] | None
    snapshot: bytes


def playable(game_id: str, rules: int, engine: str) -> Game:
    """The game, if this copy of it reaches the same states as the one described."""
    game = catalogue.find(game_id)
    for what, theirs, ours in ("rules version", rules, game.rules), ("engine", engine, game.engine):
        if theirs != ours:
            raise Refused(
                f"this match needs {game.title} with {what} {str(theirs)[:120]!r}, and yours "
                f"has {str(ours)!r}: install the same release of Zedcade"
            )
    return game


def _lane(game: ClockGame, recipe: Recipe) -> ClockSimulation:
    if recipe.seats > max(game.seats.get("shared", [1])):  # Only a ghost's lane has several.
        raise BadData(f"the ghost has more seats than {game.title}")
    return game.create(recipe)


class Timeline:
    """A simulation, how far it has come, and the keys that are down."""

    __slots__ = ("_verdict", "game", "inputs", "on_clock", "recipe", "simulation", "tick")

    def __init__(self, recipe: Recipe, as_recorded: bool = False) -> None:
        """Raises Refused or BadData if the recipe, which may be a stranger's, is not playable.

        It runs under today's rules, or `as_recorded` under its own if the game still has them.
        """
        self.game = game = catalogue.find(recipe.game)
        rules = recipe.rules if as_recorded and recipe.rules in game.earlier_rules else game.rules
        checked = game.recipe(
            mode=recipe.mode,
            seats=recipe.seats,
            seed=recipe.seed,
            options=recipe.options,
            content=recipe.content,
        )
        self.recipe = recipe = structs.replace(checked, rules=rules)
        self.on_clock = isinstance(game, ClockGame)
        self.simulation: Simulation[Any] = (
            Race(recipe, partial(_lane, game))
            if isinstance(game, ClockGame) and recipe.mode == "race"
            else game.create(recipe)
        )
        self.tick = 0
        self.inputs = self._no_inputs()
        self._verdict: int | None = None  # The seat that the owner named when ending the match.

    def _no_inputs(self) -> list[int | bytes]:
        seats = self.recipe.seats
        return [0] * seats if self.on_clock else [b""] * (seats + 1)

    def step(self, entry: Entry | None = None, shown: bool = False) -> None:
        self.tick += 1
        if entry is None:
            if self._verdict is None:
                self.simulation.step(self.inputs, (), shown)
            return
        for seat, value in entry.inputs:
            if not self._fits(seat, value):
                raise BadData(f"step {entry.tick} of the log has an input that seat {seat} cannot")
            self.inputs[seat] = value
        for event in entry.events:
            if event.seat >= self.recipe.seats:
                raise BadData(f"step {entry.tick} of the log names a seat that does not exist")
            if event.kind == END and self.outcome() is None:
                self._verdict = TIME_UP if event.value == TIME_UP else event.seat
        if self._verdict is None:
            self.simulation.step(self.inputs, entry.events, shown)
        if not self.on_clock:
            self.inputs = self._no_inputs()

    def _fits(self, seat: int, value: int | bytes) -> bool:
        if self.on_clock:
            return 0 <= seat < self.recipe.seats and isinstance(value, int)
        return OWNER <= seat < self.recipe.seats and isinstance(value, bytes)

    def outcome(self) -> Outcome | None:
        if self._verdict is None:
            return self.simulation.outcome()
        seats = range(self.recipe.seats)
        scores = tuple(self.simulation.scores() or [Score() for _ in seats])
        race = self.simulation if isinstance(self.simulation, Race) else None
        times = race.finish_ticks() if race else ()
        if self._verdict == TIME_UP:
            places = race.places() if race else places_by([(s.stage, s.points) for s in scores])
            winners = tuple(seat for seat in seats if places[seat] == 1)
            return Outcome(winners, scores, "time is up", places, times)
        if self._verdict == OWNER:
            return Outcome((), scores, "ended by the owner", times=times)
        return Outcome((self._verdict,), scores, "named by the owner", times=times)

    @property
    def cut_short(self) -> bool:
        """The owner ended the match."""
        return self._verdict not in (None, TIME_UP)

    def state(self) -> bytes:
        return pack(_State(self.inputs, self._verdict, self.simulation.snapshot()))

    def digest(self) -> bytes:
        return digest(self.state())

    def checkpoint(self) -> Checkpoint:
        return Checkpoint.of(self.tick, self.state())

    def restore(self, checkpoint: Checkpoint) -> None:
        """Raises BadData, leaving the state as it was."""
        what = "the checkpoint"
        state = unpack(inflate(checkpoint.state, STATE_BYTES_MAX, what), _State, what)
        if (
            len(state.inputs) != len(self.inputs)
            or not all(self._fits(0, value) for value in state.inputs)
            or (state.verdict or 0) >= self.recipe.seats
        ):
            raise BadData(f"{what} belongs to another match")
        self.simulation.restore(state.snapshot)
        self.tick, self.inputs, self._verdict = checkpoint.tick, state.inputs, state.verdict

    def close(self) -> None:
        self.simulation.close()
