import random

import msgspec
import pytest

from shared.errors import BadData
from shared.machines.spectrum import program
from shared.machines.spectrum.game import GAME
from shared.programs.formats import FORMATS
from shared.programs.reading import File, matching
from shared.programs.spectrum_files import joined
from shared.simulation import View
from tests.shared.machines.spectrum import builders as b
from tests.shared.machines.spectrum.builders import basic, code, line, load, tap, tzx

HELLO = basic(line(10, "PRINT", '"hello"'))


@pytest.mark.parametrize(
    "file",
    [
        b"",
        b"\0",
        bytes(50_000),
        b'10 PRINT "HELLO"\r\n20 GO TO 10\r\n' * 40,
        b"10\0PRINT\0A\n20\0GOTO\00010\n" * 40,
        "10 PRINT 1\n".encode("utf-16") * 40,
        *(b"10 REM".ljust(size, b"x") for size in (49_179, 49_182, 131_103)),
        b"\x89PNG\r\n\x1a\n" + random.Random(1).randbytes(5000),
    ],
    ids=lambda file: repr(file[:8]),
)
def test_other_files_are_not_claimed(file):
    assert not any(kind.machine == "spectrum" for kind in matching(FORMATS, File(file)))


@pytest.mark.parametrize(
    ("start", "name"),
    [
        (b"MV - SNA", "Amstrad CPC snapshot"),
        (b"C64-TAPE-RAW", "Commodore"),
        (b"\x16\x16\x16\x16\x24", "Oric"),
        (b"\xc3KC-TAPE by AF.", "KC 85"),
        (b"\x1a\0\0game      ", "Jupiter Ace"),
        (b"\0\1\xff\x2a\0\3authorC\xd3\xd3\xd3BASIC", "Z1013"),
    ],
)
def test_other_computers_files_are_named(start, name):
    with pytest.raises(BadData, match=name):
        load(start.ljust(49_179, b"\0"))


def test_a_tap_cut_anywhere_inside_a_block_says_so():
    file = tap(HELLO)
    for size in (*range(4, 21), *range(23, len(file))):
        with pytest.raises(BadData, match=r"cut short: block [12] has"):
            load(file[:size])


def test_a_tap_may_be_padded_or_lack_headers():
    for padding in (b"\0", b"\x1a" * 90, bytes(100_000)):
        (side,) = program.decode(load(tap(HELLO) + padding)).sides
        assert [block.data for block in side] == HELLO
    assert len(program.decode(load(tap([b.block(7, b"a"), b.block(9, b"b")]))).sides[0]) == 2


def test_a_last_block_of_zeros_is_not_taken_for_padding():
    assert len(program.decode(load(tap(code(bytes(24))))).sides[0]) == 2


def test_a_tap_of_too_many_blocks_is_refused():
    with pytest.raises(BadData, match="more than 16,384 blocks"):
        load(tap(HELLO) + tap([b"ab"]) * 20_000)


def test_a_snapshot_whose_registers_look_like_a_tape_is_still_a_snapshot():
    file = b.sna(b.banks(), i=0x13, hl2=0, de2=0xFF00)
    assert isinstance(program.decode(load(file)), program.Snapshot)


