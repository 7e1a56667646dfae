"""The player's own best among the games that this computer has recorded."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from client.play import recordings
from shared.challenge import challenge
from shared.errors import Refused, ZedcadeError
from shared.profiles.profile import ROLE as PROFILE
from shared.profiles.profile import goal_of
from shared.race import lane_recipe
from shared.replay import Replay
from shared.replay_index import ReplayIndex
from shared.simulation import Recipe

_Run = tuple[tuple[int, ...], Path, int]  # Its merit, file and seat.


def race_against_best(wanted: Recipe, name: str, saved: Path) -> Recipe:
    """`saved` is the folder of replays, in which only runs under `name` are the player's own.

    It reads every recording. Raises Refused if there is no run to race.
    """
    found = recordings.newest_first(recordings.folder()) + recordings.newest_first(saved)
    found.sort(key=lambda each: -each[1].st_mtime_ns)
    runs = _runs(wanted, name, (path for path, _ in found))
    for _, path, seat in sorted(runs, key=lambda run: run[0], reverse=True):
        with contextlib.suppress(ZedcadeError):
            return challenge(Replay.read(path), seat, name=name or "Player 1")
    machine = "program" in wanted.content
    how = "of this program, with a profile to keep its score" if machine else "with these options"
    raise Refused(f"there is no run to race yet: first finish a game {how}")


def _course(recipe: Recipe) -> Recipe:
    """What runs must share to be compared. A profile decides a program's options."""
    lane = lane_recipe(recipe)
    if program := lane.content.get("program"):
        return Recipe(lane.game, lane.rules, content={"program": program})
    return Recipe(lane.game, lane.rules, options=lane.options, content=lane.content)


def _runs(wanted: Recipe, name: str, newest_first: Iterable[Path]) -> Iterator[_Run]:
    """Where no profile is asked for, those under the latest that was played."""
    course, profile = _course(wanted), wanted.content.get(PROFILE)
    for path in newest_first:
        try:
            index = ReplayIndex(Replay.read(path))
        except ZedcadeError:
            continue
        recipe, outcome = index.header.recipe, index.outcome
        if not outcome or _course(recipe) != course:
            continue
        profile = profile or recipe.content.get(PROFILE)
        if recipe.content.get(PROFILE) != profile or ("program" in course.content and not profile):
            continue
        for seat, score in enumerate(outcome.scores):
            own = path.parent == recordings.folder() or index.names[seat] in (name, "Player 1")
            if own and seat not in index.header.bots:
                yield goal_of(recipe).merit(score, index.last), path, seat
