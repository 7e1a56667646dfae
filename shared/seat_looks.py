"""What tells one seat from another, the same on every screen: its colour, and a short name.

Its mark is its number from 1.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from shared.game import Game
from shared.simulation import Mode

SHORT_MAX = 10
_SHORT_MIN = 3

# As 0xRRGGBB. All can be read on a dark ground.
_COLOURS: tuple[int, ...] = (
    0x4FD8F5,
    0xFFDD4A,
    0xF58AE0,
    0x5BE37D,
    0xFF9F45,
    0x7C9BFF,
    0xFF5F6D,
    0xFFFFFF,
)
_COLOURS += (0x1FB5A5, 0xB8E62E, 0xB57BFF, 0xFFC4A8, 0xC9903F, 0xB5F0D8, 0xFF3FB0, 0x9AA5B5)


def seat_colours(game: Game, mode: Mode) -> tuple[int, ...]:
    """Those of the game's own pieces, where the seats share its screen."""
    colours = game.colours if mode == "shared" and game.colours else _COLOURS
    return colours[: game.seats[mode][-1]]


def short_names(names: Sequence[str], limit: int = SHORT_MAX) -> list[str]:
    """Each of at most `limit` characters. Names that differ still do."""
    distinct = list(dict.fromkeys(names))
    short = {name: _cut(name, limit) for name in distinct}
    for shorten in _with_initial, _with_tail:
        for name in _clashing(short, limit):
            short[name] = shorten(name, limit)
    for name in _clashing(short, limit):
        mark = f"#{names.index(name) + 1}"
        short[name] = name[: limit - len(mark)] + mark
    return [short[name] for name in names]


@lru_cache(maxsize=256)
def fitted_name(names: tuple[str, ...], seat: int, room: int, width: Callable[[str], int]) -> str:
    """The longest of a seat's short names whose `width` is within `room`, or else the shortest."""
    name = names[seat]
    for limit in range(len(name), _SHORT_MIN - 1, -1):
        if width(name := short_names(names, limit)[seat]) <= room:
            break
    return name


def _clashing(short: dict[str, str], limit: int) -> list[str]:
    counts = Counter(short.values())
    return [name for name, shown in short.items() if counts[shown] > 1 and len(name) > limit]


def _cut(name: str, limit: int) -> str:
    return name if len(name) <= limit else f"{name[: limit - 1].rstrip()}…"


def _with_initial(name: str, limit: int) -> str:
    first, *rest = name.split() or [name]
    return f"{_cut(first, limit - 2)} {rest[-1][0]}" if rest else _cut(name, limit)


def _with_tail(name: str, limit: int) -> str:
    tail = (limit - 1) // 2
    return f"{name[: limit - 1 - tail].rstrip()}…{name[-tail:].lstrip()}"
