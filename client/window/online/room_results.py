"""A room's results, and the way to its next match."""

from collections.abc import Sequence

from client.window.graphics import look
from client.window.menus.results import Results
from client.window.online.joined_server import JoinedServer
from client.window.shell.dialogs import Action
from client.window.shell.screen import Shell
from client.window.widgets import Paragraph, Widget
from shared import catalogue
from shared.seat_looks import seat_colours
from shared.simulation import Outcome
from shared.wire.records import Room
from shared.wire.requests import Ready
from shared.words import few_of, ordinal


def rotation_advice(room: Room, me: int) -> str:
    """What comes next for one person, in a room that has rotated."""
    if (seat := room.seat_of(me)) is not None:
        if room.seats[seat].ready:
            return "It starts when all are ready, or within 20 s."
        return "You play next, within 20 s: get ready."
    if me in room.queue:
        turn = ordinal(room.queue.index(me) + 1)
        return f"It goes on within 20 s. You are {turn} in line."
    return "The next match starts within 20 s."


class RoomResults(Results):
    """Stays up while people agree to a rematch."""

    def __init__(
        self,
        app: Shell,
        server: JoinedServer,
        room: Room,
        outcome: Outcome,
        rematch: Action,
        show_room: Action,
    ) -> None:
        game = catalogue.find(room.setup.game)
        colours = seat_colours(game, room.setup.mode or game.default_mode)
        super().__init__(app, room.setup.title, outcome, room.played_by, colours, {})
        self.server, self.session, self._show_room = server, server.session, show_room
        self._rematch, self._heat = rematch, bool(room.tournament)

    def watch(self) -> int:
        return self.session.revision

    def content(self) -> Sequence[Widget | None]:
        room = self.server.room
        if room and room.rotation != "off":
            text = (
                rotation_advice(room, self.session.me)
                if room.starting
                else "The seats change in a moment."
            )
            return *super().content(), Paragraph(text, look.GREEN)
        seats = room.seats if room and not room.tournament else ()
        keen = [place.name for place in seats if place.person is not None and place.ready]
        text = f"Ready for a rematch: {few_of(keen)}."
        if awaited := [it.name for it in seats if it.person is not None and not it.ready]:
            text += f" Waiting for {few_of(awaited)}."
        return *super().content(), Paragraph(text, look.GREEN) if keen else None

    def build(self) -> Widget:
        plays = self.session.owner or self.session.seat is not None
        self.buttons = {
            **({"Rematch": self._rematch} if plays else {}),
            "Back to the room": self._show_room,
        }
        if (room := self.server.room) and room.rotation != "off":
            due = room.starting and self.session.seat is not None
            self.buttons = (
                {"Ready": self._get_ready} if due else {"Back to the room": self._show_room}
            )
        if self._heat:
            self.buttons = {"Back to the tournament": self.server.leave_room}
        return super().build()

    def _get_ready(self) -> None:
        self.server.send(Ready())
        self.answer(self._show_room)

    def back(self) -> None:
        self.answer(self.server.leave_room if self._heat else self._show_room)

    def answer(self, action: Action) -> None:
        if action:
            action()
