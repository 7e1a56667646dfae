"""One kind of entry in the directory, such as rooms, as the other servers list it."""

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from shared.codec import unpack

T = TypeVar("T")


class Listing(Generic[T]):
    def __init__(self, shape: type[T], put: Callable[[int, T | None], None]) -> None:
        self.put = put  # One of this server's own. None takes it off.
        self.on_change: Callable[[int], None] = lambda key: None
        self._shape = shape
        # By server. While something changes hands two list it, and the later counts.
        self._entries: dict[int, dict[int, T]] = {}

    def __iter__(self) -> Iterator[T]:
        return (next(reversed(listed.values())) for listed in self._entries.values())

    def get(self, key: int) -> T | None:
        listed = self._entries.get(key)
        return next(reversed(listed.values())) if listed else None

    def server_of(self, key: int) -> int | None:
        listed = self._entries.get(key)
        return next(reversed(listed)) if listed else None

    def hold(self, server: int, key: int, data: bytes | None) -> None:
        """Raises BadData."""
        if data is not None:
            entry = unpack(data, self._shape, "an entry in the directory")
            self._entries.setdefault(key, {})[server] = entry
        elif self._entries.get(key, {}).pop(server, None) is not None and not self._entries[key]:
            del self._entries[key]
        self.on_change(key)
