"""The Z80, the ROM entry points that our BASIC serves, and a user's own ROM."""

import numpy as np
import pytest

from shared.errors import BadData
from shared.machines.vz200.machine import VZ200
from shared.sound import SAMPLE_RATE
from tests.shared.machines.vz200.rig import (
    basic,
    finished,
    hold,
    machine_code,
    needs_z80,
    poking,
    rows,
    run_until,
    variable,
    with_usr,
)

pytestmark = needs_z80

LOOP = "18 fe"  # JR to itself.
SAVE = "32 00 90  ed 43 01 90  ed 53 03 90  22 05 90  f5 e1 22 07 90"  # A, BC, DE, HL, AF at 9000.
CLS = "cd c9 01"


def registers_after(code, *keys):
    memory = hold(VZ200(machine_code(f"{code} {SAVE} {LOOP}")), 12, *keys).memory
    bc, de, hl = (memory[at] | memory[at + 1] << 8 for at in (0x9001, 0x9003, 0x9005))
    flags = memory[0x9007]
    return dict(a=memory[0x9000], bc=bc, de=de, hl=hl, carry=flags & 1, zero=flags >> 6 & 1)  # noqa: C408


def listen(machine, ticks):
    def tick():
        machine.step([0], shown=True)
        return machine.sound()

    return np.concatenate([tick() for _ in range(ticks)])


def pitch(samples):
    spectrum = np.abs(np.fft.rfft(samples - samples.mean(), SAMPLE_RATE))
    return int(spectrum.argmax())


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("21 34 12 11 34 12 df", {"zero": 1, "carry": 0, "hl": 0x1234}),
        ("21 33 12 11 34 12 cd 90 1c", {"zero": 0, "carry": 1}),
        ("21 00 13 11 34 12 df", {"zero": 0, "carry": 0}),
        ("18 03 20 20 37  21 01 80 d7", {"a": 0x37, "hl": 0x8004, "carry": 1, "zero": 0}),
        ("18 01 3a  21 01 80 cd 78 1d", {"a": 0x3A, "carry": 0, "zero": 1}),
        ("18 01 2c  21 01 80 d7", {"a": 0x2C, "carry": 0, "zero": 0}),
        ("18 01 00  21 01 80 d7", {"carry": 0, "zero": 1}),
        ("01 10 00 cd 60 00", {"a": 0, "bc": 0}),
        ("3e 41 01 01 02 21 03 04 cd 3a 03", {"a": 0x41, "bc": 0x0201, "hl": 0x0403}),
        ("18 02 41 00  21 02 80 cd 75 2b", {"a": 0, "hl": 0x8003}),
        ("21 fe ff cd 9a 0a 21 00 00 cd 7f 0a", {"hl": 0xFFFE}),
        ("01 40 82 11 00 00 cd b4 09 3e 04 32 af 78 cd 7f 0a", {"hl": 3, "de": 0x8240}),
        ("21 e8 03 cd 9a 0a cd c9 14 cd 7f 0a", {"hl": 23}),
        ("cd f4 2e", {"a": 0}),
        ("37 cd e8 3a", {"carry": 0}),
        ("3e 00 32 00 10 3a 00 40", {"a": 0xFF}),
    ],
)
def test_entry_points_leave_their_results_in_registers(code, expected):
    found = registers_after(code)
    assert {name: found[name] for name in expected} == expected


def test_entry_points_read_the_keys():
    assert registers_after("cd f4 2e", "Q")["a"] == ord("Q")
    found = registers_after("01 34 12 cd 2b 00", "SHIFT", "1")
    assert (found["a"], found["bc"]) == (ord("!"), 0x1234)
    assert registers_after("cd e8 3a", "BREAK")["carry"] == 1
    waiting = hold(VZ200(machine_code(f"cd 49 00 {SAVE} {LOOP}")), 10)
    assert waiting.memory[0x9000] == 0
    assert hold(waiting, 2, "Z").memory[0x9000] == ord("Z")


@pytest.mark.parametrize(
    ("code", "screen"),
    [
        (f"18 04 48 49 22 58 {CLS} 21 02 80 cd a7 28 c9", ["HI", "READY"]),
        (f"18 04 48 22 49 00 {CLS} 21 02 80 cd 75 2b c3 19 1a", ['H"I', "READY"]),
        (f"{CLS} 3e 2a cd 2a 03 21 39 30 cd af 0f c3 cc 06", ["*12345", "READY"]),
        (f"{CLS} 21 fb ff cd 9a 0a cd bd 0f cd 75 2b c9", ["-5", "READY"]),
    ],
)
def test_entry_points_print(code, screen):
    assert rows(finished(machine_code(code))) == screen


