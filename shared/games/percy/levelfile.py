"""The text of a .LEV file, and whether a level can be played. docs/percy.md has the format."""

import itertools
import re
import unicodedata

from shared.errors import BadData
from shared.files import decode_text
from shared.games.percy.arena import (
    COLOURS,
    COLUMNS,
    ROWS,
    SHADES,
    Level,
    Start,
    cell_at,
    distances,
    in_play,
    place,
    tank_name,
)
from shared.words import counted

VERSION = 1
BYTES_MAX = 16 * 1024
DIRECTIONS = ("north", "east", "south", "west")
BLOCK, FLOOR = "#", "."

_HEADER = re.compile(r"percy level ([0-9]{1,6})")
_START = re.compile(r"(\w+) (\w+) ?: ?column ([0-9]{1,6}) ?, ?row ([0-9]{1,6}) ?, ?(\w+)")


def write(level: Level) -> bytes:
    blocks = set(level.blocks)
    lines = [f"Percy level {VERSION}", ""]
    for y in range(ROWS):
        lines.append("".join(BLOCK if cell_at(x, y) in blocks else FLOOR for x in range(COLUMNS)))
    lines.append("")
    for start in in_play(level.starts, len(COLOURS), len(SHADES)):
        facing = "random" if start.facing is None else DIRECTIONS[start.facing]
        lines.append(f"{tank_name(start.seat, start.shade)}: {_where(start.cell)}, {facing}")
    return "".join(line + "\n" for line in lines).encode()


def read(data: bytes, name: str) -> Level:
    """A level, which may yet be unplayable: see `faults`. Raises BadData, citing `name`."""
    if len(data) > BYTES_MAX:
        raise BadData(f"{name} is too large to be a level: the limit is {BYTES_MAX:,} bytes")
    lines = _lines(decode_text(data, name))
    header = _HEADER.fullmatch(lines[0][1]) if lines else None
    if not header:
        raise BadData(
            f'{name} is not a Zedcade level: those start with the line "Percy level {VERSION}". '
            "The original game's files cannot be read"
        )
    if int(header[1]) != VERSION:
        raise BadData(
            f"{name} is in level format {header[1]}, and this Zedcade reads format {VERSION}: "
            "a newer Zedcade may open it"
        )
    rows: list[str] = []
    starts: list[Start] = []
    for number, line in lines[1:]:
        try:
            if line[0] in BLOCK + FLOOR or (len(line) == COLUMNS and " " not in line):
                rows.append(_row(line))
            else:
                starts.append(_start(line))
        except BadData as error:
            raise BadData(f"{name}, line {number}: {error}") from None
    if len(rows) != ROWS:
        raise BadData(f"{name} has {len(rows)} rows of arena, and needs {ROWS}")
    blocks = tuple(cell for cell, dot in enumerate("".join(rows)) if dot == BLOCK)
    return Level(blocks, tuple(in_play(starts, len(COLOURS), len(SHADES))))


def _lines(text: str) -> list[tuple[int, str]]:
    """Numbered lines, without comments, case or spare space."""
    # NFKC undoes a word processor's ellipses and hard spaces. 85 hex is Windows' ellipsis.
    text = unicodedata.normalize("NFKC", text.replace("\x85", "…")).lower()
    lines = [" ".join(line.partition(";")[0].split()) for line in text.split("\n")]
    return [(number, line) for number, line in enumerate(lines, 1) if line]


def _row(line: str) -> str:
    if unknown := [dot for dot in line if dot not in BLOCK + FLOOR]:
        raise BadData(f"{unknown[0]!r} is neither a block ({BLOCK}) nor floor ({FLOOR})")
    if len(line) != COLUMNS:
        raise BadData(f"this row has {len(line)} cells, and needs {COLUMNS}")
    return line


def _start(line: str) -> Start:
    if not (parts := _START.fullmatch(line)):
        raise BadData(
            f'expected a row of the arena or a start such as "dark red: column 2, row 3, east", '
            f"not {line[:40]!r}"
        )
    shade, colour, column, row, direction = parts.groups()
    if not (1 <= int(column) <= COLUMNS and 1 <= int(row) <= ROWS):
        raise BadData(f"columns run from 1 to {COLUMNS} and rows from 1 to {ROWS}")
    facing = _one_of(direction, (*DIRECTIONS, "random"))
    return Start(
        _one_of(colour, COLOURS),
        _one_of(shade, SHADES),
        cell_at(int(column) - 1, int(row) - 1),
        facing if facing < len(DIRECTIONS) else None,
    )


def _one_of(word: str, words: tuple[str, ...]) -> int:
    if word not in words:
        raise BadData(f"{word[:20]!r} should be {', '.join(words[:-1])} or {words[-1]}")
    return words.index(word)


def _where(cell: int) -> str:
    x, y = place(cell)
    return f"column {x + 1}, row {y + 1}"


def faults(level: Level, seats: int = len(COLOURS), tanks: int = len(SHADES)) -> list[str]:
    """Why a war of this size cannot be fought on `level`. Unused colours do not matter."""
    starts, blocks = in_play(level.starts, seats, tanks), set(level.blocks)
    names = [tank_name(start.seat, start.shade) for start in starts]
    wanted = [tank_name(seat, shade) for seat in range(seats) for shade in range(tanks)]
    found = []
    if missing := [name for name in wanted if name not in names]:
        found.append(f"there is no start for {', '.join(missing)}")
    found += [f"{name} has {names.count(name)} starts" for name in wanted if names.count(name) > 1]
    taken: dict[int, str] = {}
    for start, name in zip(starts, names, strict=True):
        if start.cell in blocks:
            found.append(f"{name} starts on a block at {_where(start.cell)}")
        elif taken.setdefault(start.cell, name) != name:
            found.append(f"{taken[start.cell]} and {name} both start at {_where(start.cell)}")
    return found + _walled_off(taken, blocks)


def _walled_off(tanks: dict[int, str], blocks: set[int]) -> list[str]:
    regions: list[dict[int, int]] = []
    for cell in tanks:
        if not any(cell in region for region in regions):
            regions.append(distances([cell], blocks))
    regions.sort(key=lambda region: (sum(cell in region for cell in tanks), len(region)))
    return [
        f"{name} is walled off from the others"
        for cell, name in tanks.items()
        if cell not in regions[-1]
    ]


def largest_war(
    level: Level, seats: int = len(COLOURS), tanks: int = len(SHADES)
) -> tuple[int, int] | None:
    """The most generals, and then tanks for each, that can fight on it, up to those given."""
    sizes = itertools.product(range(seats, 1, -1), range(tanks, 0, -1))
    return next((size for size in sizes if not faults(level, *size)), None)


def war_size(seats: int, tanks: int) -> str:
    return f"{seats} players with {counted(tanks, 'tank')} each"


def playable(data: bytes, name: str, seats: int, tanks: int) -> Level:
    """The part of a level that a war of this size uses. Raises BadData."""
    level = read(data, name)
    if found := faults(level, seats, tanks):
        fits = largest_war(level, seats, tanks)
        hint = f". It has room for {war_size(*fits)}: choose that many" if fits else ""
        raise BadData(f"{name} cannot be played: {'; '.join(found[:3])}{hint}")
    return Level(level.blocks, tuple(in_play(level.starts, seats, tanks)))
