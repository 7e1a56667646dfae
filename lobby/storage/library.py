"""The host's folder of programs. The server itself never parses one."""

import os
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath

from lobby.storage.disk import DiskWorker
from lobby.storage.library_profiles import LibraryProfiles
from lobby.storage.shelf_cache import ShelfCache
from shared import files
from shared.errors import Refused, ZedcadeError
from shared.profiles.profile import Profile, fingerprint
from shared.programs import kept
from shared.simulation import Recipe
from shared.text import file_stem
from shared.wire import replies
from shared.wire.records import File
from shared.wire.shelf import Item, Search, Shelf

PAGE_NAMES = 5000
FRESH_S = 5.0
KEPT = "Kept"

Failed = Callable[[str], None]


class Library:
    def __init__(self, folder: Path, cache: Path, disk: DiskWorker) -> None:
        """Give it a worker of its own, so that a slow folder holds up no result."""
        self._folder, self._disk = folder, disk
        self._cache, self._profiles = ShelfCache(cache, folder), LibraryProfiles()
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

    def search(
        self, asked: Search, now: float, then: Callable[[Shelf], None], failed: Failed
    ) -> None:
        self._disk.read(partial(self._search, asked, now), then, failed)

    def note(self, item: Item) -> None:
        self._disk.write(partial(self._cache.put, item))

    def profile(self, program: str) -> Profile | None:
        """As of the last time that the folder was listed."""
        return self._profiles.by_program.get(program)

    def refresh(self, now: float) -> None:
        self._disk.read(partial(self._fresh, now), lambda names: None, lambda why: None)

    def keep(
        self,
        recipe: Recipe,
        title: str,
        profile: Profile | None,
        then: Callable[[str], None],
        failed: Failed,
    ) -> None:
        """Calls back with the program's name. No other file is ever replaced."""

        def write() -> str:
            stem = f"{KEPT}/{file_stem(title) or recipe.game}-{fingerprint(recipe)[:8]}"
            data = kept.write(recipe.game, title, recipe.content["program"])
            files.write(self._folder / f"{stem}{kept.SUFFIX}", data)
            if profile:
                text = profile.written()
                files.write(self._folder / f"{stem}-{File.of(text).hash.hex()[:8]}.toml", text)
            self._listed_at = float("-inf")
            return f"{stem}{kept.SUFFIX}"

        self._disk.read(write, then, failed)  # Tried once: the folder may be read-only.

    def advance(self, now: float) -> None:
        self._disk.collect(now)

    def _page(self, after: str, now: float) -> replies.Library:
        # Later pages come from the same listing as the first.
        names = self._names if after and self._names else self._fresh(now)
        start = bisect_right(names, _order(after), key=_order)
        end = start + PAGE_NAMES
        return replies.Library(names[start:end], after, end < len(names))

    def _search(self, asked: Search, now: float) -> Shelf:
        words = asked.words.casefold().split()
        found = [name for name in self._fresh(now) if _holds(name.casefold(), words)]
        items = [
            self._cache.get(name) or Item(name, PurePosixPath(name).stem.replace("_", " "))
            for name in found[asked.start : asked.start + asked.count]
        ]
        return Shelf(asked.words, asked.start, len(found), items)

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
            names, self._listed_at = _list(self._folder), now
            self._names = [name for name in names if not _is_profile(name)]
            self._profiles.refresh(self._folder / name for name in names if _is_profile(name))
        return self._names


def _is_profile(name: str) -> bool:
    return name.lower().endswith(".toml")


def _holds(name: str, words: list[str]) -> bool:
    return all(word in name for word in words)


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
