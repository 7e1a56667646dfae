import struct
import zlib

import pytest

from shared.errors import BadData
from shared.machines.spectrum import program
from tests.shared.machines.spectrum.builders import (
    BANK,
    REGISTERS,
    banks,
    chunk,
    load,
    run,
    sna,
    start,
    szx,
    video,
    z80,
)

# Pushes every register to the top of the screen's first line, then the last bytes of RAM's pages.
SHOW_STATE = bytes.fromhex(
    "ed73 2040  31 1440  f5 c5 d5 e5  08 d9  f5 c5 d5 e5  dde5 fde5"
    "3aff7f 321440  3affbf 321540  3affff 321640  ed57 321740  18fe"
)
RAM = banks(SHOW_STATE + b"\xed\xed\xed\x00\xed\x00\x00\x00\x00\x00\x00")

FORMS = {
    "sna 48": (sna(RAM), "48", 0),
    "sna 128": (sna(RAM, paging=0x13), "128", 3),
    "sna 128 with bank 5 twice": (sna(RAM, paging=5), "128", 5),
    "z80 v1": (z80(RAM, 1), "48", 0),
    "z80 v1 unpacked": (z80(RAM, 1, packed=False), "48", 0),
    "z80 v2 48": (z80(RAM, 2), "48", 0),
    "z80 v2 128": (z80(RAM, 2, machine=3, paging=4), "128", 4),
    "z80 v3 48": (z80(RAM, 3, machine=3), "48", 0),
    "z80 v3 128": (z80(RAM, 3, machine=4, paging=6), "128", 6),
    "z80 v3 unpacked": (z80(RAM, 3, machine=4, paging=1, packed=False), "128", 1),
    "z80 +2": (z80(RAM, 3, machine=12, paging=7), "+2", 7),
    "z80 +2 by flag": (z80(RAM, 3, machine=4, flags=0x80), "+2", 0),
    "szx 48": (szx(RAM, paging=3), "48", 0),
    "szx 128": (szx(RAM, 2, paging=3), "128", 3),
    "szx unpacked": (szx(RAM, 3, packed=False, paging=1), "+2", 1),
}


def hardware(file):
    return program.decode(load(file)).hardware


@pytest.mark.parametrize("form", FORMS)
def test_a_snapshot_resumes_on_its_own_model(form):
    file, model, top_bank = FORMS[form]
    spectrum = run(start(file, model="128" if model == "48" else "48"), 2)
    names = ["iy", "ix", "hl2", "de2", "bc2", "af2", "hl", "de", "bc", "af"]
    pushed = struct.pack("<10H", *(REGISTERS[name] for name in names))
    assert video(spectrum)[:24] == pushed + bytes([5, 2, top_bank, REGISTERS["i"]])
    assert video(spectrum)[32:34] == struct.pack("<H", REGISTERS["sp"])
    assert (spectrum.report()["model"], spectrum.report()["border"]) == (model, 2)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("share", [0.2, 0.7, 0.99])
def test_a_truncated_snapshot_says_so(form, share):
    file = FORMS[form][0]
    with pytest.raises(BadData, match="cut short"):
        load(file[: int(len(file) * share)])


def test_the_time_in_the_frame_and_the_sound_chip_are_kept():
    ay = bytes(range(16))
    state = hardware(z80(RAM, 3, machine=4, ay=ay))
    assert (state.registers[25], state.ay, state.ay_selected) == (17_727 - 17_001, ay, 7)
    assert hardware(szx(RAM, time=12_345)).registers[25] == 12_345
    assert hardware(z80(RAM, ay=ay)).ay == b""
    assert hardware(z80(RAM, ay=ay, flags=4)).ay == ay
    assert hardware(szx(RAM, more=chunk(b"AY\0\0", b"\2\1" + ay))).ay == ay


def test_a_16k_snapshot_runs_on_a_48k():
    assert hardware(szx(RAM, machine=0)).ram == RAM[5] + bytes(2 * BANK)


def test_early_writers_ff_bytes_are_read_as_one():
    file = bytearray(z80(RAM, 1, packed=False, iff=0xFF))
    file[12] = file[29] = 0xFF
    state = hardware(bytes(file))
    assert (state.registers[26], state.registers[27], state.port_fe) == (1, 1, 0)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (z80(RAM, machine=7, pc=0x187E), r"Spectrum \+3's own menu"),
        (z80(RAM, machine=9, paging=0x10, pc=0x3D13), "Pentagon's TR-DOS disk"),
        (szx(RAM, machine=7, more=chunk(b"B128", b"\5" + bytes(9))), "TR-DOS disk"),
        (szx(RAM, machine=5, pc=0x0100, port_1ffd=4), r"Spectrum \+3's disk"),
        (z80(RAM, machine=10), "Scorpion"),
        (z80(RAM, machine=77), "type 77"),
        (szx(RAM, machine=4, port_1ffd=1), r"Spectrum \+2A's own paging"),
        (szx(RAM, im=7), "interrupt mode 7"),
        (z80(RAM, im=3), "interrupt mode 3"),
        (sna(RAM, paging=0)[:49_182] + b"\1" + bytes(5 * BANK), "TR-DOS"),
        (sna(RAM)[:23] + b"\0\0" + sna(RAM)[25:], "stack is not in RAM"),
        (szx(RAM) + chunk(b"RAMP", b"\1\0\5" + zlib.compress(bytes(10**7))), "expands to more"),
        (szx(RAM) + chunk(b"RAMP", b"\1\0\5junk"), "does not decompress"),
        (szx(RAM) + chunk(b"Z80R", b"\0"), "too short"),
        (szx(RAM) + chunk(b"XXXX", b"") * 2000, "more than 1,024 chunks"),
        (z80(RAM, 1)[:30] + b"\xed\xed\xff\0" * 10**5 + b"\0\xed\xed\0", "more than fits"),
        (z80(RAM, 1)[:30] + b"\xed\xed\xff\0" * 300 + b"\0\xed\xed\0", "wrong size"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(file, cause):
    with pytest.raises(BadData, match=cause):
        load(file)
