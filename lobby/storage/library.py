"""The host's folder of programs.

The server only hands the bytes over. Whoever borrows a file recognises it on their own computer.
"""

import os
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from lobby.storage.disk import DiskWorker
from shared import files
from shared.errors import Refused, ZedcadeError
from shared.wire import replies
from shared.wire.records import File

PAGE_NAMES = 5000
FRESH_S = 5.0

Failed = Callable[[str], None]


class Library:
    def __init__(self, folder: Path, disk: DiskWorker) -> None:
        """Give it a worker of its own, so that a slow folder holds up no result."""
        self._folder, self._disk = folder, disk
        self._names: list[str] = []
        self._listed_at = float("-inf")

    def page(
        self, after: str, now: float, then: Callable[[replies.Library], None], failed: Failed
    ) -> None:
        self._disk.read(partial(self._page, after, now), then, failed)

    def read(
        self, name: str, now: float, then: Callable[[tuple[File, bytes]], None], failed: Failed
    ) -> None:
        self._disk.read(partial(self._read, name, now), then, failed)

    def advance(self, now: float) -> None:
        self._disk.collect(now)

    def _page(self, after: str, now: float) -> replies.Library:
        # Later pages come from the same listing as the first.
        names = self._names if after and self._names else self._fresh(now)
        start = bisect_right(names, _order(after), key=_order)
        end = start + PAGE_NAMES
        return replies.Library(names[start:end], after, end < len(names))

    def _read(self, name: str, now: float) -> tuple[File, bytes]:
        # Only a listed name is ever made into a path.
        if name not in self._fresh(now):
            raise Refused(f"the host's library has no {name[:80]!r}")
        try:
            data = files.read(self._folder / name)
        except ZedcadeError:
            limit = files.PROGRAM_BYTES_MAX
            raise Refused(f"{name} cannot be read, or is over {limit:,} bytes") from None
        if not data:
            raise Refused(f"{name} is empty")
        return File.of(data), data

    def _fresh(self, now: float) -> list[str]:
        if now - self._listed_at > FRESH_S:
            self._names, self._listed_at = _list(self._folder), now
        return self._names


def _order(name: str) -> tuple[str, str]:
    return name.casefold(), name


def _list(top: Path) -> list[str]:
    names, folders = [], [""]
    while folders:
        folder = folders.pop()
        with suppress(OSError), os.scandir(top / folder) as listing:
            for entry in listing:
                if entry.name.startswith(".") or not entry.name.isprintable():
                    continue
                # Links are passed over: they could lead out of the folder.
                if entry.is_dir(follow_symlinks=False):
                    folders.append(f"{folder}{entry.name}/")
                elif entry.is_file(follow_symlinks=False):
                    names.append(folder + entry.name)
    return sorted(names, key=_order)
