"""Machines that have already started up, so that nobody watches them do it."""

from functools import cache

from shared.machines.spectrum import editor
from shared.machines.spectrum.keyboard import CAPS, CONTROLS, KEY, SYMBOL
from shared.machines.spectrum.machine import Machine
from shared.machines.spectrum.models import BANK, MODELS
from shared.machines.spectrum.program import Hardware, Start

_SETTLE_FRAMES = 20  # From ENTER until the ROM is listening to the tape.
_BASIC_ROM = 0x10  # In port 7FFD.
_BLANK_SCREEN = bytes(6144) + b"\x38" * 768  # Black on white.


def _typed(text: str) -> tuple[int, ...]:
    return tuple(chord for character in text for chord in CONTROLS.typed[character])


@cache
def switched_on(start: Start) -> Hardware:
    """At the copyright message, or the 128K's menu."""
    model = MODELS["48" if start == "48" else "128"]
    ram, paging = bytes(model.banks * BANK), _BASIC_ROM if start == "usr0" else 0
    machine = Machine(Hardware(model.name, (0,) * 30, ram, 0, paging, bytes(16 * model.paged)))
    _await_editor(machine)
    return machine.save()


@cache
def in_128_basic() -> Hardware:
    """Where words are typed letter by letter, as on any other keyboard."""
    machine = _after("128", (CAPS | KEY["6"], KEY["RETURN"]))  # The second line of the menu.
    _await_editor(machine)
    return machine.save()


@cache
def loading(start: Start, code: bool, banner: bool = False) -> Hardware:
    """Waiting for a tape after LOAD "", or after LOAD "" CODE."""
    if start != "128":
        keys = _typed('j""') + ((CAPS | SYMBOL, KEY["I"]) if code else ())
    elif code:
        keys = (CAPS | KEY["6"], *_typed('\nload "" code'))  # The second line of the menu.
    else:
        keys = ()  # The first line of the menu loads a tape.
    machine = _after(start, (*keys, KEY["RETURN"]))
    while editor.at_prompt(machine.cpu):
        machine.finish_frame()
    for _ in range(_SETTLE_FRAMES):
        machine.finish_frame()
    if not banner:
        machine.cpu.write(BANK, _BLANK_SCREEN)
    return machine.save()


def _after(start: Start, chords: tuple[int, ...]) -> Machine:
    machine = Machine(switched_on(start))
    for chord in chords:
        _await_editor(machine)
        machine.hold(chord)
        machine.finish_frame()
        machine.hold(0)
    return machine


def _await_editor(machine: Machine) -> None:
    while not (editor.at_prompt(machine.cpu) and editor.is_ready(machine.cpu)):
        machine.finish_frame()
