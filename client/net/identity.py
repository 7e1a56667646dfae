"""Who this player is, and which certificate each server showed the first time."""

import secrets
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from shared import files
from shared.errors import BadData
from shared.wire.credentials import PROOFS_MAX, key_of, proof, secret_for
from shared.wire.links import ServerAddress

FORMAT = 1
HISTORY_MAX = 256


class _Versioned(msgspec.Struct):
    version: int


class _Identity(_Versioned):
    secret: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]


class _Servers(_Versioned):
    fingerprints: dict[str, str]  # By address.
    history: list[tuple[str, str]] = []  # The latest pins, even if replaced since. Oldest first.
    # By fingerprint: the player's own name, and the one that a pairing code gave them there.
    names: dict[str, tuple[str, str]] = {}

    def pins(self, last: ServerAddress) -> list[tuple[str, str]]:
        """Every address and fingerprint that is remembered: oldest first, but one address last."""
        recent = set(self.history)
        older = [pin for pin in self.fingerprints.items() if pin not in recent]
        return sorted(older + self.history, key=lambda pin: pin[0] == str(last))


Stored = TypeVar("Stored", bound=_Versioned)


def _read(path: Path, shape: type[Stored]) -> Stored:
    text = files.read_text(path)
    try:
        if msgspec.json.decode(text, type=_Versioned).version > FORMAT:
            raise BadData(f"{path} was written by a newer Zedcade: upgrade this one")
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadData(f"{path} is damaged ({error}): mend it, or move it away") from None


def _write(path: Path, stored: _Versioned) -> None:
    files.write(path, msgspec.json.format(msgspec.json.encode(stored)) + b"\n", private=True)


def own_secret() -> bytes:
    """Made on first use. With a name, it is all there is to a player, so it is never sent."""
    path = files.settings_folder() / "identity.json"
    if not path.exists():
        _write(path, _Identity(FORMAT, secrets.token_hex(32)))
    return bytes.fromhex(_read(path, _Identity).secret)


def _servers_path() -> Path:
    return files.settings_folder() / "known-servers.json"


def _servers() -> _Servers:
    path = _servers_path()
    return _read(path, _Servers) if path.exists() else _Servers(FORMAT, {})


def pinned(address: ServerAddress) -> str | None:
    return _servers().fingerprints.get(str(address))


def pin(address: ServerAddress, fingerprint: str) -> None:
    servers, new = _servers(), (str(address), fingerprint)
    # This address's go last, so that the one being replaced is not the first to be forgotten.
    history = [old for old in servers.pins(last=address) if old != new]
    servers.history = [*history, new][-HISTORY_MAX:]
    if names := servers.names.get(servers.fingerprints.get(str(address), "")):
        servers.names.setdefault(fingerprint, names)
    servers.fingerprints[str(address)] = fingerprint
    _write(_servers_path(), servers)


def name_at(fingerprint: str, own: str) -> str:
    """Whoever came by a pairing code keeps the name that it brought, until they choose another."""
    before, paired = _servers().names.get(fingerprint, (own, own))
    return paired if own == before else own


def keep_paired_name(fingerprint: str, own: str, paired: str) -> None:
    servers = _servers()
    servers.names[fingerprint] = own, paired
    _write(_servers_path(), servers)


def proofs(secret: bytes, address: ServerAddress, fingerprint: str) -> list[bytes]:
    """Of the keys under which the server being greeted may know this player, likeliest first.

    It may have had another certificate, also at another address. The first release sent every
    server the secret itself.
    """
    pins = reversed(_servers().pins(last=address))
    others = dict.fromkeys(other for _, other in pins if other != fingerprint)
    sent = [secret, *(secret_for(secret, other) for other in others)]
    return [proof(key_of(one), fingerprint) for one in sent[:PROOFS_MAX]]
