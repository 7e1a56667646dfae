"""A level, and the text file that it is kept in. docs/digger.md describes the format."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import NamedTuple

from shared.errors import BadData
from shared.files import decode
from shared.games.digger import grid
from shared.games.digger.grid import COLUMNS, EDGE, GAP, ROWS, TRACK, WALL

LEVELS = 20
SECONDS_MAX = 999
NAME_MAX = 15
FIRST_LINE = "diamond digger level, format 1"

COLOURS = ("black", "blue", "red", "magenta", "green", "cyan", "yellow", "white")
WALL_STYLES = ("brick", "stone", "steel", "ice", "timber", "carved")
SAND_STYLES = ("grain", "ripple", "pebble", "strata")

START, SPIDER, MAGENTA_ROBOT, CYAN_ROBOT = b"@S12"
_UNDERFOOT = {START: GAP, SPIDER: GAP, MAGENTA_ROBOT: TRACK, CYAN_ROBOT: TRACK}
_SYMBOLS = {*grid.TILES, *_UNDERFOOT} - {EDGE, grid.PRIZE}
_DEFAULTS = {
    "name": "CAVE",
    "seconds": "200",
    "spider pace": "16",
    "walls": "brick red black",
    "sand": "grain yellow black",
}


class Texture(NamedTuple):
    """How walls or sand look."""

    style: str
    ink: int
    paper: int


@dataclass(frozen=True)
class Level:
    name: str
    seconds: int
    spider_pace: int  # Ticks for a spider to cross an open square.
    walls: Texture
    sand: Texture
    tiles: bytes
    start: int
    monsters: tuple[tuple[int, int], ...]  # Kind and cell.


@cache
def load(number: int) -> Level:
    file = resources.files("shared.games.digger") / "levels" / f"{number:02}.txt"
    try:
        return parse(decode(file.read_bytes()).text)
    except (BadData, OSError) as error:
        raise BadData(f"Diamond Digger's level {number} cannot be read: {error}") from None


def parse(text: str) -> Level:
    """A cave smaller than the screen lies in its top left corner."""
    first, *lines = [line.strip() for line in text.splitlines() if line.strip()] or [""]
    if first.lower() != FIRST_LINE:
        raise BadData(f"a level must begin with {FIRST_LINE!r}, not {first[:40]!r}")
    fields = dict(_DEFAULTS)
    while lines and not lines[0].startswith("#"):
        key, _, value = lines.pop(0).partition(":")
        if (key := key.strip().lower()) not in fields:
            raise BadData(f"a level has no {key[:40]!r}: it has {', '.join(fields)}")
        fields[key] = value.strip()
    if len(fields["name"]) > NAME_MAX:
        raise BadData(f"a level's name may have at most {NAME_MAX} characters")
    symbols = _symbols(lines)
    if symbols.count(START) != 1:
        raise BadData(f"a level needs one @ to start from, not {symbols.count(START)}")
    return Level(
        name=fields["name"].upper(),
        seconds=_number("seconds", fields["seconds"], 1, SECONDS_MAX),
        spider_pace=_number("spider pace", fields["spider pace"], 8, 32),
        walls=_texture("walls", fields["walls"], WALL_STYLES),
        sand=_texture("sand", fields["sand"], SAND_STYLES),
        tiles=bytes(_UNDERFOOT.get(symbol, symbol) for symbol in symbols),
        start=symbols.index(START),
        monsters=tuple(
            (symbol, cell)
            for cell, symbol in enumerate(symbols)
            if symbol in (SPIDER, MAGENTA_ROBOT, CYAN_ROBOT)
        ),
    )


def _symbols(rows: Sequence[str]) -> bytearray:
    if not 3 <= len(rows) <= ROWS or len(rows[0]) > COLUMNS:
        raise BadData(f"a cave has 3 to {ROWS} rows of at most {COLUMNS} squares")
    symbols = bytearray([EDGE]) * grid.CELLS
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise BadData(f"row {y + 1} of the cave has {len(row)} squares, not {len(rows[0])}")
        for x, symbol in enumerate(map(ord, row)):
            if symbol not in _SYMBOLS:
                raise BadData(f"row {y + 1} of the cave has an unknown square {chr(symbol)!r}")
            if 0 < x < len(row) - 1 and 0 < y < len(rows) - 1:
                symbols[grid.cell_at(x, y)] = symbol
            elif symbol != WALL:
                raise BadData(f"row {y + 1} of the cave has a hole in the outer wall")
    return symbols


def _number(key: str, value: str, low: int, high: int) -> int:
    if value.isdecimal() and len(value) < 9 and low <= int(value) <= high:
        return int(value)
    raise BadData(f"{key} must be a whole number from {low} to {high}, not {value[:40]!r}")


def _texture(key: str, value: str, styles: Sequence[str]) -> Texture:
    match value.lower().split():
        case [style, ink, paper] if style in styles and ink in COLOURS and paper in COLOURS:
            return Texture(style, COLOURS.index(ink), COLOURS.index(paper))
    raise BadData(f"{key} must be one of {', '.join(styles)} and two colours, not {value[:40]!r}")
