"""BASIC's variables, as the manual's chapter on memory lays them out."""

from collections.abc import Callable, Iterator

_VARS = 23627
_END = 0x80
_NUMBER, _LONG_NAME, _LOOP = 0b011, 0b101, 0b111  # The top bits of a variable's first byte.
_VARIABLES_MAX = 200
_NAME_MAX = 40


def numbers(peek: Callable[[int, int], bytes]) -> Iterator[tuple[str, int]]:
    at = int.from_bytes(peek(_VARS, 2), "little")
    for _ in range(_VARIABLES_MAX):
        data = peek(at, _NAME_MAX + 5)
        if len(data) < 6 or data[0] == _END or data[0] >> 5 < 2:
            return
        kind, length = data[0] >> 5, 1
        if kind not in (_NUMBER, _LONG_NAME, _LOOP):
            at += 3 + int.from_bytes(data[1:3], "little")
            continue
        if kind == _LONG_NAME:
            length = next((n for n, code in enumerate(data[1:-5], 2) if code & 0x80), 0)
            if not length:
                return
        name = bytes([data[0] & 31 | 64, *(code & 127 for code in data[1:length])]).decode()
        yield name.upper(), _whole(data[length : length + 5])
        at += length + (18 if kind == _LOOP else 5)


def _whole(number: bytes) -> int:
    """Rounded towards zero."""
    if not number[0]:
        return int.from_bytes(number[2:4], "little") - (65536 if number[1] else 0)
    size = (int.from_bytes(number[1:]) | 1 << 31) << number[0] >> 160
    return -size if number[1] & 0x80 else size
