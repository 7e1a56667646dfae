"""Brings a tournament's page up: under its heats, and whenever it has moved on."""

from client.window.graphics import look
from client.window.online.joined_server import JoinedServer
from client.window.online.tournaments.page import TournamentPage
from client.window.shell.screen import Screen
from shared.wire.tournaments import Tournament


class TournamentFlow:
    def __init__(self, lobby: Screen, server: JoinedServer) -> None:
        self._app, self._lobby, self._server = lobby.app, lobby, server
        self._seen: dict[int, tuple[int, bool]] = {}  # The rounds drawn, and whether it was over.
        self._told: set[int] = set()  # Heats' rooms.

    def page_of(self, number: int) -> TournamentPage:
        """The one that is open, or else a new one just above the lobby."""
        for screen in self._app.screens:
            if isinstance(screen, TournamentPage) and screen.id == number:
                return screen
        self._app.close_above(self._lobby)
        self._app.push(page := TournamentPage(self._app, self._server, number))
        return page

    def update(self) -> None:
        """Only someone who is idle in the lobby is taken there."""
        session = self._server.session
        for number, news in session.news.items():
            listing, before = news.listing, self._seen.get(number)
            over = listing.state == "finished"
            self._seen[number] = listing.round, over
            self._tell_of_heat(news)
            if before == self._seen[number] or not listing.round or listing.paused:
                continue
            entered = any(it.person == session.me and not it.withdrawn for it in news.entrants)
            if entered and (before or not over) and self._app.top is self._lobby:
                self.page_of(number)

    def _tell_of_heat(self, news: Tournament) -> None:
        """The server takes nobody out of a match."""
        session, room = self._server.session, self._server.room
        if not (room and room.state == "playing" and session.seat is not None):
            return
        for heat in news.open_heats:
            if heat.room is None or heat.room == room.id or heat.room in self._told:
                continue
            entrants = (news.entrants[it] for it in news.rounds[-1].heats[heat.heat].entrants)
            if any(it.person == session.me and not it.withdrawn for it in entrants):
                self._told.add(heat.room)
                text = (
                    f"Your heat in {news.listing.name} has been drawn. Leave this match to play it."
                )
                self._app.toast(text, look.YELLOW)