@pytest.mark.parametrize(
    ("file", "model"),
    [
        (tap(HELLO), "48"),
        (tap(basic(line(1, "PRINT", '"a:\xa3\xa4"', ":", "REM", ":\xa4 32765"))), "48"),
        (tap(basic(line(1, "PLAY", '"cde"'))), "128"),
        (tap(basic(line(1, "OUT", "VAL", '"32765"', ",", 16))), "128"),
        (tap(HELLO + code(bytes.fromhex("01fd7f ed79"))), "128"),
        (tap(HELLO + code(bytes.fromhex("01fdff 09"))), "48"),
        (tap(HELLO + code(bytes(40_000)) * 2), "128"),
        (tap(basic(line(1, "REM"), name="game 48k") + code(b"\x01\xfd\x7f")), "48"),
        (tap(basic(line(1, "REM"), name="game128")), "128"),
        (tzx(b"\x33\1\0\3\1", b.standard(*HELLO)), "128"),
        (tzx(b"\x33\1\0\3\3", b.standard(*HELLO, *code(b"\x01\xfd\x7f"))), "48"),
        (tzx(b.standard(*HELLO), b"\x2a\0\0\0\0"), "128"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_tape_gets_the_model_that_it_needs(file, model):
    assert b.start(file).report()["model"] == model


def test_tapes_are_joined_as_sides_and_a_snapshot_keeps_them():
    tape, snapshot = b.load(b.tap(HELLO)), b.load(b.sna(b.banks()))
    assert len(program.decode(joined([joined([tape, tape]), tape])).sides) == 3
    assert program.decode(joined([snapshot, tape])).sides == program.decode(tape).sides
    with pytest.raises(BadData, match="more than 16 sides"):
        joined([tape] * 17)


SAMPLES = [
    tap(HELLO + code(bytes(9))),
    tzx(
        b.standard(*HELLO),
        b.word_block(0x24, 2),
        b.turbo(b"ab", count=9),
        b.pulses(5, 0, 6),
        b"\x25",
        b.sampled("1101", 79),
        b.csw([3, 300], packed=True),
        b.generalised([(0, 9), (3, 8)], [(1, 2)], [(0, 5, 5), (1, 7, 0)], 8, b"a"),
        b"\x26\1\0\1\0\x27\x33\1\0\1\1\x32\5\0\1\0\2hi",
    ),
    b.z80(b.banks(), 1),
    b.z80(b.banks(), 3),
    b.szx(b.banks()),
    b.sna(b.banks()),
]


def mutated(data, dice):
    data = bytearray(data)
    for _ in range(dice.randint(1, 4)):
        at = dice.randrange(min(len(data), dice.choice((40, 300))))
        data[at : at + dice.choice((1, 1, 1, 0, 3))] = [dice.choice((0, 255, dice.randrange(256)))]
    return bytes(data[: dice.randrange(len(data))] if dice.random() < 0.1 else data)


def survives(content):
    """True if the content was accepted, in which case it must run and its state must restore."""
    try:
        spectrum = GAME.create(GAME.recipe(content={"program": content}))
    except BadData:
        return False
    spectrum.step([0])
    spectrum.restore(spectrum.snapshot())
    assert spectrum.picture(View()).pixels.max() < 16
    spectrum.close()
    return True


@pytest.mark.parametrize("sample", range(len(SAMPLES)))
def test_a_damaged_file_is_refused_or_runs(sample):
    dice, loaded = random.Random(sample), 0
    for _ in range(70):
        try:
            content = load(mutated(SAMPLES[sample], dice))
        except BadData:
            continue
        assert survives(content)
        loaded += 1
    assert 0 < loaded < 70


@pytest.mark.parametrize("sample", [1, 4])
def test_a_damaged_program_is_refused_or_runs(sample):
    dice, content = random.Random(sample), load(SAMPLES[sample])
    assert 0 < sum(survives(mutated(content, dice)) for _ in range(200)) < 200


def test_no_register_out_of_range_reaches_the_simulator():
    form = msgspec.msgpack.decode(load(SAMPLES[4]))
    limits = {12: 0xFFFF, 13: 0, 24: 0xFFFF, 25: 69_887, 26: 1, 27: 2, 28: 1, 29: 0xFFFF}
    registers = form["program"]["hardware"][1]
    for index in range(30):
        limit = limits.get(index, 255)
        for value in (-1, limit + 1, limit):
            registers[index] = value
            assert survives(msgspec.msgpack.encode(form)) == (value == limit)


def test_a_later_format_asks_for_a_newer_release():
    with pytest.raises(BadData, match="format 3, which needs a newer Zedcade"):
        program.decode(msgspec.msgpack.encode({"version": 3, "program": "anything"}))
