"""The admin command's own side."""

import time
from contextlib import closing
from pathlib import Path

from lobby.admin.actions import ACTIONS
from lobby.admin.backup import back_up
from lobby.admin.control import ask
from lobby.archive import store
from lobby.archive.folder import Archive
from lobby.hub import Hub
from lobby.resources import Resources
from shared.errors import Refused, ZedcadeError


def administer(folder: Path, action: str, argument: str) -> str:
    try:
        (folder / store.FILE_NAME).stat()
    except OSError as error:
        raise ZedcadeError(
            f"cannot read a server's data in {folder} ({error.strerror}): check --data-dir, "
            "and run this as the server's user"
        ) from None
    if action == "backup":
        return back_up(folder, Path(argument))
    try:
        archive = Archive(folder)
    except Refused:  # A running server holds the lock.
        return ask(folder, action, argument.encode(errors="replace").decode())
    with closing(archive):
        if not ACTIONS[action].when_stopped:
            raise Refused(f"no server is running in {folder}")
        answer = ACTIONS[action].run(Hub("", Resources(archive)), argument, time.perf_counter())
    if archive.advance(time.perf_counter()):
        raise ZedcadeError(f"that could not be saved in {folder}")
    return f"{answer}\n(No server is running.)"
