"""A machine with a profile: it has a start, scores and an end."""

import zlib
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import islice

from msgspec import Struct, structs

from shared.codec import inflate, pack, unpack
from shared.errors import BadData, Refused
from shared.game import ClockGame
from shared.key_script import frames_of
from shared.picture import Picture
from shared.profiles import reading
from shared.profiles.computer import Computer
from shared.profiles.profile import ROLE, START_ROLE, Profile, fingerprint, profile_of
from shared.profiles.tally import SETTLED_TICKS, Count, Tally
from shared.simulation import ClockSimulation, Event, Outcome, Recipe, Recording, Score, View
from shared.sound import Samples
from shared.words import counted

RESET = "reset"
START_BYTES_MAX = 2 * 1024 * 1024
# What ends a game must hold for so long, since a frame can end in the middle of anything.
OVER_TICKS, TARGET_TICKS = 5, 2


class _Sign(Struct, array_like=True):
    """Something that ends a game, once it has been seen not to hold."""

    armed: bool = False
    ticks: Count = 0

    def lasted(self, holds: bool, ticks: int) -> bool:
        self.armed |= not holds
        self.ticks = min(self.ticks + 1, ticks) if holds and self.armed else 0
        return self.ticks == ticks


class _Progress(Struct, array_like=True):
    tallies: list[Tally]
    over: _Sign
    stopped: _Sign
    target: _Sign
    ended: bool = False


class Scored(ClockSimulation):
    def __init__(self, computer: Computer, recipe: Recipe, profile: Profile) -> None:
        self.computer, self._profile = computer, profile
        by_seat = [profile.score_of(seat) for seat in range(recipe.seats)]
        self._numbers = [number for number in dict.fromkeys(by_seat) if number]
        self._tally_of = [self._numbers.index(number) if number else None for number in by_seat]
        packed = recipe.content.get(START_ROLE)
        self._start = packed and inflate(packed, START_BYTES_MAX, "the profile's start")
        # Before a game has begun, loading and unpacking can change any byte once.
        self._rises = None if profile.may_fall else 1 if self._start else 2
        self._begin()

    def _begin(self) -> None:
        if self._start:
            self.computer.restore(self._start)
        self._progress = _Progress([Tally() for _ in self._numbers], _Sign(), _Sign(), _Sign())
        self._follow()

    def step(
        self, inputs: Sequence[int], events: Sequence[Event] = (), shown: bool = False
    ) -> None:
        if self._progress.ended:
            return
        self.computer.step(inputs, events, shown)
        if events and any(event.kind == RESET for event in events):
            self._begin()
        else:
            self._follow()

    def _follow(self) -> None:
        computer, profile, progress = self.computer, self._profile, self._progress
        if computer.loading():
            return
        for number, tally in zip(self._numbers, progress.tallies, strict=True):
            value = reading.read(number, computer)
            if value is not None and number.kind == "binary" and not number.zeros:
                value = tally.own_part(value)
            tally.follow(value, self._rises)
        tallies = progress.tallies
        over = profile.over is not None and reading.is_over(profile.over, profile.lives, computer)
        scoring = any(tally.value is not None for tally in tallies)
        reached = any(0 < profile.target <= tally.points for tally in tallies)
        progress.ended = (
            progress.over.lasted(over, OVER_TICKS)
            or (progress.stopped.lasted(computer.program_over(), SETTLED_TICKS) and scoring)
            or progress.target.lasted(reached, TARGET_TICKS)
            or (scoring and all(tally.cleared for tally in tallies))
        )

    def scores(self) -> Sequence[Score]:
        if not self._numbers:
            return ()
        tallies, lives = self._progress.tallies, self._profile.lives
        left = reading.read(lives, self.computer) if lives and not self._progress.ended else None
        note = counted(left, "life", "lives") if left is not None and left < 100 else ""
        return [Score(0 if n is None else tallies[n].points, note=note) for n in self._tally_of]

    def outcome(self) -> Outcome | None:
        if not self._progress.ended:
            return None
        scores = tuple(self.scores() or [Score()] * len(self._tally_of))
        merits = [self._profile.goal.merit(score, 1) for score in scores]
        winners = tuple(seat for seat, merit in enumerate(merits) if merit == max(merits))
        return Outcome(winners, scores, "the game is over")

    def snapshot(self) -> bytes:
        return pack((self._progress, self.computer.snapshot()))

    def restore(self, snapshot: bytes) -> None:
        progress, machine = unpack(snapshot, tuple[_Progress, bytes], "the snapshot")
        if len(progress.tallies) != len(self._numbers):
            raise BadData("the snapshot is of another profile")
        self.computer.restore(machine)
        self._progress = progress

    def picture(self, view: View) -> Picture:
        return self.computer.picture(view)

    def sound(self) -> Samples:
        return super().sound() if self._progress.ended else self.computer.sound()

    def wants_text(self) -> bool:
        return self.computer.wants_text()

    def at_ready(self) -> bool:
        return self.computer.at_ready()

    def notice(self) -> str:
        return self.computer.notice()

    def idle_commands(self) -> tuple[str, ...]:
        return self.computer.idle_commands()

    def recording(self, seat: int | None = None) -> Recording:
        return self.computer.recording(seat)

    def report(self) -> dict[str, object]:
        return self.computer.report()

    def close(self) -> None:
        self.computer.close()


