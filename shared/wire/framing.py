"""Messages in a stream of bytes: each behind its length, in four big-endian bytes."""

import struct
from collections.abc import Iterator
from typing import Protocol

from msgspec import Struct

from shared.codec import pack, unpack
from shared.errors import BadData

_LENGTH = struct.Struct(">I")
LENGTH_BYTES = _LENGTH.size
REQUEST_BYTES_MAX = 64 * 1024
REPLY_BYTES_MAX = 16 * 1024 * 1024


class Link(Protocol):
    """One end of a connection, real or simulated."""

    def write(self, data: bytes) -> None: ...

    def close(self) -> None: ...


class _Tagged(Struct, array_like=True):
    tag: str


def framed(body: bytes) -> bytes:
    return _LENGTH.pack(len(body)) + body


def frame(message: Struct) -> bytes:
    return framed(pack(message))


def body_of(data: bytes) -> bytes:
    return data[LENGTH_BYTES:]


def tag_of(body: bytes) -> str:
    """The tag of a message that may be malformed beyond it, or "" if it has none."""
    try:
        return unpack(body, _Tagged, "the message").tag[:20]
    except BadData:
        return ""


class Frames:
    __slots__ = ("_buffer", "_limit")

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[bytes]:
        """The bodies that `data` completes. Raises BadData at one that is over the limit."""
        size = len(data) - LENGTH_BYTES
        if 0 < size <= self._limit and not self._buffer and _LENGTH.unpack_from(data)[0] == size:
            return iter((data[LENGTH_BYTES:],))
        return self._split(data)

    def _split(self, data: bytes) -> Iterator[bytes]:
        buffer = self._buffer
        buffer += data
        while len(buffer) >= LENGTH_BYTES:
            (size,) = _LENGTH.unpack_from(buffer)
            if size > self._limit:
                raise BadData(f"a message of {size:,} bytes is over the limit of {self._limit:,}")
            if len(buffer) < LENGTH_BYTES + size:
                return
            body = bytes(buffer[LENGTH_BYTES : LENGTH_BYTES + size])
            del buffer[: LENGTH_BYTES + size]
            yield body
