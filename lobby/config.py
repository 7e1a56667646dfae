"""The server's TOML configuration. deploy/server.toml shows every key."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from lobby.limits import Limits
from shared import files, toml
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
    config = toml.read(files.read_text(path), Config, path, FORMAT)
    folders = {
        key: str(path.parent / files.typed_path(value))
        for key in ("data_dir", "library")
        if (value := getattr(config, key))
    }
    return msgspec.structs.replace(config, **folders)
