"""Pictures and sound as streams of small packets. docs/pictures.md gives the format.

lobby/web/static/stream/ has the same decoders for a browser.
"""

import struct
import zlib
from functools import lru_cache
from itertools import compress
from operator import ne
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shared.errors import BadData
from shared.picture import ACROSS, DOWN, HEIGHT, TILE, WIDTH, Picture, Pixels, Tiles
from shared.sound import Samples

LOUDEST = 127
PLAIN_BYTES_MAX = 128 * 1024

_COUNTS = struct.Struct("<HH")  # Of colours, and of tiles.
_ROWS = {bits: struct.Struct(f"{ACROSS * bits // 8}s" * DOWN) for bits in (8, 64)}  # To a tile.
_MANY_COLOURS = (1, 0)  # In place of a tile's lowest and highest.
_INVERTED = bytes(range(255, -1, -1))
_FLUSHED = b"\x00\x00\xff\xff"  # Ends every packet, and so is not sent.


class Still(NamedTuple):
    """A picture that cannot change, and is quick to compare."""

    pixels: bytes
    palette: bytes

    @classmethod
    def of(cls, picture: Picture) -> "Still":
        return cls(picture.pixels.tobytes(), picture.palette.tobytes())

    def picture(self) -> Picture:
        pixels, palette = (np.frombuffer(part, np.uint8) for part in self)
        return Picture(pixels.reshape(HEIGHT, WIDTH), palette.reshape(-1, 3))


BLANK = Still(bytes(WIDTH * HEIGHT), b"")  # What a decoder has, as far as a new encoder knows.


class Deflater:
    """A new one can take over a stream at any packet: it only refers back to its own."""

    def __init__(self) -> None:
        self._stream = zlib.compressobj(4, zlib.DEFLATED, -zlib.MAX_WBITS, memLevel=5)

    def pack(self, plain: bytes) -> bytes:
        packet = self._stream.compress(plain) + self._stream.flush(zlib.Z_SYNC_FLUSH)
        return packet[: -len(_FLUSHED)]


class Inflater:
    def __init__(self) -> None:
        self._stream = zlib.decompressobj(-zlib.MAX_WBITS)

    def unpack(self, packet: bytes) -> bytes:
        try:
            plain = self._stream.decompress(packet + _FLUSHED, PLAIN_BYTES_MAX)
        except zlib.error:
            raise BadData("a packet of picture or sound is damaged") from None
        if self._stream.unconsumed_tail:
            raise BadData("a packet of picture or sound is too large")
        return plain


def _tile_rows(pixels: bytes | Pixels) -> NDArray[np.uint64]:
    """Each row of each tile as one number."""
    return np.frombuffer(pixels, np.uint64).reshape(DOWN, TILE, ACROSS)


