"""The tape recorder and the printer.

devices.jsonl holds programs with the screen, tape and printing that the V2.0 ROM gave for them.
"""

import json
import random
from pathlib import Path

import msgspec
import pytest

from shared.errors import BadData
from shared.machines.vz200 import casfile, vzfile
from shared.machines.vz200.machine import RESET, VZ200
from shared.simulation import Event
from tests.shared.machines.vz200.rig import (
    basic,
    finished,
    hold,
    machine_code,
    needs_z80,
    rows,
    run_until,
    type_in,
)
from tests.shared.machines.vz200.test_state import assert_steps_like_a_restored_twin

LEADER = b"\x80" * 255
RECORDED = [
    pytest.param(
        case, id=case["listing"][-40:], marks=needs_z80 if "USR" in case["listing"] else ()
    )
    for case in map(
        json.loads, Path(__file__).with_name("devices.jsonl").read_text("utf-8").splitlines()
    )
]


def numbers(machine):
    return [row.strip() for row in rows(machine) if row.startswith(" ")]


def tape_of(machine):
    return b"".join(machine.recording().blocks)


@pytest.mark.parametrize("case", RECORDED)
def test_it_does_what_the_rom_does(case):
    tape = b"".join(LEADER + bytes.fromhex(block) for block in case.get("tape", ()))
    if b"\xfe\xf1" in tape and needs_z80.args[0]:
        pytest.skip("z80 is not installed")
    machine = hold(VZ200(basic(case["listing"]), tape=tape), 120)
    hold(type_in(machine, case.get("typed", "")), 60)
    blocks, _, printout, _ = machine.recording()
    assert rows(machine) == case["screen"]
    assert [block.lstrip(b"\x80").hex() for block in blocks] == case.get("saved", [])
    assert printout.decode() == case.get("printed", "")


def test_data_comes_back_from_the_tape():
    listing = '10 A=42\n20 PRINT#"HI",A\n30 A=0:PRINT "SAVED"\n40 INPUT#"HI",A\n50 PRINT "GOT";A'
    assert "GOT 42" in rows(finished(basic(listing)))


def test_a_typed_program_is_saved_and_loaded_by_name_or_as_the_newest():
    machine = type_in(VZ200(), '1 PRINT 1\nCSAVE"A"\n1 PRINT 2\nCSAVE"A"\n1 PRINT 3\nCSAVE"AB"\n')
    assert numbers(hold(type_in(machine, 'NEW\nCRUN"A"\n'), 30)) == ["2"]
    assert numbers(hold(type_in(machine, "NEW\nCRUN\n"), 30)) == ["3"]
    assert vzfile.read(tape_of(machine)) == basic("1 PRINT 1")._replace(name="A")


def test_a_program_in_parts_runs_its_next_part():
    typed = '1 CRUN\nCSAVE"A"\n1 PRINT 2\nCSAVE"B"\n1 PRINT 3\nCSAVE"C"\nNEW\nCRUN"A"\n'
    assert numbers(hold(type_in(VZ200(), typed), 40)) == ["2"]


SERIES = """
    10 INPUT N:IF N=0 THEN 30
    20 PRINT#"D",N:FOR I=1 TO N:PRINT#"D",N*10+I:NEXT:GOTO 10
    30 POKE30796,1:CLS:INPUT#"D",N:FOR I=1 TO N:INPUT#"D",A:PRINT A:NEXT:GOTO 10
"""


def test_the_newest_series_of_records_is_read_in_order_now_and_next_week():
    machine = hold(type_in(VZ200(basic(SERIES)), "3\n2\n0\n"), 60)
    assert numbers(machine) == ["21", "22"]
    assert numbers(hold(type_in(machine, "0\n"), 60)) == ["21", "22"]
    later = VZ200(basic(SERIES), tape=tape_of(machine))
    assert numbers(hold(type_in(later, "0\n"), 60)) == ["21", "22"]


