"""The keyboard and joysticks, as the bits of a seat's input."""

from functools import lru_cache
from string import ascii_uppercase, digits

from shared.controls import Controls, Stick

# Bits 0-39 are the matrix, five to a half-row, in the order of the address lines that read them.
_MATRIX = (
    *("SHIFT", *"ZXCV", *"ASDFG", *"QWERT", *"12345"),
    *(*"09876", *"POIUY", "RETURN", *"LKJH", "SPACE", "CTRL", *"MNB"),
)
KEY = {name: 1 << bit for bit, name in enumerate(_MATRIX)}
CAPS, SYMBOL = KEY["SHIFT"], KEY["CTRL"]
MATRIX_BITS = (1 << 40) - 1

KEMPSTON_SHIFT = 40  # Bits 40-44 are the Kempston port.
# Bits 45-48 go with the directions of every stick, so that at a prompt they move the cursor.
_UP, _DOWN, _LEFT, _RIGHT = (1 << bit for bit in range(45, 49))
ARROWS = _UP | _DOWN | _LEFT | _RIGHT
INPUT_MASK = (1 << 49) - 1


@lru_cache(maxsize=256)
def half_rows(keys: int) -> bytes:
    """What port FE reads, apart from the tape's bit, for each high byte of its address."""
    table = [0xBF]
    for row in range(8):
        down = keys >> 5 * row & 31
        table = [value & ~down for value in table] + table
    return bytes(table)


def cursor_key(held: int) -> int:
    """The editor's key for the arrow in `held`."""
    for arrow, digit in ((_UP, "7"), (_DOWN, "6"), (_LEFT, "5"), (_RIGHT, "8")):
        if held & arrow:
            return CAPS | KEY[digit]
    return held


def _stick(up: int, down: int, left: int, right: int, fire: int) -> Stick:
    return Stick(up | _UP, down | _DOWN, left | _LEFT, right | _RIGHT, fire)


def _keys_stick(*names: str) -> Stick:
    return _stick(*(KEY[name] for name in names))


_SYMBOLS = dict(zip("!@#$%&'()_<>;\"^-+=:£?/*,.", "1234567890RTOPHJKLZXCVBNM", strict=True))
_EXTENDED = dict(zip("[]©~|\\{}", "YUPASDFG", strict=True))

_TYPED: dict[str, tuple[int, ...]] = {
    **{key.lower(): (KEY[key],) for key in ascii_uppercase + digits},
    **{key: (CAPS | KEY[key],) for key in ascii_uppercase},
    **{symbol: (SYMBOL | KEY[key],) for symbol, key in _SYMBOLS.items()},
    **{symbol: (CAPS | SYMBOL, SYMBOL | KEY[key]) for symbol, key in _EXTENDED.items()},
    " ": (KEY["SPACE"],),
    "\n": (KEY["RETURN"],),
    "\b": (CAPS | KEY["0"],),
}

# Each key, then its keyword or its use with CAPS SHIFT, then what it gives with SYMBOL SHIFT.
_LEGENDS = (
    "1 EDIT !|2 CAPS @|3 TRUE #|4 INV $|5 LEFT %|6 DOWN &|7 UP '|8 RIGHT (|9 GRAPH )|0 DELETE _",
    "Q PLOT <=|W DRAW <>|E REM >=|R RUN <|T RAND >|Y RETURN AND|U IF OR|I INPUT AT|O POKE ;|"
    'P PRINT "',
    "A NEW STOP|S SAVE NOT|D DIM STEP|F FOR TO|G GOTO THEN|H GOSUB ^|J LOAD -|K LIST +|L LET =|"
    "RETURN ENTER",
    "SHIFT CAPS SHIFT|Z COPY :|X CLEAR £|C CONT ?|V CLS /|B BORDER *|N NEXT ,|M PAUSE .|"
    "CTRL SYMBOL SHIFT|SPACE BREAK",
)

# Each key, then its word in extended mode, then its word there with SYMBOL SHIFT.
_EXTENDED_WORDS = (
    "1,,DEF FN|2,,FN|3,,LINE|4,,OPEN #|5,,CLOSE #|6,,MOVE|7,,ERASE|8,,POINT|9,,CAT|0,,FORMAT|"
    "Q,SIN,ASN|W,COS,ACS|E,TAN,ATN|R,INT,VERIFY|T,RND,MERGE|Y,STR$,[|U,CHR$,]|I,CODE,IN|"
    "O,PEEK,OUT|P,TAB,©|A,READ,~|S,RESTORE,¦|D,DATA,\\|F,SGN,{|G,ABS,}|H,SQR,CIRCLE|J,VAL,VAL$|"
    "K,LEN,SCREEN$|L,USR,ATTR|Z,LN,BEEP|X,EXP,INK|C,LPRINT,PAPER|V,LLIST,FLASH|B,BIN,BRIGHT|"
    "N,INKEY$,OVER|M,PI,INVERSE"
)

CONTROLS = Controls(
    extended={
        key: (alone, shifted.replace("¦", "|"))
        for key, alone, shifted in (entry.split(",") for entry in _EXTENDED_WORDS.split("|"))
    },
    extended_how=(
        "In 48 BASIC, press Shift and Ctrl together, and then the key: alone for its first word, "
        "or with Ctrl for its second. In 128 BASIC, spell the word out."
    ),
    keys={
        **KEY,
        **{symbol: SYMBOL | KEY[_SYMBOLS[symbol]] for symbol in "';-=/,."},
        "BACKSPACE": CAPS | KEY["0"],
        "BREAK": CAPS | KEY["SPACE"],
    },
    sticks={
        "Kempston": _stick(*(1 << KEMPSTON_SHIFT + bit for bit in (3, 2, 1, 0, 4))),
        "Sinclair 1": _keys_stick(*"98670"),
        "Sinclair 2": _keys_stick(*"43125"),
        "Cursor": _keys_stick(*"76580"),
        "QAOP": _keys_stick(*"QAOP", "SPACE"),
    },
    typed=_TYPED,
    # Quicker than the ROM could follow, were it not for `TypeAhead`.
    hold_ticks=2,
    gap_ticks=2,
    layout=tuple(
        tuple((key.partition(" ")[0], key.partition(" ")[2]) for key in row.split("|"))
        for row in _LEGENDS
    ),
)
