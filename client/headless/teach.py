"""`zedcade profile`: teaching a profile without a window."""

import re
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from client.headless.run import read_keys
from shared import catalogue
from shared.errors import Refused
from shared.game import ClockGame
from shared.goal import Goal
from shared.profiles.computer import Computer
from shared.profiles.profile import Profile
from shared.simulation import TICKS_PER_SECOND, Recipe
from shared.teaching.lesson import Lesson, Topic
from shared.timeline import Entry
from shared.words import counted

FRAMES_MAX = 3600 * TICKS_PER_SECOND
# It plays on after the last sample: a score that carries or is cleared tells much.
FRAMES_AFTER = 40 * TICKS_PER_SECOND


def _samples(flag: str, typed: Sequence[str]) -> dict[int, int]:
    samples: dict[int, int] = {}
    for text in typed:
        if not (found := re.fullmatch(r"\s*([0-9]{1,9})\s*=\s*([0-9]{1,12})\s*", text)):
            raise Refused(f"write --{flag} FRAME=VALUE, in whole numbers, not {text[:40]!r}")
        if samples.setdefault(int(found[1]), int(found[2])) != int(found[2]):
            raise Refused(f"--{flag} gives two values for frame {found[1]}")
    return samples


def teach(
    recipe: Recipe,
    title: str,
    keys: Path | None,
    typed: dict[Topic, Sequence[str]],
    over: Sequence[int],
    start: int | None,
    goal: Goal,
) -> Profile:
    """Raises Refused unless it has found all that it was asked to."""
    game = catalogue.find(recipe.game)
    if not (isinstance(game, ClockGame) and game.is_machine):
        raise Refused(f"{game.title} keeps its own score, and takes no profile")
    seen = {topic: _samples(topic, texts) for topic, texts in typed.items()}
    if (last := max(*seen["score"], *seen["lives"], *over, start or 0, 0)) > FRAMES_MAX:
        raise Refused(f"frame {last} is beyond the first hour")
    lesson, log, frames = Lesson(game, recipe, title), list[Entry](), read_keys(keys, game.controls)
    with closing(game.create(recipe)) as computer:
        assert isinstance(computer, Computer)
        held = 0
        for frame, bits in zip(range(last + FRAMES_AFTER), frames, strict=False):
            for topic, samples in seen.items():
                if frame in samples:
                    lesson.see(topic, computer, samples[frame])
            if frame == start:
                lesson.start_here(log, frame)
            if frame in over:
                lesson.game_over(computer)
            if bits != held:
                log.append(Entry(frame + 1, [(0, held := bits)]))
            computer.step([bits])
            lesson.watch(computer)
        for topic, samples in seen.items():
            if samples:
                _check(topic, lesson.finding(topic, computer).state, len(samples))
    if over and (state := lesson.ending().state) != "found":
        more = "give --over in a second game too, after a --score in that game"
        raise Refused("nothing marks the end of a game" if state == "nothing" else more)
    return lesson.finished(goal)


def _check(topic: str, state: str, count: int) -> None:
    if state == "nothing":
        raise Refused(
            f"found nothing in the machine that holds the {topic} at those frames: "
            "check them with `zedcade run --headless --frames FRAME --screenshot PNG`"
        )
    if state == "more":
        raise Refused(
            f"{counted(count, 'sample')} cannot tell where the {topic} is kept: "
            f"it needs another sample, so give one more --{topic} with a different value"
        )
