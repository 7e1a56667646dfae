"""The admin command's own side."""

import os
import time
from contextlib import closing
from pathlib import Path

from lobby.admin.actions import ACTIONS, Lobby
from lobby.admin.backup import back_up
from lobby.admin.control import KEY_FILE, ask
from lobby.admin.importing import import_folder
from lobby.storage import sqlite
from lobby.storage.disk import DiskWorker
from lobby.storage.folder import Storage, lock, shared_database
from shared.errors import Refused, ZedcadeError

# Those that need no server, with their arguments and help.
OWN_ACTIONS = {
    "backup": ("ZIP", "copy the data"),
    "import": ("FOLDER", "copy a lone server's data into an empty --database"),
}


def administer(folder: Path, database_url: str, action: str, argument: str) -> str:
    if action == "import":
        if not (database := shared_database(database_url)):
            raise Refused("say where to copy it, with --database URL")
        with closing(database):
            return import_folder(Path(argument), database)
    if action == "backup":
        if database_url:
            raise Refused("this server keeps its data in PostgreSQL: back that up with pg_dump")
        _check_data_in(folder)
        return back_up(folder, Path(argument))
    if not (database_url or os.access(folder / KEY_FILE, os.R_OK)):
        _check_data_in(folder)
    try:
        lock(folder).close()
    except Refused:  # A running server holds it.
        return ask(folder, action, argument.encode(errors="replace").decode())
    if not ACTIONS[action].when_stopped:
        raise Refused(f"no server is running in {folder}")
    if not database_url:
        _check_data_in(folder)
    shared = shared_database(database_url)
    with closing(Storage(folder, DiskWorker(threaded=False), shared=shared)) as storage:
        lobby = Lobby(storage.players, storage.guests)
        answer = ACTIONS[action].run(lobby, argument, time.perf_counter())
    return f"{answer}\n(No server is running{' here' * bool(shared)}.)"


def _check_data_in(folder: Path) -> None:
    try:
        (folder / sqlite.FILE_NAME).stat()
    except OSError as error:
        raise ZedcadeError(
            f"cannot read a server's data in {folder} ({error.strerror}): check --data-dir "
            "or --database, and run this as the server's user"
        ) from None
