"""A real PostgreSQL and a real Redis on loopback, each for as long as a test needs it."""

import os
import shutil
import socket
import subprocess
import tempfile
from glob import glob
from itertools import count
from pathlib import Path

import pytest

from tests.processes import eventually


def program(name):
    """Its path. Without it a test is skipped, but in CI fails."""
    debian = sorted(glob("/usr/lib/postgresql/*/bin"))  # noqa: PTH207
    if path := shutil.which(name, path=os.pathsep.join([*debian, os.environ["PATH"]])):
        return path
    return (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {name}")


class Daemon:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp())
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.process, self.user = None, None

    def start(self):
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                self.command(), stdout=log, stderr=log, cwd=self.folder, user=self.user
            )
        eventually(self.answers, 60)

    def stop(self):
        self.process.send_signal(self.STOP)
        self.process.wait()

    def close(self):
        if self.process:
            self.stop()
        shutil.rmtree(self.folder)


class Postgres(Daemon):
    STOP = 2  # SIGINT, at which it does not wait for its clients.

    def __init__(self, durable=False):
        initdb = program("initdb")
        self.psycopg = pytest.importorskip("psycopg", exc_type=ImportError)
        super().__init__()
        self.durable, self.schemas = durable, count()
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # It will not run as root.
            self.user = "nobody"
            shutil.chown(self.folder, self.user)
        subprocess.run(
            [
                initdb,
                "--no-sync",
                "-A",
                "trust",
                "-U",
                "zedcade",
                "-E",
                "UTF8",
                "--no-locale",
                "db",
            ],
            check=True,
            capture_output=True,
            cwd=self.folder,
            user=self.user,
        )
        self.url = f"postgresql://zedcade@127.0.0.1:{self.port}/postgres"
        self.start()

    def command(self):
        where = ["-D", "db", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [program("postgres"), *where, *([] if self.durable else ["-F"])]

    def answers(self):
        try:
            self.psycopg.connect(self.url).close()
        except self.psycopg.OperationalError:
            return False
        return True

    def fresh(self):
        """The URL of an empty database."""
        schema = f"test{next(self.schemas)}"
        with self.psycopg.connect(self.url) as connection:
            connection.execute(f"CREATE SCHEMA {schema}")
        return f"{self.url}?options=-csearch_path%3D{schema}"


class Redis(Daemon):
    STOP = 15

    def __init__(self):
        self.program = program("redis-server")
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.start()

    def command(self):
        return [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def answers(self):
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", self.port))
