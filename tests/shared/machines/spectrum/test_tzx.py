import struct
import zlib

import pytest

from shared.errors import BadData
from shared.machines.spectrum import program
from shared.machines.spectrum.deck import Deck, Motor
from tests.shared.machines.spectrum import builders as b
from tests.shared.machines.spectrum.builders import load, pulses, tone, tzx, word_block

PAUSE, JUMP, LOOP = 0x20, 0x23, 0x24
LOOP_END, RETURN = b"\x25", b"\x27"
HIGH = b"\x2b\1\0\0\0\1"
END = pulses(9999)


def signal(*chunks):
    return played(tzx(*chunks, END))


def played(file):
    """The lengths of the tape's stretches, negative where it is low, up to a closing marker."""
    deck = Deck(program.decode(load(file)).sides)
    deck.start(0, Motor.HELD)
    stretches, now = [], 0
    while deck.index < len(deck.sides[0]) - 1:
        length = (deck.due - now) * (1 if deck.level_at(now) else -1)
        now = deck.due
        deck.level_at(now)
        if stretches and (stretches[-1] > 0) == (length > 0):
            stretches[-1] += length
        else:
            stretches.append(length)
    return stretches


def lengths(*chunks):
    return [abs(length) for length in signal(*chunks)]


def call(*offsets):
    return struct.pack(f"<BH{len(offsets)}h", 0x26, len(offsets), *offsets)


@pytest.mark.parametrize("flag", [0, 0x7F, 0x80, 255])
def test_a_standard_block_has_the_roms_timing(flag):
    data = b.block(flag, b"\xa5")
    assert lengths(b.standard(data, pause=0)) == b.rom_pulses(data)


def test_a_turbo_block_has_its_own_timing_and_may_end_inside_a_byte():
    block = b.turbo(b"\xa0", 900, 3, (200, 300), (400, 800), used=3, pause=0)
    assert signal(block) == [-900, 900, -900, 200, -300, 800, -800, 400, -400, 800, -800]
    assert lengths(b.turbo(b"\0", 900, 0, (200, 300), (400, 800), 1, 0)) == [200, 300, 400, 400]


def test_tones_pulses_and_data_follow_on_from_each_other():
    chunks = tone(500, 3), pulses(100, 200), b.pure_data(b"\x80", (300, 600), used=2)
    assert signal(*chunks) == [-500, 500, -500, 100, -200, 600, -600, 300, -300]


def test_a_pulse_of_no_length_leaves_no_edge():
    assert signal(pulses(100, 0, 200, 300), pulses(0, 400), pulses(500)) == [-300, 700, -500]


def test_a_pause_closes_the_last_pulse_and_then_goes_low():
    assert signal(pulses(100), word_block(PAUSE, 3), tone(200, 2)) == [-100, 3500, -7200, 200]


def test_the_level_can_be_set():
    assert signal(HIGH, pulses(100, 200)) == [100, -200]


def test_a_direct_recording_gives_its_own_levels():
    assert signal(b.sampled("11100100001", 79)) == [237, -158, 79, -316, 79]


@pytest.mark.parametrize("packed", [False, True])
def test_a_csw_recording_is_scaled_by_its_rate(packed):
    assert signal(b.csw([5, 256, 70_000, 9], packed=packed)) == [-500, 25_600, -7_000_000, 900]


def test_a_generalised_block_spells_pilot_and_data():
    pilot = [(0, 700, 0), (0, 100, 200)]
    data = [(0, 300, 0), (0, 400, 400), (0, 500, 0)]
    block = b.generalised(pilot, [(0, 3), (1, 1)], data, 3, bytes([0b10_01_00_00]))
    assert lengths(block) == [700, 700, 700, 100, 200, 500, 400, 400, 300]


def test_a_symbol_may_keep_or_force_the_level():
    symbols = [(0, 100), (1, 200), (2, 400), (3, 800)]
    runs = [(0, 1), (1, 1), (2, 1), (3, 2), (2, 1)]
    assert signal(b.generalised(symbols, runs, [], 0, b"")) == [-700, 1600, -400]


def test_loops_jumps_and_calls_set_the_order():
    loop = word_block(LOOP, 3), pulses(100), pulses(200), LOOP_END
    assert lengths(*loop) == [100, 200] * 3
    assert lengths(word_block(JUMP, 2), pulses(100), pulses(200)) == [200]
    routines = pulses(100), RETURN, pulses(200), RETURN
    assert lengths(word_block(JUMP, 5), *routines, call(-2, -4, -2), pulses(300)) == [
        *(200, 100, 200, 300)
    ]


