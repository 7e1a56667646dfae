"""Who this player is, and which certificate each server showed the first time."""

import secrets
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from shared import files
from shared.errors import BadData
from shared.wire.address import Address

FORMAT = 1


class _Versioned(msgspec.Struct):
    version: int


class _Identity(_Versioned):
    secret: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]


class _Servers(_Versioned):
    fingerprints: dict[str, str]


Stored = TypeVar("Stored", bound=_Versioned)


def _read(path: Path, shape: type[Stored]) -> Stored:
    text = files.decode_text(files.read(path))
    try:
        if msgspec.json.decode(text, type=_Versioned).version > FORMAT:
            raise BadData(f"{path} was written by a newer Zedcade: upgrade this one")
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadData(f"{path} is damaged ({error}): mend it, or move it away") from None


def _write(path: Path, stored: _Versioned) -> None:
    files.write(path, msgspec.json.format(msgspec.json.encode(stored)) + b"\n", private=True)


def own_secret() -> bytes:
    """Made on first use. With a name, it is all there is to a player."""
    path = files.settings_folder() / "identity.json"
    if not path.exists():
        _write(path, _Identity(FORMAT, secrets.token_hex(32)))
    return bytes.fromhex(_read(path, _Identity).secret)


def _servers_path() -> Path:
    return files.settings_folder() / "known-servers.json"


def _pins() -> dict[str, str]:
    path = _servers_path()
    return _read(path, _Servers).fingerprints if path.exists() else {}


def pinned(address: Address) -> str | None:
    return _pins().get(str(address))


def pin(address: Address, fingerprint: str) -> None:
    _write(_servers_path(), _Servers(FORMAT, {**_pins(), str(address): fingerprint}))
