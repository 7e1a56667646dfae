"""Bringing a player's earlier saves of a program to a room."""

from collections.abc import Mapping

from msgspec import structs

from client.net.session import Session
from client.tapes import SAVES, with_kept_tape
from client.window.online.joined_server import JoinedServer
from client.window.shell.screen import Shell
from shared.simulation import Recipe
from shared.wire.records import File, Setup
from shared.wire.requests import Configure, Rematch


def tape_for(game: str, title: str, content: Mapping[str, bytes]) -> dict[str, bytes]:
    """The content to add, if there is any."""
    kept = with_kept_tape(Recipe(game, content=dict(content)), title).content
    return {role: kept[role] for role in SAVES if role in kept}


def _with_newer_tape(session: Session) -> Setup | None:
    """The room's setup with the owner's latest saves, if it lacks them."""
    room, content = session.room, session.room_content()
    if not (room and session.owner) or content is None:
        return None
    setup = room.setup
    tape = tape_for(setup.game, setup.title, content)
    if all(File.of(data) == setup.files.get(role) for role, data in tape.items()):
        return None
    return structs.replace(setup, files=setup.files | session.offer(tape))


def _without_tape(setup: Setup) -> Setup:
    return structs.replace(setup, files={k: v for k, v in setup.files.items() if k not in SAVES})


class NextMatch:
    """What the owner saved in one match is in the recorder for the next."""

    def __init__(self, app: Shell, server: JoinedServer) -> None:
        self._app, self._server = app, server
        self._played = False
        self._wanted: Setup | None = None  # What a rematch was asked of.

    def rematch(self) -> None:
        self._wanted = self._server.room.setup if self._server.room else None
        if not self._bring_tape():
            self._server.send(Rematch())

    def update(self, in_front: bool) -> None:
        room, session, wanted = self._server.room, self._server.session, self._wanted
        if not (room and session.online):
            return
        if room.state == "playing":
            self._played, self._wanted = True, None
        elif wanted and wanted != room.setup:
            self._wanted = None
            # Any change of setup makes the server forget who was ready.
            if _without_tape(wanted) == _without_tape(room.setup):
                session.send(Rematch())
        elif self._played and in_front:
            self._bring_tape()

    def _bring_tape(self) -> bool:
        self._played = False
        if setup := _with_newer_tape(self._server.session):
            self._server.send(Configure(setup))
            self._app.toast("Your new saves go into the recorder for the next match.")
        return setup is not None
