"""Whether a digger is somewhere that it cannot dig its way out of, as after a teleport."""

from functools import lru_cache

from shared.games.digger import grid
from shared.games.digger.cave import Cave

# Rocks and bombs may yet be moved, so only walls and doors count.
_FIXED = bytes((grid.WALL, grid.EDGE, grid.EXIT, *grid.DOORS, *grid.KEYS))
_BARE = bytes(tile if tile in _FIXED else grid.GAP for tile in range(256))


def is_shut_in(cave: Cave, cell: int) -> bool:
    """From the start, even with the keys that lie on the way."""
    tiles, keys = bytes(cave.state.tiles.translate(_BARE)), cave.state.keys
    if _region(tiles, keys, cave.level.start) >> cell & 1:
        return False  # The usual case, which needs no new search at each step.
    while not (reach := _region(tiles, keys, cell)) >> cave.level.start & 1:
        found = [
            n for n, key in enumerate(grid.KEYS) if key in tiles and reach >> tiles.index(key) & 1
        ]
        if keys == (keys := keys | sum(1 << n for n in found)):
            return not cave.exit_open() or not grid.spread(reach) & cave.goals()
    return False


@lru_cache(maxsize=128)
def _region(tiles: bytes, keys: int, cell: int) -> int:
    doors = bytes(door for index, door in enumerate(grid.DOORS) if keys >> index & 1)
    return grid.region(1 << cell, grid.board(tiles, bytes((grid.GAP, *grid.KEYS, *doors))))
