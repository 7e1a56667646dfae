"""A server that the window starts, in a process of its own that can outlive the window."""

import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
import time
import tomllib
from pathlib import Path
from typing import IO, Any

from shared import files
from shared.errors import ZedcadeError
from shared.wire.address import Address, local_only

START_S = 60.0
STOP_S = 5.0
_PORTS_TRIED = 10
_LISTENING = re.compile(r"^listening on (\S+)\n", re.MULTILINE)
_PROCESS = re.compile(r"^process ([0-9]+)$", re.MULTILINE)


class HostedServer:
    """It writes to a log, not to a pipe, which would break when the window closes.

    While it lives it holds that log locked. So a later window can tell that the process named
    beside the log is still this server, and take it over.
    """

    def __init__(self, folder: Path, pid: int, listening: Address) -> None:
        self.log, self.pid, self.port = folder / "hosted.log", pid, listening.port
        # A server that listens everywhere is reached from its own computer over loopback.
        everywhere = listening.host in ("0.0.0.0", "::")
        self.address = Address("127.0.0.1", self.port) if everywhere else listening
        self.password: str | None = None  # Known only to the window that started it.
        self._child: subprocess.Popen[bytes] | None = None

    @classmethod
    def find(cls, folder: Path | None = None) -> "HostedServer | None":
        """The server that an earlier window left running, if there is one."""
        folder = folder or files.data_folder()
        log = folder / "hosted.log"
        if not _held(log):
            return None
        pid, listening = _PROCESS.search(_text(folder / "hosted.pid")), _listening(log)
        return cls(folder, int(pid[1]), listening) if pid and listening else None

    @classmethod
    def start(cls, name: str, password: str, port: int) -> "HostedServer":
        """Wait until a new server listens, on `port` or else on a free one. Raises ZedcadeError."""
        # Every other port, which leaves the usual one of the web page alone.
        for candidate in range(port, min(port + 2 * _PORTS_TRIED, 65536), 2):
            if _is_free(candidate):
                try:
                    return cls._launch(name, password, candidate)
                except ZedcadeError:
                    if _is_free(candidate):  # Otherwise another program got there first.
                        raise
        return cls._launch(name, password, 0)

    @classmethod
    def _launch(cls, name: str, password: str, port: int) -> "HostedServer":
        folder = files.data_folder().absolute()
        log = folder / "hosted.log"
        environment = {**os.environ, "ZEDCADE_PASSWORD": password, "PYTHONUNBUFFERED": "1"}
        if environment.get("ZEDCADE_HOME"):
            environment["ZEDCADE_HOME"] = str(folder)
        try:
            with _claim(log) as output:
                child = subprocess.Popen(
                    [sys.executable, "-m", "lobby", f"--port={port}", f"--name={name}"],
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    env=environment,
                    # `-m` looks here first, so it must not be some folder of the user's.
                    cwd=Path(__file__).resolve().parents[2],
                    **_detached(),
                )
        except OSError as error:
            raise ZedcadeError(f"cannot start the server: {error}") from None
        try:
            files.write(folder / "hosted.pid", f"process {child.pid}\n".encode())
            server = cls(folder, child.pid, _wait_until_listening(child, log))
        except ZedcadeError:
            child.kill()
            child.wait()
            raise
        server._child, server.password = child, password
        return server

    @property
    def started_here(self) -> bool:
        return self._child is not None

    @property
    def running(self) -> bool:
        return self._child.poll() is None if self._child else _held(self.log)

    @property
    def key(self) -> str:
        """Shows the server that we are its host. Empty if it cannot be read."""
        folder = self.log.parent / "server"
        with contextlib.suppress(ZedcadeError, tomllib.TOMLDecodeError):
            if moved := tomllib.loads(files.read_text(folder / "server.toml")).get("data_dir"):
                folder /= files.typed_path(str(moved))
        return _text(folder / "host.key").strip()

    def start_again(self, name: str, password: str) -> "HostedServer":
        """On the same port, since that is where its players are trying to get back in."""
        return self._launch(name, password, self.port)

    def stop(self) -> None:
        """Ask it to tell its players and stop, and end it if it will not."""
        for way in (signal.SIGTERM, getattr(signal, "SIGKILL", signal.SIGTERM)):
            if self.running:
                with contextlib.suppress(OSError):
                    os.kill(self.pid, way)
            deadline = time.perf_counter() + STOP_S
            while self.running and time.perf_counter() < deadline:
                time.sleep(0.01)


def _detached() -> dict[str, Any]:
    """Keeps Ctrl-C, and the closing of the terminal, from reaching the server."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def _lock(file: IO[bytes]) -> None:
    """Raises BlockingIOError if another process has the lock. A child inherits it."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _held(log: Path) -> bool:
    try:
        if sys.platform == "win32":
            log.rename(log)  # Windows refuses this while the file is open.
        else:
            with log.open("rb") as file:
                _lock(file)
    except OSError as error:
        return isinstance(error, PermissionError if sys.platform == "win32" else BlockingIOError)
    return False


def _claim(log: Path) -> IO[bytes]:
    if _held(log):
        raise ZedcadeError("another window is starting your server: try again in a moment")
    log.parent.mkdir(parents=True, exist_ok=True)
    file = log.open("ab")
    _lock(file)
    file.truncate(0)
    return file


def _is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1" if local_only() else "", port)).close()
    except OSError:
        return False
    return True


def _wait_until_listening(child: "subprocess.Popen[bytes]", log: Path) -> Address:
    deadline = time.perf_counter() + START_S
    while not (address := _listening(log)):
        if child.poll() is not None:
            why = _last_line(log).removeprefix("zedcade-server: ")
            raise ZedcadeError(f"the server did not start: {why}")
        if time.perf_counter() > deadline:
            raise ZedcadeError(f"the server did not start in {START_S:.0f} seconds: see {log}")
        time.sleep(0.02)
    return address


def _text(path: Path, start: int = 0) -> str:
    """Up to 64 KiB from `start`, which counts from the end if it is negative."""
    try:
        with path.open("rb") as file:
            file.seek(max(path.stat().st_size + start, 0) if start < 0 else start)
            return file.read(65536).decode(errors="replace").replace("\r\n", "\n")
    except OSError:
        return ""


def _listening(log: Path) -> Address | None:
    found = _LISTENING.search(_text(log))
    return Address.parse(found[1]) if found else None


def _last_line(log: Path) -> str:
    return _text(log, -1000).strip().rpartition("\n")[2] or f"{log} does not say why"
