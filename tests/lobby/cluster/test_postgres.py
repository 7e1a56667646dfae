"""What only the real database can show."""

import socket
import struct
from contextlib import closing, suppress

from lobby.storage.database import Unreachable


def test_a_server_that_freezes_in_mid_statement_does_not_hold_up_the_rest(postgres, monkeypatch):
    from lobby.storage import postgres as adapter

    monkeypatch.setattr(adapter, "FROZEN_MS", 100)
    monkeypatch.setattr(adapter, "LOCK_WAIT_MS", 150)
    url = postgres.fresh()
    with (
        closing(adapter.PostgresDatabase(url)) as frozen,
        closing(adapter.PostgresDatabase(url)) as other,
    ):
        other.execute("SET statement_timeout = 2000")  # Or a fault would hang the test.
        frozen.execute("BEGIN")
        frozen.lock()
        # The protocol's Parse, with no values after it. PostgreSQL does not call that idle.
        parse = b"\0SELECT $1::bytea\0\0\0"
        with socket.fromfd(frozen._connection.fileno(), socket.AF_INET, socket.SOCK_STREAM) as raw:
            raw.sendall(b"P" + struct.pack("!i", 4 + len(parse)) + parse)
        locked = []
        for _ in range(3):
            with suppress(Unreachable), other.transaction():
                locked.append(True)
        assert locked
