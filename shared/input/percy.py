"""From keys and clicks to Percy's orders, and to the owner's answer to a proposed arena."""

from contextlib import suppress

from shared.errors import Refused
from shared.games.percy import layout, level_store, levelfile
from shared.games.percy.arena import WALL
from shared.games.percy.battle import (
    FIRE,
    FORWARD,
    LEFT,
    REVERSE,
    RIGHT,
    SLOTS,
    WAIT,
    living,
    rehearse,
    route,
)
from shared.games.percy.simulation import ANOTHER, KEEP, LOAD, Percy, load_input
from shared.input.bindings import Bindings
from shared.input.keys import ARROWS, Key
from shared.input.orders import REVIEW_KEY, Draft, OrderEntry
from shared.simulation import OWNER, TurnSimulation

UNDO, SEND = -1, -2  # A command is one of these, or an order.
RECAP_KEY = "P"

ORDER_BUTTONS = {**layout.ORDER_BUTTONS, UNDO: layout.UNDO_BUTTON, SEND: layout.SEND_BUTTON}
ARENA_BUTTONS = {KEEP: layout.KEEP_BUTTON, ANOTHER: layout.ANOTHER_BUTTON, LOAD: layout.LOAD_BUTTON}

# The actions that the user can rebind, and Percy's keys beside them.
_ACTIONS = {"up": FORWARD, "down": REVERSE, "left": LEFT, "right": RIGHT, "fire": FIRE}
_ACTIONS |= {"space": WAIT, "return": SEND}
_KEYS = {"SPACE": FIRE, "W": WAIT, ".": WAIT, "NUM_5": WAIT, "RETURN": SEND}
_KEYS |= dict.fromkeys(("BACKSPACE", "DELETE"), UNDO)
# No binding takes these. W can go, since "." waits too.
RESERVED = ("SPACE", "RETURN", "BACKSPACE", ".", RECAP_KEY, REVIEW_KEY)

_ARENA_KEYS = {"Y": KEEP, "RETURN": KEEP, "PAD_A": KEEP, "PAD_Y": KEEP, "L": LOAD, "PAD_X": LOAD}
_OTHER_KEYS = {*ARROWS, "SPACE", "RETURN", "BACKSPACE", "DELETE"}


def own_keys(bindings: Bindings) -> dict[str, int]:
    """Each key's command, for someone who has the keyboard to themselves."""
    bindings = bindings.without(RESERVED)
    keys = {key: command for key, command in _KEYS.items() if not bindings.action(key)}
    for action, command in _ACTIONS.items():
        # Alt is a joystick's fire, but here every Alt+Tab would cost an order.
        keys |= {it: command for it in bindings.keys(action) if not it.endswith(("ALT", "OPTION"))}
    if bindings.keys("fire")[-2:] == ["PAD_A", "PAD_B"] or not bindings.action("PAD_B"):
        keys["PAD_B"] = UNDO
    return keys


def after_command(
    percy: Percy, seat: int, draft: Draft, command: int, shared_keyboard: bool = False
) -> Draft | None:
    """None if it does nothing. A shared keyboard has no SEND, so orders go once complete."""
    slots = percy.slots(seat)
    if command == SEND:
        return Draft(draft.value, True)
    if command == UNDO:
        only_unseal = draft.sealed and not shared_keyboard
        return Draft(draft.value if only_unseal else draft.value[:-1])
    if draft.sealed or len(draft.value) >= slots:
        return None
    value = draft.value + bytes([command])
    return Draft(value, shared_keyboard and len(value) == slots)


def after_click(percy: Percy, seat: int, draft: Draft, x: int, y: int) -> Draft | None:
    """At a pixel of the picture: a cell to drive to, or a button. None if it does nothing."""
    if (cell := layout.cell_under(x, y)) != WALL:
        return _drive_to(percy, seat, draft, cell)
    command = button_at(x, y)
    return None if command is None else after_command(percy, seat, draft, command)


def button_at(x: int, y: int) -> int | None:
    return next((command for command, box in ORDER_BUTTONS.items() if box.holds(x, y)), None)


def _drive_to(percy: Percy, seat: int, draft: Draft, cell: int) -> Draft | None:
    """Fill the current tank's slots with as much of the way as fits."""
    war = percy.war
    unfilled = living(war.tanks, seat)[len(draft.value) // SLOTS :]
    if draft.sealed or not unfilled:
        return None
    acts = rehearse(war.tanks, war.level.blocks, seat, draft.value)
    army, free = acts[-1].after if acts else war.tanks, SLOTS - len(draft.value) % SLOTS
    if unfilled[1:] and cell == army[unfilled[1]].cell:  # On to the other tank.
        way = bytes([WAIT] * free)
    else:
        tank = army[unfilled[0]]
        others = {other.cell for other in army if other.armour} - {tank.cell, cell}
        way = route(tank, cell, others.union(war.level.blocks))
    return Draft(draft.value + way[:free])


def arena_answer(key_name: str) -> bytes | None:
    """KEEP, LOAD, or ANOTHER for any other ordinary key. LOAD still needs its level."""
    ordinary = len(key_name) == 1 or key_name.startswith(("NUM_", "PAD_"))
    return _ARENA_KEYS.get(key_name, ANOTHER) if ordinary or key_name in _OTHER_KEYS else None


def arena_answer_at(x: int, y: int) -> bytes | None:
    return next((answer for answer, box in ARENA_BUTTONS.items() if box.holds(x, y)), None)


class PercyEntry(OrderEntry):
    """For one general with no files at hand: LOAD goes through the game's own levels."""

    _keys = own_keys(Bindings())

    def buttons(self, simulation: TurnSimulation, seat: int | None) -> dict[str, str]:
        if seat == OWNER:
            return {"Y": "Fight here", "N": "Another arena", "L": "Next level"}
        return super().buttons(simulation, seat)

    def after_key(self, simulation: TurnSimulation, seat: int, draft: Draft, key: Key) -> Draft:
        assert isinstance(simulation, Percy)
        if key.ctrl or key.alt:
            return draft
        if seat == OWNER:
            return _answered(simulation, draft, arena_answer(key.name))
        command = self._keys.get(key.name)
        return (command is not None and after_command(simulation, seat, draft, command)) or draft

    def after_tap(
        self, simulation: TurnSimulation, seat: int, draft: Draft, x: int, y: int
    ) -> Draft:
        assert isinstance(simulation, Percy)
        if seat == OWNER:
            return _answered(simulation, draft, arena_answer_at(x, y))
        return after_click(simulation, seat, draft, x, y) or draft


def _answered(percy: Percy, draft: Draft, answer: bytes | None) -> Draft:
    if answer is None or draft.sealed:
        return draft
    return Draft(_next_level(percy) if answer == LOAD else answer, True)


def _next_level(percy: Percy) -> bytes:
    levels = level_store.shipped()
    for name in sorted(levels, key=lambda name: (name <= percy.war.level_name, name)):
        with suppress(Refused):  # It has too few tanks.
            percy.check(OWNER, answer := load_input(name, levelfile.read(levels[name], name)))
            return answer
    raise Refused("none of the game's levels has room for this war")
