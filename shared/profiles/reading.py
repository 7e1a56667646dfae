"""Reading numbers, and the end of a game, off a machine."""

import re

from shared.profiles.computer import Computer
from shared.profiles.profile import POINTS_MAX, GameOver, Number

_DIGITS = re.compile("[0-9]+")
_SPACE, _ZERO = b" 0"


def read(number: Number, computer: Computer) -> int | None:
    """None while what is there is no number."""
    if number.kind == "variable":
        wanted = number.name.upper()
        value = next((value for name, value in computer.variables() if name == wanted), None)
    elif number.kind == "screen":
        value = _on_screen(number, computer.text_row(number.row or 0))
    else:
        value = _in_memory(number, computer.peek(number.address or 0, number.length))
    return None if value is None else max(0, min(value * int(10**number.zeros), POINTS_MAX))


def _on_screen(number: Number, row: str) -> int | None:
    """It may have grown or shrunk at either end since it was found."""
    for found in _DIGITS.finditer(row):
        if found.end() > number.column and found.start() < number.column + number.length:
            return int(found[0])
    return None


def _in_memory(number: Number, data: bytes) -> int | None:
    if number.order == "low first":
        data = data[::-1]
    if number.kind == "binary":
        return int.from_bytes(data)
    if number.kind == "bcd":
        return int(data.hex()) if data.hex().isdigit() else None
    if number.offset == _ZERO:
        data = data.lstrip(bytes([_SPACE]))
    digits = [(byte - number.offset) % 256 for byte in data]
    return int("".join(map(str, digits))) if max(digits, default=10) < 10 else None


def stored_lives(lives: Number, computer: Computer) -> int | None:
    """As stored, since the last life often takes a byte past zero."""
    if lives.address is None:
        return read(lives, computer)
    return int.from_bytes(computer.peek(lives.address, 1))


def is_over(over: GameOver, lives: Number | None, computer: Computer) -> bool:
    return (
        (over.lives is None or (lives is not None and stored_lives(lives, computer) == over.lives))
        and all(computer.peek(address, 1) == bytes([value]) for address, value in over.memory)
        and (not over.text or over.text.upper() in computer.text_row(over.row))
    )
