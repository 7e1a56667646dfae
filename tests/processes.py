"""The two commands as real processes, on loopback."""

import json
import os
import socket
import ssl
import subprocess
import sys
import time
from functools import cache

import msgpack

from tests.reference import ROOT


def start(package, *arguments, python=sys.executable, cwd=ROOT, stderr=subprocess.PIPE, **env):
    """With no display, which none of these commands may need."""
    inherited = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    return subprocess.Popen(
        [python, "-m", package, *map(str, arguments)],
        cwd=cwd,
        env={**inherited, "PYTHONUTF8": "1", **env},
        stdout=subprocess.PIPE,
        stderr=stderr,
        encoding="utf-8",
    )


def finish(process):
    try:
        out, err = process.communicate(timeout=200)
    finally:
        process.kill()
    return process.returncode, out, err


def printed(process):
    """What a command prints, as JSON if it was asked for that. It must succeed."""
    status, out, err = finish(process)
    assert status == 0, err
    return json.loads(out) if "--json" in process.args else out


def complaint(process):
    """The one line with which a command fails."""
    status, out, err = finish(process)
    assert status != 0 and not out
    assert err.count("\n") == 1 and "Traceback" not in err, err
    return err


def eventually(condition, seconds=90):
    deadline = time.perf_counter() + seconds
    while not (found := condition()):
        assert time.perf_counter() < deadline, "it never came true"
        time.sleep(0.05)
    return found


class Server:
    def __init__(self, folder, *arguments, port=0, log=None, package="lobby", exempt=True, **how):
        self.folder = folder
        folder.mkdir(exist_ok=True)
        self._log = log or folder.with_suffix(".log")
        with self._log.open("a") as log:
            flags = ("--port", port, "--web-port", 0, "--data-dir", folder, *arguments)
            flags += ("--exempt", "127.0.0.1") * exempt  # Everyone in a test has that address.
            self.process = start(package, *flags, stderr=log, **how)
        line = self.process.stdout.readline()
        assert line.startswith("listening on 127.0.0.1:"), self.log
        self.address = line.split()[-1]
        self.port = int(self.address.rpartition(":")[2])
        self.web = self.process.stdout.readline().split()[-1]

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def admin(self, *arguments):
        return start("lobby", "admin", *arguments, "--data-dir", self.folder)

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        if self.process.returncode is None:
            self.kill()
        assert "Traceback" not in self.log, self.log


@cache
def trusting_context():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


class Stranger:
    """A client written from docs/protocol.md alone."""

    def __init__(self, server, hello=True, patience_s=60):
        self.socket = trusting_context().wrap_socket(
            socket.create_connection(("127.0.0.1", server.port), patience_s)
        )
        self.file = self.socket.makefile("rb")
        if hello:
            self.send("hello", 1, "mine", "Stranger", b"0123456789abcdef")

    def send(self, *message):
        self.send_body(msgpack.packb(message))

    def send_body(self, body):
        self.socket.sendall(len(body).to_bytes(4, "big") + body)

    def receive(self):
        return msgpack.unpackb(self.file.read(int.from_bytes(self.file.read(4), "big")))

    def until(self, tag):
        while (message := self.receive())[0] != tag:
            pass
        return message
