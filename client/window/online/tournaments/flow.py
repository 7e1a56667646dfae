"""Brings a tournament's page up: under its heats, and whenever it has moved on."""

from client.window.online.joined_server import JoinedServer
from client.window.online.tournaments.page import TournamentPage
from client.window.shell.screen import Screen


class TournamentFlow:
    def __init__(self, lobby: Screen, server: JoinedServer) -> None:
        self._app, self._lobby, self._server = lobby.app, lobby, server
        self._seen: dict[int, tuple[int, bool]] = {}  # The rounds drawn, and whether it was over.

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
            if before == self._seen[number] or not listing.round or listing.paused:
                continue
            entered = any(it.person == session.me and not it.withdrawn for it in news.entrants)
            if entered and (before or not over) and self._app.top is self._lobby:
                self.page_of(number)