def test_a_tape_that_jumps_back_for_ever_is_played_once():
    blocks = b.code(b"once")
    (side,) = program.decode(load(tzx(b.standard(*blocks), word_block(JUMP, -2)))).sides
    assert [block.data for block in side] == blocks
    assert program.decode(load(tzx(word_block(JUMP, 0)))).sides == ((),)


NOTES = [
    b.text_block(0x21, b"group"),
    b"\x22",
    b"\x28\5\0\1\1\0\1a",
    b.text_block(0x30, b"comment"),
    b"\x31\5\2hi",
    b"\x32\5\0\1\0\2hi",
    b"\x33\1\0\1\0",
    b"\x34" + bytes(8),
    b"\x35" + b"POKEs".ljust(16) + b"\2\0\0\0ab",
    b"ZXTape!\x1a\1\x14",
]


@pytest.mark.parametrize("note", NOTES, ids=lambda note: f"{note[0]:02X}")
def test_blocks_of_information_play_as_nothing(note):
    assert signal(note, pulses(100), note, pulses(200)) == [-100, 200]


@pytest.mark.parametrize("stop", [word_block(PAUSE, 0), b"\x2a\0\0\0\0"])
def test_the_tape_stops_at_a_stop_block_when_nothing_listens(stop):
    deck = Deck(program.decode(load(tzx(pulses(100), stop, tone(2000, 60_000)))).sides)
    deck.start(0, Motor.AUTOMATIC)
    for _ in range(55):
        deck.end_frame(69_888)
    assert (deck.motor, deck.index, deck.pulse) == (Motor.OFF, 1, 0)


def test_every_cut_inside_a_block_is_reported():
    blocks = [b.standard(b"abc"), b.turbo(b"a"), tone(1, 2), pulses(1), b.pure_data(b"a")]
    for block in [*blocks, b.sampled("1", 79), b.csw([1]), call(1), HIGH, *NOTES]:
        for size in range(1, len(block)):
            with pytest.raises(BadData, match="cut short: it ends inside block 2"):
                load(tzx(pulses(100), block[:size]))


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"ZXTape!\x1a", "cut short"),
        (b"ZXTape!\x1a\2\0", "version 2"),
        (tzx(tone(1, 1), b.sized(0x16, b"")), "a tape for the Commodore 64"),
        (tzx(b"\x40\0\1\0\0a"), "embedded snapshot"),
        (tzx(b.sized(0x4B, b"")), "MSX"),
        (tzx(b.sized(0x77, b"")), "77 is of an unknown kind"),
        (tzx(tone(1, 1), b"\x77abcdef"), "damaged: block 2 has the unknown type 77"),
        (tzx(b"\x33\1\0\x15\1"), "Amstrad CPC"),
        (tzx(b.turbo(b"\x2c" + bytes(262))), "Amstrad CPC"),
        (tzx(b.standard(bytes(27))), "Jupiter Ace"),
        (tzx(word_block(JUMP, -5)), "block that is not there"),
        (tzx(call(0, 0)), "call inside a call"),
        (tzx(b.sized(0x19, b"\0")), r"damaged: block 1 \(type 19\)"),
        (tzx(b.generalised([(0, 1)], [(5, 1)], [], 0, b"")), "damaged: block 1"),
        (tzx(b.csw([1], rate=0)), "damaged: block 1"),
        (tzx(b"\x22" * 20_000), "more than 16,384 blocks"),
        (tzx(word_block(LOOP, 65_535), b.standard(bytes(60_000)), LOOP_END), "too long"),
        (tzx(word_block(LOOP, 65_535), b"\x22" * 9, LOOP_END), "too long"),
        (tzx(word_block(LOOP, 65_535), b.standard(b"a"), LOOP_END), "more than 16,384 blocks"),
        (tzx(b.generalised([(0, 1)], [(0, 65_535)] * 999, [], 0, b"")), "too long"),
        (tzx(b.generalised([(0, 0)], [(0, 65_535)], [], 0, b"") * 99), "too long"),
        (tzx(b.generalised([], [], [(0, 1)], 2**32 - 1, b"")), "too long"),
        (tzx(b.sized(0x18, b"\0\0\1\1\0\2\0\0\0\0" + zlib.compress(bytes(10**7)))), "expands"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(file, cause):
    with pytest.raises(BadData, match=cause):
        load(file)
