"""Users' files: where they live, and reading and writing them without surprises."""

import codecs
import math
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
import platformdirs

from shared.errors import BadData, ZedcadeError, cause

PROGRAM_BYTES_MAX = 8 * 1024 * 1024

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "latin_1"]
_UNMARKED = ["utf_16_le", "utf_16_be"]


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


def read(path: Path, limit: int = PROGRAM_BYTES_MAX) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise ZedcadeError(f"cannot read {path}: {cause(error).lower()}") from None
    if len(data) > limit:
        raise BadData(f"{path.name} is larger than the limit of {limit:,} bytes")
    return data


def write(path: Path, data: bytes, private: bool = False) -> None:
    """Replace a file so that a crash leaves either the old one or the new one, whole."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
        draft = Path(name)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if not private:
                draft.chmod(0o644)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise ZedcadeError(f"cannot write {path}: {cause(error).lower()}") from None


class Decoded(NamedTuple):
    text: str  # With "\n" for line ends.
    encoding: str  # "latin_1" if every byte kept its own value.


def decode(data: bytes, guess: bool = False) -> Decoded:
    """Text as any editor saves it: as its byte-order mark says, or else UTF-8, or else Latin-1.

    `guess` also finds UTF-16 that has no mark, but may take a few odd characters for it.
    """
    match = charset_normalizer.from_bytes(
        data.removeprefix(codecs.BOM_UTF8),
        cp_isolation=_ENCODINGS + _UNMARKED if guess else _ENCODINGS,
        # The library weighs how much a sample looks like prose, which levels and BASIC do not.
        # So nothing is too messy, and a sample of one byte leaves it nothing to weigh.
        threshold=math.inf,
        steps=1,
        chunk_size=4096 if guess else 1,
        preemptive_behaviour=False,
    ).best()
    assert match is not None  # Any bytes are Latin-1.
    # A DOS editor ends its files with Ctrl-Z.
    text = str(match).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    return Decoded(text, match.encoding)


def decode_text(data: bytes) -> str:
    return decode(data).text
