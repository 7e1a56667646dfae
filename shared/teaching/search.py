"""Every place and form in which a machine could be holding the numbers that a player has seen."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Literal, NamedTuple

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from shared.profiles.computer import Computer
from shared.profiles.profile import Number

MEMORY_BYTES = 2**18
PLACES_MAX = 100  # Of one form. With more, the samples have said too little.

Bytes = NDArray[np.uint8]
Order = Literal["high first", "low first"]
_ORDERS: tuple[Order, ...] = ("high first", "low first")
_WIDEST = {"binary": 4, "bcd": 5, "digits": 9}
_USUAL = {"binary": 2, "bcd": 3, "digits": 6}
_SPACE, _ZERO = b" 0"


class Sample(NamedTuple):
    value: int
    memory: Bytes
    variables: dict[str, int]
    rows: list[str]
    text_memory: range
    dot_memory: range

    @classmethod
    def of(cls, computer: Computer, value: int) -> "Sample":
        rows = [computer.text_row(row) for row in range(computer.rows)]
        return cls(
            value,
            memory_of(computer),
            dict(list(computer.variables())[::-1]),
            rows,
            computer.text_memory,
            computer.dot_memory,
        )


class Candidate(NamedTuple):
    number: Number
    place: object  # Shared by the readings of one thing.
    doubt: tuple[int, ...]  # Until play tells them apart, the least is taken.


def memory_of(computer: Computer) -> Bytes:
    return np.frombuffer(computer.peek(0, MEMORY_BYTES), np.uint8)


def candidates(samples: Sequence[Sample], small: bool = False) -> list[Candidate]:
    """A `small` number, such as the lives, fits one byte."""
    found: list[Candidate] = []
    for zeros in range(1 if small else 5):
        if all(sample.value % 10**zeros == 0 for sample in samples):
            values = [sample.value // 10**zeros for sample in samples]
            found += _in_variables(samples, values, zeros)
            found += _in_memory(samples, values, zeros, small)
    # Dots come and go as lives and digits are drawn, and so fit a few small numbers by chance.
    found = [one for one in found if not _is_drawn(one.number, samples[0])]
    if shown := list(_on_screen(samples)):  # Read as text, it may move and grow.
        found = [one for one in found if (one.number.address or 0) not in samples[0].text_memory]
        found += shown
    # Any byte that moves by as much as the number fits a digit with some offset.
    return [one for one in found if not one.doubt[0]] or found


def _is_drawn(number: Number, sample: Sample) -> bool:
    address = number.address or 0
    as_text = (
        number.kind == "digits" and address in sample.text_memory and number.offset % 64 == _ZERO
    )
    return address in sample.dot_memory and not as_text


def _in_variables(samples: Sequence[Sample], values: list[int], zeros: int) -> Iterator[Candidate]:
    for name in samples[0].variables:
        if [sample.variables.get(name) for sample in samples] == values:
            doubt = (0, 0, zeros, int(name.startswith("H")), int(not name.startswith("S")))
            yield Candidate(Number("variable", name=name, zeros=zeros), name, doubt)


def _on_screen(samples: Sequence[Sample]) -> Iterator[Candidate]:
    def spans(sample: Sample, row: int) -> list[tuple[int, int]]:
        runs = re.finditer("[0-9]+", sample.rows[row])
        return [run.span() for run in runs if int(run[0]) == sample.value]

    for row in range(len(samples[0].rows)):
        for start, end in spans(samples[0], row):
            for sample in samples[1:]:
                near = [(a, b) for a, b in spans(sample, row) if a < end and b > start]
                if not near:
                    break
                start, end = min(start, near[0][0]), max(end, near[0][1])
            else:
                number = Number("screen", row=row, column=start, length=min(end - start, 12))
                yield Candidate(number, (row, start), (0, 2))


def _in_memory(
    samples: Sequence[Sample], values: list[int], zeros: int, small: bool
) -> Iterator[Candidate]:
    top, memories = max(values), [sample.memory for sample in samples]
    digits = len(str(top))
    forms: list[tuple[Literal["binary", "bcd", "digits"], list[bytes]]] = [
        ("binary", [v.to_bytes(max(1, -(-top.bit_length() // 8))) for v in values]),
        ("bcd", [bytes.fromhex(f"{v:0{digits + digits % 2}}") for v in values]),
        ("digits", [bytes(map(int, f"{v:0{digits}}")) for v in values]),
    ]
    for (kind, patterns), order in product(forms, _ORDERS):
        if len(patterns[0]) > (1 if small else _WIDEST[kind]):
            continue
        # From the lowest byte of a number to its higher ones.
        step = -1 if order == "high first" else 1
        for lowest, offset in islice(
            _matches(memories, patterns, step, kind == "digits"), PLACES_MAX
        ):
            core = Number(
                kind, lowest, length=len(patterns[0]), order=order, offset=offset, zeros=zeros
            )
            # A game may or may not show the life that is in play.
            usual = (0, _ZERO, 1, 255) if small else (0, _ZERO)
            odd = offset not in usual and len(set(b"".join(patterns))) < 4
            for length in (1,) if small else _lengths(core, memories, step):
                address = lowest - (length - 1) * (step < 0)
                number = structs.replace(core, address=address, length=length)
                yield Candidate(
                    number, lowest + zeros * (step < 0), (odd, 1, zeros, *_doubt(number, core))
                )


def _matches(
    memories: list[Bytes], patterns: list[bytes], step: int, any_offset: bool
) -> Iterator[tuple[int, int]]:
    """The address of the lowest byte, and what has been added to every byte."""
    length = len(patterns[0])
    at = np.arange(length, len(memories[0]) - length)
    offsets = (memories[0][at] - np.uint8(patterns[0][-1])) * np.uint8(any_offset)
    for place in range(length):
        for memory, pattern in zip(memories[::-1], patterns[::-1], strict=True):
            there = memory[at + step * place]
            fits = there - offsets == pattern[-1 - place]
            if place and not any(pattern[: length - place]):
                fits |= (there == _SPACE) & (offsets == _ZERO)
            at, offsets = at[fits], offsets[fits]
    usual_first = np.argsort((offsets != 0) & (offsets != _ZERO), kind="stable")
    return zip(at[usual_first].tolist(), offsets[usual_first].tolist(), strict=True)


def _lengths(core: Number, memories: list[Bytes], step: int) -> Iterator[int]:
    """A score outgrows its samples, so it may go on through the zeros above it."""
    blank = (core.offset, _SPACE) if core.offset == _ZERO else (core.offset,)
    yield core.length
    for length in range(core.length + 1, _WIDEST[core.kind] + 1):
        address = (core.address or 0) + step * (length - 1)
        if not 0 <= address < len(memories[0]) or any(m[address] not in blank for m in memories):
            return
        yield length


def _doubt(number: Number, core: Number) -> tuple[int, ...]:
    """The Z80's own order for binary and people's for the rest, at the lengths that games use."""
    usual_order = "low first" if number.kind == "binary" else "high first"
    kind = ("binary", "bcd", "digits").index(number.kind)
    off = abs(number.length - max(core.length, _USUAL[number.kind]))
    return -core.length, int(number.length == 1), int(number.order != usual_order), kind, off
