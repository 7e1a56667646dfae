import random
import struct
import zlib
from contextlib import suppress

import numpy as np
import pytest

from shared.errors import BadData
from shared.machines.spectrum import program
from shared.programs import read_file, recognise
from shared.programs.recordings import edges
from tests.shared.machines.spectrum import builders as b
from tests.shared.machines.spectrum.test_loading import HELLO, LOOPS, PAYLOAD, load_protected
from tests.shared.machines.spectrum.test_loading import own_loader as loader
from tests.shared.machines.spectrum.test_media import mutated
from tests.shared.programs import signals as s
from tests.shared.programs.test_recognition import zipped

VZ_PULSES = s.vz([s.vz_block(b"GAME", b"image")])
SAMPLES = [{"bits": bits} for bits in (8, 16, 24, 32)] + [
    {"bits": 32, "floats": True},
    {"bits": 64, "floats": True, "extensible": True},
]


def blocks_of(file):
    return [block.data for block in program.decode(b.load(file)).sides[0]]


def recorded(pulses, dice):
    rate = dice.choice((11_025, 22_050, 44_100, 48_000, 96_000))
    faults = {"speed": dice.uniform(0.88, 1.12), "hiss": dice.uniform(0, 0.12)}
    faults |= {"hum": dice.uniform(0, 0.3), "wow": dice.uniform(0, 0.02)}
    wave = s.sound(pulses, rate, **faults) * dice.choice((1, -1, 0.2))
    channels = dice.choice(([wave], [wave, -wave], [0 * wave, wave]))
    return s.wav(*channels, rate=rate, **dice.choice(SAMPLES))


@pytest.mark.parametrize("seed", range(8))
def test_a_recording_gives_what_was_saved_however_it_was_made(seed):
    dice = random.Random(seed)
    image = dice.randbytes(dice.randint(1, 100))
    blocks = b.code(image)
    assert blocks_of(recorded(s.spectrum(blocks), dice)) == blocks
    found = b.load(recorded(s.vz([s.vz_block(b"GAME", image, 0x8000, 0xF1)]), dice))
    assert found == b"VZF0" + b"GAME".ljust(17, b"\0") + b"\xf1\0\x80" + image


@pytest.mark.parametrize("version", [1, 2])
def test_a_csw_file_is_a_recording_too(version):
    assert blocks_of(s.csw(s.spectrum(HELLO), version)) == HELLO
    assert b.load(s.csw(VZ_PULSES, version)).endswith(b"image")


def test_a_fast_loader_loads_from_a_recording():
    bits = [1000 if bit == "1" else 400 for byte in PAYLOAD for bit in f"{byte:08b}" for _ in "ab"]
    fast = [*[1500] * 900, 400, 400, *bits, 3500]
    pulses = s.spectrum(b.machine_code(loader(LOOPS["published"]))) + fast
    wave = s.sound(pulses, 44_100, speed=1.04, hiss=0.05)
    assert load_protected(b.start(s.wav(wave, rate=44_100)))


def test_a_block_ends_where_its_header_says_though_a_tone_follows_at_once():
    pulses = [*s.spectrum(HELLO)[:-1], *[1700] * 2000, 450, 450, *[400, 400, 800, 800] * 40]
    assert blocks_of(s.csw(pulses, rate=350_000))[:2] == HELLO


def test_the_pause_after_a_vz_name_may_swallow_a_pulse():
    at = VZ_PULSES.index(11_940)
    swallowed = [*VZ_PULSES[: at - 1], 12_000, *VZ_PULSES[at + 2 :]]
    assert b.load(s.csw(swallowed)).endswith(b"\xe9\x7aimage")


def test_a_side_may_hold_several_programs():
    second = b.basic(b.line(10, "PRINT", '"two"'), name="second")
    side = s.csw([*s.spectrum(HELLO)[:-1], 5 * s.SECOND, *s.spectrum(second)])
    assert recognise(side, "a.csw").members == ("test", "second")
    chosen = recognise(side, "a.csw", member="SECOND")
    assert [block.data for block in program.decode(chosen.content["program"]).sides[0]] == second


def test_a_damaged_block_is_named():
    spoilt = [HELLO[0], HELLO[1][:-1] + b"?"]
    assert (
        "block 2 of the recording is damaged" in recognise(s.csw(s.spectrum(spoilt)), "a").notes[0]
    )


def test_a_recording_may_be_longer_than_any_program(tmp_path):
    wave = s.sound(VZ_PULSES)
    data = s.wav(np.append(wave, np.zeros(2**20)), bits=64, floats=True)
    (tmp_path / "long.wav").write_bytes(data)
    assert len(data) > 8 * 2**20 and b.load(read_file(tmp_path / "long.wav")).endswith(b"image")
    assert b.load(zipped({"long.wav": data, "read.me": b"Hello\n"})).endswith(b"image")


QUIET = s.wav(np.zeros(99))


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (QUIET, "no VZ200 or Spectrum program can be heard"),
        (s.wav(np.random.default_rng(1).uniform(-1, 1, 50_000)), "can be heard"),
        (QUIET[:30], "has no samples"),
        (QUIET[:20] + b"\x55" + QUIET[21:], "compressed: save it as plain PCM"),
        (s.wav(np.zeros(99), rate=100), "100 samples a second"),
        (s.csw([*[2168] * 3000, 667, 735, *[855] * 9]), "none of its blocks is whole"),
        (s.csw(s.spectrum([bytes(27)])), "Jupiter Ace"),
        (s.csw(VZ_PULSES[:-400] + VZ_PULSES[-300:]), "GAME on the cassette is damaged"),
        (s.csw([99], 1) + b"\0\1", "cut short"),
        (s.csw([])[:55] + zlib.compress(bytes(edges.PULSES_MAX + 1), 1), "expands to more"),
        (b"ID3\4\0" + bytes(99), "convert it to a WAV"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(file, cause):
    with pytest.raises(BadData, match=cause):
        recognise(file, "a")


def test_floats_that_are_no_numbers_do_no_harm():
    wave = s.sound(VZ_PULSES)
    wave[:3] = np.nan, np.inf, -np.inf
    assert b.load(s.wav(wave, bits=32, floats=True)).endswith(b"image")


@pytest.mark.parametrize("pulses", [VZ_PULSES, s.spectrum(HELLO, 600)], ids=["vz", "spectrum"])
def test_a_damaged_recording_is_read_or_refused(pulses):
    dice, read = random.Random(1), 0
    files = s.wav(s.sound(pulses, 8000), rate=8000, bits=8), s.csw(pulses, 1), s.csw(pulses)
    for _ in range(15):
        changed = list(pulses)
        at = dice.randrange(len(pulses))
        changed[at : at + dice.randrange(99)] = dice.choices((99, 855, 2168, 10**6), k=9)
        for file in (*(mutated(file, dice) for file in files), s.csw(changed)):
            with suppress(BadData):
                read += bool(b.load(file))
    assert 0 < read < 60


def test_a_size_that_the_file_does_not_have_is_not_believed():
    file = s.wav(s.sound(VZ_PULSES))
    at = file.index(b"data") + 4
    for size in (0, 2**32 - 1):
        assert b.load(file[:at] + struct.pack("<I", size) + file[at + 4 :]).endswith(b"image")
