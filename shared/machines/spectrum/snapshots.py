"""Z80, SNA and SZX snapshots. Each is measured and checked before SkoolKit parses it."""

import struct
from collections.abc import Callable, Iterator
from typing import Any

from skoolkit import SkoolKitError
from skoolkit.snapshot import SNA, SZX, Z80

from shared import codec
from shared.errors import BadData
from shared.machines.spectrum import cpu as z80
from shared.machines.spectrum.models import BANK, MODELS, ModelName
from shared.machines.spectrum.program import Hardware, Parsed, Snapshot

SZX_SIGNATURE = b"ZXST"
SNA_SIZES = (49_179, 131_103, 147_487)

_Z80_V1_SIZE = 30 + 3 * BANK
_Z80_V1_END = b"\x00\xed\xed\x00"
_Z80_PACKED = 0x20
_Z80_V2, _Z80_V3 = (23,), (54, 55)  # Lengths of the rest of the header.
_Z80_MODELS_V2: dict[int, ModelName] = {0: "48", 1: "48", 3: "128", 4: "128", 12: "+2"}
_Z80_MODELS_V3: dict[int, ModelName] = {
    **{0: "48", 1: "48", 3: "48"},
    **{4: "128", 5: "128", 6: "128", 12: "+2"},
}
# These are 128Ks but for their ROMs, their timing, and a port or a disk that most games leave be.
_PLUS_2A, _PLUS_3, _PENTAGON = "Spectrum +2A", "Spectrum +3", "Pentagon"
_Z80_COUSINS = {7: _PLUS_3, 8: _PLUS_3, 9: _PENTAGON, 13: _PLUS_2A}
_SZX_COUSINS = {4: _PLUS_2A, 5: _PLUS_3, 6: _PLUS_3, 7: _PENTAGON}
_ALL_RAM, _UPPER_ROMS = 0x01, 0x04  # In port 1FFD.
_BASIC_ROM = 0x10  # In port 7FFD.
_TR_DOS_DOOR = 0x3D  # The disk's ROM is paged in when the processor gets to this page.
_TR_DOS_PAGED = 0x04  # In an SZX's B128 chunk.
_Z80_OTHERS = {2: "SamRam", 10: "Scorpion", 11: "Didaktik", 14: "Timex", 15: "Timex", 128: "Timex"}
_SZX_MODELS: dict[int, ModelName] = {0: "48", 1: "48", 2: "128", 3: "+2", 15: "48"}
_SZX_OTHERS = {
    **{8: "Timex", 9: "Timex", 10: "Scorpion", 11: "Spectrum SE", 12: "Timex"},
    **{13: "Pentagon 512", 14: "Pentagon 1024"},
}
_SZX_CHUNKS_MAX = 1024
# At least.
_SZX_SIZES = {b"Z80R": 35, b"SPCR": 4, b"AY\0\0": 18, b"KEYB": 4, b"RAMP": 3, b"B128": 1}

_FLAGS = (0, 1, 0xFF)  # How writers store a flip-flop.


def has_z80_extension(data: bytes) -> bool:
    """A Z80 file of version 2 or 3."""
    return data[6:8] == b"\0\0" and data[31:32] == b"\0" and data[30] in _Z80_V2 + _Z80_V3


def is_whole_z80_v1(data: bytes) -> bool:
    if len(data) < 34 or data[6:8] == b"\0\0":
        return False
    if _z80_is_packed(data):
        return data.endswith(_Z80_V1_END)
    return len(data) == _Z80_V1_SIZE and data[27] in _FLAGS and data[28] in _FLAGS


def starts_as_z80_v1(data: bytes) -> bool:
    """Weak evidence, which is good only for explaining a file that is nothing else."""
    if len(data) < 64 or data[6:8] == b"\0\0" or data[29] & 3 not in (1, 2):
        return False
    plausible = data[27] in _FLAGS and data[28] in _FLAGS and data[9] >= 0x40
    return plausible and (b"\xed\xed" in data if _z80_is_packed(data) else data[12] < 0x10)


def starts_as_sna(data: bytes) -> bool:
    """Weak evidence too, unless the size is right: the interrupt mode and the border."""
    if len(data) in SNA_SIZES:
        return data[25] <= 2
    return len(data) > 64 and data[25] in (1, 2) and data[26] < 8 and data[24] >= 0x40


def _z80_is_packed(data: bytes) -> bool:
    return data[12] != 0xFF and bool(data[12] & _Z80_PACKED)


