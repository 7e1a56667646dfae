"""From pyglet's key symbols, which follow Shift and the layout, to names that do not."""

from pyglet.window import key as symbols

from shared.input.keys import Key

_UNSHIFTED = dict(zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True))
_NUMPAD = ["INSERT", "END", "DOWN", "PAGE_DOWN", "LEFT", "BEGIN", "RIGHT", "HOME", "UP", "PAGE_UP"]
_NAMES = {
    symbols.RETURN: "RETURN",
    symbols.NUM_ENTER: "RETURN",
    **{getattr(symbols, f"NUM_{name}"): f"NUM_{digit}" for digit, name in enumerate(_NUMPAD)},
}

# What an American keyboard has at each X11 key code.
_X11_PLACES = {
    first + offset: ord(char)
    for first, row in (
        (10, "1234567890-="),
        (24, "qwertyuiop[]"),
        (38, "asdfghjkl;'`"),
        (51, "\\zxcvbnm,./"),
    )
    for offset, char in enumerate(row)
}


def x11_symbol(code: int, unshifted: int) -> int:
    return symbol_at(code, chr(_X11_PLACES[code]) if code in _X11_PLACES else "", unshifted)


def symbol_at(code: int, place: str, own: int) -> int:
    """The key's own symbol where that is Latin, and otherwise the American one at its `place`.

    The top row is always digits, which a French keyboard has under Shift.
    """
    if place.isdigit() or (place and not _plain(own)):
        return ord(place)
    return own or symbols.user_key(code)


def _plain(symbol: int) -> bool:
    return 32 < symbol < 127 and chr(symbol) not in _UNSHIFTED


def named(symbol: int, modifiers: int) -> Key:
    if 32 < symbol < 127:
        name = _UNSHIFTED.get(chr(symbol), chr(symbol).upper())
    else:
        name = _NAMES.get(symbol) or symbols.symbol_string(symbol).upper()
    return Key(
        name,
        shift=bool(modifiers & symbols.MOD_SHIFT),
        ctrl=bool(modifiers & (symbols.MOD_CTRL | symbols.MOD_COMMAND)),
        alt=bool(modifiers & (symbols.MOD_ALT | symbols.MOD_OPTION)),
    )
