"""Keys as a list of presses: `[first_frame, last_frame, key]`, with frames counted from 0."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Annotated

from msgspec import Meta

from shared.controls import Controls
from shared.errors import BadData

Frame = Annotated[int, Meta(ge=0)]
Press = tuple[Frame, Frame, str | int]


def _named(controls: Controls) -> dict[str, int]:
    first = next(iter(controls.sticks.values()))
    named = {name.upper(): bits for name, bits in first._asdict().items()} | dict(controls.keys)
    return named | ({"ENTER": named["RETURN"]} if "RETURN" in named else {})


def _with_sticks(controls: Controls) -> dict[str, int]:
    """Also such as "JOYSTICK 2 FIRE"."""
    return _named(controls) | {
        f"{stick} {name}".upper(): bits
        for stick, switches in controls.sticks.items()
        for name, bits in switches._asdict().items()
    }


def frames_of(presses: Iterable[Press], controls: Controls, source: str) -> Iterator[int]:
    """The bits held in each frame, for ever. Raises BadData at once."""
    named, checked = _with_sticks(controls), []
    for first, last, key in presses:
        name = str(key).upper()
        # A game with "any other key" takes every letter and digit.
        bits = named.get(name, controls.other if len(name) == 1 or name == "SPACE" else 0)
        if not bits:
            known = " ".join(_named(controls))
            raise BadData(f"{source} names the key {key!r}: the keys are {known}")
        if last < first:
            raise BadData(f"{source} has {key!r} ending at frame {last}, before its start")
        checked.append((first, last, bits))
    return _held(deque(sorted(checked)))


def _held(coming: deque[tuple[int, int, int]]) -> Iterator[int]:
    down: list[tuple[int, int, int]] = []
    for frame in count():
        while coming and coming[0][0] <= frame:
            down.append(coming.popleft())
        down = [press for press in down if press[1] >= frame]
        bits = 0
        for press in down:
            bits |= press[2]
        yield bits


def presses_of(changes: Iterable[tuple[int, int]], frames: int, controls: Controls) -> list[Press]:
    """The other way, from each frame at which the bits change, and the new bits."""
    by_size = sorted(_with_sticks(controls).items(), key=lambda named: named[1].bit_count())
    presses: list[Press] = []
    since: dict[str, int] = {}
    for frame, bits in (*(change for change in changes if change[0] < frames), (frames, 0)):
        held, unnamed = [], bits
        for name, own in by_size:
            if own & unnamed and not own & ~bits:
                held.append(name)
                unnamed &= ~own
        presses += [(first, frame - 1, name) for name, first in since.items() if name not in held]
        since = {name: since.get(name, frame) for name in held}
    return sorted(presses)
