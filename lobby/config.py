"""The server's TOML configuration. deploy/server.toml shows every key."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from lobby.limits import Limits
from shared import files
from shared.errors import BadData
from shared.wire.address import DEFAULT_PORT

FORMAT = 1
FILE_NAME = "server.toml"
DEFAULT_WEB_PORT = 8049

Port = Annotated[int, Meta(ge=0, le=65535)]


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    version: int = FORMAT
    name: str = ""
    host: str = ""
    port: Port = DEFAULT_PORT
    web_port: Port | None = None
    web_hosts: tuple[str, ...] = ()
    password: str = ""
    announce: bool = True
    data_dir: str = ""
    library: str = ""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    limits: Limits = Limits()


def read_config(path: Path) -> Config:
    """Folders that the file names are taken as relative to the file."""
    try:
        table = tomllib.loads(files.read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadData(f"{path} is not valid TOML: {error}") from None
    if isinstance(version := table.get("version"), int) and version > FORMAT:
        raise BadData(f"{path} has version {version}, and this Zedcade reads {FORMAT}: upgrade it")
    try:
        config = msgspec.convert(table, Config)
    except msgspec.ValidationError as error:
        raise BadData(f"{path}: {_explained(str(error))}") from None
    folders = {
        key: str(path.parent / files.typed_path(value))
        for key in ("data_dir", "library")
        if (value := getattr(config, key))
    }
    return msgspec.structs.replace(config, **folders)


def _explained(complaint: str) -> str:
    """The library's complaint, with the key first and in TOML's own words."""
    problem, _, where = complaint.partition(" - at `$.")
    key = where.rstrip("`")
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem):
        known = ", ".join((Limits if key else Config).__struct_fields__)
        return f"there is no key {key + '.' if key else ''}{unknown[1]}: the keys are {known}"
    words = {
        "`int`": "a whole number",
        "`int | null`": "a whole number",
        "`float`": "a number",
        "`str`": "text in quotes",
        "`bool`": "true or false",
        "`object`": "a table",
        "`array`": "a list",
        "Invalid enum value": "expected debug, info, warning or error, got",
        "Expected": "expected",
    }
    for theirs, ours in words.items():
        problem = problem.replace(theirs, ours)
    return f"{key}: {problem}"
