"""Looking for people and rooms, alike on a server and in a client's own lists."""

from collections.abc import Iterable
from typing import TypeVar

from shared.wire.records import Person, Room

Record = TypeVar("Record", Person, Room)


def search(records: Iterable[Record], typed: str) -> list[Record]:
    """Those that hold every word, after any whose name, or a room's number, is just that."""
    whole, words = typed.strip().casefold(), typed.casefold().split()
    found = list(records)
    for word in words:
        found = [it for it in found if word in _text(it).casefold() or whole == str(it.id)]
    return sorted(found, key=lambda it: whole not in (it.name.casefold(), str(it.id)))


def _text(record: Person | Room) -> str:
    if isinstance(record, Person):
        return record.name
    names = " ".join(place.name for place in record.seats)
    return f"{record.name} {record.setup.title} {names}"