def read_sna(data: bytes) -> Parsed:
    if len(data) not in SNA_SIZES:
        raise BadData(
            f"the SNA snapshot is cut short or damaged: it has {len(data):,} bytes, "
            f"not {SNA_SIZES[0]:,} (48K) or {SNA_SIZES[1]:,} (128K)"
        )
    if len(data) > SNA_SIZES[0]:
        if data[49_182] == 1:
            raise _in_use("a TR-DOS disk")
        if data[49_181] & 7 not in (2, 5):
            data = data[: SNA_SIZES[1]]
        elif len(data) < SNA_SIZES[2]:
            raise BadData("the SNA snapshot is cut short: its last bank is missing")
        return _snapshot(_parse(SNA, data), "128")
    stack = int.from_bytes(data[23:25], "little")
    if not BANK <= stack < 0xFFFF:
        raise BadData("the SNA snapshot is damaged: its stack is not in RAM")
    parsed = _parse(SNA, data)
    parsed.sp = stack + 2 & 0xFFFF  # PC has been popped.
    return _snapshot(parsed, "48")


def read_z80_v1(data: bytes) -> Parsed:
    if not is_whole_z80_v1(data):
        raise BadData("the Z80 snapshot is cut short or damaged: its memory does not end properly")
    _check_packed_size(data[30:], 3 * BANK)
    data = _mend_z80(data)
    return _snapshot(_parse(Z80, data), "48", issue_2=bool(data[29] & 4))


def read_z80(data: bytes) -> Parsed:
    at = 32 + data[30]
    if len(data) < at:
        raise BadData("the Z80 snapshot is cut short: it ends inside its header")
    header, machine, modified = _mend_z80(data[:at]), data[34], data[37] & 0x80
    model = (_Z80_MODELS_V2 if data[30] in _Z80_V2 else _Z80_MODELS_V3).get(machine)
    if cousin := _Z80_COUSINS.get(machine):
        model, cousin = "128", _PLUS_2A if modified and cousin == _PLUS_3 else cousin
    elif model is None:
        raise _unsupported(_Z80_OTHERS.get(machine, f"machine of type {machine}"))
    elif model == "128" and modified:
        model = "+2"

    pages = dict.fromkeys((8, 4, 5) if model == "48" else range(3, 11), b"")
    if model == "48" and modified:  # A 16K.
        pages.update({page: struct.pack("<HB", 0xFFFF, page) + bytes(BANK) for page in (4, 5)})
    for _ in range(256):
        if len(data) < at + 3:
            break
        size, page = struct.unpack_from("<HB", data, at)
        end = at + 3 + (BANK if size == 0xFFFF else size)
        if end > len(data):
            if all(pages.values()):
                break  # Some writers add data of their own.
            raise BadData(f"the Z80 snapshot is cut short: it ends inside page {page}")
        if page in pages:
            _check_packed_size(data[at + 3 : end], BANK)
            pages[page] = data[at:end]
        at = end
    if missing := [page for page, content in pages.items() if not content]:
        raise BadData(f"the Z80 snapshot is cut short: page {missing[0]} is missing")
    parsed = _parse(Z80, header + b"".join(pages.values()))
    found = _snapshot(parsed, model, issue_2=bool(header[29] & 4), has_ay=bool(data[37] & 4))
    return _on_128(found, cousin, header[86] if len(header) > 86 else 0) if cousin else found


def _mend_z80(data: bytes) -> bytes:
    """Early writers left FF in bytes 12 and 29, which is to be read as 01."""
    mended = bytearray(data)
    for at in (12, 29):
        if mended[at] == 0xFF:
            mended[at] = 1
    return bytes(mended)


def _check_packed_size(packed: bytes, size: int) -> None:
    """Packing at worst doubles, so this keeps what a bomb could unpack to a few megabytes."""
    if len(packed) > 2 * size + 4:
        raise BadData("the Z80 snapshot is damaged: it holds more than fits in memory")


def read_szx(data: bytes) -> Parsed:
    if len(data) < 8:
        raise BadData("the SZX snapshot is cut short: it ends inside its header")
    machine = data[6]
    cousin = _SZX_COUSINS.get(machine)
    if (model := "128" if cousin else _SZX_MODELS.get(machine)) is None:
        raise _unsupported(_SZX_OTHERS.get(machine, f"machine of type {machine}"))
    chunks: dict[bytes, bytes] = {}
    banks = dict.fromkeys((5, 2, 0) if model == "48" else range(8), b"")
    if machine == 0:  # A 16K.
        banks.update({2: bytes(BANK), 0: bytes(BANK)})
    for name, body in _szx_chunks(data):
        if name != b"RAMP":
            chunks[name] = body
        elif body[2] in banks:
            what = f"bank {body[2]} of the SZX snapshot"
            banks[body[2]] = codec.inflate(body[3:], BANK, what) if body[0] & 1 else body[3:]
    if b"Z80R" not in chunks or b"SPCR" not in chunks:
        raise BadData("the SZX snapshot is cut short: its registers are missing")
    if missing := [bank for bank, content in banks.items() if len(content) != BANK]:
        raise BadData(f"the SZX snapshot is cut short: bank {missing[0]} is missing")

    if chunks.pop(b"B128", b"\0")[0] & _TR_DOS_PAGED:
        raise _in_use("a TR-DOS disk")

    chunks[b"Z80R"] = chunks[b"Z80R"].ljust(37, b"\0")
    if model == "48":  # Whatever it says of paging means nothing.
        chunks[b"SPCR"] = chunks[b"SPCR"][:1] + b"\0" + chunks[b"SPCR"][2:]
    parts = [*chunks.items(), *((b"RAMP", bytes([0, 0, n]) + ram) for n, ram in banks.items())]
    plain = b"".join(name + struct.pack("<I", len(body)) + body for name, body in parts)
    found = _snapshot(
        _parse(SZX, data[:8] + plain),
        model,
        issue_2=bool(chunks.get(b"KEYB", b"\0")[0] & 1),
        has_ay=bool(chunks.get(b"AY\0\0", b"\0")[0] & 2),
    )
    return _on_128(found, cousin, chunks[b"SPCR"][2]) if cousin else found


