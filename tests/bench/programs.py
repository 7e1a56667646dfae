"""Two small games in machine code, and the matches that the benchmarks play.

Each frame, both games scan the whole keyboard, move sixteen sprites, scroll part of the screen
and sound a note. They do the same work whatever is pressed, so a bare run is a fair baseline.
"""

import random
import re

from skoolkit.z80 import Assembler

from shared import catalogue
from shared.machines.vz200 import vzfile
from shared.simulation import TICKS_PER_SECOND
from tests.shared.machines.spectrum.builders import banks, load, machine_code, szx, tap

START = 0x8000
KEY_CHANGES_PER_SECOND = 5

# Each sprite is a byte at $9000 upwards: its place. It is drawn with XOR, so twice rubs it out.
_SPRITES = """
    sprites: LD IX,$9000 / LD B,16
    sprite:  CALL draw / LD A,(keys) / AND 1 / ADD A,B / ADD A,(IX+0) / LD (IX+0),A / CALL draw
             INC IX / DJNZ sprite / RET
    keys:    DEFB 0
"""

_SPECTRUM = """
             LD HL,$FE00 / LD DE,$FE01 / LD BC,256 / LD (HL),$FD / LDIR
             LD A,$C3 / LD ($FDFD),A / LD HL,wake / LD ($FDFE),HL
             LD A,$FE / LD I,A / IM 2 / EI
    frame:   HALT
             LD BC,$FEFE / LD E,$FF
    row:     IN A,(C) / AND E / LD E,A / RLC B / JR C,row
             IN A,($1F) / LD D,A / XOR E / LD (keys),A
             LD A,D / RRCA / RRCA / RRCA / AND 2 / OUT ($FE),A / LD (border),A
             CALL sprites
             LD HL,$5A01 / LD DE,$5A00 / LD BC,255 / LDIR / LD A,R / LD (DE),A
             LD A,(border) / LD C,10
    note:    XOR $10 / OUT ($FE),A / LD B,60
    hold:    DJNZ hold / DEC C / JR NZ,note
             JP frame
    wake:    EI / RET
    draw:    LD H,$48 / LD L,(IX+0)
    line:    LD A,(HL) / XOR H / LD (HL),A / INC H / LD A,H / CP $50 / JR NZ,line / RET
    border:  DEFB 0
"""

# It paces itself with a delay, since a bare processor has no field sync to wait for.
_VZ = """
             DI
    frame:   LD HL,$68FE / LD A,$FF
    row:     AND (HL) / RLC L / JR C,row
             LD E,A / IN A,($2E) / AND E / LD (keys),A
             CALL sprites
             LD HL,$7701 / LD DE,$7700 / LD BC,255 / LDIR / LD A,R / LD (DE),A
             LD A,$28 / LD C,10
    note:    XOR $21 / LD ($6800),A / LD B,60
    hold:    DJNZ hold / DEC C / JR NZ,note
             LD BC,1600
    rest:    DEC BC / LD A,B / OR C / JR NZ,rest
             JP frame
    draw:    LD H,$70 / LD L,(IX+0)
    line:    LD A,(HL) / XOR H / LD (HL),A / INC H / LD A,H / CP $77 / JR NZ,line / RET
"""


def assemble(source):
    """Instructions are split by lines and slashes. A line may start with a label."""
    labels = dict.fromkeys(re.findall(r"(\w+):", source))
    for _ in range(2):  # The first pass finds where the labels are.
        code = b""
        for statement in re.split(r"[/\n]", source):
            label, _, instruction = statement.strip().rpartition(":")
            here = START + len(code)
            if label:
                labels[label] = here
            if instruction:
                parts = re.split(r"([a-z]+)", instruction.strip())
                parts[1::2] = (str(labels[name] or here) for name in parts[1::2])
                assembled = Assembler().assemble("".join(parts), here)
                assert assembled, instruction
                code += bytes(assembled)
    return code


SPECTRUM_GAME = assemble(_SPECTRUM + _SPRITES)  # Its border is red while fire is held.
VZ_GAME = assemble(_VZ + _SPRITES)
RAM_LOOP = assemble("""
             LD H,$90
    loop:    LD A,(HL) / ADD A,L / LD (HL),A / INC L / JR loop
""")

# They do nothing but read a port, as a menu that waits for a key or a game that waits for the beam.
KEY_POLL = assemble("""
             DI
    loop:    XOR A / IN A,($FE) / CPL / AND 31 / JR loop
""")
BUS_POLL = assemble("""
             DI
    loop:    XOR A / IN A,($FF) / INC A / JR loop
""")

_WHITE_PAPER = bytes(6144) + b"\x38" * 768
CONTENT = {
    "spectrum": {"program": load(szx(banks(SPECTRUM_GAME, _WHITE_PAPER)))},
    "vz200": {"program": vzfile.write(vzfile.VzFile("GAME", False, START, VZ_GAME))},
}


def snapshot_of(code):
    return {"program": load(szx(banks(code, _WHITE_PAPER)))}


def tape_of(code):
    """It loads within a few ticks."""
    return {"program": load(tap(machine_code(code)))}


def recipe(game, seats=1, mode="shared", content=None, **options):
    return catalogue.find(game).recipe(
        mode=mode, seats=seats, seed=1, options=options, content=content or CONTENT.get(game)
    )


class Thumb:
    """Moves a game's stick at five random ticks of every second."""

    def __init__(self, game, seed):
        self._dice = random.Random(seed)
        stick = next(iter(catalogue.find(game).controls.sticks.values()))
        self._choices = sorted({0, *stick})
        self._held = 0
        self._second = []  # Whether each tick that is left of it brings a change.

    def change(self):
        """The keys from this tick on, or None if they stay as they are."""
        if not self._second:
            self._second = [tick < KEY_CHANGES_PER_SECOND for tick in range(TICKS_PER_SECOND)]
            self._dice.shuffle(self._second)
        if not self._second.pop():
            return None
        self._held = self._dice.choice([bits for bits in self._choices if bits != self._held])
        return self._held
