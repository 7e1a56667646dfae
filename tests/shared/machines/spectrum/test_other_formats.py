"""PZX, RZX, PLUS3DOS, and snapshots from the 128K's cousins."""

import random
import struct
import zlib
from contextlib import suppress

import pytest

from shared.errors import BadData
from shared.machines.spectrum import program
from shared.programs import recognise
from tests.shared.machines.spectrum import builders as b
from tests.shared.machines.spectrum.builders import chunk, line, load, run_until, start
from tests.shared.machines.spectrum.test_loading import HELLO
from tests.shared.machines.spectrum.test_media import mutated, survives
from tests.shared.machines.spectrum.test_tzx import played
from tests.shared.programs.signals import puls, pzx, pzx_data, pzx_standard

RAM = b.banks()


def rzx(snapshot, ending=b"z80", flags=2):
    body = zlib.compress(snapshot) if flags & 2 else snapshot
    head = struct.pack("<BII4sI", 0x30, 17 + len(body), flags, ending, len(snapshot))
    return b"RZX!\0\x0d\0\0\0\0" + struct.pack("<BI24x", 0x10, 29) + head + body


def plus3dos(body, kind=0, first=0x8000):
    size = len(body)
    head = struct.pack("<9sBBIBHHH", b"PLUS3DOS\x1a", 1, 0, 128 + size, kind, size, first, size)
    return head.ljust(127, b"\0") + bytes([sum(head) & 255]) + body + b"\x1a" * 9


def test_a_pzx_tape_loads_at_once():
    assert run_until(start(pzx(chunk(b"WHAT", b"?"), pzx_standard(*HELLO))), "hello") <= 15


@pytest.mark.parametrize("seed", range(20))
def test_a_pzx_tape_plays_the_levels_that_it_states(seed):
    dice, chunks, stated = random.Random(seed), [], []
    for _ in range(5):
        if dice.random() < 0.5:
            runs = [(dice.randint(1, 3), dice.choice((0, 99, 40_000, 99_999))) for _ in range(3)]
            chunks.append(puls(*runs))
            level, lengths = 0, [length for count, length in runs for _ in range(count)]
        else:
            zero, one = dice.choice((((200, 200), (400, 400)), ((300,), (0, 100, 500))))
            level, count, tail = dice.randint(0, 1), dice.randint(0, 8), dice.choice((0, 945))
            chunks.append(pzx_data(data := dice.randbytes(1), level, zero, one, tail, count))
            bits = f"{data[0]:08b}"[:count]
            lengths = [*(n for bit in bits for n in (one if bit == "1" else zero)), tail]
        stated += [n if level ^ at & 1 else -n for at, n in enumerate(lengths) if n]
    merged = []
    for length in stated:
        merged += [merged.pop() + length if merged and (merged[-1] > 0) == (length > 0) else length]
    assert played(pzx(*chunks, puls(9999))) == merged


def test_a_pzx_tape_may_name_its_model_and_its_second_side():
    side = pzx_standard(*HELLO)
    tape = program.decode(load(pzx(side, chunk(b"STOP", b"\1\0"), chunk(b"BRWS", b"Side B"), side)))
    assert (tape.model, len(tape.sides)) == ("128", 2)


def test_an_unknown_tzx_block_is_skipped_by_its_length():
    file = b.tzx(b.standard(HELLO[0]), b.sized(0x77, b"\x10\xff\xff"), b.standard(HELLO[1]))
    assert "block 2 of the tape was skipped" in recognise(file, "a").notes[0]
    run_until(start(file), "hello")


@pytest.mark.parametrize("flags", [0, 2])
@pytest.mark.parametrize(
    ("ending", "snapshot"),
    [(b"z80", b.z80(RAM)), (b"Z80", b.z80(RAM, 1)), (b"sna", b.sna(RAM)), (b"szx", b.szx(RAM))],
    ids=["z80", "z80 v1", "sna", "szx"],
)
def test_an_rzx_starts_from_its_snapshot(ending, snapshot, flags):
    found = recognise(rzx(snapshot, ending, flags), "a")
    assert found.content["program"] == load(snapshot) and "not played" in found.notes[0]


@pytest.mark.parametrize(
    ("write", "machine", "name"),
    [
        (b.z80, 7, "+3"),
        (b.z80, 9, "Pentagon"),
        (b.z80, 13, "+2A"),
        (b.szx, 4, "+2A"),
        (b.szx, 7, "Pentagon"),
    ],
)
def test_a_cousins_snapshot_runs_on_the_128k_with_a_note(write, machine, name):
    found = recognise(write(RAM, machine=machine, paging=0x13), "a")
    hardware = program.decode(found.content["program"]).hardware
    assert (hardware.model, hardware.paging, hardware.ram) == ("128", 0x13, b"".join(RAM))
    assert name in found.notes[0]


@pytest.mark.parametrize(("first", "shown"), [(0x8000, "a\n100%"), (20, "100%")])
def test_plus3dos_basic_runs_on_a_clear_screen(first, shown):
    text = line(10, "PRINT", '"a"') + line(20, "PRINT", '"100%"', ":", "REM", "\x90 .x")
    spectrum = start(plus3dos(text, first=first))
    run_until(spectrum, "0 OK")
    assert b.screen(spectrum).split("\n\n")[0] == shown


@pytest.mark.parametrize("seed", range(3))
def test_plus3dos_code_is_loaded_where_it_says(seed):
    dice = random.Random(seed)
    address, code = dice.randrange(0x8000, 0xE000), dice.randbytes(dice.randint(1, 3000))
    assert b.run(start(plus3dos(code, 3, address)), 10).peek(address, len(code)) == code


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (plus3dos(line(10, "\x9c", 2)), "for the ZX Spectrum Next"),
        (plus3dos(line(10, "PRINT", "%a")), "for the ZX Spectrum Next"),
        (plus3dos(line(10, ".ls")), "for the ZX Spectrum Next"),
        (plus3dos(line(10, "\xf7\xac", 3)), "for the ZX Spectrum Next"),
        (plus3dos(b"abc", 1), "saved data"),
        (plus3dos(bytes(99))[:150], "cut short"),
        (rzx(b"name", flags=1), "only names its snapshot"),
        (rzx(bytes(3 * 2**20)), "expands to more"),
        (rzx(b"")[:39], "no snapshot"),
        (rzx(b.sna(RAM))[:99], "cut short"),
        (pzx(puls(9))[:-1], "cut short"),
        (pzx(chunk(b"PULS", b"\2\x80")), r"damaged: block 2 \(PULS\)"),
        (pzx(puls(1, *[(32_767, 9)] * 99)), "too long"),
        (chunk(b"PZXT", b"\2\0"), "version 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(file, cause):
    with pytest.raises(BadData, match=cause):
        load(file)


@pytest.mark.parametrize(
    "file",
    [
        pzx(pzx_standard(*HELLO), puls(0, (3, 70_000)), pzx_data(b"ab", zero=(9,))),
        rzx(b.z80(RAM, machine=7), flags=0),
        plus3dos(line(10, "PRINT", 1)),
    ],
    ids=["pzx", "rzx", "plus3dos"],
)
def test_a_damaged_file_is_refused_or_runs(file):
    dice, loaded = random.Random(1), []
    for _ in range(60):
        with suppress(BadData):
            loaded.append(load(mutated(file, dice)))
    assert 0 < len(loaded) < 60 and all(map(survives, loaded))
