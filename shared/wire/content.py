"""Moving content by hash. Whichever side lacks a file pulls it, a chunk at a time."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from shared.errors import BadData
from shared.wire.records import File, Hash

CHUNK_BYTES = 60_000

Offset = Annotated[int, Meta(ge=0)]


class Fetch(Struct, frozen=True, array_like=True, tag="fetch"):
    hash: Hash
    offset: Offset = 0

    def answer(self, data: bytes) -> "Chunk":
        return Chunk(self.hash, self.offset, data[self.offset : self.offset + CHUNK_BYTES])


class Chunk(Struct, frozen=True, array_like=True, tag="chunk"):
    hash: Hash
    offset: Offset
    data: bytes


class Cache:
    """Recently used content, in memory, within a quota."""

    def __init__(self, quota: int) -> None:
        self._quota = quota
        self._held: dict[bytes, bytes] = {}  # Least recently used first.

    def get(self, key: bytes) -> bytes | None:
        if (data := self._held.pop(key, None)) is not None:
            self._held[key] = data
        return data

    def put(self, data: bytes, file: File | None = None) -> File:
        file = file or File.of(data)
        self._held[file.hash] = self._held.pop(file.hash, data)
        excess = sum(map(len, self._held.values())) - self._quota
        while excess > 0:
            excess -= len(self._held.pop(next(iter(self._held))))
        return file


class Transfer:
    """Files on their way in."""

    def __init__(self, files: Iterable[File], cache: Cache) -> None:
        self._cache = cache
        self._missing: list[File] = []
        self._part = bytearray()
        self.whole: dict[File, bytes] = {}
        for file in dict.fromkeys(files):
            data = cache.get(file.hash)
            if data is not None and len(data) == file.size:
                self.whole[file] = data
            else:
                self._missing.append(file)
        self.size = sum(file.size for file in self._missing)

    @property
    def progress(self) -> float:
        left = sum(file.size for file in self._missing) - len(self._part)
        return 1 - left / self.size if left else 1.0

    def wanted(self) -> Fetch | None:
        """What to ask for next, or None once all is here."""
        return Fetch(self._missing[0].hash, len(self._part)) if self._missing else None

    def take(self, chunk: Chunk) -> bool:
        """Whether this was the chunk wanted. Raises BadData if a file is not as announced."""
        if self.wanted() != Fetch(chunk.hash, chunk.offset):
            return False
        file = self._missing[0]
        if len(chunk.data) != min(CHUNK_BYTES, file.size - chunk.offset):
            raise BadData("a file arrived in a chunk of the wrong size")
        self._part += chunk.data
        if len(self._part) == file.size:
            data = bytes(self._part)
            if self._cache.put(data) != file:
                raise BadData("a file arrived damaged: its hash differs")
            self.whole[self._missing.pop(0)] = data
            self._part.clear()
        return True
