"""Changing a room's name, password and lock."""

from collections.abc import Sequence

from client.window.online.joined_server import JoinedServer
from client.window.shell.dialogs import Action, Dialog
from client.window.shell.screen import Shell
from client.window.widgets import Label, Row, TextField, Widget
from shared.text import TITLE_MAX
from shared.wire.records import Room
from shared.wire.requests import Settings


class RoomSettings(Dialog):
    def __init__(self, app: Shell, server: JoinedServer, room: Room) -> None:
        lock: dict[str, Action] = (
            {"Save and unlock": lambda: self._send("", False)}
            if room.locked
            else {"Save and lock": lambda: self._send(self.password.text, True)}
        )
        text = "A locked room needs no password: friends come in by its invitation, or knock."
        super().__init__(app, "This room", text, {"Save": self._save, **lock, "Cancel": None})
        self._server, self._room = server, room
        self.room_name = TextField(room.name, self._submit, limit=TITLE_MAX, suggested=True)
        placeholder = "as it is" if room.locked else "none"
        self.password = TextField(
            "", self._submit, placeholder=placeholder, password=True, limit=64
        )
        self.room_name.primary = True

    def content(self) -> Sequence[Widget | None]:
        return (
            Row(Label("Name").sized(52), self.room_name.sized(grow=1)),
            Row(Label("Password").sized(52), self.password.sized(grow=1)),
        )

    def _submit(self, text: str) -> None:
        self.answer(self._save)

    def _save(self) -> None:
        self._send(self.password.text or None)

    def _send(self, password: str | None, locked: bool | None = None) -> None:
        name = self.room_name.text.strip()
        self._server.send(
            Settings(None if name in ("", self._room.name) else name, password, locked)
        )
