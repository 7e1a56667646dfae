"""Saved games: how their files are named, and choosing one."""

import itertools
import re
import time
from pathlib import Path

from client.play.base import Play
from client.window.graphics import look
from client.window.widgets import Item
from shared import files

_NAME = re.compile(r"(.+)-(\d{4}-\d\d-\d\d)-(\d\d)(\d\d)(\d\d)-(\d+)")


def _folder(replaced: bool) -> Path:
    """A game that a load has `replaced` is saved too, apart from those that the player saved."""
    return files.data_folder() / ("saves/replaced" if replaced else "saves")


def _stem(play: Play) -> str:
    """Of one program's saves. A title may hold anything, and a file's name may not."""
    words = re.sub(r"\W+", "-", play.title.lower()).strip("-")[:40]
    return play.game.id if words in ("", play.game.id) else f"{play.game.id}-{words}"


def new_path(play: Play, replaced: bool = False) -> Path:
    stamp = time.strftime("%Y-%m-%d-%H%M%S")
    paths = (_folder(replaced) / f"{_stem(play)}-{stamp}-{n}.zcr" for n in itertools.count(1))
    return next(path for path in paths if not path.exists())


def listing(of: Play | None = None) -> list[Item[Path]]:
    """The saves of one program, or else of all, newest first. Replaced games follow."""
    return _listing(of, replaced=False) + _listing(of, replaced=True)


def _listing(of: Play | None, replaced: bool) -> list[Item[Path]]:
    found = [
        (f"{match[2]}  {':'.join(match.group(3, 4, 5))}", int(match[6]), match[1], path)
        for path in _folder(replaced).glob("*.zcr")
        if (match := _NAME.fullmatch(path.stem)) and (of is None or match[1] == _stem(of))
    ]
    found.sort(reverse=True)
    if replaced:
        return [
            Item(
                path,
                when if of else f"{_title(stem)} before a load",
                "before a load" if of else when,
                colour=look.DIM,
            )
            for when, _, stem, path in found
        ]
    if of:
        return [Item(path, when, "newest" * (not n)) for n, (when, *_, path) in enumerate(found)]
    return [Item(path, _title(stem), when) for when, _, stem, path in found]


def _title(stem: str) -> str:
    return stem.split("-", 1)[-1].replace("-", " ").upper()
