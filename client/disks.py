"""Keeps what a VZ200 writes on a disk, in a copy of that disk, and brings the copy back.

The file that the user brought is never touched. A copy is changed in place only by a match that
goes on from it. Any other match leaves it as it is, and a numbered one beside it takes over.
"""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from msgspec import structs

from shared import files
from shared.errors import ZedcadeError
from shared.machines.vz200 import disk, drive, dskfile, media
from shared.machines.vz200.disk import BLANK, DiskError, File, Sectors
from shared.machines.vz200.drive import KEPT_DISKS
from shared.simulation import DiskInUse
from shared.text import file_stem

log = logging.getLogger(__name__)


def _first_path(folder: Path, title: str, key: str) -> Path:
    """It goes by the disk, so all of its programs share their saves."""
    ending = f"-{key}{dskfile.SUFFIX}"
    known = min(folder.glob(f"*{ending}"), default=None)
    return known or folder / f"{file_stem(title) or 'disk'}{ending}"


def _newest(first: Path) -> tuple[list[Path], Sectors | None]:
    """The copies, and what the last sound one holds."""
    paths = list(takewhile(files.exists, files.numbered(first)))
    for path in reversed(paths):
        try:
            return paths, dskfile.read(files.read(path))
        except ZedcadeError as error:
            log.warning("cannot use %s: %s", path, error)
    return paths, None


def kept_content(content: Mapping[str, bytes], folder: Path) -> dict[str, bytes]:
    """What to add to a recipe's content, if this player has written on its disks before."""
    keys = media.disks_in({role: data for role, data in content.items() if role != KEPT_DISKS})
    kept = {key: sectors for key in keys if (sectors := _newest(_first_path(folder, "", key))[1])}
    return {KEPT_DISKS: drive.pack_kept(kept)} if kept else {}


def with_kept_copy(content: bytes, folder: Path) -> bytes:
    """A disk that is to go in a running machine, with what this player has written on it."""
    if not (kept := kept_content({"program": content}, folder)):
        return content
    return media.pack(structs.replace(media.unpack(content), kept=kept[KEPT_DISKS]))


class Keeper:
    """Follows the disks of one match."""

    def __init__(self, content: Mapping[str, bytes], folder: Path, title: str) -> None:
        self._folder, self._title = folder, title
        self._brought = media.disks_in(content)
        self._seen: dict[str, DiskInUse] = {}
        self._written: dict[str, Sectors] = {}  # What this match last put in each copy.
        # Both are still to be written. What a disk held when it was first seen may be older than
        # what has been saved elsewhere since.
        self._found: dict[str, Sectors] = {}
        self._changes: dict[str, tuple[Sectors, Sectors]] = {}  # Before and after.

    def collect(self, disks: Sequence[DiskInUse]) -> None:
        for now in disks:
            key, seen = now.key, self._seen.get(now.key)
            self._seen[key] = now
            if seen is None:
                if now.writes:
                    self._found[key] = now.sectors
            # After a rewind there are fewer writes than before, and what was kept stays kept.
            elif now.writes >= seen.writes and now.sectors != seen.sectors:
                before, _ = self._changes.get(key, (seen.sectors, None))
                self._changes[key] = before, now.sectors

    def write(self) -> list[Path]:
        """Gives the files that changed. Raises ZedcadeError, and then tries again next time."""
        changed = []
        for key, found in list(self._found.items()):
            changed.append(self._keep(key, self._brought.get(key, BLANK), found, only_new=True))
            del self._found[key]
        for key, (before, after) in list(self._changes.items()):
            changed.append(self._keep(key, before, after, only_new=False))
            del self._changes[key]
        return [path for path in dict.fromkeys(changed) if path]

    def _keep(self, key: str, before: Sectors, after: Sectors, only_new: bool) -> Path | None:
        first = _first_path(self._folder, self._title, key)
        paths, kept = _newest(first)
        new = after if kept in (None, before) else _merged(kept or BLANK, before, after, only_new)
        if new == kept:
            return None
        if kept in (before, self._written.get(key, before)) and _holds(paths[-1], kept):
            path = paths[-1]
        else:
            path = next(path for path in files.numbered(first) if path not in paths)
        files.write(path.resolve(), dskfile.write(new))
        self._written[key] = new
        return path


def _holds(path: Path, sectors: Sectors | None) -> bool:
    with suppress(ZedcadeError):
        return dskfile.read(files.read(path)) == sectors
    return False


def _files(sectors: Sectors) -> dict[bytes, File]:
    found = {}
    for entry in disk.entries(sectors):
        with suppress(DiskError):
            found[entry.name] = disk.read(sectors, entry)
    return found


def _merged(kept: Sectors, before: Sectors, after: Sectors, only_new: bool) -> Sectors:
    """`kept`, with the files that a match has changed on a disk that differs from it."""
    old, new, merged = _files(before), _files(after), kept
    names = [name for name in old | new if old.get(name) != new.get(name)]
    if only_new:
        names = [name for name in names if name not in old and not disk.search(kept, name)]
    try:
        for name in names:
            if disk.search(merged, name):
                merged = disk.erase(merged, name)
        for name in names:
            if name in new:
                merged = disk.save(merged, new[name])
    except DiskError:
        return kept if only_new else after
    return merged if names or only_new else after  # A program may write sectors of no file.
