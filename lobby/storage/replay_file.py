"""The file of a replay that is being written. Only the disk worker touches it."""

import io
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lobby.storage.salvage import Salvaged, salvage
from shared import files
from shared.replay import Header, Record, Saved, opening
from shared.system import flush_to_drive
from shared.timeline import Log
from shared.wire.framing import frame


class ReplayFile:
    """It stays open, so that it can be put back whole if someone deletes it."""

    def __init__(self, path: Path, header: Header, durable: bool) -> None:
        self._path, self._header, self._durable = path, header, durable
        self._file: io.FileIO | None = None
        self._size = 0
        self._latest = b""  # From the last checkpoint on: enough for the match to go on.

    def create(self) -> None:
        self._replace(opening(self._header))

    def take_up(self, found: Salvaged) -> None:
        sound = self._encoded(found.records)
        with suppress(FileNotFoundError):
            data = self._path.read_bytes()
            if data.startswith(sound):
                self._size = len(sound)
                return
            if not found.whole:  # Its beginning still plays, up to the damage.
                files.write(self._path.with_stem(f"{self._path.stem}-damaged"), data)
        self._replace(sound)

    def append(self, data: bytes, firmly: bool, checkpoint: bool = False) -> None:
        file = self._opened()
        file.seek(self._size)
        written = 0
        while written < len(data):
            written += file.write(data[written:])
        file.truncate()  # Takes off whatever a crash or a failed write tore.
        if firmly and self._durable:
            flush_to_drive(file)
        self._size += len(data)
        self._latest = data if checkpoint else self._latest + data

    def thin(self) -> None:
        """Keep about half of the checkpoints, evenly spread, and all of the log."""
        found = salvage(self._read(self._opened()), self._header)
        ticks = [one.checkpoint.tick for one in found.records if isinstance(one, Saved)]
        if not found.whole or len(ticks) < 2:
            return
        spacing, kept = 2 * ticks[-1] / len(ticks), [ticks[0]]
        for tick in ticks[1:]:
            if tick - kept[-1] >= spacing or tick == ticks[-1]:
                kept.append(tick)
        wanted = set(kept)
        records = [r for r in found.records if isinstance(r, Log) or r.checkpoint.tick in wanted]
        self._replace(self._encoded(records))

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            file.close()

    def _encoded(self, records: Sequence[Record]) -> bytes:
        return opening(self._header) + b"".join(map(frame, records))

    def _read(self, file: io.FileIO) -> bytes:
        file.seek(0)
        return file.readall()[: self._size]

    def _opened(self) -> io.FileIO:
        if not self._file:
            with suppress(FileNotFoundError):
                self._file = io.FileIO(self._path, "r+")
        status = os.fstat(self._file.fileno()) if self._file else None
        if not (self._file and status) or status.st_size < self._size:
            self._replace(opening(self._header) + self._latest)
        elif not (self._path.exists() and os.path.samestat(status, self._path.stat())):
            self._replace(self._read(self._file))
        assert self._file
        return self._file

    def _replace(self, data: bytes) -> None:
        if os.name == "nt":  # It would not replace an open file, but then nobody can delete one.
            self.close()
        files.write(self._path, data, durable=self._durable)
        self.close()
        self._size, self._file = len(data), io.FileIO(self._path, "r+")
