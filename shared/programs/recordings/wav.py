"""The WAV file. The standard library's reader knows no floats, and trusts the stated sizes."""

import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shared.errors import BadData

SIGNATURE = rb"(?:RIFF|RF64).{4}WAVE"
RATES = range(6000, 384_001)

_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
# By kind and width: the type of a sample's most significant part. Sixteen bits are plenty.
_TYPES = {
    **{(_PCM, 1): "u1", (_PCM, 2): "<i2", (_PCM, 3): "<i2", (_PCM, 4): "<i2"},
    **{(_FLOAT, 4): "<f4", (_FLOAT, 8): "<f8"},
}
_FORMAT = struct.Struct("<HHI4xH2x")
_CHUNKS_MAX = 256


class Sound(NamedTuple):
    rate: int
    channels: list[NDArray[np.generic]]  # The first two at most. They share the file's memory.


def read(data: bytes) -> Sound:
    """Raises BadData."""
    at, form = 12, b""
    for _ in range(_CHUNKS_MAX):
        name, size = data[at : at + 4], int.from_bytes(data[at + 4 : at + 8], "little")
        at += 8
        if name == b"fmt ":
            form = data[at : at + min(size, 40)]
        elif name == b"data" and at <= len(data) and len(form) >= _FORMAT.size:
            # A recorder that was stopped, or wrote to a pipe, leaves nought or too much here.
            return _sound(form, memoryview(data)[at : at + (size or len(data))])
        at += size + size % 2
    raise BadData("the WAV file is cut short or damaged: it has no samples")


def _sound(form: bytes, samples: memoryview) -> Sound:
    kind, channels, rate, frame = _FORMAT.unpack_from(form)
    if kind == _EXTENSIBLE:
        kind = int.from_bytes(form[24:26], "little")
    if kind not in (_PCM, _FLOAT):
        raise BadData("the WAV file is compressed: save it as plain PCM")
    width = frame // max(channels, 1)
    if not channels or (kind, width) not in _TYPES:
        raise BadData("the WAV file is damaged: its samples have no usual size")
    if rate not in RATES:
        raise BadData(f"it has {rate:,} samples a second: use {RATES[0]:,} to {RATES[-1]:,}")
    if not (count := len(samples) // frame):
        raise BadData("the WAV file has no sound in it")
    top = np.dtype(_TYPES[kind, width])
    starts = [width * (channel + 1) - top.itemsize for channel in range(min(channels, 2))]
    return Sound(rate, [np.ndarray(count, top, samples, start, (frame,)) for start in starts])
