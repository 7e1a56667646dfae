"""Space that is set aside, so that matches go on and a stop loses nothing when the disk fills."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from lobby.limits import MIB

RESERVE_BYTES = 8 * MIB
FULL_BYTES = 64 * 1024


def is_full(folder: Path) -> bool:
    try:
        return shutil.disk_usage(folder).free < FULL_BYTES
    except OSError:
        return False


class Reserve:
    def __init__(self, folder: Path) -> None:
        self.spent = False
        self._folder, self._path = folder, folder / "reserve"

    def set_aside(self) -> None:
        """At most a quarter of what is free and, once spent, only when there is plenty again."""
        with suppress(OSError):
            size = min(RESERVE_BYTES, shutil.disk_usage(self._folder).free // 4)
            if not self._path.exists() and (size == RESERVE_BYTES or not self.spent):
                self._path.write_bytes(os.urandom(size))  # Some disks compress zeros away.
                self.spent = False

    def spend(self) -> bool:
        """Whether the disk was full, and now has room."""
        if is_full(self._folder):
            with suppress(OSError):
                self._path.unlink()
                self.spent = True
                return True
        return False
