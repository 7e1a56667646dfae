"""The host's folder of programs.

The server only hands the bytes over. Whoever borrows a file recognises it on their own computer.
"""

import os
from itertools import islice
from pathlib import Path

from shared import files
from shared.errors import Refused, ZedcadeError

ENTRIES_MAX = 5000  # Looked at, so that a huge folder cannot hold up the matches.
FRESH_S = 5.0


class Library:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names: list[str] = []
        self._listed_at = float("-inf")

    def names(self, now: float) -> list[str]:
        if now - self._listed_at > FRESH_S:
            self._names, self._listed_at = _list(self._folder), now
        return self._names

    def read(self, name: str, now: float) -> bytes:
        # Only a listed name is ever made into a path.
        if name not in self.names(now):
            raise Refused(f"the host's library has no {name[:80]!r}")
        try:
            data = files.read(self._folder / name)
        except ZedcadeError:
            limit = files.PROGRAM_BYTES_MAX
            raise Refused(f"{name} cannot be read, or is over {limit:,} bytes") from None
        if not data:
            raise Refused(f"{name} is empty")
        return data


def _list(top: Path) -> list[str]:
    names, folders, left = [], [top], ENTRIES_MAX
    while folders and left:
        try:
            with os.scandir(folders.pop(0)) as listing:
                entries = list(islice(listing, left))
        except OSError:
            continue
        left -= len(entries)
        for entry in entries:
            if entry.name.startswith(".") or not entry.name.isprintable():
                continue
            # Links are passed over: they could lead out of the folder.
            if entry.is_dir(follow_symlinks=False):
                folders.append(Path(entry.path))
            elif entry.is_file(follow_symlinks=False):
                names.append(entry.path[len(str(top)) + 1 :].replace(os.sep, "/"))
    return sorted(names, key=str.casefold)
