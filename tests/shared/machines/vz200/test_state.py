"""Snapshots, hostile programs and data, and life without the z80 package."""

import random
import subprocess
import sys

import msgspec
import pytest

from shared.errors import BadData
from shared.machines.vz200.basic import system
from shared.machines.vz200.keyboard import KEYS
from shared.machines.vz200.machine import VZ200
from shared.simulation import digest
from tests.reference import ROOT
from tests.shared.machines.vz200.rig import (
    basic,
    finished,
    hold,
    needs_z80,
    rows,
    type_in,
    variable,
    with_usr,
)

BUSY = """
    10 CLEAR 99:DIM A$(3):{A1}{9E}GOTO 90
    20 FOR I=1 TO 3:A$(I)=STR$(RND(99))+INKEY$:GOSUB 60:NEXT
    30 INPUT "N";N,B$:PRINT USING "##.# !";N;B$+"X":SOUND 9,1;0,1
    40 POKE 31500,48+RND(9):PRINT 1/0:RESTORE:GOTO 20
    60 READ D:PRINT A$(I),D;SQR(I):RETURN
    70 DATA 1,2.5,3D0
    90 {9F} NEXT
"""
POINTERS = [
    value for name, value in vars(system).items() if name.isupper() and 30720 < value < 31465
]


def wandering_keys(dice, ticks):
    choices = [0, 0, KEYS["RETURN"], KEYS["1"], KEYS[","], KEYS["A"]]
    return [keys for _ in range(ticks // 2) for keys in [dice.choice(choices)] * 2]


def assert_steps_like_a_restored_twin(machine, program, inputs):
    """The twin has remembered nothing, so no short cut can be hiding in the state."""
    for keys in inputs:
        twin = VZ200(program)
        twin.restore(machine.snapshot())
        machine.step([keys])
        twin.step([keys], shown=True)
        assert twin.snapshot() == machine.snapshot()
        twin.close()


@pytest.mark.parametrize(
    "listing",
    [
        BUSY,
        pytest.param(
            with_usr("01 00 10 cd 60 00 c9") + "2 PRINT USR(RND(9))+USR(1):GOTO 2", marks=needs_z80
        ),
    ],
    ids=["basic", "usr"],
)
def test_a_snapshot_at_any_tick_holds_everything(listing):
    program = basic(listing)
    inputs = wandering_keys(random.Random(1), 400)
    machine = VZ200(program)
    start = machine.snapshot()
    assert_steps_like_a_restored_twin(machine, program, inputs)
    assert not machine.at_ready()
    end = machine.snapshot()
    machine.restore(start)
    for keys in inputs:
        machine.step([keys])
    assert machine.snapshot() == end


@pytest.mark.parametrize("seed", range(60))
def test_no_well_formed_snapshot_breaks_later_steps(seed):
    dice, program = random.Random(seed), basic(BUSY)
    machine = hold(VZ200(program), dice.randrange(30))
    clock, latch, registers, state, ram = msgspec.msgpack.decode(machine.snapshot())
    ram = bytearray(dice.randbytes(len(ram)) if seed % 3 == 0 else ram)
    for _ in range(8):
        ram[dice.choice(POINTERS) + dice.randrange(2) - 0x7000] = dice.choice((0, 0x70, 0x7B, 255))
    for field in dice.sample(range(len(state)), 12):
        trial = state.copy()
        trial[field] = dice.choice(
            (
                True,
                dice.randbytes(40),
                dice.randrange(16) << 16 | dice.choice((0x7B00, 0xFFFF)),
                0xFFFF,
            )
        )
        try:
            machine.restore(msgspec.msgpack.encode([clock, latch, registers, trial, ram]))
            state = trial
        except BadData:
            pass
    machine.restore(msgspec.msgpack.encode([0, latch, registers, state, ram]))
    assert_steps_like_a_restored_twin(machine, program, wandering_keys(dice, 16))


def test_a_malformed_snapshot_is_refused_and_changes_nothing():
    machine = hold(VZ200(basic(BUSY)), 9)
    good = machine.snapshot()
    clock, latch, registers, state, ram = msgspec.msgpack.decode(good)
    for fields in (
        [-1, latch, registers, state, ram],
        [clock, 256, registers, state, ram],
        [clock, latch, b"\xff" * len(registers), state, ram],
        [clock, latch, registers[1:], state, ram],
        [clock, latch, registers, [2**30], ram],
        [clock, latch, registers, None, ram],
        [clock, latch, registers, state, ram[1:]],
    ):
        with pytest.raises(BadData):
            machine.restore(msgspec.msgpack.encode(fields))
    assert machine.snapshot() == good


@pytest.mark.parametrize(
    "expression",
    ["(" * 200 + "1" + ")" * 200, "1AND" * 200 + "1", "-" * 400 + "1", 'VAL("1")+' * 40 + "1"],
    ids=["brackets", "operators", "signs", "conversions"],
)
def test_a_statement_too_big_for_one_step_is_out_of_memory(expression):
    assert rows(finished(basic(f"10 CLS:A={expression}")))[0] == "?OUT OF MEMORY ERROR IN 10"


def test_a_far_off_data_item_is_sought_over_many_ticks():
    machine = VZ200(basic("10 READ A:END\n20 " + ":" * 20000 + "DATA 5"))
    pointer = hold(machine, 1).memory[system.DATA] + 256 * machine.memory[system.DATA + 1]
    assert pointer < 0x7AE9 + 1000
    assert variable(hold(machine, 200), "A") == 5


def test_links_that_run_in_a_circle_end_in_an_error():
    machine = finished(basic("10 CLS:POKE 31465,233:POKE 31466,122\n30 GOTO 20"))
    assert rows(machine)[0] == "?UNDEF'D STATEMENT ERROR IN 30"


WITHOUT_Z80 = """
import sys
sys.modules["z80"] = None
from shared.errors import Refused
from shared.simulation import digest
from tests.shared.machines.vz200.rig import *
print(digest(hold(type_in(VZ200(basic(sys.argv[1])), "1,A\\n"), 300, "Q").snapshot()).hex())
print(hold(VZ200(basic(with_usr("c9") + "2 X=USR(0)")), 9).notice())
for content in ({"program": machine_code("c9")}, {"rom": bytes(0x4000)}):
    try:
        VZ200(**content)
    except Refused as refusal:
        print(refusal)
"""


def test_without_z80_basic_has_the_same_digests_and_machine_code_gets_advice():
    command = [sys.executable, "-c", WITHOUT_Z80, BUSY]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    there, *advice = output.splitlines()
    here = hold(type_in(VZ200(basic(BUSY)), "1,A\n"), 300, "Q")
    assert there == digest(here.snapshot()).hex()
    assert len(advice) == 3
    assert all("zedcade build" in line for line in advice)
