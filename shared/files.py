"""Users' files: where they live, and reading and writing them without surprises."""

import codecs
import os
import tempfile
from pathlib import Path

import platformdirs

from shared.errors import BadData, ZedcadeError, cause

PROGRAM_BYTES_MAX = 8 * 1024 * 1024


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


def text_encoding(data: bytes) -> str:
    """The codec that text was saved with. Latin-1 stands for bytes that keep their own values."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if len(data) > 3 and min(even, odd) < len(data) * 0.4 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "latin-1"
    return "utf-8"


def decode_text(data: bytes) -> str:
    """Text as any editor saves it, with "\\n" for line ends."""
    text = data.removeprefix(codecs.BOM_UTF8).decode(text_encoding(data), errors="replace")
    # A DOS editor ends its files with Ctrl-Z.
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
