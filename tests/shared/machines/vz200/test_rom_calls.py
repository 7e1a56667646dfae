"""The parts of the ROM that machine code borrows. The values are those that V2.0 gave."""

import random
import struct

import pytest

from shared.machines.vz200 import own_basic
from shared.machines.vz200.machine import VZ200
from tests.shared.machines.vz200.rig import (
    basic,
    disk_with,
    finished,
    hold,
    machine_code,
    needs_z80,
    poking,
    rows,
    run_until,
    type_in,
    variable,
)
from tests.shared.machines.vz200.test_machine_code import (
    CLS,
    LOOP,
    SAVE,
    listen,
    pitch,
    registers_after,
)
from tests.shared.machines.vz200.test_state import assert_steps_like_a_restored_twin

pytestmark = needs_z80

THREE = "21 03 00 cd cf 0a"  # To the accumulator, as a single.
MINUS_2_5 = "01 a0 82 11 00 00 cd b4 09 3e 04 32 af 78"
TWELVE = "01 40 84 11 00 00"  # In the registers.
SHOW = f"{CLS} cd bd 0f cd 75 2b c9"  # The accumulator.


def at_hl(text):
    """Code that points HL at `text`, for the start of a program."""
    return f"18 {len(text) + 1:02x} {text.hex()} 00 21 02 80"


def call(address):
    return f"cd {address & 0xFF:02x} {address >> 8:02x}"


