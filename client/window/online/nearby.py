"""The servers on the LAN, as rows and buttons."""

from collections.abc import Callable
from functools import partial

from client.net.discovery import Finder, Server
from client.window.graphics import lettering, look
from client.window.shell.screen import Shell
from client.window.widgets import Button, Item, Label, ListBox, Widget
from shared.wire.address import Address, local_only
from shared.wire.requests import PROTOCOL
from shared.words import counted

_BUTTON_WIDTH_MAX = 120


def _start_finder() -> "Finder":
    from client.net.discovery import Finder  # zeroconf is slow to import.

    return Finder()


def _facts(server: "Server") -> str:
    advert = server.advert
    people = counted(advert.players, "player")
    return " · ".join(
        [people, *["locked"] * advert.locked, f"version {advert.version}", str(server.address)]
    )


def _row(server: "Server") -> Item[Address]:
    note, colour = "join ▶", look.GREEN
    if server.advert.protocol != PROTOCOL:
        note, colour = "another version", look.ORANGE
    elif not server.answered:
        note, colour = "no answer", look.ORANGE
    return Item(server.address, server.advert.name, note, _facts(server), look.WHITE, colour)


class Nearby:
    """Looks until the window closes."""

    def __init__(self, app: Shell) -> None:
        self.finder: Finder | None = None
        if not local_only():
            app.work(_start_finder, partial(self._started, app))

    def _started(self, app: Shell, finder: "Finder") -> None:
        self.finder = finder
        app.at_exit(partial(finder.close, wait=False))

    @property
    def servers(self) -> list["Server"]:
        """Only those that have been tried, so that a click never takes a dead address."""
        return [server for server in self.finder.servers if server.tried] if self.finder else []

    @property
    def trouble(self) -> str:
        if self.finder:
            return self.finder.lan.trouble
        return "ZEDCADE_LOCAL turns discovery off" if local_only() else ""

    def watch(self) -> object:
        return self.servers, self.trouble

    def fill(self, box: ListBox[Address]) -> ListBox[Address]:
        box.empty = lettering.sentence(self.trouble or "looking for servers on this network…")
        return box.show([_row(server) for server in self.servers])

    def buttons(self, join: Callable[[Address], object], room: int) -> list[Widget]:
        """For the title screen: the busiest servers, in as much width as there is."""
        servers = [s for s in self.servers if s.answered and s.advert.protocol == PROTOCOL]
        widgets: list[Widget] = [Label("Nearby", look.GREEN)] if servers else []
        for server in sorted(servers, key=lambda server: -server.advert.players):
            text = f"Join {lettering.fit(server.advert.name, _BUTTON_WIDTH_MAX)}"
            action = partial(join, server.address)
            widgets.append(Button(text, action, hint=_facts(server), name=server.advert.id))
            if sum(widget.natural(room)[0] + look.GAP for widget in widgets) > room:
                return widgets[:-1]
        return widgets
