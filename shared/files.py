"""Users' files: where they live, and reading and writing them without surprises."""

import codecs
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
import platformdirs

from shared.errors import BadData, ZedcadeError, cause
from shared.system import flush_to_drive, replace_file

PROGRAM_BYTES_MAX = 8 * 1024 * 1024

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "latin_1"]
_BESIDE_NUL = re.compile("[^\0]\0|\0[^\0]")


def settings_folder() -> Path:
    return _home() or platformdirs.user_config_path("zedcade", appauthor=False)


def data_folder() -> Path:
    return _home() or platformdirs.user_data_path("zedcade", appauthor=False)


def typed_path(text: str) -> Path:
    # Path.expanduser raises for a user who does not exist.
    return Path(os.path.expanduser(text))  # noqa: PTH111


def _home() -> Path | None:
    home = os.environ.get("ZEDCADE_HOME")
    return typed_path(home) if home else None


def read(path: Path, limit: int | Callable[[bytes], int] = PROGRAM_BYTES_MAX) -> bytes:
    """The limit may depend on how the file starts."""
    try:
        with path.open("rb") as file:
            most = limit(file.peek()) if callable(limit) else limit
            too_long = os.fstat(file.fileno()).st_size > most
            data = b"" if too_long else file.read(most + 1)
    except (OSError, ValueError) as error:
        raise ZedcadeError(f"cannot read {path}: {cause(error).lower()}") from None
    if too_long or len(data) > most:
        raise BadData(f"{path.name} is larger than the limit of {most:,} bytes")
    return data


def exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False  # Writing it will name the cause.


def numbered(path: Path) -> Iterator[Path]:
    """The path, and then the same with -2, -3 and so on."""
    yield path
    for number in count(2):
        yield path.with_name(f"{path.stem}-{number}{path.suffix}")


def make_private(path: Path) -> None:
    """Unzipping or copying a file may have opened it to everyone."""
    with suppress(OSError):
        path.chmod(path.stat().st_mode & 0o700)


def write(path: Path, data: bytes, private: bool = False, durable: bool = True) -> None:
    """Replace a file so that a crash leaves either the old one or the new one, whole."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
        draft = Path(name)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                file.flush()
                if durable:
                    flush_to_drive(file)
            if not private:
                draft.chmod(0o644)
            replace_file(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise ZedcadeError(f"cannot write {path}: {cause(error).lower()}") from None


class Decoded(NamedTuple):
    text: str  # With "\n" for line ends.
    raw: bool  # It is Latin-1, so every byte kept its own value.


def decode(data: bytes) -> Decoded:
    """Text as any editor saves it: as its byte-order mark says, or else UTF-8, or else Latin-1."""
    match = charset_normalizer.from_bytes(
        data.removeprefix(codecs.BOM_UTF8),  # It is no part of the text, even of Latin-1.
        cp_isolation=_ENCODINGS,
        # Settings, levels and BASIC are not prose, so no sample is judged by how it reads,
        steps=1,
        chunk_size=0,
        preemptive_behaviour=False,  # and no "charset=" in them is believed.
    ).best()
    assert match is not None  # Any bytes are Latin-1.
    # A DOS editor ends its files with Ctrl-Z.
    text = str(match).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    return Decoded(text, match.encoding == "latin_1")


def unreadable(text: str) -> str | None:
    """What to tell someone whose file, once decoded, has a NUL at nearly every other place."""
    if len(_BESIDE_NUL.findall(text)) > max(1, 0.4 * len(text)):
        return "it seems to be UTF-16 without a byte-order mark: save it as UTF-8"
    return None


def decode_text(data: bytes, name: str) -> str:
    """Raises BadData, citing `name`."""
    text = decode(data).text
    if why := unreadable(text):
        raise BadData(f"cannot read {name}: {why}")
    return text


def read_text(path: Path, limit: int = PROGRAM_BYTES_MAX) -> str:
    return decode_text(read(path, limit), str(path))
