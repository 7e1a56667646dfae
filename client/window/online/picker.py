"""Choosing what a room plays."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from client.window.menus.match_form import MatchForm
from client.window.menus.picker import GamePicker
from client.window.shell.dialogs import Dialog
from client.window.widgets import Button, Label, ProgressBar, Row, TextField, Toggle, Widget
from shared.wire.records import Room, Setup
from shared.wire.requests import Browse, Configure, Create
from shared.wire.text import TITLE_MAX

if TYPE_CHECKING:
    from client.window.online.flow import OnlineFlow


class RoomPicker(GamePicker):
    """Makes a room or, given one, changes its game. It stays until the server has agreed."""

    def __init__(self, visit: "OnlineFlow", room: Room | None = None) -> None:
        self.title = "Change the game" if room else "New room"
        self.go_label = "Use this" if room else "Make the room"
        super().__init__(visit.app, False, MatchForm.of_setup(room.setup) if room else None)
        self.visit, self.room = visit, room
        self.access = _RoomAccess(self)
        self.waiting = False

    def watch(self) -> object:
        return self.visit.session.progress, self.waiting

    def update(self, now: float) -> None:
        room = self.visit.room
        if self.visit.session.channel.state != "online":
            self.waiting = False
        if self.room and room and room.setup != self.room.setup:
            self.app.close_above(self)
            self.close()

    def sources(self) -> Sequence[Widget]:
        hint = "The programs that the host keeps on the server."
        return [
            *super().sources(),
            Button("Library…", lambda: self.visit.send(Browse()), hint=hint),
        ]

    def beside_go(self) -> Widget | None:
        if (progress := self.visit.session.progress) is not None:
            label = Label("Sending" if self.waiting else "Fetching")
            return Row(label, ProgressBar(progress).sized(70, 9))
        if self.room:
            return None
        text = "Locked…" if self.access.password.text else "Name, password…"
        hint = "Name the room, lock it, or keep spectators out."
        return Button(text, lambda: self.app.push(self.access), hint=hint, name="access")

    def go(self) -> None:
        if self.waiting:
            return
        form, access = self.form, self.access
        files = form.kept | self.visit.session.offer(form.own_content())
        setup = Setup(form.game.id, form.mode, form.seats, form.options, files, form.title)
        if not self.room:
            name, password = access.room_name.text.strip(), access.password.text
            self.visit.send(Create(setup, name, password, access.watchable))
        elif setup == self.room.setup:
            self.close()
        else:
            self.visit.send(Configure(setup))
        self.waiting = True


class _RoomAccess(Dialog):
    """Who may come in."""

    def __init__(self, picker: RoomPicker) -> None:
        super().__init__(picker.app, "The new room", buttons={"Done": None})
        self.room_name = TextField("", self._done, placeholder="named after you", limit=TITLE_MAX)
        self.password = TextField("", self._done, placeholder="none", password=True, limit=64)
        self.room_name.primary = self.watchable = True

    def content(self) -> Sequence[Widget | None]:
        return (
            Row(Label("Name").sized(52), self.room_name.sized(grow=1)),
            Row(Label("Password").sized(52), self.password.sized(grow=1)),
            Toggle("Spectators", self.watchable, lambda on: setattr(self, "watchable", on)),
        )

    def _done(self, _: str) -> None:
        self.close()