def scored(create: Callable[[Recipe], Computer], recipe: Recipe) -> ClockSimulation:
    """For a machine's entry in the catalogue."""
    if not (profile := profile_of(recipe)):
        return create(recipe)
    check_fits(profile, recipe)
    if bool(profile.start) != (START_ROLE in recipe.content):
        raise BadData("a profile and its start must come together")
    computer = create(recipe)
    try:
        return Scored(computer, recipe, profile)
    except BadData:
        computer.close()
        raise


def check_fits(profile: Profile, recipe: Recipe) -> None:
    if (profile.machine, profile.program) != (recipe.game, fingerprint(recipe)):
        what = f"{profile.title!r}" if profile.title else "another program"
        raise Refused(f"that profile was made for {what}, and this is not the same file")


def bare(game: ClockGame, recipe: Recipe) -> Recipe:
    """One seat at the program as it is switched on: with no profile, ghost or earlier saves."""
    content = {role: data for role, data in recipe.content.items() if role in ("program", "rom")}
    options = {option.key: recipe.options[option.key] for option in game.options}
    return game.recipe(mode="shared", seed=recipe.seed, options=options, content=content)


def with_profile(game: ClockGame, recipe: Recipe, profile: Profile) -> Recipe:
    """It plays up to the profile's start, which can take seconds. Raises ZedcadeError.

    Earlier saves are left behind, so that every run starts alike.
    """
    check_fits(profile, recipe)
    for number, player in enumerate(profile.player, 1):
        known = game.controls.sticks if len(player.keys) == 1 else game.controls.keys
        if len(player.keys) not in (0, 1, 5) or set(player.keys) - set(known):
            raise BadData(
                f"the profile's keys for player {number} must be one of "
                f"{' | '.join(game.controls.sticks)}, or five of {' '.join(game.controls.keys)}"
            )
    content, options = dict(bare(game, recipe).content), recipe.options | profile.options
    plain = game.recipe(mode=recipe.mode, seats=recipe.seats, options=options, content=content)
    if start := profile.start:
        frames = frames_of(start.keys, game.controls, "the profile's start")
        with closing(game.create(plain)) as computer:
            for bits in islice(frames, start.frame):
                computer.step([bits])
            content[START_ROLE] = zlib.compress(computer.snapshot())
    return structs.replace(plain, seed=recipe.seed, content=content | {ROLE: profile.written()})
