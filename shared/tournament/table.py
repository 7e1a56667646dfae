"""Putting rows in order, and saying what has broken each tie."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import structs

from shared.tournament.contest import Row

# Greater is better. Each comes with what to say of it.
Measure = tuple[Callable[[Row], Any], str]


def ranked(rows: Sequence[Row], measures: Sequence[Measure]) -> list[Row]:
    keys = {row.entrant: [measure(row) for measure, _ in measures] for row in rows}
    order = sorted(rows, key=lambda row: keys[row.entrant], reverse=True)
    table: list[Row] = []
    for number, row in enumerate(order):
        own = keys[row.entrant]
        below = keys[order[number + 1].entrant] if number + 1 < len(order) else own
        level = table and keys[table[-1].entrant] == own
        deciding = (why for a, b, (_, why) in zip(own, below, measures, strict=True) if a != b)
        place = table[-1].place if level else number + 1
        table.append(structs.replace(row, place=place, tie_break=next(deciding, "")))
    return table
