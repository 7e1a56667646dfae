"""One game of SPACER: a VZ200 that runs spacer.bas, and a timer for it to read."""

from collections.abc import Sequence
from contextlib import closing
from functools import cache, reduce
from importlib import resources
from operator import or_
from typing import Annotated

from msgspec import Meta, Struct

from shared.codec import pack, unpack
from shared.dice import Dice
from shared.machines.vz200.keyboard import KEYS
from shared.machines.vz200.machine import VZ200
from shared.machines.vz200.vzfile import VzFile
from shared.picture import Picture
from shared.programs import listing, vz_listing
from shared.simulation import BEGIN, ClockSimulation, Event, Outcome, Recipe, Score, View
from shared.sound import Samples

UP, DOWN, LEFT, RIGHT = DIRECTIONS = KEYS["Q"], KEYS["A"], KEYS["M"], KEYS[","]
ROUNDS = 10
READING_TICKS = 150  # For the title, where no countdown has shown it.

# The bytes that the program shares with us, and the values of the round that are no round.
TIMER, ROUND, TENS, HITS = range(29184, 29188)
_TITLE, _OVER = 255, 254

_RND_SEED = range(30890, 30893)
_START_UP_TICKS_MAX = 500

_Keys = Annotated[int, Meta(ge=0, le=sum(DIRECTIONS))]


class _Saved(Struct, array_like=True):
    reading: Annotated[int, Meta(ge=0, le=READING_TICKS)]
    odd_tick: bool
    held: _Keys
    steering: _Keys
    machine: bytes


@cache
def program() -> VzFile:
    text = resources.files(__package__).joinpath("spacer.bas").read_text("utf-8")
    return vz_listing.compose(listing.find(text)[0].lines, "SPACER")


@cache
def _on_title() -> bytes:
    """A match starts there, so that the countdown has a picture. Getting there takes a while."""
    with closing(VZ200(program())) as machine:
        for _ in range(_START_UP_TICKS_MAX):
            if machine.memory[ROUND] == _TITLE:
                break
            machine.step((0,))
        return machine.snapshot()


class Spacer(ClockSimulation):
    def __init__(self, recipe: Recipe) -> None:
        self.seats = recipe.seats
        self.machine = VZ200(program())
        self.machine.restore(_on_title())
        self._reading = READING_TICKS
        self._odd_tick = False
        self._held = 0
        self._steering = 0
        dice = Dice(recipe.seed)
        for address in _RND_SEED:
            self.machine.poke(address, dice.roll(256))

    def step(
        self, inputs: Sequence[int], events: Sequence[Event] = (), shown: bool = False
    ) -> None:
        memory = self.machine.memory
        if memory[ROUND] == _OVER:
            return
        # No key cuts it short: racers start together, bots and all.
        if self._reading and not any(event.kind == BEGIN for event in events):
            self._reading -= 1
            return
        self._reading = 0
        # BASIC has no clock, and slows down while a key is held: it cannot time a round fairly.
        self._odd_tick = not self._odd_tick
        if self._odd_tick and memory[TIMER]:
            self.machine.poke(TIMER, memory[TIMER] - 1)
        self._steer(reduce(or_, inputs, 0) & sum(DIRECTIONS))
        self.machine.step((self._steering,), (), shown)

    def _steer(self, held: int) -> None:
        """INKEY$ sees one key. Make it the newest, so that fingers may roll from key to key."""
        choices = held & ~self._held or held & self._steering or held
        self._steering = choices & -choices
        self._held = held

    def snapshot(self) -> bytes:
        machine = self.machine.snapshot()
        return pack(_Saved(self._reading, self._odd_tick, self._held, self._steering, machine))

    def restore(self, snapshot: bytes) -> None:
        saved = unpack(snapshot, _Saved, "the SPACER snapshot")
        self.machine.restore(saved.machine)
        self._reading, self._odd_tick = saved.reading, saved.odd_tick
        self._held, self._steering = saved.held, saved.steering

    def scores(self) -> Sequence[Score]:
        memory = self.machine.memory
        if memory[ROUND] == _OVER:
            note = f"{memory[HITS]} of {ROUNDS} hit"
        else:
            note = f"round {memory[ROUND] if memory[ROUND] <= ROUNDS else 1}"
        return [Score(points=10 * memory[TENS], note=note)] * self.seats

    def outcome(self) -> Outcome | None:
        if self.machine.memory[ROUND] != _OVER:
            return None
        return Outcome(tuple(range(self.seats)), tuple(self.scores()), "the battle is over")

    def picture(self, view: View) -> Picture:
        return self.machine.picture(view)

    def sound(self) -> Samples:
        return self.machine.sound()

    def report(self) -> dict[str, object]:
        return self.machine.report()

    def close(self) -> None:
        self.machine.close()
