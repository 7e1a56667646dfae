"""The folder of replays, and its quota."""

import logging
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from lobby.limits import MIB
from lobby.storage.disk import DiskWorker
from lobby.storage.journal import Journal
from lobby.storage.replay_file import ReplayFile
from lobby.storage.salvage import Salvaged, salvage
from lobby.storage.saved import SavedMatch
from shared import files
from shared.errors import Refused, cause
from shared.replay import FILE_BYTES_MAX, Header
from shared.simulation import Recipe
from shared.timeline import Timeline
from shared.wire.records import LOAN_BYTES_MAX

log = logging.getLogger(__name__)

CHECKPOINT_BYTES_MAX = 12 * MIB  # In one replay.


def _size(recipe: Recipe) -> int:
    return sum(map(len, recipe.content.values()))


class Replays:
    def __init__(self, folder: Path, quota: int, disk: DiskWorker, durable: bool) -> None:
        self._folder, self._quota, self._disk, self._durable = folder, quota, disk, durable
        self._recording: dict[str, int] = {}  # By match, the size of its content.
        self._spared_bytes = 0  # Of replays that are neither being recorded nor can be deleted.

    def path(self, match_id: str) -> Path:
        return self._folder / f"{match_id}.zcr"

    def check_room_for(self, recipe: Recipe) -> None:
        """A replay holds its match's program, and some cannot be pruned."""
        used = self._spared_bytes + sum(self._recording.values())
        if used and recipe.content and used + _size(recipe) > self._quota:
            raise Refused(
                "the server has no room to record another program: discard an adjourned match, "
                "or ask the host to raise replays_mib",
                "full",
            )

    def journal(
        self, match_id: str, header: Header, timeline: Timeline, found: Salvaged | None = None
    ) -> Journal:
        """Of a new match, or of one that goes on from what was `found`."""
        self._recording[match_id] = _size(header.recipe)
        file = ReplayFile(self.path(match_id), header, self._durable)
        return Journal(file, timeline, self._disk, self._allowance, found)

    def _allowance(self) -> int:
        return min(CHECKPOINT_BYTES_MAX, self._quota // len(self._recording))

    def recording(self) -> frozenset[str]:
        return frozenset(self._recording)

    def stopped(self, match_id: str) -> None:
        del self._recording[match_id]

    # The rest is for the disk worker.

    def read(self, match_id: str) -> bytes:
        try:
            with self.path(match_id).open("rb") as file:
                data = file.read(LOAN_BYTES_MAX + 1)
        except FileNotFoundError:
            raise Refused("that replay is gone from the server") from None
        except OSError as error:
            raise Refused(f"the server cannot read that replay just now: {cause(error)}") from None
        if not 0 < len(data) <= LOAN_BYTES_MAX:
            raise Refused("that replay is empty, or too large to send")
        return data

    def salvage(self, match: SavedMatch, content: Mapping[str, bytes]) -> Salvaged:
        """Raises ZedcadeError."""
        recipe = structs.replace(match.header.recipe, content=dict(content))
        header = structs.replace(match.header, recipe=recipe)
        return salvage(files.read(self.path(match.id), FILE_BYTES_MAX), header)

    def prune(
        self, recording: frozenset[str], spared: set[str], endings: Callable[[], dict[str, float]]
    ) -> None:
        """Delete replays, oldest first, until the rest fit the quota. The newest always stays."""
        sizes, written = {}, {}
        with suppress(OSError), os.scandir(self._folder) as listing:  # Paths are slow by the 1,000.
            for entry in listing:
                if (match_id := entry.name.removesuffix(".zcr")) != entry.name:
                    status = entry.stat()
                    sizes[match_id], written[match_id] = status.st_size, status.st_mtime
        self._spared_bytes = sum(sizes.get(match_id, 0) for match_id in spared - recording)
        if (excess := sum(sizes.values()) - self._quota) <= 0:
            return
        # A restored backup's files are all of one age, but the database knows better.
        ages = written | endings()
        for match_id in sorted(sizes.keys() - recording, key=ages.__getitem__)[:-1]:
            if excess <= 0:
                break
            if match_id not in spared:
                excess -= sizes[match_id]
                with suppress(OSError):  # Windows keeps a file that is open. Next time will do.
                    self.path(match_id).unlink()
                    log.info("replay %s.zcr deleted, to keep within replays_mib", match_id)