def test_a_key_between_two_saves_makes_the_second_replace_the_first():
    listing = """
        10 PRINT#"D",1
        20 IF INKEY$="" THEN 20
        30 PRINT#"D",2:INPUT#"D",A:PRINT A:GOTO 40
        40 END
    """
    assert numbers(hold(hold(hold(VZ200(basic(listing)), 50), 3, "A"), 30)) == ["2"]


@pytest.mark.parametrize("statement", ['CLOAD"B"', 'CRUN"B"', 'VERIFY"B"', 'INPUT#"A",A'])
def test_what_is_not_on_the_tape_is_said_and_break_gets_out(statement):
    machine = hold(VZ200(basic(f'10 CSAVE"A":{statement}')), 50)
    assert "not on the tape" in machine.notice()
    assert hold(hold(machine, 1, "BREAK"), 5).at_ready()
    assert not machine.notice()


def test_reset_leaves_the_tape_and_the_paper():
    machine = finished(basic('10 LPRINT"A":CSAVE"A"'))
    machine.step([0], [Event(RESET)])
    run_until(machine, machine.at_ready)
    assert machine.recording()[1:3] == (2, b"A\nA\n")


def test_a_snapshot_at_any_tick_holds_the_tape_and_the_paper():
    program = basic('10 FOR I=1 TO 3:PRINT#"D",I,SQR(I):NEXT:INPUT#"D",A,B:LPRINT A,B:GOTO 10')
    machine = VZ200(program)
    assert_steps_like_a_restored_twin(machine, program, [0] * 100)
    assert machine.recording().printout.startswith(b" 1               1 \n")


def test_a_malformed_recording_is_refused_and_changes_nothing():
    machine = finished(basic('10 LPRINT"A":CSAVE"A"'))
    good = machine.snapshot()
    *rest, recorder, head = msgspec.msgpack.decode(good)
    block = recorder[0][0]
    for field, value in (
        *((0, [bad]) for bad in (b"", block[:-30], block + bytes(300_000))),
        *((1, 0), (2, 1), (4, b"\xff"), (4, b"\x1b[2J"), (4, b"A" * 200_000)),
    ):
        changed = [*recorder[:field], value, *recorder[field + 1 :]]
        with pytest.raises(BadData):
            machine.restore(msgspec.msgpack.encode([*rest, changed, head]))
    assert machine.snapshot() == good


def stand_in_rom(code):
    """Our own few instructions, in a ROM that has the real one's mark."""
    return (bytes.fromhex(code).ljust(0x3842, b"\0") + b"WAITING").ljust(0x4000, b"\0")


@needs_z80
def test_a_users_rom_reaches_the_recorder_and_the_printer():
    sent = casfile.opening(casfile.DATA, b"A") + b"7\r"
    send = f"31 00 90 21 00 80 01 {len(sent) & 255:02x} 01 7e cd1135 23 0b 78 b1 20f6"
    read_and_print = "af 32 9d 7a cde735 cd7537 4f cd8d05 18fe"
    program = machine_code("c3 02 00")._replace(address=0x7FFD)
    program = program._replace(image=program.image + sent)
    machine = hold(VZ200(program, stand_in_rom("18fe" + send + read_and_print)), 20)
    (block,), _, printout, _ = machine.recording()
    assert (block.lstrip(b"\x80"), printout) == (b"\xfe\xfe\xfe\xfe\xfe\xf2A\x007\r", b"7")


@pytest.mark.parametrize("seed", range(20))
def test_a_damaged_cassette_is_refused_or_read_whole(seed):
    dice = random.Random(seed)
    data = bytearray(tape_of(finished(basic('10 CSAVE"A":PRINT#"B",1:PRINT#"B",2:CSAVE'))))
    for _ in range(20):
        data[dice.randrange(len(data))] = dice.choice(b"\0\x80\xfe\xf0\xff")
        tape = bytes(data[: dice.choice((len(data), dice.randrange(len(data))))])
        try:
            blocks = casfile.FORMAT.split(tape)
        except BadData:
            continue
        assert b"".join(blocks) == tape and all(map(casfile.FORMAT.is_block, blocks))
        hold(VZ200(basic('10 INPUT#"B",A:CRUN'), tape=tape), 8).close()
