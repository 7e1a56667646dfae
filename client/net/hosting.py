"""A server that the window starts, in a process of its own that can outlive the window."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
import psutil

from shared import files, ready_file, system
from shared.errors import ZedcadeError
from shared.ready_file import Ready
from shared.wire.address import Address, local_only
from shared.wire.replies import Internet

START_S = 60.0
STOP_S = 10.0
READY_FILE = "hosted.json"
PASSWORD_FILE = "hosted-password.json"
_PORTS_TRIED = 10


class _Password(msgspec.Struct):
    version: int
    password: str


def last_password() -> str | None:
    """Of the server that a window last started, so that the next is not left open by mistake."""
    with suppress(ZedcadeError, msgspec.DecodeError):
        stored = files.read(files.data_folder() / PASSWORD_FILE)
        return msgspec.json.decode(stored, type=_Password).password
    return None


class HostedServer:
    """It writes to a log, not to a pipe, which would break when the window closes."""

    def __init__(self, folder: Path, ready: Ready) -> None:
        listening = Address.parse(ready.address)
        self.log, self.pid, self.port = folder / "hosted.log", ready.pid, listening.port
        # A server that listens everywhere is reached from its own computer over loopback.
        everywhere = listening.host in ("0.0.0.0", "::")
        self.address = Address("127.0.0.1", self.port) if everywhere else listening
        self.password = last_password()
        self._ready, self._stop_file = ready, ready_file.stop_file(folder / READY_FILE)
        self._child: subprocess.Popen[bytes] | None = None

    @classmethod
    def find(cls, folder: Path | None = None) -> "HostedServer | None":
        """The server that an earlier window left running, if there is one."""
        folder = folder or files.data_folder()
        ready = ready_file.read(folder / READY_FILE)
        return cls(folder, ready) if ready else None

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
    def _launch(
        cls, name: str, password: str, port: int, web_port: int = 0, more: Sequence[str] = ()
    ) -> "HostedServer":
        folder = files.data_folder().absolute()
        log = folder / "hosted.log"
        environment = {**os.environ, "ZEDCADE_PASSWORD": password, "PYTHONUNBUFFERED": "1"}
        if environment.get("ZEDCADE_HOME"):
            environment["ZEDCADE_HOME"] = str(folder)
        if cls.find(folder):
            raise ZedcadeError("another window has just started your server: try again")
        flags = [f"--port={port}", f"--name={name}", f"--ready-file={folder / READY_FILE}"]
        if web_port and _is_free(web_port):
            flags.append(f"--web-port={web_port}")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with suppress(OSError):
                log.replace(log.with_suffix(".old.log"))  # It may tell why the last one stopped.
            with log.open("wb") as output:
                child = subprocess.Popen(
                    [sys.executable, "-m", "lobby", *flags, *more],
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    env=environment,
                    # `-m` looks here first, so it must not be some folder of the user's.
                    cwd=Path(__file__).resolve().parents[2],
                    **system.detached(),
                )
        except OSError as error:
            raise ZedcadeError(f"cannot start the server: {error}") from None
        try:
            server = cls(folder, _wait_until_ready(child, folder / READY_FILE, log))
        except ZedcadeError:
            child.kill()
            child.wait()
            raise
        server._child, server.password = child, password
        with suppress(ZedcadeError, UnicodeError):
            stored = msgspec.json.encode(_Password(1, password))
            files.write(folder / PASSWORD_FILE, stored, private=True)
        return server

    @property
    def started_here(self) -> bool:
        return self._child is not None

    @property
    def running(self) -> bool:
        if self._child:
            return self._child.poll() is None
        return self._ready.process() is not None

    @property
    def key(self) -> str:
        """Shows the server that we are its host. Empty if it cannot be read."""
        with suppress(ZedcadeError):
            return files.read_text(Path(self._ready.data_dir, "host.key")).strip()
        return ""

    def start_again(
        self, name: str, password: str, internet: Internet | None = None
    ) -> "HostedServer":
        """On the same ports and as open, since that is where its players try to get back in."""
        flags = _flags_for(internet) if internet else []
        return self._launch(name, password, self.port, self._ready.web_port, flags)

    def stop(self) -> None:
        """Ask it to tell its players and stop, and end it if it will not."""
        if not (process := self._ready.process()):
            return
        try:
            self._stop_file.touch()
        except OSError:  # The disk is full. On Windows this is a kill, and so only second best.
            with suppress(psutil.Error):
                process.terminate()
        self._wait()
        if self.running:
            with suppress(psutil.Error):
                process.kill()
            self._wait()

    def _wait(self) -> None:
        deadline = time.perf_counter() + STOP_S
        while self.running and time.perf_counter() < deadline:
            time.sleep(0.01)


def _flags_for(internet: Internet) -> list[str]:
    allow = ["--allow=invited"] if internet.invited_only else []
    if internet.state == "closed":
        return allow
    way = f"--public-url={internet.page}" if internet.state == "proxy" else "--internet"
    return [way, *(allow or ["--allow=anyone"])]


def _is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1" if local_only() else "", port)).close()
    except OSError:
        return False
    return True


def _wait_until_ready(child: "subprocess.Popen[bytes]", path: Path, log: Path) -> Ready:
    deadline = time.perf_counter() + START_S
    while not (ready := ready_file.read(path)):
        if child.poll() is not None:
            why = _last_line(log).removeprefix("zedcade-server: ")
            raise ZedcadeError(f"the server did not start: {why}")
        if time.perf_counter() > deadline:
            raise ZedcadeError(f"the server did not start in {START_S:.0f} seconds: see {log}")
        time.sleep(0.02)
    return ready


def _last_line(log: Path) -> str:
    with suppress(ZedcadeError):
        if lines := files.read_text(log).strip().splitlines():
            return lines[-1]
    return f"{log} does not say why"
