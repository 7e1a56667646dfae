"""Choosing what a room plays."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from client.window.dialogs import Dialog
from client.window.menus.picker import GamePicker
from client.window.menus.plan import Plan
from client.window.widgets import Button, Label, ProgressBar, Row, TextField, Toggle, Widget
from shared.wire.records import Room, Setup
from shared.wire.requests import Browse, Configure, Create
from shared.wire.text import TITLE_MAX

if TYPE_CHECKING:
    from client.window.online.visit import Visit


class RoomPicker(GamePicker):
    """Makes a room or, given one, changes its game. It stays until the server has agreed."""

    def __init__(self, visit: "Visit", room: Room | None = None) -> None:
        self.title = "Change the game" if room else "New room"
        self.go_label = "Use this" if room else "Make the room"
        super().__init__(visit.app, False, Plan.of_setup(room.setup) if room else None)
        self.visit, self.room = visit, room
        self.door = _Door(self)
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
        text = "Locked…" if self.door.password.text else "Name, password…"
        hint = "Name the room, lock it, or keep spectators out."
        return Button(text, lambda: self.app.push(self.door), hint=hint, name="door")

    def go(self) -> None:
        if self.waiting:
            return
        plan, door = self.plan, self.door
        files = plan.kept | self.visit.session.offer(plan.own_content())
        setup = Setup(plan.game.id, plan.mode, plan.seats, plan.options, files, plan.title)
        if not self.room:
            name, password = door.room_name.text.strip(), door.password.text
            self.visit.send(Create(setup, name, password, door.watchable))
        elif setup == self.room.setup:
            self.close()
        else:
            self.visit.send(Configure(setup))
        self.waiting = True


class _Door(Dialog):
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
