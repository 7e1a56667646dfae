"""The folder of replays, and its quota."""

import logging
import os
from contextlib import suppress
from pathlib import Path

from lobby.limits import MIB
from lobby.storage.disk import DiskWorker
from lobby.storage.journal import Journal
from shared.errors import Refused
from shared.replay import Header, Replay
from shared.simulation import Recipe
from shared.timeline import Timeline

log = logging.getLogger(__name__)

GROWTH_MAX = 32 * MIB  # Of one replay, beyond its recipe.


def _size(recipe: Recipe) -> int:
    return sum(map(len, recipe.content.values()))


class Replays:
    def __init__(self, folder: Path, quota: int, disk: DiskWorker, durable: bool) -> None:
        self._folder, self._quota, self._disk, self._durable = folder, quota, disk, durable
        self._running: dict[str, int] = {}  # By match, the size of its content.

    def path(self, match: str) -> Path:
        return self._folder / f"{match}.zcr"

    def read(self, match: str) -> Replay:
        return Replay.read(self.path(match))

    def check_room_for(self, recipe: Recipe) -> None:
        """Each running match's replay holds its program, and cannot be pruned."""
        used = sum(self._running.values())
        if used and recipe.content and used + _size(recipe) > self._quota:
            raise Refused("the server has no room to record another program just now", "full")

    def journal(self, match: str, header: Header, timeline: Timeline, size: int = 0) -> Journal:
        self._running[match] = _size(header.recipe)
        path = self.path(match)
        return Journal(path, header, timeline, self._disk, self._allowance, self._durable, size)

    def _allowance(self) -> int:
        return min(GROWTH_MAX, self._quota // len(self._running))

    def running(self) -> frozenset[str]:
        return frozenset(self._running)

    def finished(self, match: str) -> None:
        self._running.pop(match, None)

    def prune(self, running: frozenset[str]) -> set[str]:
        """Delete finished replays that do not fit the quota. Returns the ids of the rest."""
        with os.scandir(self._folder) as listing:  # Paths are slow by the thousand.
            found = [
                (entry.stat().st_mtime_ns, entry.name.removesuffix(".zcr"), entry.stat().st_size)
                for entry in listing
                if entry.name.endswith(".zcr")
            ]
        used = sum(size for _, match, size in found if match in running)
        kept = set()
        for _, match, size in sorted(found, reverse=True):
            if match in running:
                continue
            if used + size <= self._quota:
                used += size
                kept.add(match)
            else:
                with suppress(OSError):  # Windows keeps a file that is open. Next time will do.
                    self.path(match).unlink()
                    log.info("replay %s.zcr deleted, to keep within replays_mib", match)
        return kept
