"""TOML files that people write, read into checked structs."""

import re
import tomllib
from typing import TypeVar

import msgspec
from msgspec import inspect

from shared.errors import BadData
from shared.text import one_line

T = TypeVar("T")

_WORDS = {
    " | null`": "`",
    "`int | str`": "a whole number or text",
    "`int`": "a whole number",
    "`float`": "a number",
    "`str`": "text in quotes",
    "`bool`": "true or false",
    "`object`": "a table",
    "`array`": "a list",
    "Object missing required field": "it needs the key",
    "Expected": "expected",
}


def read(text: str, kind: type[T], name: object, version: int) -> T:
    """`version` is the newest that can be read. Raises BadData, which starts with `name`."""
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        raise BadData(f"{name} is not valid TOML: {error}") from None
    if isinstance(found := table.get("version"), int) and found > version:
        raise BadData(f"{name} has version {found}, and this Zedcade reads {version}: upgrade it")
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        raise BadData(f"{name}: {_explained(str(error), kind)}") from None


def _explained(complaint: str, kind: type) -> str:
    """The library's complaint, with the key first, lists counted from 1, and in TOML's words."""
    problem, _, where = complaint.partition(" - at `$.")
    expected = _type_at(inspect.type_info(kind), re.findall(r"[a-z_]+", where))
    key = re.sub(r"\[(\d+)\]", lambda found: f" {int(found[1]) + 1}", where.rstrip("`"))
    unknown = re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL)
    if unknown and isinstance(expected, inspect.StructType):
        known = ", ".join(field.encode_name for field in expected.fields)
        stray = f"{key}.{unknown[1]}" if key else unknown[1]
        return f"there is no key {one_line(stray[:60])}: the keys are {known}"
    if isinstance(expected, inspect.LiteralType):
        problem = problem.replace("Invalid enum value", f"expected {_either(expected.values)}, got")
    for theirs, ours in _WORDS.items():
        problem = problem.replace(theirs, ours)
    return f"{key}: {problem}" if key else problem


def _either(values: tuple[object, ...]) -> str:
    *others, last = map(str, values)
    return f"{', '.join(others)} or {last}" if others else last


def _type_at(info: inspect.Type, keys: list[str]) -> inspect.Type:
    if isinstance(info, inspect.UnionType):
        return _type_at(info.types[0], keys)
    if isinstance(info, inspect.CollectionType):
        return _type_at(info.item_type, keys)
    if keys and isinstance(info, inspect.StructType):
        for field in info.fields:
            if field.encode_name == keys[0]:
                return _type_at(field.type, keys[1:])
    return info
