"""Levels by name: the user's own, and behind them those that come with the game."""

import re
from functools import cache
from pathlib import Path

from shared import files
from shared.errors import Refused
from shared.games.percy import levelfile
from shared.games.percy.arena import Level

NAME_LENGTH_MAX = 8
SUFFIX = ".LEV"
SHIPPED = Path(__file__).with_name("levels")

_NAME = re.compile(rf"[A-Za-z0-9_-]{{1,{NAME_LENGTH_MAX}}}")
_DEVICE = re.compile(r"CON|PRN|AUX|NUL|(COM|LPT)[0-9]")  # Windows has no files by these names.


def folder() -> Path:
    return files.data_folder() / "levels"


def tidy(name: str) -> str:
    """A name as it is filed: in capitals, without the suffix. Raises Refused."""
    name = name.strip()
    if name.upper().endswith(SUFFIX):
        name = name[: -len(SUFFIX)]
    if not _NAME.fullmatch(name):
        raise Refused(
            f"a level's name is 1 to {NAME_LENGTH_MAX} letters or digits, not {name[:40]!r}"
        )
    if _DEVICE.fullmatch(name := name.upper()):
        raise Refused(f"Windows keeps the name {name} for itself: choose another")
    return name


def _levels_in(directory: Path) -> dict[str, Path]:
    try:
        paths = sorted(directory.iterdir(), reverse=True)
    except OSError:
        return {}
    return {
        path.stem.upper(): path
        for path in paths
        if path.suffix.upper() == SUFFIX and _NAME.fullmatch(path.stem)
    }


def own() -> dict[str, Path]:
    return _levels_in(folder())


@cache
def shipped() -> dict[str, bytes]:
    return {name: path.read_bytes() for name, path in sorted(_levels_in(SHIPPED).items())}


def names() -> list[str]:
    """The user's levels, then the shipped ones."""
    return list(dict.fromkeys(sorted(own()) + sorted(_levels_in(SHIPPED))))


def load(name: str) -> Level:
    """Raises ZedcadeError."""
    name = tidy(name)
    path = own().get(name) or _levels_in(SHIPPED).get(name)
    if path is None:
        raise Refused(f"there is no level {name} in {folder()}: try {', '.join(names()[:12])}")
    return levelfile.read(files.read(path, levelfile.BYTES_MAX), path.name)


def save(name: str, level: Level) -> Path:
    """Raises ZedcadeError."""
    name = tidy(name)
    path = own().get(name, folder() / (name + SUFFIX))
    files.write(path, levelfile.write(level))
    return path
