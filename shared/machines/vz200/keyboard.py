"""The keyboard matrix and the two joysticks, as bits of a seat's input."""

from functools import lru_cache

from shared.controls import Stick

_ROW_KEYS = 6
# Row n answers when address bit n is low. Each runs from data bit 0 up; ~ is a gap.
_MATRIX = """
    T W ~ E Q R
    G S CTRL D A F
    B X SHIFT C Z V
    5 2 ~ 3 1 4
    N . ~ , SPACE M
    6 9 - 8 0 7
    Y O RETURN I P U
    H L : K ; J
""".split()  # noqa: SIM905

KEYS = {name: 1 << place for place, name in enumerate(_MATRIX) if name != "~"}
SHIFT, CTRL = KEYS["SHIFT"], KEYS["CTRL"]
KEY_BITS = sum(KEYS.values())

_STICK_1, _STICK_2 = 48, 54  # Up, down, left, right, fire and the second button, from this bit.
JOYSTICK_1 = Stick(*(1 << _STICK_1 + switch for switch in range(5)))
JOYSTICK_2 = Stick(*(1 << _STICK_2 + switch for switch in range(5)))

SHIFTED = dict(zip("1234567890-;:,.KLMNOP", "!\"#$%&'()@=+*<>/?\\^[]", strict=True))
BLOCKS = {name: code for code, name in enumerate("ZASYDIHRFGUETWQJ", 128)}  # With SHIFT.


@lru_cache(maxsize=64)
def rows(held: int, in_sync: bool) -> bytes:
    """What the 2K of keyboard addresses read. Bit 7 is low during field sync."""
    table = [0x7F if in_sync else 0xFF]
    for row in range(8):
        released = ~(held >> row * _ROW_KEYS & 0x3F)
        table = [value & released for value in table] + table
    return bytes(table) * 8


def joystick_port(held: int, port: int) -> int:
    """Ports 32 to 47 are the joysticks. A low address bit selects a group of switches."""
    if port & 0xF0 != 0x20:
        return 0xFF
    closed = 0
    for select, stick in ((1, held >> _STICK_1), (4, held >> _STICK_2)):
        if not port & select:
            closed |= stick & 0x1F
        if not port & select << 1:
            closed |= stick >> 1 & 0x10
    return 0xFF ^ closed
