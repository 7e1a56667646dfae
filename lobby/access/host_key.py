"""The file that shows who the host is: only they can read the data folder."""

import secrets
from pathlib import Path

from shared import files

FILE_NAME = "host.key"


def load_host_key(folder: Path) -> str:
    path = folder / FILE_NAME
    if not (path.exists() and files.read_text(path).strip()):
        files.write(path, f"1.{secrets.token_urlsafe(24)}\n".encode(), private=True)
    files.make_private(path)
    return files.read_text(path).strip()