def changes(before: Still | Tiles, after: Still | Tiles) -> bytes:
    """What turns one picture into the other. From BLANK, that is all of it."""
    palette = b"" if after.palette == before.palette else after.palette
    if isinstance(after, Tiles):
        count, tiles = _changed_tiles(before if isinstance(before, Tiles) else None, after)
    else:
        count, tiles = _changed_pixels(before if isinstance(before, Still) else BLANK, after)
    return _COUNTS.pack(len(palette) // 3, count) + palette + tiles


def _differing(before: Tiles, after: Tiles) -> list[int]:
    """Few rows change in a tick, and numpy takes longer to start than those take to compare."""
    places: set[int] = set()
    for old, new, bits in (before.bitmap, after.bitmap, 64), (before.colours, after.colours, 8):
        was, now = _ROWS[bits].unpack(old), _ROWS[bits].unpack(new)
        for row in compress(range(DOWN), map(ne, was, now)):
            flipped = int.from_bytes(was[row], "little") ^ int.from_bytes(now[row], "little")
            while flipped:
                last = (flipped.bit_length() - 1) // bits
                places.add(row * ACROSS + last)
                flipped &= (1 << last * bits) - 1
    return sorted(places)


def _changed_tiles(before: Tiles | None, after: Tiles) -> tuple[int, bytes]:
    gaps, pairs, bits, last = bytearray(), bytearray(), bytearray(), 0
    for place in _differing(before, after) if before else range(ACROSS * DOWN):
        ink, paper = divmod(after.colours[place], 16)
        lines = after.bitmap[TILE * place : TILE * (place + 1)]
        gaps += (place - last).to_bytes(2, "little")
        pairs.extend((paper, ink) if paper <= ink else (ink, paper))
        bits += lines if paper <= ink else lines.translate(_INVERTED)
        last = place
    return len(pairs) // 2, b"".join((gaps, pairs, bits))


def _changed_pixels(before: Still, after: Still) -> tuple[int, bytes]:
    rows = _tile_rows(after.pixels)
    if before is BLANK:
        places = np.arange(ACROSS * DOWN)
    else:
        differing = (rows != _tile_rows(before.pixels)).view(np.uint64)
        places = np.bitwise_or.reduce(differing, axis=1).view(np.bool_).ravel().nonzero()[0]
    tiles = rows[places // ACROSS, :, places % ACROSS].view(np.uint8)
    lowest, highest = tiles.min(axis=1, keepdims=True), tiles.max(axis=1, keepdims=True)
    pairs, high = np.concatenate((lowest, highest), axis=1), tiles == highest
    paired, whole = high | (tiles == lowest), b""
    if not paired.all():
        many = ~paired.all(axis=1)
        pairs[many], high, whole = _MANY_COLOURS, high[~many], tiles[many].tobytes()
    gaps = places.astype("<u2")
    gaps[1:] = places[1:] - places[:-1]
    bits = np.packbits(high).tobytes()
    return len(places), b"".join((gaps.tobytes(), pairs.tobytes(), bits, whole))


def changed(before: Still, plain: bytes) -> Still:
    """The other way. Raises BadData."""
    try:
        colours, count = _COUNTS.unpack_from(plain)
        body = np.frombuffer(plain, np.uint8, offset=_COUNTS.size)
        palette, gaps, pairs, rest = np.split(body, np.cumsum([3 * colours, 2 * count, 2 * count]))
        places, pairs = gaps.view("<u2").cumsum(), pairs.reshape(count, 2)
        two = pairs[:, 0] <= pairs[:, 1]
        bits, whole = np.split(rest, [TILE * two.sum()])
        high = np.unpackbits(bits).reshape(-1, TILE * TILE)
        tiles = np.empty((count, TILE * TILE), np.uint8)
        tiles[two] = np.where(high, pairs[two, 1:], pairs[two, :1])
        tiles[~two] = whole.reshape(count - len(high), TILE * TILE)
        rows = _tile_rows(before.pixels).copy()
        rows[places // ACROSS, :, places % ACROSS] = tiles.view(np.uint64)
    except (struct.error, ValueError, IndexError):
        raise BadData("a picture is damaged") from None
    return Still(rows.tobytes(), palette.tobytes() or before.palette)


def sound_steps(samples: Samples) -> bytes:
    """At half the rate and in eight bits, each as its step from the last: mostly none."""
    return _steps(samples.astype(np.float32, copy=False).tobytes())


@lru_cache(maxsize=512)  # A game's few sounds come again and again.
def _steps(raw: bytes) -> bytes:
    samples = np.frombuffer(raw, np.float32)
    halved = (samples[::2] + samples[1::2]) * (LOUDEST / 2)
    levels = np.rint(np.maximum(np.minimum(halved, LOUDEST), -LOUDEST)).astype(np.int8)
    levels[1:] -= levels[:-1].copy()
    return levels.tobytes()


def sound_from(steps: bytes) -> Samples:
    """Still at half the rate."""
    levels = np.frombuffer(steps, np.int8).cumsum(dtype=np.int8)
    return levels.astype(np.float32) / np.float32(LOUDEST)
