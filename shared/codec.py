"""Typed msgpack, for messages, snapshots and files alike."""

import zlib
from collections.abc import Callable
from functools import cache
from types import UnionType
from typing import Any, TypeVar, overload

import msgspec

from shared.errors import BadData

T = TypeVar("T")

pack = msgspec.msgpack.Encoder().encode


@overload
def unpack(data: bytes, shape: type[T], what: str) -> T: ...
@overload
def unpack(data: bytes, shape: UnionType, what: str) -> Any: ...
def unpack(data: bytes, shape: Any, what: str) -> Any:
    """Decode `data`, checking every type and `msgspec.Meta` bound of `shape`.

    Raises BadData, which calls the data `what`.
    """
    return unpacker(shape)(data, what)


@cache
def unpacker(shape: Any) -> Callable[[bytes, str], Any]:
    """`unpack` for one shape. To look a large union up costs ten times as much as to decode."""
    decoder = msgspec.msgpack.Decoder(shape)

    def decode(data: bytes, what: str) -> Any:
        try:
            return decoder.decode(data)
        except (msgspec.DecodeError, ValueError, OverflowError) as error:
            # The library quotes the offending value, which may be long.
            raise BadData(f"{what} is malformed: {ascii(str(error)[:160])[1:-1]}") from None
        except RecursionError:
            raise BadData(f"{what} is malformed: it is nested too deeply") from None

    return decode


def inflate(data: bytes, limit: int, what: str) -> bytes:
    """Undo `zlib.compress`, but never to more than `limit` bytes."""
    stream = zlib.decompressobj()
    try:
        plain = stream.decompress(data, limit + 1)
    except zlib.error:
        raise BadData(f"{what} is damaged: it does not decompress") from None
    if len(plain) > limit:
        raise BadData(f"{what} expands to more than {limit:,} bytes")
    if not stream.eof:
        raise BadData(f"{what} is cut short")
    return plain
