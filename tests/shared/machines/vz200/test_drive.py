"""The disk drive.

disk.jsonl holds programs with the screen that Disk BASIC V1.2 gave for them, and the sectors that
it wrote. The disk held a program A and four bytes P.
"""

import json
import random
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.errors import BadData
from shared.machines.vz200 import disk, drive
from shared.machines.vz200.drive import Disk
from shared.machines.vz200.machine import RESET, VZ200
from shared.simulation import Event
from tests.shared.machines.vz200.rig import (
    basic,
    disk_with,
    finished,
    hold,
    needs_z80,
    rows,
    run_until,
    sectors_with,
    type_in,
)
from tests.shared.machines.vz200.test_state import assert_steps_like_a_restored_twin

RECORDED = [
    pytest.param(
        case,
        id=case["listing"][-40:],
        marks=needs_z80 if any(word in case["listing"] for word in ("USR", 'BRUN"R')) else (),
    )
    for case in map(json.loads, Path(__file__).with_name("disk.jsonl").read_text().splitlines())
]
WRITER = '10 OPEN"D",1:PR#"D",RND(99):CLOSE"D":OPEN"D",0:IN#"D",A:CLOSE"D":GOTO 10'


def with_drive(listing, sectors):
    machine = VZ200(Disk(sectors))
    machine._firmware.start(basic(listing))
    run_until(machine, machine.at_ready)
    return machine


def names(machine):
    return [entry.name.strip() for entry in disk.entries(machine.recording().disks[-1].sectors)]


def command(machine, text):
    hold(type_in(machine, f"CLS:{text}\n"), 5)
    run_until(machine, machine.at_ready)
    return rows(machine)[:-1]


@pytest.mark.parametrize("case", RECORDED)
def test_it_does_what_disk_basic_does(case):
    before = sectors_with(A='10 PRINT"HI"', P=(0x9000, b"\1\2\3\4"))
    machine = with_drive(f"0 CLS\n{case['listing']}", before)
    assert rows(machine) == case["screen"]
    after = machine.recording().disks[0].sectors
    written = {
        str(at): new.rstrip(b"\0").hex() for at, new in enumerate(after) if new != before[at]
    }
    assert written == case.get("written", {})


def test_its_words_are_variables_with_no_drive_and_where_they_name_no_file():
    listing = "10 CLS:DIRT=1:ERA=2:DRIVE=3:RENT=4:PRINT DIRT+ERA+DRIVE+RENT"
    assert rows(with_drive(listing, disk.BLANK))[0] == " 10"
    assert rows(finished(basic("10 CLS:DIR")))[0] == "?SYNTAX ERROR IN 10"


@needs_z80
def test_a_loader_can_move_the_top_of_memory_and_run_again():
    listing = """1 CLS:PRINT PEEK(30897)+256*PEEK(30898);A:A=1:IF PEEK(30898)<192 THEN 3
    2 POKE31148,195:POKE31149,245:POKE31150,54:POKE30898,189:POKE30862,4:POKE30863,64:X=USR(0)
    3 POKE31148,201"""
    assert rows(with_drive(listing, disk.BLANK)) == [" 48273  0", "READY"]  # As V1.2 gives.


def test_data_files_cannot_be_opened_at_the_prompt():
    assert command(VZ200(Disk(disk.BLANK)), 'OPEN"D",1') == ["?ILLEGAL DIRECT ERROR"]


def test_a_full_disk_or_directory_refuses_and_changes_nothing():
    machine = with_drive('10 BSAVE"A",0000,FFFE', disk.BLANK)
    assert command(machine, 'BSAVE"B",0000,7FFF') == ["?DISK FULL"]
    assert command(machine, "DIR:STATUS")[:2] == ["B:A", "103 RECORDS FREE"]
    full = sectors_with(**{f"F{n}": "1 END" for n in range(120)})
    assert command(VZ200(Disk(full)), 'SAVE"MORE"') == ["?DIRECTORY FULL"]
    assert "?DISK FULL IN 10" in rows(
        with_drive('10 BSAVE"A",0000,FFFE:OPEN"D",1:FOR I=1 TO 9999:PR#"D",I:NEXT', disk.BLANK)
    )


@pytest.mark.parametrize("link", [b"\1\0", b"\x28\0", b"\xff\xff"], ids=["circle", "off", "bad"])
def test_a_broken_chain_is_an_error(link):
    sectors = sectors_with(A="10 END")
    sectors = disk.changed(sectors, {16: sectors[16][:126] + link})
    assert command(VZ200(Disk(sectors)), 'LOAD"A"') == ["?DISK I/O ERROR"]


