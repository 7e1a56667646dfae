"""Percy as the match machinery sees it. docs/percy.md lists the inputs."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from shared import codec
from shared.errors import BadData, Refused
from shared.games.percy import level_store, levelfile, scene
from shared.games.percy.animation import Animation
from shared.games.percy.arena import Level
from shared.games.percy.battle import ORDERS, QUIET_ROUNDS_MAX, SLOTS, living, survivors
from shared.games.percy.recap import recap
from shared.games.percy.war import Terms, War, next_battle, play_round, propose, victors
from shared.picture import Picture
from shared.simulation import (
    ENTROPY,
    OWNER,
    Event,
    Outcome,
    Recipe,
    Score,
    TurnSimulation,
    View,
)
from shared.sound import SILENCE, Samples
from shared.words import counted

# The owner's answers to a proposed arena. No answer keeps it too.
KEEP, ANOTHER, LOAD = b"Y", b"N", b"L"

_DICE_STATES = 2**64


def load_input(name: str, level: Level) -> bytes:
    """The owner's answer that proposes a level. It holds the level, which so enters the log."""
    return LOAD + level_store.tidy(name).encode() + b"\n" + levelfile.write(level)


class Percy(TurnSimulation):
    def __init__(self, recipe: Recipe) -> None:
        options = recipe.options
        self.terms = Terms(
            seats=recipe.seats,
            tanks=int(options["tanks"]),
            armour=int(options["armour"]),
            obstacles=int(options["obstacles"]),
            battles=int(options["battles"]),
            fixed=options["deployment"] == "fixed",
        )
        self.bots = str(options["bots"])
        name, level = str(options["level"]), None
        if "level" in recipe.content:
            name, level = self._level(name or "LEVEL", recipe.content["level"])
        elif name:
            raise BadData(f"the level {name!r} did not come with the match: choose it again")
        blank = War(recipe.seed % _DICE_STATES, hits=(0,) * recipe.seats)
        self.war = propose(blank, self.terms, level, name)
        self.animation: Animation | None = None

    def awaited(self) -> tuple[int, ...]:
        if self.war.phase == "orders":
            return survivors(self.war.tanks)
        return (OWNER,) if self.war.phase == "proposal" else ()

    def slots(self, seat: int) -> int:
        """How many orders a general gives this round."""
        return SLOTS * len(living(self.war.tanks, seat))

    def check(self, seat: int, draft: bytes) -> None:
        if seat not in self.awaited():
            raise Refused("it is not your turn")
        if seat == OWNER:
            if draft not in (b"", KEEP, ANOTHER):
                self._level_in(draft)
        elif len(draft) > self.slots(seat):
            raise Refused(f"you have {self.slots(seat)} orders to give, not {len(draft)}")
        elif draft.translate(None, ORDERS):
            raise Refused(f"an order is one of the letters {ORDERS.decode()}")

    def step(
        self, inputs: Sequence[bytes], events: Sequence[Event] = (), shown: bool = False
    ) -> None:
        if self.war.phase == "over":
            return
        self.animation = None
        for event in events:
            if event.kind == ENTROPY:
                self.war = replace(self.war, dice=(self.war.dice ^ int(event.value)) % _DICE_STATES)
        if self.war.phase == "proposal":
            self._judge_arena(inputs[OWNER])
        else:
            fought = play_round(self.war, inputs)
            self.animation = Animation(fought)
            self.war = (
                next_battle(fought.after, self.terms) if fought.ended_battle else fought.after
            )

    def _judge_arena(self, answer: bytes) -> None:
        if answer == ANOTHER:
            self.war = propose(self.war, self.terms)
        elif answer.startswith(LOAD):
            with suppress(Refused):  # Only an input that was never checked; the proposal stands.
                name, level = self._level_in(answer)
                self.war = propose(self.war, self.terms, level, name)
        else:
            self.war = replace(self.war, phase="orders")

    def _level_in(self, answer: bytes) -> tuple[str, Level]:
        if not answer.startswith(LOAD):
            raise Refused("answer Y to keep the arena, N for another, or L and a level")
        name, _, text = answer.removeprefix(LOAD).partition(b"\n")
        try:
            return self._level(name.decode("latin-1"), text)
        except BadData as error:
            raise Refused(str(error)) from None

    def _level(self, name: str, text: bytes) -> tuple[str, Level]:
        try:
            name = level_store.tidy(name)
        except Refused as error:
            raise BadData(str(error)) from None
        file_name = name + level_store.SUFFIX
        return name, levelfile.playable(text, file_name, self.terms.seats, self.terms.tanks)

    def snapshot(self) -> bytes:
        return codec.pack(self.war)

    def restore(self, snapshot: bytes) -> None:
        war = codec.unpack(snapshot, War, "the Percy snapshot")
        if not self._possible(war):
            raise BadData("the Percy snapshot does not fit this war")
        self.war, self.animation = war, None

    def _possible(self, war: War) -> bool:
        terms = self.terms
        army = [(seat, shade) for seat in range(terms.seats) for shade in range(terms.tanks)]
        cells = [tank.cell for tank in war.tanks if tank.armour]
        going_on = (
            len(survivors(war.tanks)) > 1
            and len(war.results) < terms.battles
            and war.quiet < QUIET_ROUNDS_MAX
        )
        return (
            [(tank.seat, tank.shade) for tank in war.tanks] == army
            and [(start.seat, start.shade) for start in war.level.starts] == army
            and list(war.level.blocks) == sorted(set(war.level.blocks))
            and not levelfile.faults(war.level, terms.seats, terms.tanks)
            and len(set(cells).difference(war.level.blocks)) == len(cells)
            and all(tank.armour <= terms.armour for tank in war.tanks)
            and len(war.last_orders) in (0, len(army))
            and len(war.hits) == terms.seats
            and len(war.results) <= terms.battles
            and all(winner in (None, *range(terms.seats)) for winner in war.results)
            and (going_on or war.phase == "over")
        )

    def scores(self) -> Sequence[Score]:
        return [
            Score(self.war.wins(seat), note=counted(hits, "hit"))
            for seat, hits in enumerate(self.war.hits)
        ]

    def outcome(self) -> Outcome | None:
        if self.war.phase != "over":
            return None
        return Outcome(victors(self.war), tuple(self.scores()), "most battles won")

    def animation_ticks(self) -> int:
        return self.animation.ticks if self.animation else 0

    def recap(self, names: Sequence[str]) -> tuple[str, ...]:
        return recap(self.animation.round, names) if self.animation else ()

    def picture(self, view: View) -> Picture:
        return scene.draw(self.war, self.terms, self.animation, view)

    def sound(self, frame: int) -> Samples:
        return self.animation.sound(frame) if self.animation else SILENCE
