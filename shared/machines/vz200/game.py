"""The VZ200 in the catalogue."""

from functools import partial

from shared.bots import random_keys
from shared.controls import Controls, Stick
from shared.game import ClockGame
from shared.machines.recorder import TAPE
from shared.machines.vz200 import keyboard, media, processor
from shared.machines.vz200.basic.keys import CTRL_WORDS
from shared.machines.vz200.drive import KEPT_DISKS
from shared.machines.vz200.keyboard import CTRL, KEYS, SHIFT
from shared.machines.vz200.machine import NEXT_DISK, RESET, VZ200
from shared.profiles.profile import ROLE, START_ROLE
from shared.profiles.scored import scored
from shared.simulation import AT_ONE_KEYBOARD, SEATS_MAX, Recipe

_CURSOR_KEYS = (".", "SPACE", "M", ",")  # With CTRL: up, down, left and right.
_RUB_OUT = (CTRL | KEYS["M"], CTRL | KEYS[";"])  # The VZ deletes under the cursor.
_TYPED = {
    **{name: (bits,) for name, bits in KEYS.items() if len(name) == 1},
    **{name.lower(): (bits,) for name, bits in KEYS.items() if len(name) == 1},
    **{symbol: (SHIFT | KEYS[name],) for name, symbol in keyboard.SHIFTED.items()},
    **{" ": (KEYS["SPACE"],), "\n": (KEYS["RETURN"],), "\b": _RUB_OUT},
    **{arrow: (CTRL | KEYS[name],) for arrow, name in zip("↑↓←→", _CURSOR_KEYS, strict=True)},
}
_WITH_CTRL = {
    **CTRL_WORDS,
    **{"M": "LEFT", ",": "RIGHT", ".": "UP", "SPACE": "DOWN", "-": "BREAK"},
    **{"L": "INSERT", ";": "RUBOUT", ":": "INVERSE", "RETURN": "FUNCTION"},
}
_ROWS = (
    "1 2 3 4 5 6 7 8 9 0 -",
    "Q W E R T Y U I O P RETURN",
    "CTRL A S D F G H J K L ; :",
    "SHIFT Z X C V B N M , . SPACE",
)

CONTROLS = Controls(
    keys={
        **KEYS,
        "BREAK": CTRL | KEYS["-"],
        "BACKSPACE": CTRL | KEYS["M"],
        "'": KEYS[":"],  # In the same place on a PC.
    },
    sticks={
        "Q A M , and SPACE": Stick(*(KEYS[name] for name in ("Q", "A", "M", ",", "SPACE"))),
        "Joystick 1": keyboard.JOYSTICK_1,
        "Joystick 2": keyboard.JOYSTICK_2,
        "Cursor keys": Stick(*(KEYS[name] for name in (*_CURSOR_KEYS, "RETURN"))),
    },
    typed=_TYPED,
    hold_ticks=2,
    gap_ticks=2,
    layout=tuple(
        tuple(
            (name, f"{_WITH_CTRL.get(name, '')} {keyboard.SHIFTED.get(name, '')}".strip())
            for name in row.split()
        )
        for row in _ROWS
    ),
)


def _create(recipe: Recipe) -> VZ200:
    content = recipe.content
    brought = media.unpack(content["program"]) if "program" in content else media.Media()
    tape, disks = content.get(TAPE, b""), media.disks_in(content)
    return VZ200(brought.first, content.get("rom"), tape, disks, brought, recipe.rules == 1)


GAME = ClockGame(
    id="vz200",
    title="VZ200",
    blurb="The 1983 home computer: type BASIC, or bring a .vz file or a listing",
    credit="An independent re-creation of Video Technology's VZ200 and its BASIC",
    rules=2,
    earlier_rules=(1,),
    engine=processor.ENGINE,
    seats={"shared": AT_ONE_KEYBOARD, "race": range(1, SEATS_MAX + 1)},
    keys=(
        ("Keyboard", "the VZ200's keys"),
        ("Arrows", "Q A M , or a joystick"),
        ("Ctrl and -", "BREAK"),
    ),
    commands={RESET: "Reset the machine", NEXT_DISK: "Change to the next disk"},
    check_insert=media.unpack,
    roles=("program", "rom", TAPE, KEPT_DISKS, ROLE, START_ROLE),
    create=partial(scored, _create),
    controls=CONTROLS,
    bot=partial(random_keys, CONTROLS),
    one_screen=True,
)
