"""RZX files: someone's game, as a snapshot and what was pressed. Only the snapshot is used."""

import struct

from shared import codec
from shared.errors import BadData
from shared.machines.spectrum import snapshots
from shared.machines.spectrum.program import Parsed

SIGNATURE = b"RZX!"

_FIRST_BLOCK = 10
_BLOCK = struct.Struct("<BI")  # Kind, and length with these five bytes.
_SNAPSHOT, _SNAPSHOT_HEAD = 0x30, struct.Struct("<5xI4s4x")  # Flags and file ending.
_ELSEWHERE, _PACKED = 1, 2
_BLOCKS_MAX = 1024
_SNAPSHOT_BYTES_MAX = 2 * 1024 * 1024
_NOTE = "it starts where the recording does, and the recorded keys are not played"


def read(data: bytes) -> Parsed:
    ending, snapshot = _first_snapshot(data)
    if snapshot.startswith(snapshots.SZX_SIGNATURE):
        found = snapshots.read_szx(snapshot)
    elif ending == b"sna":
        found = snapshots.read_sna(snapshot)
    elif ending != b"z80":
        raise BadData("the RZX recording's snapshot is not a Z80, SNA or SZX file")
    elif snapshots.has_z80_extension(snapshot):
        found = snapshots.read_z80(snapshot)
    else:
        found = snapshots.read_z80_v1(snapshot)
    return found._replace(notes=(_NOTE, *found.notes))


def _first_snapshot(data: bytes) -> tuple[bytes, bytes]:
    at = _FIRST_BLOCK
    for _ in range(_BLOCKS_MAX):
        if at == len(data):
            break
        kind, size = _BLOCK.unpack(data[at : at + _BLOCK.size].ljust(_BLOCK.size, b"\0"))
        if not (_SNAPSHOT_HEAD if kind == _SNAPSHOT else _BLOCK).size <= size <= len(data) - at:
            raise BadData("the RZX recording is cut short or damaged")
        if kind == _SNAPSHOT:
            flags, ending = _SNAPSHOT_HEAD.unpack_from(data, at)
            if flags & _ELSEWHERE:
                raise BadData("the RZX recording only names its snapshot: open that file")
            body = data[at + _SNAPSHOT_HEAD.size : at + size]
            if flags & _PACKED:
                body = codec.inflate(body, _SNAPSHOT_BYTES_MAX, "the RZX recording's snapshot")
            return ending.strip(b"\0. ").lower(), body
        at += size
    raise BadData("the RZX recording has no snapshot to start from: look for the game's own file")