def test_a_snapshot_at_any_tick_holds_everything():
    first = disk_with(W=WRITER)
    assert_steps_like_a_restored_twin(VZ200(first), first, [0] * 40)


def test_going_back_undoes_writes_and_the_state_holds_only_what_changed():
    first = disk_with(W=WRITER, BULK=(0x8000, random.Random(1).randbytes(30000)))
    machine = VZ200(first, disks={first.key: first.sectors})
    start = machine.snapshot()
    later = hold(machine, 50).snapshot()
    assert b"D" in names(machine) and len(later) < len(VZ200().snapshot()) + 1000
    machine.restore(start)
    assert b"D" not in names(machine)
    assert hold(machine, 50).snapshot() == later


def test_a_disk_keeps_its_writes_while_another_is_in_and_through_a_reset():
    first, second = disk_with(A='10 PRINT"ONE"'), disk_with(B='10 PRINT"TWO"')
    machine = finished(first)
    command(machine, 'SAVE"MINE"')
    machine.insert_disk(second)
    assert command(machine, 'DIR:RUN"B"') == ["T:B", "TWO"]
    twin = VZ200(first)
    twin.restore(machine.snapshot())
    assert names(twin) == [b"B"]
    twin.step([0], [Event(RESET)])
    assert names(twin) == [b"A", b"MINE"]


def test_a_machine_gains_a_drive_with_its_first_disk_and_loses_it_on_going_back():
    machine = finished(basic("10 DIR"))
    without = machine.snapshot()
    machine.insert_disk(disk_with(B="10 END"))
    assert command(machine, "RUN") == ["T:B"]
    machine.restore(without)
    assert command(machine, "RUN") == ["?SYNTAX ERROR IN 10"]


def test_only_the_last_few_disks_stay_in_the_state():
    machine = VZ200()
    for number in range(drive.DISKS_MAX + 2):
        machine.insert_disk(disk_with(A=f"{number} END"))
        command(machine, 'ERA"A"')
    assert len(machine.recording().disks) == drive.DISKS_MAX
    machine.restore(machine.snapshot())


@pytest.mark.parametrize(
    "state",
    [
        [[], []],
        [[["../../x", 0, {}]], []],
        [[["0" * 12, 0, {640: bytes(128)}]], []],
        [[["0" * 12, 0, {1: b"short"}]], []],
        [[["0" * 12, 0, {}]], [[b"D", False, 1, 126]]],
    ],
)
def test_a_malformed_drive_is_refused(state):
    machine = VZ200(Disk(disk.BLANK))
    before = machine.snapshot()
    with pytest.raises(BadData):
        machine.restore(msgspec.msgpack.encode([*msgspec.msgpack.decode(before)[:-1], state]))
    assert machine.snapshot() == before


@given(st.lists(st.tuples(st.sampled_from([b"A", b"B", b"C"]), st.integers(0, 40000)), max_size=8))
def test_files_come_back_whole_and_give_back_their_room(saves):
    sectors, held = disk.BLANK, {}
    for letter, size in saves:
        name = disk.padded(letter)
        if held.pop(name, None) is not None:
            sectors = disk.erase(sectors, name)
        data = random.Random(size).randbytes(size)
        if size <= len(disk.free(sectors)) * 126 and disk.free(sectors):
            sectors, held[name] = disk.save(sectors, disk.File(disk.BINARY, name, 0, data)), data
    assert {entry.name: disk.read(sectors, entry).data for entry in disk.entries(sectors)} == held
    for name in held:
        sectors = disk.erase(sectors, name)
    assert len(disk.free(sectors)) == 624


def test_no_scribbled_disk_upsets_the_machine():
    dice, sound = random.Random(2), with_drive(WRITER[:-8], sectors_with(A="1 END"))
    uses = ['LOAD"A"', 'ERA"A":SAVE"Z"', 'OPEN"D",1:PR#"D",1', 'OPEN"D",0:IN#"D",A$', "DIR:STATUS"]
    for _ in range(60):
        sectors = [bytearray(held) for held in sound.recording().disks[0].sectors]
        for _ in range(6):
            place = dice.choice([10, 11, 15, 26, 27, 126, 127, dice.randrange(128)])
            sectors[dice.choice([0, 15, 16, 17])][place] = dice.choice([0, 1, 2, 39, 255])
        machine = with_drive(f"10 {dice.choice(uses)}", tuple(map(bytes, sectors)))
        machine.restore(machine.snapshot())
        assert rows(machine)[-1] == "READY"
