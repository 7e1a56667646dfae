"""The server's TOML configuration. deploy/server.toml shows every key."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from lobby.addresses import Networks
from lobby.limits import Limits
from shared import files, toml
from shared.errors import Refused
from shared.wire.address import DEFAULT_PORT, Address
from shared.wire.links import Site, public_site

FORMAT = 1
FILE_NAME = "server.toml"
DEFAULT_WEB_PORT = 8049

Port = Annotated[int, Meta(ge=0, le=65535)]
Allow = Literal["invited", "anyone"]


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    version: int = FORMAT
    name: str = ""
    host: str = ""
    port: Port = DEFAULT_PORT
    web_port: Port | None = None
    web_hosts: tuple[str, ...] = ()
    public_url: str = ""
    proxies: tuple[str, ...] = ()
    metrics_from: tuple[str, ...] = ()
    https_certificate: str = ""
    https_key: str = ""
    internet: bool = False
    allow: Allow | None = None
    redis: str = ""
    database: str = ""
    advertise: str = ""
    password: str = ""
    announce: bool = True
    data_dir: str = ""
    library: str = ""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    limits: Limits = Limits()

    def __post_init__(self) -> None:
        Networks(self.proxies, "proxies")
        Networks(self.metrics_from, "metrics_from")
        if self.https_key and not self.https_certificate:
            raise ValueError("https_key needs https_certificate")
        try:
            _ = self.public_site
        except Refused as refusal:
            raise ValueError(f"public_url: {refusal}") from None
        try:
            _ = self.advertise and Address.parse(self.advertise)
        except Refused as refusal:
            raise ValueError(f"advertise: {refusal}") from None

    @property
    def public_site(self) -> Site | None:
        return public_site(self.public_url) if self.public_url.strip() else None


def read_config(path: Path) -> Config:
    """Paths that the file names are taken as relative to the file."""
    config = toml.read(files.read_text(path), Config, path, FORMAT)
    paths = {
        key: str(path.parent / files.typed_path(value))
        for key in ("data_dir", "library", "https_certificate", "https_key")
        if (value := getattr(config, key))
    }
    return msgspec.structs.replace(config, **paths)


def with_flags(config: Config, typed: dict[str, Any]) -> Config:
    """What was typed comes first. Raises Refused."""
    values = msgspec.structs.asdict(config)
    values |= {key: value for key, value in typed.items() if key in values}
    try:
        if "exempt" in typed:
            limits = msgspec.structs.asdict(config.limits)
            limits["exempt"] = tuple(typed["exempt"])
            values["limits"] = Limits(**limits)
        return Config(**values)
    except ValueError as error:
        raise Refused(str(error)) from None
