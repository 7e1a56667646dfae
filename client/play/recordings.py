"""The folder of offline games. One that is unfinished has a bookmark beside it, and stays."""

import contextlib
import os
import secrets
import time
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from client.play.journal import Change
from shared import files
from shared.codec import pack, unpack
from shared.errors import BadData, ZedcadeError, cause
from shared.input.orders import Draft
from shared.system import flush_to_drive

FINISHED_MAX = 100
FINISHED_BYTES_MAX = 200 * 1024 * 1024


class Bookmark(Struct, frozen=True):
    """What an unfinished game has beyond its log: the orders given so far for the next turn."""

    version: int
    tick: int = 0
    drafts: dict[int, Draft] = {}

    @classmethod
    def of(cls, tick: int, drafts: Mapping[int, Draft]) -> "Bookmark":
        return cls(1, tick if drafts else 0, dict(drafts))


def folder() -> Path:
    return files.data_folder() / "recordings"


def _bookmark_path(path: Path) -> Path:
    return path.with_suffix(".unfinished")


def is_unfinished(path: Path) -> bool:
    return os.path.lexists(_bookmark_path(path))


def bookmark(path: Path) -> Bookmark:
    """A damaged one costs a turn's orders, and not the game."""
    try:
        return unpack(files.read(_bookmark_path(path)), Bookmark, "the bookmark")
    except BadData:
        return Bookmark.of(0, {})


def newest_first(where: Path) -> list[tuple[Path, os.stat_result]]:
    """The `.zcr` files of a folder."""
    found = []
    with contextlib.suppress(OSError):
        for path in where.glob("*.[zZ][cC][rR]"):
            with contextlib.suppress(OSError):
                if path.is_file():
                    found.append((path, path.stat()))
    return sorted(found, key=lambda each: (each[1].st_mtime_ns, each[0]), reverse=True)


def unfinished() -> list[Path]:
    """Newest first."""
    return [path for path, _ in newest_first(folder()) if is_unfinished(path)]


def discard(path: Path) -> None:
    """It is no longer offered, and is a recording like any other."""
    _remove(_bookmark_path(path))


def delete(path: Path) -> None:
    _remove(path)
    discard(path)


def _remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise ZedcadeError(f"cannot delete {path}: {cause(error).lower()}") from None


def prune(where: Path) -> None:
    """Delete the oldest finished recordings beyond the quota. The newest always stays."""
    finished = [each for each in newest_first(where) if not is_unfinished(each[0])]
    total = 0
    for newer, (path, facts) in enumerate(finished):
        total += facts.st_size
        if newer and (newer >= FINISHED_MAX or total > FINISHED_BYTES_MAX):
            with contextlib.suppress(ZedcadeError):
                _remove(path)


class RecordingFile:
    """`update` says what the disk should hold, and `write` brings it there from any thread."""

    def __init__(self, game: str, path: Path | None = None, follows: Path | None = None) -> None:
        """It takes over `path`. The game at `follows` is no longer offered once this is written."""
        self._game, self._folder, self._follows = game, folder(), follows
        self.path = path or self._new_path()
        self._data = bytearray()
        self._written: int | None = 0  # The bytes that are right on the disk. None if all are.
        self._left_as: tuple[int, int] | None = None
        self._bookmark: Bookmark | None = None
        self._marked: Bookmark | None = None
        self._pruned = False

    def _new_path(self) -> Path:
        stamp = time.strftime("%Y-%m-%d-%H%M%S")
        return self._folder / f"{stamp}-{self._game}-{secrets.token_hex(3)}.zcr"

    def update(self, change: Change, bookmark: Bookmark | None) -> None:
        """With no bookmark, the game is over."""
        offset, data = change
        if data or offset < len(self._data):
            self._data[offset:] = data
            self._written = offset if self._written is None else min(self._written, offset)
        self._bookmark = bookmark

    def write(self) -> None:
        """Raises ZedcadeError, and then tries again next time."""
        if not self._data:
            return
        found = self._stamp()
        if found != self._left_as and (self._written is not None or self._bookmark):
            if found and self._left_as:  # Another window has gone on with the same game.
                self.path = self._new_path()
            self._written, self._left_as, self._marked = 0, None, None
        # In this order, a crash never leaves an unfinished game to the quota.
        if self._bookmark and (self._bookmark != self._marked or not is_unfinished(self.path)):
            files.write(_bookmark_path(self.path), pack(self._bookmark))
            self._marked, self._pruned = self._bookmark, False
        if self._written is not None:
            self._write_from(self._written)
            self._written = None
        if self._follows:
            discard(self._follows)
            self._follows = None
        if not (self._bookmark or self._pruned):
            discard(self.path)
            prune(self._folder)
            self._pruned = True

    def _stamp(self) -> tuple[int, int] | None:
        try:
            facts = self.path.stat()
        except OSError:
            return None
        return facts.st_size, facts.st_mtime_ns

    def _write_from(self, offset: int) -> None:
        try:
            if not offset:
                files.write(self.path, bytes(self._data))
                return
            with self.path.open("r+b") as file:
                file.truncate(offset)
                file.seek(offset)
                file.write(self._data[offset:])
                file.flush()
                flush_to_drive(file)
        except OSError as error:
            raise ZedcadeError(f"cannot write {self.path}: {cause(error).lower()}") from None
        finally:
            self._left_as = self._stamp()
