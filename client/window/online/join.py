"""Choosing a server."""

from client.window.graphics import lettering, look
from client.window.menus.settings import likely_name, set_name
from client.window.online.flow import OnlineFlow
from client.window.online.nearby import Nearby
from client.window.online.pairing import checked_code
from client.window.shell.page import Page
from client.window.shell.screen import Shell
from client.window.widgets import (
    Button,
    Column,
    Item,
    Label,
    ListBox,
    Panel,
    Paragraph,
    Row,
    TextField,
    Widget,
)
from shared.errors import Refused
from shared.text import NAME_MAX
from shared.wire.address import Address
from shared.wire.links import server_address


class JoinPage(Page):
    title = "Join a server"

    def __init__(self, app: Shell, nearby: Nearby | None = None) -> None:
        super().__init__(app)
        self.nearby = nearby or Nearby(app)
        self.found = ListBox[Address](lambda address: self._join(str(address)))
        self.address = TextField(
            submit=self._join,
            placeholder="an invitation's link, or such as 192.168.1.20",
            limit=500,
        )
        self.address.hint = "A link, HOST or HOST:PORT. Ctrl+V pastes."
        self.address.primary = True
        self.player = TextField(
            likely_name(app),
            lambda _: self.set_focus(self.address),
            placeholder="Your name",
            limit=NAME_MAX,
            suggested=True,
        )
        self.player.hint = "What other players will see."
        self.code = TextField(
            submit=lambda _: self._join(self.address.text),
            placeholder="only to be who you are on your phone",
            limit=20,
        )
        self.code.hint = "Ask for one in the server's lobby, on your other device."
        self.recent = ListBox[str](self._join, empty="Servers that you join will be listed here.")
        self.problem = ""

    def watch(self) -> object:
        return self.nearby.watch()

    def body(self) -> Widget:
        join = Button("Join", lambda: self._join(self.address.text), primary=True)
        form = Panel(
            Row(Label("Your name").sized(52), self.player.sized(grow=1)),
            Row(Label("Address").sized(52), self.address.sized(grow=1), join.sized(50)),
            Row(Label("Code").sized(52), self.code.sized(grow=1)),
            Paragraph(self.problem, look.RED)
            if self.problem
            else Paragraph("The host sees the address at the top of their lobby.", look.DIM),
        )
        recent = self.recent.show([Item(each, each, "join ▶") for each in self.app.settings.recent])
        servers = Panel(recent.sized(height=30, grow=1), title="Recent servers")
        found = Panel(self.nearby.fill(self.found).sized(height=50, grow=1), title="Nearby")
        return Column(form, found.sized(grow=3), servers.sized(grow=2), gap=5).sized(390)

    def _join(self, text: str) -> None:
        self.problem = ""
        try:
            name = set_name(self.app, self.player.text)
            if not text.strip():
                raise Refused("type the address that the host gave you, or paste their link")
            address = server_address(text)
            code = checked_code(self.code.text) if self.code.text.strip() else ""
        except Refused as error:
            self.problem = lettering.sentence(str(error))
            self.set_focus(self.address if self.player.text.strip() else self.player)
        else:
            OnlineFlow(self.app, address, name, arrived=self.close, code=code)
