"""A list of people or of rooms. Its front page is short, and what is on it stays until it goes."""

from itertools import islice
from typing import Generic, TypeVar

from shared.wire.records import Person, Room
from shared.wire.search import search

Record = TypeVar("Record", Person, Room)


class PublicList(Generic[Record]):
    def __init__(self, front_max: int) -> None:
        self.all: dict[int, Record] = {}
        self._front_max = front_max
        self._front: dict[int, None] = {}
        self.changed: set[int] = set()  # Since the last `take`.
        self._changed_in_front: set[int] = set()

    @property
    def beyond_front(self) -> int:
        return len(self.all) - len(self._front)

    def front(self) -> list[Record]:
        return [self.all[key] for key in self._front]

    def put(self, key: int, record: Record | None) -> None:
        if record == self.all.get(key):
            return
        self.changed.add(key)
        if key in self._front:
            self._changed_in_front.add(key)
        if record is not None:
            self.all[key] = record
        else:
            del self.all[key]
            self._front.pop(key, None)
        if self.beyond_front and len(self._front) < self._front_max:
            newest = next(one for one in reversed(self.all) if one not in self._front)
            self._front[newest] = None
            self._changed_in_front.add(newest)

    def take(self) -> tuple[set[int], set[int]]:
        """What has changed since the last call: anywhere, and on the front page."""
        taken = self.changed, self._changed_in_front
        self.changed, self._changed_in_front = set(), set()
        return taken

    def news(self, keys: set[int]) -> tuple[list[Record], list[int]]:
        """Those that are there, and those that have gone."""
        there = [self.all[key] for key in sorted(keys) if key in self.all]
        return there, [key for key in sorted(keys) if key not in self.all]

    def search(self, words: str, most: int) -> set[int]:
        found = search(self.all.values(), words) if words.strip() else []
        return {record.id for record in islice(found, most)}

    def extras(
        self, sent: set[int], wanted: set[int], changed: set[int]
    ) -> tuple[list[Record], list[int]]:
        """The news that takes a reader from those `sent` beyond the front to those `wanted`."""
        beyond = {key for key in wanted if key in self.all and key not in self._front}
        gone = sorted(key for key in sent - beyond if key not in self._front)
        new = [self.all[key] for key in sorted(beyond) if key in changed or key not in sent]
        sent.clear()
        sent |= beyond
        return new, gone
