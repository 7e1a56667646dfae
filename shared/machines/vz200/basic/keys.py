"""The characters that BASIC makes of the keyboard."""

from shared.machines.vz200 import keyboard
from shared.machines.vz200.basic import screen
from shared.machines.vz200.basic.state import TYPE_AHEAD_MAX, State
from shared.machines.vz200.basic.tokens import KEYWORDS
from shared.machines.vz200.keyboard import CTRL, KEYS, SHIFT

BREAK = 1
TOGGLE_INVERSE, FUNCTION = 2, 3  # These two are for the editor, and programs see no key.

# With CTRL, and after CTRL-RETURN.
CTRL_WORDS = dict(
    pair.split("=")
    for pair in """
    1=CSAVE 2=CLOAD 3=CRUN 4=VERIFY 5=LIST 6=RUN 7=END 8=NEW 9=READ 0=DATA Q=FOR W=TO E=NEXT
    R=RETURN T=THEN Y=ELSE U=IF I=INPUT O=LET P=PRINT A=MODE S=STEP D=DIM F=GOSUB G=GOTO H=CLS
    J=REM K=TAB( Z=PEEK X=POKE C=CONT V=LPRINT B=LLIST N=COLOR
    """.split()  # noqa: SIM905
)
_FUNCTION_WORDS = dict(
    pair.split("=")
    for pair in """
    1=SIN( 2=COS( 3=TAN( 4=ATN( 5=LOG( 6=EXP( 7=SGN( 8=SQR( 9=ABS( 0=INT( Q=CHR$( W=VAL( E=LEN(
    R=LEFT$( T=MID$( Y=RIGHT$( U=INKEY$ I=AND O=OR P=NOT A=ASC( S=STR$( D=RESTORE F=RND( G=STOP
    H=SET J=RESET K=POINT Z=INP X=OUT C=COPY V=USR B=SOUND N=USING
    """.split()  # noqa: SIM905
)
_CTRL_CODES = {
    **{name: KEYWORDS[word] for name, word in CTRL_WORDS.items()},
    **{"M": screen.LEFT, ",": screen.RIGHT, ".": screen.UP, "SPACE": screen.DOWN},
    **{"L": screen.INSERT, ";": screen.RUBOUT, "-": BREAK, ":": TOGGLE_INVERSE, "RETURN": FUNCTION},
}
_NAMES = {bit: name for name, bit in KEYS.items()}
_REPEAT_DELAY, _REPEAT_INTERVAL = 43, 6  # Frames.


def _code(key: int, held: int) -> int:
    name = _NAMES.get(key, "SHIFT")
    plain = ord(name) if len(name) == 1 else {"SPACE": 32, "RETURN": 13}.get(name, 0)
    if held & SHIFT and name in keyboard.SHIFTED:
        return ord(keyboard.SHIFTED[name])
    if held & SHIFT:
        return keyboard.BLOCKS.get(name, 0 if name in ("B", "X", "C", "V") else plain)
    return _CTRL_CODES.get(name, 0) if held & CTRL else plain


def character(state: State) -> int:
    """What a program reads as the key that is down, or 0."""
    code = _code(state.key, state.held) if state.key else 0
    return 0 if code in (TOGGLE_INVERSE, FUNCTION) else code


def scan(state: State, held: int, typing: bool) -> None:
    """Follow the keys for one frame. While `typing`, each press is queued for the editor."""
    if held == state.held:
        if typing and state.repeat_in:
            state.repeat_in -= 1
            if not state.repeat_in and not state.typed:
                _type(state, state.key)
                state.repeat_in = _REPEAT_INTERVAL
        return
    down = held & ~(SHIFT | CTRL)
    pressed = down & ~state.held
    state.held = held
    # The first row with a key down wins, and within it the latest press.
    row = down & 0x3F << (max((down & -down).bit_length() - 1, 0) // 6 * 6)
    choice = row & pressed or row & state.key or row
    state.key = 1 << choice.bit_length() >> 1
    state.repeat_in = _REPEAT_DELAY if typing and pressed == down != 0 else 0
    while pressed:
        key = pressed & -pressed
        pressed ^= key
        state.breaking |= _code(key, held) == BREAK
        if typing:
            _type(state, key)


def _type(state: State, key: int) -> None:
    code, name = _code(key, state.held), _NAMES.get(key, "")
    text = bytes([code]) if code > BREAK else b""
    if state.held & (CTRL | SHIFT) == CTRL:
        word = (_FUNCTION_WORDS if state.function_key else CTRL_WORDS).get(name, "")
        text = (word + "(" * (word in ("MODE", "PEEK"))).encode() or text
    state.function_key = code == FUNCTION
    if not state.function_key:
        state.typed = (state.typed + text)[:TYPE_AHEAD_MAX]
