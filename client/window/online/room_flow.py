"""Keeps the screens above the lobby in step with the session: a room, its match, its results."""

from functools import partial

from client.play.online import OnlinePlay
from client.window.match.screen import MatchScreen
from client.window.match.state import Offer
from client.window.menus.host_controls import HOST_HINT, HostControls
from client.window.menus.results import ResultsPause
from client.window.online.joined_server import JoinedServer
from client.window.online.room import RoomPage
from client.window.online.room_program import program_offers
from client.window.online.room_results import RoomResults
from client.window.online.tournaments.flow import TournamentFlow
from client.window.online.tournaments.heat_room import HeatPage
from client.window.shell.screen import Screen
from shared.wire.requests import Queue


class RoomFlow:
    def __init__(self, lobby: Screen, server: JoinedServer) -> None:
        self._app = lobby.app
        self._lobby, self._server = lobby, server
        self._tournaments = TournamentFlow(lobby, server)
        self._page: RoomPage | None = None
        self._play: OnlinePlay | None = None
        self._pause = ResultsPause()
        self.match: MatchScreen | None = None

    def update(self, now: float) -> None:
        self._follow_room()
        self._follow_match(now)
        self._tournaments.update()

    def _follow_room(self) -> None:
        room = self._server.room
        if (room and room.id) == (self._page and self._page.room.id):
            return
        # A tournament's page lies under its heats, to come back to.
        latest = room or (self._page and self._page.room)
        number = latest.tournament if latest else None
        if number and not self._server.session.called_off(number):
            self._app.close_above(self._tournaments.page_of(number))
        else:
            self._app.close_above(self._lobby)
        self.match = self._play = None
        kind = HeatPage if number else RoomPage
        self._page = kind(self._app, self._server, room) if room else None
        if self._page:
            self._app.push(self._page)

    def _follow_match(self, now: float) -> None:
        app, server = self._app, self._server
        room, play = server.room, server.session.play
        if not (room and self._page):
            return
        if self.match and self.match not in app.screens:
            server.leave_room()
        elif play is not self._play:
            self._play, self._pause = play, ResultsPause()
            # Someone who comes in after the end has no need of the last picture.
            opening = play is not None and room.state == "playing"
            if self.match or opening:
                self._show_room()
            if play and opening:
                self.match = MatchScreen(app, play, server.session)
                self.match.offers = self._offers
                app.push(self.match)
        elif self.match and play and room.state == "finished":
            if not self._pause.is_over(now, ended=bool(play.outcome or not room.outcome)):
                return
            if room.outcome:
                rematch = self._page.next_match.rematch
                app.push(RoomResults(app, server, room, room.outcome, rematch, self._show_room))
            else:
                self._show_room()

    def _offers(self) -> list[Offer]:
        app, server, session = self._app, self._server, self._server.session
        offers = list(program_offers(app, server))
        if (room := server.room) and session.seat is None and not room.tournament:
            queued = session.me in room.queue
            text = "Leave the queue" if queued else "Queue for a seat"
            offers.append(
                Offer(text, partial(server.send, Queue(not queued)), "For a later match.")
            )
        if session.host:
            offers.append(Offer("Host…", lambda: app.push(HostControls(app, session)), HOST_HINT))
        return offers

    def _show_room(self) -> None:
        if self._page:
            self.match = None
            self._app.close_above(self._page)
