"""Fetching the replay of a past match from the server."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from client.net.session import Borrowed, Notice
from client.window.online.joined_server import JoinedServer
from client.window.replays.viewer import watch_replay
from client.window.shell.screen import Shell
from shared import files
from shared.errors import ZedcadeError
from shared.wire.replies import Refusal
from shared.wire.requests import Recall


class ReplayFetcher:
    """Pass it every notice."""

    def __init__(self, app: Shell, server: JoinedServer) -> None:
        self._app, self._server = app, server
        self._wanted: tuple[str, Callable[[bytes], object]] | None = None

    def hear(self, notice: Notice) -> None:
        match notice:
            case Borrowed(name, data) if self._wanted and name == self._wanted[0]:
                (_, take), self._wanted = self._wanted, None
                take(data)
            case Refusal(request="recall"):
                self._wanted = None

    def fetch(self, match_id: str, take: Callable[[bytes], object]) -> None:
        self._server.send(Recall(match_id))
        self._wanted = f"{match_id}.zcr", take

    def watch(self, match_id: str) -> None:
        self.fetch(match_id, self._show)

    def _show(self, data: bytes) -> None:
        try:
            with tempfile.TemporaryDirectory() as folder:
                files.write(path := Path(folder) / "replay.zcr", data)
                watch_replay(self._app, path)
        except OSError as error:
            raise ZedcadeError(f"there is nowhere to put the replay: {error}") from None
