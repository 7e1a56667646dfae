"""Replays as files in the data folder."""

import io
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from lobby.storage.database import Database
from lobby.storage.replay_writer import ReplayStore, ReplayWriter
from shared import files
from shared.replay import Header, opening
from shared.system import flush_to_drive


class ReplayFolder(ReplayStore):
    def __init__(self, folder: Path, durable: bool) -> None:
        self._folder, self.durable = folder, durable

    def path(self, match_id: str) -> Path:
        return self._folder / f"{match_id}.zcr"

    def writer(self, match_id: str, header: Header) -> ReplayWriter:
        return _ReplayFile(self, match_id, header)

    def read(self, match_id: str, bytes_max: int) -> bytes | None:
        with suppress(FileNotFoundError), self.path(match_id).open("rb") as file:
            return file.read(bytes_max)
        return None

    def write(self, match_id: str, data: bytes) -> None:
        files.write(self.path(match_id), data, durable=self.durable)

    def delete(self, db: Database, match_id: str) -> None:
        self.path(match_id).unlink(missing_ok=True)

    def existing(self, match_ids: Collection[str]) -> set[str]:
        return {one for one in match_ids if self.path(one).exists()}

    def listing(self) -> dict[str, tuple[int, float]]:
        found = {}
        with suppress(OSError), os.scandir(self._folder) as entries:  # Paths are slow by the 1,000.
            for entry in entries:
                if (match_id := entry.name.removesuffix(".zcr")) != entry.name:
                    status = entry.stat()
                    found[match_id] = status.st_size, status.st_mtime
        return found


class _ReplayFile(ReplayWriter):
    """It stays open, so that it can be put back whole if someone deletes it."""

    def __init__(self, folder: ReplayFolder, match_id: str, header: Header) -> None:
        super().__init__(folder, match_id, header)
        self._path, self._durable = folder.path(match_id), folder.durable
        self._file: io.FileIO | None = None
        self._as_opened: os.stat_result
        self._latest = b""  # From the last checkpoint on: enough for the match to go on.

    def append(self, data: bytes, firmly: bool, checkpoint: bool = False) -> None:
        file = self._opened()
        file.seek(self.size)
        written = 0
        while written < len(data):
            written += file.write(data[written:])
        if firmly and self._durable:
            flush_to_drive(file)
        self.size += len(data)
        self._latest = data if checkpoint else self._latest + data

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            file.close()

    def _written(self) -> bytes:
        return self._read(self._opened())

    def _read(self, file: io.FileIO) -> bytes:
        file.seek(0)
        return file.readall()[: self.size]

    def _opened(self) -> io.FileIO:
        if not self._file:
            with suppress(FileNotFoundError):
                self._open()
        at_path = self._status_at_path()
        if self._file and at_path and at_path.st_size == self.size:
            return self._file
        if not self._file or os.fstat(self._file.fileno()).st_size < self.size:
            self._replace(opening(self._header) + self._latest)
        elif not at_path:
            self._replace(self._read(self._file))
        else:
            self._file.truncate(self.size)  # Whatever a failed write tore.
        assert self._file
        return self._file

    def _open(self) -> None:
        file = io.FileIO(self._path, "r+")
        self._as_opened, self._file = os.fstat(file.fileno()), file

    def _status_at_path(self) -> os.stat_result | None:
        """If the open file is still there."""
        try:
            status = self._path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        return status if self._file and os.path.samestat(status, self._as_opened) else None

    def _replace(self, data: bytes) -> None:
        if os.name == "nt":  # It would not replace an open file, but then nobody can delete one.
            self.close()
        self._store.write(self._id, data)
        self.close()
        self.size = len(data)  # First, or a retry would take a shorter file for a damaged one.
        self._open()
