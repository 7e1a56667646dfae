"""The CSW file: the length of each pulse, in samples."""

import struct

import numpy as np

from shared import codec
from shared.errors import BadData
from shared.machines.spectrum.pulses import csw_samples
from shared.programs.recordings.edges import CLOCK, PULSES_MAX, Pulses, too_long

SIGNATURE = b"Compressed Square Wave\x1a"
BYTES_MAX = 32 * 1024 * 1024

_PLAIN, _DEFLATED = 1, 2
_HEADERS = {1: struct.Struct("<25xHB4x"), 2: struct.Struct("<25xI4xBxB16x")}  # By version.


def pulses(data: bytes) -> Pulses:
    """Raises BadData."""
    try:
        if not (header := _HEADERS.get(version := data[len(SIGNATURE)])):
            raise BadData(f"it is CSW version {version}, and only 1 and 2 are supported")
        rate, packing, *extension = header.unpack_from(data)
        if not rate or packing not in (_PLAIN, _DEFLATED):
            raise ValueError
        body = data[header.size + sum(extension) :]
        if packing == _DEFLATED:
            body = codec.inflate(body, PULSES_MAX, "the CSW recording")
        if len(body) > PULSES_MAX:
            raise too_long()
        lengths = np.append(csw_samples(body).astype(np.float32), np.float32(rate))  # Silence.
    except (IndexError, ValueError, struct.error):
        raise BadData("the CSW recording is cut short or damaged") from None
    lengths *= CLOCK / rate
    return lengths
