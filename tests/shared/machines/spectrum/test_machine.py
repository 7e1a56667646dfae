"""Ports, paging and timing, as small programs meet them. Each leaves its findings at 4000."""

import pytest

from shared.machines.spectrum.keyboard import CONTROLS, KEY
from tests.shared.machines.spectrum.builders import chunk, run, running, video

STOP = "18fe"


def read(port, to=0):
    return f"01{port & 255:02x}{port >> 8:02x} ed78 32{to:02x}40"


def write(port, value):
    return f"01{port & 255:02x}{port >> 8:02x} 3e{value:02x} ed79"


def finding(program, model="48", held=0, **state):
    return video(run(running(program + STOP, model, **state), 1, held))[0]


@pytest.mark.parametrize(
    ("port", "names"),
    {
        0xFEFE: "SHIFT Z X C V",
        0xFDFE: "A S D F G",
        0xFBFE: "Q W E R T",
        0xF7FE: "1 2 3 4 5",
        0xEFFE: "0 9 8 7 6",
        0xDFFE: "P O I U Y",
        0xBFFE: "RETURN L K J H",
        0x7FFE: "SPACE CTRL M N B",
    }.items(),
)
def test_each_key_is_in_its_place_in_the_matrix(port, names):
    spectrum = running(read(port) + read(port ^ 0xFF00, 1) + "c30080")
    for bit, name in enumerate(names.split()):
        assert video(run(spectrum, 1, CONTROLS.keys[name]))[:2] == bytes([0xBF ^ 1 << bit, 0xBF])


def test_all_seats_hold_keys_on_the_one_keyboard():
    spectrum = running(read(0x00FE) + STOP)
    spectrum.step([KEY["A"], 0, KEY["W"], KEY["B"]])
    assert video(spectrum)[0] == 0b1010_1100


def test_kempston_reads_right_left_down_up_fire():
    stick = CONTROLS.sticks["Kempston"]
    ways = (0, stick.right, stick.left, stick.down, stick.up, stick.fire)
    assert [finding(read(0x1F), held=way) for way in ways] == [0, 1, 2, 4, 8, 16]


@pytest.mark.parametrize(
    ("name", "keys"), [("Sinclair 1", "67890"), ("Sinclair 2", "12345"), ("Cursor", "58670")]
)
def test_the_other_joysticks_are_keys(name, keys):
    stick = CONTROLS.sticks[name]
    spectrum = running(read(0xF7FE) + read(0xEFFE, 1) + read(0x1F, 2) + "c30080")
    ways = (stick.left, stick.right, stick.down, stick.up, stick.fire)
    for way, key in zip(ways, keys, strict=True):
        assert video(run(spectrum, 1, way))[:3] == video(run(spectrum, 1, KEY[key]))[:3]


@pytest.mark.parametrize(("written", "issue_3", "issue_2"), [(0, 0, 0), (8, 0, 1), (16, 1, 1)])
def test_the_tape_input_echoes_the_speaker(written, issue_3, issue_2):
    program = write(0xFE, written) + read(0xFFFE)
    assert finding(program) >> 6 & 1 == issue_3
    assert finding(program, more=chunk(b"KEYB", b"\1\0\0\0\0")) >> 6 & 1 == issue_2


def test_paging_chooses_bank_and_rom_until_it_is_locked():
    top, rom = "3affff 320040", "3a0100 320040"
    assert [finding(write(0x7FFD, bank) + top, "128") for bank in range(8)] == list(range(8))
    assert finding(write(0x7FFD, 0x23) + write(0x7FFD, 4) + top, "128") == 3
    assert finding(write(0x7FFD, 3) + top, "48") == 0
    assert finding(write(0x7FFD, 0x10) + rom, "128") == finding(rom, "48") != finding(rom, "128")


def test_the_second_screen_is_bank_7():
    assert finding(write(0x7FFD, 0x0F) + "3e5a 3200c0", "128") == 0x5A
    assert finding(write(0x7FFD, 0x07) + "3e5a 3200c0", "128") == 0


def test_reading_the_paging_port_latches_the_bus():
    # In the border the bus holds FF: bank 7, shown and locked.
    assert finding(read(0x7FFD, 9) + write(0x7FFD, 0) + "3affff 3200c0", "128") == 7


def test_the_sound_chips_registers_read_back_without_their_unused_bits():
    program = "".join(write(0xFFFD, n) + write(0xBFFD, 255) + read(0xFFFD, n) for n in range(14))
    found = video(run(running(program + STOP, "128"), 1))[:14]
    assert list(found) == [255, 15] * 3 + [31, 255, 31, 31, 31, 255, 255, 15]
    assert finding(write(0xFFFD, 14) + read(0xFFFD), "128") == 0xBF
    assert finding(write(0xFFFD, 0) + write(0xBFFD, 5) + read(0xFFFD), "48") == 0xFF


@pytest.mark.parametrize(("model", "first", "line"), [("48", 14_338, 224), ("128", 14_364, 228)])
@pytest.mark.parametrize(("instruction", "length"), [("dbff", 11), ("ed78", 12)])
def test_the_floating_bus_carries_what_the_beam_fetches(model, first, line, instruction, length):
    screen = bytearray(6912)
    screen[0:4], screen[256], screen[6144:6148] = b"\1\2\3\4", 5, b"abcd"
    expected = {-1: 255, 0: 1, 1: 97, 2: 2, 3: 98, 4: 255, 8: 3, 11: 100, 128: 255, line: 5}
    for offset, value in expected.items():
        time = first + offset - (length - 1)  # A port is read in an instruction's last T.
        program = instruction + "320040"
        assert finding(program, model, screen=bytes(screen), time=time, bc=0x00FF) == value


@pytest.mark.parametrize(("model", "frame"), [("48", 69_888), ("128", 70_908)])
def test_a_tick_is_one_frame(model, frame):
    # Counts turns of 16 T in DE from one interrupt to the next, through an IM 2 vector at 80FF.
    program = bytearray(0x101)
    program[:10] = bytes.fromhex("fb 76 110000 fb 13 c30680")
    program[0x40:0x45] = bytes.fromhex("ed530040 c9")
    program[0xFF:] = b"\x40\x80"
    spectrum = run(running(program.hex(), model, im=2, i=0x80, time=100), 3)
    assert int.from_bytes(video(spectrum)[:2], "little") == pytest.approx(frame / 16, abs=6)