@pytest.mark.parametrize(
    ("before", "answers"),
    [
        (f"{THREE} {TWELVE}", {0x716: 15, 0x713: 9, 0x847: 36, 0x8A2: 4, 0x13F7: 1728}),
        (f"{at_hl(bytes.fromhex('00004084'))} e5 {THREE} e1", {0x70B: 15, 0x710: 9, 0x9B1: 12}),
        ("11 0c 00 21 05 00", {0xBD2: 17, 0xBC7: 7, 0xBF2: 60, 0x2490: 2.4}),
        ("11 30 75 21 f0 d8", {0xBD2: 20000, 0xBC7: 40000, 0xBF2: -3e8}),
        (MINUS_2_5, {0x977: 2.5, 0x982: 2.5, 0x98A: -1, 0xB37: -3, 0xB26: -2, 0xA8A: -3}),
        (THREE, {0x1541: -0.989993, 0x1547: 0.14112, 0x15A8: -0.142547, 0x15BD: 1.24905}),
        (THREE, {0x809: 1.09861, 0x1439: 20.0855, 0x13E7: 1.73205}),
        (at_hl(b"-1.5,"), {0xE6C: -1.5, 0xE65: -1.5}),
        (at_hl(b"12\xcd3,7"), {0x2337: 15}),
    ],
)
def test_arithmetic(before, answers):
    for address, answer in answers.items():
        typed = "3e 02 32 af 78"  # The integer routines expect the type to say so already.
        shown = rows(
            finished(
                machine_code(f"{before} {typed * (before[:2] == '11')} {call(address)} {SHOW}")
            )
        )
        assert float(shown[0]) == pytest.approx(answer, abs=2e-6), hex(address)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (f"{THREE} {TWELVE} cd 0c 0a", {"a": 0xFF, "zero": 0}),
        (f"{THREE} 01 40 82 11 00 00 cd 0c 0a", {"a": 0, "zero": 1}),
        ("11 0c 00 21 05 00 cd 39 0a", {"a": 0xFF}),
        (f"{MINUS_2_5} cd 55 09", {"a": 0xFF, "carry": 1}),
        (f"{THREE} cd bf 09", {"bc": 0x8240, "de": 0}),
        (f"{THREE} cd a4 09 c1 d1", {"bc": 0x8240, "de": 0}),
        (f"{THREE} 21 00 a0 cd cb 09 21 00 a0 cd c2 09", {"bc": 0x8240, "hl": 0xA004}),
        (f"{THREE} e7", {"a": 1, "carry": 1, "zero": 0}),
        (at_hl(b"12\xcd3,7") + " cd 02 2b", {"de": 15, "hl": 0x8006, "zero": 1}),
        (at_hl(b"&300") + " cd 01 2b", {"de": 300, "a": 1, "zero": 0}),
        (at_hl(b"12\xcd3,7") + " cd 1c 2b", {"a": 15, "zero": 0}),
        (at_hl(b" 12\xcd3") + " cd 5a 1e", {"de": 12, "hl": 0x8005}),
        (at_hl(b"AB,") + " cd 0d 26", {"de": 0x7AEE, "hl": 0x8004}),
        (at_hl(b", 7") + " cf 2c", {"a": 0x37, "hl": 0x8004, "carry": 1}),
        ("f3 01 33 22 11 55 44 cd f4 2e", {"a": 0, "bc": 0x2233, "de": 0x4455, "hl": 0x7838}),
        ("01 33 22 21 55 44 cd 2b 00", {"a": 0, "bc": 0x2233, "de": 0x7815, "hl": 0x4455}),
        ("21 00 90 cd 59 1b 2a f9 78", {"hl": 0x9001}),
        ("11 c8 00 cd 83 1e 2a a0 78", {"hl": 0xFF37}),
        ("", {"a": 0x70, "zero": 1, "hl": 0x7839}),
    ],
)
def test_results_in_registers(code, expected):
    found = registers_after(code)
    assert {name: found[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("code", "screen"),
    [
        ("21 39 30 22 21 79 01 00 00 21 00 a0 e5 cd 2f 13 e1 cd 75 2b", ["12345"]),
        ("21 39 30 22 21 79 01 02 03 21 00 a0 e5 cd 2f 13 e1 cd 75 2b", ["1,2.345"]),
        ("3e 41 cd 3a 03 76 cd f9 20 76 cd f9 20 3e 42 cd 3a 03", ["A", "B"]),
        ("21 13 80 e5 21 00 a0 e5 1e 03 c3 4b 21 00 00 00 3e 41 cd 3a 03", ["   A"]),
        ("3e 41 cd 3a 03 cd 84 34", []),
        ("01 18 1a c3 ae 19", []),
        ("cd 2f 2f", []),
        ("21 00 80 cf 2c", ["?SYNTAX ERROR"]),
        ("1e 04 c3 a2 19", ["?RET'N WITHOUT GOSUB ERROR"]),
    ],
)
def test_what_is_printed(code, screen):
    assert rows(finished(machine_code(f"{CLS} {code} c9"))) == [*screen, "READY"]


@pytest.mark.parametrize("address", [0x002E, 0x0047])
def test_a_crash_restarts_the_machine(address):
    assert rows(finished(machine_code(f"{CLS} {call(address)}")))[1:] == ["BASIC V2.0", "", "READY"]


@pytest.mark.parametrize(
    ("address", "hl", "line"),
    [
        (0x053A, 0x79E8, b"AB"),
        (0x1BBD, 0x79E8, b"AB"),
        (0x1BB3, 0x79EA, b"AB"),
        (0x03E3, 0x79E7, b"XAB"),
    ],
)
def test_machine_code_takes_a_line(address, hl, line):
    program = machine_code(f"{CLS} 3e 58 cd 3a 03 76 {call(address)} {SAVE} {LOOP}")
    machine = hold(VZ200(program), 12)
    assert machine.wants_text()
    memory = hold(type_in(machine, "AC\bB \n"), 5).memory
    assert struct.unpack_from("<H", memory, 0x9005) == (hl,) and not memory[0x9007] & 1
    assert memory[hl + 1 : hl + 2 + len(line)] == line + b"\0"
    assert hold(hold(VZ200(program), 12), 60, "BREAK").memory[0x9007] & 1


@pytest.mark.parametrize(
    ("operation", "left", "point"), [(0x80, 0xDF, 0), (1, 0xCF, 0), (0, 0xFF, 4)]
)
def test_machine_code_plots(operation, left, point):
    plot = f"3e {operation:02x} f5 3e 05 f5 3e 02 21 00 a0 c3 50 01"
    code = f"3e ff 32 41 70 3e 29 32 00 a0 af 32 21 79 cd 13 80 {LOOP} {plot}"
    memory = hold(VZ200(machine_code(code)), 2).memory
    assert (memory[0x7041], memory[0x7921]) == (left, point)


@pytest.mark.parametrize(
    "code",
    [
        at_hl(b"16,1;16,9") + " cd f5 2b",
        "3e 10 32 d2 7a 3e 09 21 01 00 cd 0e 2c",
        "f3 2a ed 02 01 ff ff cd 5c 34",  # From the table, as compiled BASIC does.
    ],
)
def test_machine_code_plays_a_note(code):
    assert pitch(listen(VZ200(machine_code(f"{code} {LOOP}")), 25)) == pytest.approx(261, rel=0.01)


def test_machine_code_saves_under_a_name_that_it_took_earlier():
    code = at_hl(b'"AB"') + f" cd 8c 35 0e f2 cd 5b 35 3e 0d cd 11 35 {LOOP}"
    (block,) = hold(VZ200(machine_code(code)), 60).recording().blocks
    assert block.endswith(b"\xfe\xf2AB\0\r")


@pytest.mark.parametrize("code", ["21 42 38 cd f9 37", "cd e1 35"])
def test_machine_code_says_that_it_waits_for_the_tape(code):
    assert rows(hold(VZ200(machine_code(f"{code} {LOOP}")), 3))[-1] == "waiting"


def test_the_tables_of_lengths_and_shapes():
    peeks = "10 A=PEEK(805):B=PEEK(865+30):C=PEEK(15252+5*12):D=PEEK(15252+5*12+4)"
    machine = finished(basic(peeks))
    assert [variable(machine, name) for name in "ABCD"] == [6, 58, 0x80, 0xBF]  # An L.


def test_usr_into_the_rom_stirs_the_seed_stops_interrupts_and_counts_room():
    def after(statements, address):
        high, low = divmod(address, 256)
        return finished(basic(f"10 POKE30862,{low}:POKE30863,{high}:{statements}"))

    assert variable(after("FOR I=1 TO 9:X=USR(0):A=A+PEEK(30891):NEXT", 0x01D3), "A")
    assert variable(after('A$="AB"+"C":A=USR(A$)', 0x27D4), "A") == 47
    assert variable(after("A=USR(0)", 0x27C9), "A") == pytest.approx(33950, abs=50)
    machine = VZ200(basic("10 POKE30862,198:POKE30863,39:X=USR(0):FOR I=1 TO 1000:NEXT"))
    assert run_until(machine, machine.at_ready) == pytest.approx(50, abs=5)  # In place of 77.


RESTORE_TO_LINE = "cd 01 2b e5 cd 2c 1b 0b ed 43 ff 78 e1 c9"
DOUBLED = "cd 01 2b e5 eb 29 cd 9a 0a e1 c9"


def with_extension(code):
    return f"1 POKE31125,0:POKE31126,160:{poking(0xA000, code)}\n"


def test_a_program_can_give_the_ampersand_a_meaning():
    restoring = "2 X=&10+10:READ A\n10 DATA 1\n20 DATA 2"
    assert variable(finished(basic(with_extension(RESTORE_TO_LINE) + restoring)), "A") == 2
    doubling = "2 CLS:FOR I=1 TO 2:PRINT (&I)*100+(&I+2);:NEXT"
    assert rows(finished(basic(with_extension(DOUBLED) + doubling)))[0] == " 206  408"
    assert rows(finished(basic("10 CLS:PRINT &1")))[0].startswith("?DISK COMMAND")


def test_the_hook_before_ready_is_called():
    hook = f"{poking(0xA000, '3e 2a c3 3a 03')}:POKE31149,0:POKE31150,160:POKE31148,195"
    assert rows(finished(basic(f"1 CLS:{hook}"))) == ["*", "READY"]


def test_break_gets_past_a_ready_hook_that_is_not_served():
    machine = hold(VZ200(basic("1 POKE31149,52:POKE31150,18:POKE31148,195")), 5)
    assert "1234" in machine.notice() and hold(machine, 3, "BREAK").at_ready()


def test_darkness_turns_the_screen_over_in_mode_1_too():
    assert hold(VZ200(basic("10 MODE(1):POKE30744,1\n20 GOTO 20")), 9).memory[0x7000] == 0x40


def test_printing_from_machine_code_takes_the_roms_time():
    text = (b"A" * 25 + b"\r") * 8
    machine = VZ200(machine_code(f"21 07 80 cd a7 28 c9 {text.hex()} 00"))
    assert run_until(machine, machine.at_ready) == pytest.approx(25, abs=2)


@pytest.mark.parametrize(
    "program",
    [
        basic(with_extension(DOUBLED) + "2 A=&A/3+1:GOTO 2"),
        machine_code(at_hl(b"31,1;30,1") + f" cd f5 2b cd b3 1b {LOOP}"),
    ],
    ids=["extension", "notes and a line"],
)
def test_a_snapshot_at_any_tick_holds_everything(program):
    assert_steps_like_a_restored_twin(VZ200(program), program, [0] * 26 + [1, 1, 0, 0])


def test_no_registers_or_text_upset_an_entry_point():
    dice = random.Random(4)
    machine = VZ200(disk_with(A=(0x8000, bytes.fromhex(LOOP))))
    start, board = machine.snapshot(), machine._board
    for address in sorted(own_basic._SERVICES) * 3:
        machine.restore(start)
        text = bytes(dice.choices(b'0123456789,;:"&$(A)\xc1\xcd\xd1\0', k=12))
        for at in 0x7918, 0x9000, 0xFFF4:
            board.load(at, text)
        board.memory[0x78AF] = dice.choice([0, 2, 3, 4, 8])
        for name in "af", "bc", "de", "hl", "sp", "ix", "iy":
            value = dice.choice([0, 0x9000, 0x9000, 0xFFF4, 0xFFFF, dice.randrange(0x10000)])
            setattr(board.processor.registers, name, value)
        board.processor.jump(address)
        machine.restore(hold(machine, 1).snapshot())