def test_entry_points_manage_the_program():
    assert rows(finished(basic(with_usr("cd 4a 1b c3 19 1a") + "2 X=USR(0)"))) == ["READY"]
    emptied = finished(basic(with_usr("cd 4d 1b c3 19 1a") + "2 X=USR(0)"))
    assert emptied.memory[0x7AE9:0x7AEB] == b"\0\0"
    cleared = finished(basic(with_usr("cd 5d 1b c3 19 1a") + "2 A=1:X=USR(0)"))
    assert variable(cleared, "A") is None
    relinking = with_usr("c3 f8 1a") + "2 POKE31465,1:X=USR(0):GOTO 4\n3 A=7:END\n4 GOTO 3"
    assert variable(finished(basic(relinking)), "A") == 7
    assert rows(finished(machine_code(f"{CLS} c7")))[1:] == ["BASIC V2.0", "", "READY"]


@pytest.mark.parametrize("start", ["c3 e9 36", "21 e8 7a c3 1e 1d"])
def test_machine_code_can_start_the_basic_program(start):
    program = with_usr(start) + "2 N=PEEK(-1000):POKE-1000,7:IF N=0 THEN X=USR(0)"
    assert variable(finished(basic(program)), "N") == 7


def test_a_call_that_is_not_served_stops_with_its_address():
    machine = hold(VZ200(machine_code("cd 34 12")), 3)
    assert "1234" in machine.notice()
    assert "--rom" in machine.notice()
    assert hold(machine, 3, "BREAK").at_ready()


def test_usr_may_stand_anywhere_in_an_expression_and_take_many_frames():
    slow_double = "cd 7f 0a 29 01 00 20 cd 60 00 c3 9a 0a"
    machine = VZ200(
        basic(with_usr(slow_double) + "2 CLS:PRINT 1+USR(USR(3))*USR(RND(1000));RND(1000)")
    )
    assert run_until(machine, machine.at_ready) > 15
    assert rows(machine)[0] == " 553  463"


@pytest.mark.parametrize("way_out", ["c9", "e1 c3 d5 2e"])
def test_the_hook_is_called_at_each_interrupt_while_basic_runs(way_out):
    hook = f"21 00 90 34 01 00 02 cd 60 00 {way_out}"  # Counts, and outlasts field sync.
    setup = f"{poking(0xA000, hook)}:POKE30846,0:POKE30847,160:POKE30845,195"
    machine = hold(VZ200(basic(f"1 {setup}\n2 N=N+1:GOTO 2")), 10)
    calls, passes = machine.memory[0x9000], variable(machine, "N")
    hold(machine, 50)
    assert machine.memory[0x9000] - calls == 50
    assert variable(machine, "N") > passes + 50


def test_field_sync_shows_in_bit_7_once_a_frame():
    counting = "f3 21 00 90  3a 00 68 07 38 fa  3a 00 68 07 30 fa  34 18 f1"
    machine = hold(VZ200(machine_code(counting)), 2)
    before = machine.memory[0x9000]
    assert hold(machine, 30).memory[0x9000] - before == 30


@pytest.mark.parametrize(
    ("program", "hertz"),
    [
        (basic("10 SOUND 16,9"), 261),
        (basic("10 SOUND 31,9"), 622),
        (machine_code("f3 21 64 00 01 ff ff cd 5c 34"), 3_579_500 / (52 * 100 + 147)),
        (machine_code("f3 cd 50 34 18 fb"), 423),
        (machine_code("f3 3e 20 ee 21 32 00 68 06 00 10 fe 18 f5"), 3_579_500 / 2 / 3362),
    ],
)
def test_the_speaker_plays_in_tune(program, hertz):
    assert pitch(listen(VZ200(program), 25)) == pytest.approx(hertz, rel=0.01)


def test_a_rest_is_silent():
    assert not listen(VZ200(basic("10 SOUND 0,9")), 10).any()


def test_a_users_rom_runs_on_the_same_hardware():
    # Copies a keyboard row to the screen and to ROM, and counts interrupts.
    main = "31 00 90 ed 56 fb  3e 18 32 00 68  3a fe 68 32 00 70 32 00 00 18 f5"
    interrupt = "21 01 70 34 06 00 10 fe 10 fe 10 fe fb c9"
    rom = (bytes.fromhex(main).ljust(0x38) + bytes.fromhex(interrupt)).ljust(0x4000)
    machine = VZ200(rom=rom)
    before = machine.memory[0x7001]
    hold(machine, 5, "Q")
    assert machine.memory[0x7000] & 0x3F == 0x2F
    assert machine.memory[0x7001] - before == 5
    assert machine.memory[0] == 0x31
    assert machine.report()["latch"] == 0x18
    assert not machine.at_ready()


def test_a_rom_that_cannot_serve_is_refused():
    with pytest.raises(BadData, match="16,384 bytes"):
        VZ200(rom=bytes(100))
    with pytest.raises(BadData, match="READY"):
        VZ200(basic("10 END"), rom=bytes(0x4000))
    with pytest.raises(BadData, match="ROM"):
        VZ200(rom=bytes(0x4000)).restore(VZ200().snapshot())
