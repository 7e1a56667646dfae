"""A heat's room, which the server runs."""

from collections.abc import Sequence
from functools import partial

from client.window.graphics import look
from client.window.online.room import RoomPage
from client.window.online.tournaments.organiser import organiser_button
from client.window.widgets import Button, Label, Row, Widget
from shared.wire.requests import Ready
from shared.words import minutes_and_seconds


class HeatPage(RoomPage):
    back_label = "Table"

    def _seconds_left(self) -> int | None:
        if not (found := self.session.heat()) or not self.session.online:
            return None
        news, heat = found
        waiting = heat.gathering and not news.listing.paused
        return self.session.counted_down(news, heat.seconds_left) if waiting else None

    def watch(self) -> object:
        return super().watch(), self._seconds_left()

    def tools(self) -> Sequence[Widget | None]:
        return organiser_button(self.app, self.server, self.room.tournament or 0), *super().tools()

    def _advice(self) -> str:
        found = self.session.heat()
        if self.session.progress is not None or self.room.state == "playing":
            return super()._advice()
        if self.room.state == "finished":
            return "This heat is over."
        if found and found[0].listing.paused:
            return "The tournament is paused."
        limit = found and found[0].plan.rounds[found[0].rounds[-1].plan].minutes
        return "It starts when all are ready" + (
            f", and lasts up to {limit} min." if limit else "."
        )

    def _main_button(self) -> Widget | None:
        seat, left = self.session.seat, self._seconds_left()
        if self.room.state != "waiting":
            return None
        button = clock = None
        if seat is not None:
            ready = self.room.seats[seat].ready
            text, send = (
                "Not ready after all" if ready else "Ready",
                partial(self.server.send, Ready(not ready)),
            )
            button = Button(text, send, primary=True, name="main").sized(grow=1)
        if left is not None:
            clock = Label(minutes_and_seconds(left), look.WHITE, size=2)
        starts = clock and Label("starts within", look.DIM)
        return Row(button, starts, clock).sized(height=2 * look.LINE + 2)
