"""What the Z80 finds in place of the ROM, written afresh from what the ROM is seen to do.

These are the routines that must be quick or keep exact time. The processor stops at any other
address, for `entry_points` and its like.
"""

import hashlib
import re
from functools import cache

from shared.machines.vz200.basic import notes
from shared.machines.vz200.board import ROM_BYTES
from shared.machines.vz200.font import GLYPHS

INTERRUPT = 0x0038
HOUSEKEEPING = 0x2ED2
NEXT_CHARACTER = 0x1D78
EXPECT = 0x3E00
KEY_DOWN = 0x3FF8  # Holds the character that is down, so that polling needs no Python.
_SHAPES = 0x3B94

_LISTING = """
    # Jump to the next two.
    0010 C3 78 1D    JP   1D78
    0018 C3 90 1C    JP   1C90

    # Step HL to the next non-blank. Carry for a digit; zero for a colon or 00.
    1D78 23          INC  HL
    1D79 7E          LD   A,(HL)
    1D7A FE 20       CP   20
    1D7C 28 FA       JR   Z,1D78
    1D7E FE 30       CP   30
    1D80 38 03       JR   C,1D85
    1D82 FE 3A       CP   3A
    1D84 C9          RET
    1D85 B7          OR   A
    1D86 C9          RET

    # Compare HL with DE.
    1C90 7C          LD   A,H
    1C91 BA          CP   D
    1C92 C0          RET  NZ
    1C93 7D          LD   A,L
    1C94 BB          CP   E
    1C95 C9          RET

    # The interrupt: the hook, then the housekeeping at 2ED2.
    0038 F5 C5 D5 E5 PUSH AF BC DE HL
    003C C3 CF 2E    JP   2ECF
    2ECF CD 7D 78    CALL 787D
    2ED5 E1 D1 C1 F1 POP  HL DE BC AF
    2ED9 FB          EI
    2EDA C9          RET

    # Wait for 26 T-states, BC times.
    0060 0B          DEC  BC
    0061 79          LD   A,C
    0062 B0          OR   B
    0063 20 FB       JR   NZ,0060
    0065 C9          RET

    # The key that is down, after as long as a scan takes. 002B keeps BC, and 0049 waits for one.
    2EF4 06 12       LD   B,12
    2EF6 10 FE       DJNZ 2EF6
    2EF8 3A F8 3F    LD   A,(3FF8)
    2EFB B7          OR   A
    2EFC C8          RET  Z
    2EFD 06 40       LD   B,40
    2EFF 10 FE       DJNZ 2EFF
    2F01 C9          RET
    002B C3 30 3F    JP   3F30
    3F30 C5          PUSH BC
    3F31 06 14       LD   B,14
    3F33 10 FE       DJNZ 3F33
    3F35 CD F4 2E    CALL 2EF4
    3F38 C1          POP  BC
    3F39 C9          RET
    0049 CD 2B 00    CALL 002B
    004C 28 FB       JR   Z,0049
    004E C9          RET

    # The key beep, and a tone of BC cycles that each take 52 HL + 147 T-states.
    3450 C3 00 3F    JP   3F00
    3F00 E5          PUSH HL
    3F01 21 A0 00    LD   HL,00A0
    3F04 01 06 00    LD   BC,0006
    3F07 CD 5C 34    CALL 345C
    3F0A E1          POP  HL
    3F0B C9          RET
    345C 3A 3B 78    LD   A,(783B)
    345F 57          LD   D,A
    3460 CD 69 34    CALL 3469
    3463 0B          DEC  BC
    3464 78          LD   A,B
    3465 B1          OR   C
    3466 20 F8       JR   NZ,3460
    3468 C9          RET

    # One cycle, with the latch's value in D.
    3469 C3 10 3F    JP   3F10
    3F10 7A          LD   A,D
    3F11 EE 21       XOR  21
    3F13 32 00 68    LD   (6800),A
    3F16 E5          PUSH HL
    3F17 2B 7D B4    DEC  HL; LD A,L; OR H
    3F1A 20 FB       JR   NZ,3F17
    3F1C E1          POP  HL
    3F1D 7A          LD   A,D
    3F1E 32 00 68    LD   (6800),A
    3F21 E5          PUSH HL
    3F22 2B 7D B4    DEC  HL; LD A,L; OR H
    3F25 20 FB       JR   NZ,3F22
    3F27 E1          POP  HL
    3F28 00          NOP
    3F29 C9          RET
"""

# Laid over that from rules 2 on. A saved game may be in the middle of a routine that is replaced.
_LATER_LISTING = """
    # The restarts. Programs that seed RND from the first one's address need it to be small.
    0008 C3 00 3E    JP   3E00
    0028 C9          RET
    0030 C9          RET
    2EB8 C3 38 00    JP   0038

    # Programs that end with one pop too many come here, by the BC that they started with.
    2F2F C9          RET

    # Stir the seed of RND.
    01D3 ED 5F       LD   A,R
    01D5 32 AB 78    LD   (78AB),A
    01D8 C9          RET

    # BASIC programs call this to run faster.
    27C6 F3          DI
    27C7 78          LD   A,B
    27C8 C9          RET

    # The key that is down, also in D. With none, BC and DE are kept. 002B changes only DE.
    2EF4 18 0C       JR   2F02
    2F02 C5          PUSH BC
    2F03 06 10       LD   B,10
    2F05 10 FE       DJNZ 2F05
    2F07 C1          POP  BC
    2F08 21 38 78    LD   HL,7838
    2F0B 3A F8 3F    LD   A,(3FF8)
    2F0E B7          OR   A
    2F0F C8          RET  Z
    2F10 57          LD   D,A
    2F11 01 09 2B    LD   BC,2B09
    2F14 10 FE       DJNZ 2F14
    2F16 C9          RET
    002B C3 40 3F    JP   3F40
    3F40 C5 E5       PUSH BC HL
    3F42 06 0E       LD   B,0E
    3F44 10 FE       DJNZ 3F44
    3F46 CD F4 2E    CALL 2EF4
    3F49 E1 C1       POP  HL BC
    3F4B 11 15 78    LD   DE,7815
    3F4E C9          RET
"""


@cache
def code(first_rules: bool) -> dict[int, bytes]:
    """Each instruction, by its address."""
    listing = _LISTING if first_rules else _LISTING + _LATER_LISTING
    return {
        int(address, 16): bytes.fromhex(instruction)
        for address, instruction in re.findall(r"(?m)^ +(\w{4}) (.{11}) ", listing)
    }


def _shapes() -> bytes:
    """Programs draw text in MODE(1) from the printer's table: five columns each, ink as 0."""
    columns = GLYPHS[:, 3:10, 2:7].swapaxes(1, 2).reshape(-1, 7)
    return bytes(0xFF ^ sum(int(dot) << row for row, dot in enumerate(dots)) for dots in columns)


@cache
def image(first_rules: bool) -> bytes:
    """The rest is noise, since programs read the ROM for randomness and for drums."""
    rom = bytearray(hashlib.shake_128(b"VZ200").digest(ROM_BYTES))
    tables = {} if first_rules else notes.TABLES | {_SHAPES: _shapes()}
    for address, held in (code(first_rules) | tables).items():
        rom[address : address + len(held)] = held
    return bytes(rom)
