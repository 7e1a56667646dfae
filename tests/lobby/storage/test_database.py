"""Opening the database: a fault gets its true cause, and a next step that destroys nothing."""

import os
import stat
from contextlib import closing

import pytest

from lobby.storage import migrations
from lobby.storage.disk import DiskWorker
from lobby.storage.folder import Storage
from lobby.storage.migrations import script
from lobby.storage.sqlite import FILE_NAME, SqliteDatabase
from shared.errors import ZedcadeError
from shared.wire.requests import History


def open_storage(folder):
    return Storage(folder, DiskWorker(threaded=False), durable=False)


def test_a_newer_schema_is_refused_and_a_failed_migration_changes_nothing(world, monkeypatch):
    known, add = migrations.MIGRATIONS, "ALTER TABLE names ADD motto TEXT"
    world.kill_server()
    monkeypatch.setattr(migrations, "MIGRATIONS", (*known, script(f"{add}; nonsense")))
    with pytest.raises(ZedcadeError):
        world.start_server()
    monkeypatch.setattr(migrations, "MIGRATIONS", (*known, script(add)))
    world.start_server()
    world.kill_server()
    monkeypatch.setattr(migrations, "MIGRATIONS", known)
    with pytest.raises(ZedcadeError, match=f"schema {len(known) + 1}, and this Zedcade knows up"):
        world.start_server()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"not a database" * 100, "is damaged"),
        (lambda data: b"", "is empty"),
        (lambda data: data[:8192], "is damaged"),
        (lambda data: data[:16384] + b"\xff" * 4096 + data[20480:], "is damaged"),
    ],
    ids=["rubbish", "empty", "cut short", "one page"],
)
def test_a_damaged_database_is_reported_and_left_as_it_is(tmp_path, spoil, cause):
    open_storage(tmp_path).close()
    path = tmp_path / FILE_NAME
    path.write_bytes(spoiled := spoil(path.read_bytes()))
    with pytest.raises(ZedcadeError, match=f"{cause}.*somewhere safe.*backup"):
        open_storage(tmp_path)
    assert path.read_bytes() == spoiled


@pytest.mark.parametrize(
    ("pragma", "cause"), [("query_only = ON", "read-only"), ("max_page_count = 1", "is full")]
)
def test_a_healthy_database_that_cannot_be_written_is_not_called_damaged(tmp_path, pragma, cause):
    with closing(SqliteDatabase(tmp_path)) as opened:
        migrations.migrate(opened, tmp_path)
        opened.rows(f"PRAGMA {pragma}")
        with pytest.raises(ZedcadeError, match=cause) as raised:
            opened.change("INSERT INTO content VALUES (?, ?)", b"key", bytes(10**6))
    assert "backup" not in str(raised.value)


def test_a_history_that_cannot_be_read_is_not_shown_as_empty(world):
    client, _ = world.duel(b"1", b"2")
    world.storage.changes.database.change("UPDATE matches SET summary = ?", b"\xc1")
    assert "a stored result is malformed" in client.ask(History())


def test_closing_with_something_unwritten_fails(world):
    world.disk_full = True
    world.storage.players.ban("player", "Pest")
    world.server = None
    with pytest.raises(ZedcadeError, match="could not be saved: No space"):
        world.storage.close()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_restored_files_are_made_private(tmp_path):
    open_storage(tmp_path).close()
    (tmp_path / "server.toml").touch()
    for path in tmp_path.iterdir():
        path.chmod(0o755)
    with closing(open_storage(tmp_path)):
        paths = [path for path in tmp_path.iterdir() if path.name != "lock"]
        assert len(paths) == 5
        assert [stat.S_IMODE(path.stat().st_mode) & 0o077 for path in paths] == [0] * 5


def test_names_are_only_ever_data_to_the_database(world):
    name = "'); DROP TABLE bans"
    world.connect(name)
    rows = world.storage.changes.database.rows
    assert (rows("SELECT name FROM names"), rows("SELECT * FROM bans")) == ([(name,)], [])
