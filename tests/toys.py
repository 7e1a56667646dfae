"""Two tiny games, which show that the machinery knows nothing of the real ones."""

from functools import partial

import numpy as np

from shared.bots import random_keys
from shared.codec import pack, unpack
from shared.controls import Controls, Stick
from shared.errors import Refused
from shared.game import ClockGame, OrderKey, TurnGame
from shared.options import Number
from shared.picture import HEIGHT, WIDTH, Picture, palette
from shared.simulation import ClockSimulation, Outcome, Score, TurnSimulation
from shared.sound import TICK_SAMPLES

CRASH = 1 << 20  # Keys that make Tally raise.


class Toy:
    """`totals` has a number for each seat, and `mix` depends on everything that ever happened."""

    def __init__(self, recipe):
        self.length = recipe.options["length"]
        self.steps, self.totals = 0, [0] * recipe.seats
        self.mix = (recipe.seed + sum(map(sum, recipe.content.values()))) % 2**32
        self.seen = []  # No part of the state.

    def stir(self, numbers, events):
        self.steps += 1
        for number in [*numbers, *(len(event.kind) + event.seat + event.value for event in events)]:
            self.mix = (self.mix * 31 + number + 1) % 2**32

    def snapshot(self):
        return pack((self.steps, self.totals, self.mix))

    def restore(self, snapshot):
        self.steps, self.totals, self.mix = unpack(snapshot, tuple[int, list[int], int], "the toy")

    def picture(self, view):
        pixels = np.full((HEIGHT, WIDTH), self.totals[0] % 2, dtype=np.uint8)
        return Picture(pixels, palette(0, 0xFFFFFF))

    def scores(self):
        return [Score(total) for total in self.totals]

    def outcome(self):
        if self.steps < self.length:
            return None
        winners = tuple(seat for seat, total in enumerate(self.totals) if total == max(self.totals))
        return Outcome(winners, tuple(self.scores()), "most points")


class Tally(Toy, ClockSimulation):
    """A point for every tick with bit 0 held. Its sound is the number of the tick."""

    def step(self, inputs, events=(), shown=False):
        if CRASH in inputs:
            raise ZeroDivisionError
        if not self.outcome():
            self.stir(inputs, events)
            self.totals = [
                total + bits % 2 for total, bits in zip(self.totals, inputs, strict=True)
            ]
            self.seen.append(tuple(inputs))

    def sound(self):
        return np.full(TICK_SAMPLES, self.steps, dtype=np.float32)


class Bids(Toy, TurnSimulation):
    """Each turn, everyone adds up to three secret digits to their total."""

    def step(self, inputs, events=(), shown=False):
        if not self.outcome():
            bids = [sum(map(int, bid.decode())) for bid in inputs[:-1]]
            self.stir(bids, events)
            self.totals = [total + bid for total, bid in zip(self.totals, bids, strict=True)]

    def picture(self, view):
        """The top line shows the viewer's own bid."""
        picture = super().picture(view)
        bits = np.unpackbits(np.frombuffer(view.draft, np.uint8))
        picture.pixels[0, : len(bits)] ^= bits
        return picture

    def awaited(self):
        return tuple(range(len(self.totals)))

    def check(self, seat, draft):
        if len(draft) > 3 or (draft and not draft.isdigit()):
            raise Refused("a bid is up to three digits")

    def animation_ticks(self):
        return 100 if self.steps else 0


CONTROLS = Controls({"A": 1, "B": 2}, {"arrows": Stick(4, 8, 16, 32, 1)})
TALLY = ClockGame(
    id="tally",
    title="Tally",
    blurb="",
    credit="",
    seats={"shared": range(1, 5), "race": range(1, 9)},
    options=(Number("length", "Ticks", 1, 10**6, 10**6),),
    commands={"reset": "Reset"},
    roles=("program",),
    create=Tally,
    controls=CONTROLS,
    bot=partial(random_keys, CONTROLS),
)
BIDS = TurnGame(
    id="bids",
    title="Bids",
    blurb="",
    credit="",
    seats={"shared": range(2, 5)},
    options=(Number("length", "Turns", 1, 100, 10),),
    orders=tuple(OrderKey(digit, digit, digit.encode()) for digit in "0123456789"),
    create=Bids,
    bot=lambda simulation, seat, seed: iter([b"1", b"11"]),
)
