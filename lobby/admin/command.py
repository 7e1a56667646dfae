"""The admin command's own side."""

import time
from contextlib import closing
from pathlib import Path

from lobby.admin.actions import ACTIONS, Lobby
from lobby.admin.backup import back_up
from lobby.admin.control import ask
from lobby.storage import sqlite
from lobby.storage.disk import DiskWorker
from lobby.storage.folder import Storage
from shared.errors import Refused, ZedcadeError


def administer(folder: Path, action: str, argument: str) -> str:
    try:
        (folder / sqlite.FILE_NAME).stat()
    except OSError as error:
        raise ZedcadeError(
            f"cannot read a server's data in {folder} ({error.strerror}): check --data-dir, "
            "and run this as the server's user"
        ) from None
    if action == "backup":
        return back_up(folder, Path(argument))
    try:
        storage = Storage(folder, DiskWorker(threaded=False))
    except Refused:  # A running server holds the lock.
        return ask(folder, action, argument.encode(errors="replace").decode())
    with closing(storage):
        if not ACTIONS[action].when_stopped:
            raise Refused(f"no server is running in {folder}")
        answer = ACTIONS[action].run(
            Lobby(storage.players, storage.guests), argument, time.perf_counter()
        )
    return f"{answer}\n(No server is running.)"