def _on_128(found: Parsed, cousin: str, port_1ffd: int) -> Parsed:
    assert isinstance(found.program, Snapshot)
    hardware = found.program.hardware
    address, in_basic = hardware.registers[z80.PC], hardware.paging & _BASIC_ROM
    if cousin == _PENTAGON:
        if in_basic and address >> 8 == _TR_DOS_DOOR:
            raise _in_use("a Pentagon's TR-DOS disk")
    elif port_1ffd & _ALL_RAM:
        raise _in_use(f"a {cousin}'s own paging")
    elif address < BANK and not in_basic:
        raise _in_use(f"a {cousin}'s {'disk' if port_1ffd & _UPPER_ROMS else 'own menu or editor'}")
    note = f"it was saved on a {cousin} and runs on a 128K, whose timing differs"
    return found._replace(notes=(note,))


def _szx_chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Those that we use."""
    at = 8
    for _ in range(_SZX_CHUNKS_MAX):
        if at == len(data):
            return
        name, size = data[at : at + 4], int.from_bytes(data[at + 4 : at + 8], "little")
        at += 8 + size
        if at > len(data):
            raise BadData("the SZX snapshot is cut short: it ends inside a chunk")
        if size < _SZX_SIZES.get(name, 0):
            raise BadData("the SZX snapshot is damaged: one of its chunks is too short")
        if name in _SZX_SIZES:
            yield name, data[at - size : at]
    raise BadData(f"the SZX snapshot has more than {_SZX_CHUNKS_MAX:,} chunks")


def _parse(parser: Callable[[bytes], Any], data: bytes) -> Any:
    try:
        return parser(data)
    except (SkoolKitError, IndexError):
        raise BadData("the snapshot is damaged: its memory unpacks to the wrong size") from None


def _snapshot(parsed: Any, name: ModelName, issue_2: bool = False, has_ay: bool = False) -> Parsed:
    model = MODELS[name]
    if parsed.im > 2:
        raise BadData(f"the snapshot is damaged: there is no interrupt mode {parsed.im}")
    registers = [0] * 30
    pairs = {
        z80.A: parsed.a << 8 | parsed.f,
        z80.B: parsed.bc,
        z80.D: parsed.de,
        z80.H: parsed.hl,
        z80.IX: parsed.ix,
        z80.IY: parsed.iy,
        z80.VECTOR: parsed.i << 8 | parsed.r,
        z80.ALTERNATE + z80.A: parsed.a2 << 8 | parsed.f2,
        z80.ALTERNATE + z80.B: parsed.bc2,
        z80.ALTERNATE + z80.D: parsed.de2,
        z80.ALTERNATE + z80.H: parsed.hl2,
    }
    for high, value in pairs.items():
        z80.set_pair(registers, high, value)
    registers[z80.SP], registers[z80.PC] = parsed.sp, parsed.pc
    registers[z80.T] = parsed.tstates % model.frame
    registers[z80.IFF], registers[z80.IM] = int(parsed.iff1 > 0), parsed.im
    registers[z80.MEMPTR] = parsed.memptr
    has_ay = has_ay or model.paged
    hardware = Hardware(
        name,
        tuple(registers),
        bytes(parsed.ram(-1)),
        port_fe=parsed.outfe & 0x18 | parsed.border,
        paging=parsed.out7ffd if model.paged else 0,
        ay=bytes(parsed.ay) if has_ay else b"",
        ay_selected=parsed.outfffd if has_ay else 0,
        issue_2=issue_2 and not model.paged,
    )
    return Parsed(Snapshot(hardware))


def _in_use(what: str) -> BadData:
    return BadData(
        f"the snapshot was saved while it used {what}, which is not emulated: "
        "look for the program's .tap or .tzx"
    )


def _unsupported(machine: str) -> BadData:
    return BadData(
        f"the snapshot is of a {machine}, which is not emulated: look for one of a 48K or a 128K"
    )
