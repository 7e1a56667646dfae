"""What has been found out about each file of the library. The folder can be deleted at any time."""

import hashlib
from contextlib import suppress
from pathlib import Path

from shared import VERSION, files
from shared.codec import pack, unpack
from shared.errors import ZedcadeError
from shared.wire.shelf import Item


class ShelfCache:
    def __init__(self, folder: Path, library: Path) -> None:
        self._folder, self._library = folder, library

    def get(self, name: str) -> Item | None:
        with suppress(OSError, ZedcadeError):
            return unpack(files.read(self._path(name)), Item, name)
        return None

    def put(self, item: Item) -> None:
        with suppress(OSError, ZedcadeError):
            files.write(self._path(item.name), pack(item), durable=False)

    def _path(self, name: str) -> Path:
        """Another, once the file or Zedcade has changed."""
        found = (self._library / name).stat()
        key = pack((VERSION, name, found.st_size, found.st_mtime_ns))
        return self._folder / hashlib.sha256(key).hexdigest()[:32]
