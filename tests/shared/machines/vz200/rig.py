"""Building and driving machines, for the tests."""

import re

import pytest

from shared.machines.vz200 import disk, processor
from shared.machines.vz200.basic import numbers, system
from shared.machines.vz200.basic.tokens import PROGRAM_START, link, tokenise
from shared.machines.vz200.basic.variables import name_of
from shared.machines.vz200.drive import Disk
from shared.machines.vz200.game import CONTROLS
from shared.machines.vz200.machine import VZ200
from shared.machines.vz200.vzfile import VzFile

needs_z80 = pytest.mark.skipif(not processor.installed(), reason="z80 is not installed")


def basic(listing):
    """`{A1}` in the listing is a token that cannot be typed."""
    lines = {}
    for number, text in re.findall(r"(?m)^ *(\d+) ?(.*)", listing):
        raw = re.sub(r"\{(\w\w)\}", lambda code: chr(int(code[1], 16)), text)
        lines[int(number)] = tokenise(raw.encode("latin-1"))
    return VzFile("TEST", True, PROGRAM_START, link(lines))


def machine_code(code, address=0x8000):
    return VzFile("TEST", False, address, bytes.fromhex(code))


def poking(address, code):
    """BASIC statements that put machine code in memory."""
    start = address - 0x10000 if address >= 0x8000 else address
    return ":".join(f"POKE{at},{byte}" for at, byte in enumerate(bytes.fromhex(code), start))


def with_usr(code):
    """Line 1 of a program, which makes `code` its USR routine."""
    return f"1 POKE30862,0:POKE30863,160:{poking(0xA000, code)}\n"


def hold(machine, ticks, *keys):
    for _ in range(ticks):
        machine.step([CONTROLS.keys[key] for key in keys])
    return machine


def run_until(machine, condition, *keys, limit=7000):
    """Gives the ticks that it took."""
    for tick in range(limit):
        if condition():
            return tick
        hold(machine, 1, *keys)
    raise AssertionError(f"not within {limit} ticks: {rows(machine)}")


def finished(program):
    machine = VZ200(program)
    run_until(machine, machine.at_ready)
    return machine


def variable(machine, name):
    """The value of a simple single-precision variable, or None if it is not set."""
    variables = machine._firmware.basic.variables
    address, _ = variables.search(name_of(name.encode(), numbers.SINGLE))
    return numbers.READERS[numbers.SINGLE](machine.memory, address) if address else None


def type_in(machine, text):
    """As the window types."""
    for character in text:
        for chord in CONTROLS.typed[character]:
            run_until(machine, machine.wants_text)
            for _ in range(CONTROLS.hold_ticks):
                machine.step([chord])
            hold(machine, CONTROLS.gap_ticks)
    return machine


def rows(machine):
    """The screen's text, without a blinking cursor or trailing blanks."""
    saved = machine.snapshot()
    if machine.wants_text():
        cursor = int.from_bytes(machine.memory[system.CURSOR : system.CURSOR + 2], "little")
        machine.poke(cursor, machine.memory[system.UNDER_CURSOR])
    text = "\n".join(row.rstrip() for row in machine.report()["screen"])
    machine.restore(saved)
    return text.rstrip().split("\n")


def session(listing, typed="", rom=None):
    """The screen after running a listing and typing at it."""
    machine = type_in(VZ200(basic(listing), rom), typed)
    run_until(machine, machine.wants_text if typed else machine.at_ready)
    screen = rows(hold(machine, 40 if typed else 0))
    machine.close()
    return screen


def sectors_with(**files):
    """A disk with a file for each listing, or for each address and its bytes."""
    sectors = disk.BLANK
    for name, held in files.items():
        kind = disk.BASIC if isinstance(held, str) else disk.BINARY
        address, data = basic(held)[2:] if kind == disk.BASIC else held
        sectors = disk.save(sectors, disk.File(kind, disk.padded(name.encode()), address, data))
    return sectors


def disk_with(**files):
    """It starts with its first file."""
    return Disk(sectors_with(**files), disk.padded(next(iter(files)).encode()))
