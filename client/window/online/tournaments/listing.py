"""A server's tournaments: the latest in the lobby, and all on a page."""

from collections.abc import Sequence
from functools import partial

from client.window.graphics import look
from client.window.online.joined_server import JoinedServer
from client.window.online.tournaments import words
from client.window.online.tournaments.page import TournamentPage
from client.window.online.tournaments.planner import Planner
from client.window.shell.page import Page
from client.window.shell.screen import Shell
from client.window.widgets import Button, Item, Label, ListBox, Panel, Row, Spacer, Widget
from shared.wire.tournaments import Enter, Listing


def _open(app: Shell, server: JoinedServer, number: int) -> None:
    app.push(TournamentPage(app, server, number))


def _enter(app: Shell, server: JoinedServer, number: int) -> None:
    server.send(Enter(number))
    _open(app, server, number)


def _entered(server: JoinedServer, listing: Listing) -> bool:
    me = server.session.people.get(server.session.me)
    return me is not None and me.name in listing.entrants


def _may_enter(server: JoinedServer, listing: Listing) -> bool:
    return words.takes_entries(listing) and not _entered(server, listing)


def tournament_bar(app: Shell, server: JoinedServer, most: int) -> Widget | None:
    """Unfinished ones, with the reader's own first."""
    listings = [one for one in server.session.tournaments if one.state != "finished"]
    listings.sort(key=lambda one: (one.paused, not _entered(server, one)))
    rows = []
    for one in listings[:most]:
        enter = Button("Enter", partial(_enter, app, server, one.id), name=f"enter {one.id}")
        rows.append(
            Row(
                Label(f" ★ {one.name}", look.YELLOW),
                Label(f"{one.format}: {', '.join(one.games)}", look.DIM).sized(0, grow=1),
                Label(*words.state(one)),
                enter.sized(44) if _may_enter(server, one) else None,
                Button("Open", partial(_open, app, server, one.id), name=f"open {one.id}").sized(
                    44
                ),
            )
        )
    return Panel(*rows, gap=2, pad=3) if rows else None


def open_tournaments(app: Shell, server: JoinedServer) -> None:
    """With none to list, the only thing to do is to make one."""
    app.push((TournamentList if server.session.tournaments else Planner)(app, server))


class TournamentList(Page):
    title = "Tournaments"

    def __init__(self, app: Shell, server: JoinedServer) -> None:
        super().__init__(app)
        self.server = server
        self.list = ListBox[int](partial(_open, app, server), select=lambda _: None, empty="None.")
        self.list.primary = True

    def watch(self) -> Sequence[Listing]:
        return self.server.session.tournaments

    def body(self) -> Widget:
        app, server = self.app, self.server
        listings = {one.id: one for one in server.session.tournaments}
        number = self.list.show([_row(one) for one in listings.values()]).value or 0
        may_enter = number in listings and _may_enter(server, listings[number])
        buttons = Row(
            Button("New tournament…", lambda: app.push(Planner(app, server))),
            Spacer(),
            Button("Enter", partial(_enter, app, server, number), enabled=may_enter).sized(56),
            Button("Open", partial(_open, app, server, number), enabled=bool(number)).sized(56),
        )
        return Panel(self.list.sized(grow=1), buttons)


def _row(listing: Listing) -> Item[int]:
    state, colour = words.state(listing)
    detail = f"{listing.format} by {listing.organiser}: {', '.join(listing.games)}"
    return Item(listing.id, listing.name, state, detail, look.WHITE, colour)
