"""Messages in a stream of bytes: each behind its length, in four big-endian bytes."""

from collections.abc import Iterator
from typing import Protocol

from msgspec import Struct

from shared.codec import pack, unpack
from shared.errors import BadData

REQUEST_BYTES_MAX = 64 * 1024
REPLY_BYTES_MAX = 16 * 1024 * 1024


class Link(Protocol):
    """One end of a connection, real or simulated."""

    def write(self, data: bytes) -> None: ...

    def close(self) -> None: ...


class _Tagged(Struct, array_like=True):
    tag: str


def frame(message: Struct) -> bytes:
    body = pack(message)
    return len(body).to_bytes(4, "big") + body


def tag_of(body: bytes) -> str:
    """The tag of a message that may be malformed beyond it, or "" if it has none."""
    try:
        return unpack(body, _Tagged, "the message").tag[:20]
    except BadData:
        return ""


class Frames:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[bytes]:
        """The bodies that `data` completes. Raises BadData at one that is over the limit."""
        buffer = self._buffer
        buffer += data
        while len(buffer) >= 4:
            size = int.from_bytes(buffer[:4], "big")
            if size > self._limit:
                raise BadData(f"a message of {size:,} bytes is over the limit of {self._limit:,}")
            if len(buffer) < 4 + size:
                return
            body = bytes(buffer[4 : 4 + size])
            del buffer[: 4 + size]
            yield body
