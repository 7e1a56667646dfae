"""How a server tells whoever started it that it is ready, and is asked to stop.

Files work alike on every system, and for a window that is opened later. Signals do not.
"""

import os
from contextlib import suppress
from pathlib import Path

import msgspec
import psutil

from shared import files
from shared.errors import ZedcadeError

FORMAT = 1


class Ready(msgspec.Struct, frozen=True):
    version: int
    pid: int
    started: float  # With the pid, which is used again, it names one process.
    address: str
    data_dir: str
    web_port: int = 0  # A server of an earlier release may not say.

    def process(self) -> psutil.Process | None:
        """If it is still running."""
        with suppress(psutil.Error):
            found = psutil.Process(self.pid)
            if (
                abs(found.create_time() - self.started) < 2
                and found.status() != psutil.STATUS_ZOMBIE
            ):
                return found
        return None


def write(path: Path, address: str, data_dir: Path, web_port: int) -> None:
    stop_file(path).unlink(missing_ok=True)
    started = psutil.Process().create_time()
    ready = Ready(FORMAT, os.getpid(), started, address, str(data_dir.absolute()), web_port)
    files.write(path, msgspec.json.encode(ready), durable=False)


def read(path: Path) -> Ready | None:
    """None unless its server is running."""
    with suppress(ZedcadeError, msgspec.DecodeError):
        ready = msgspec.json.decode(files.read(path), type=Ready)
        return ready if ready.process() else None
    return None


def stop_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.stop")
