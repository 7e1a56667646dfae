"""Telling a host how friends can reach them."""

from client.net.hosting import HostedServer
from client.window.graphics import look
from client.window.shell.screen import Shell
from client.window.widgets import Button, Column, Label, Panel, Paragraph, Row, Widget
from shared.wire.address import Address, local_only, own_addresses


class Invitation:
    def __init__(self, app: Shell, server: HostedServer) -> None:
        self.app, self.port, self.web_page = app, server.port, server.web_page
        hosts = own_addresses()
        self.on_a_network = hosts != ["127.0.0.1"]
        self.addresses = [str(Address(host, server.port)) for host in hosts]

    def panel(self) -> Widget:
        first, *others = self.addresses
        advice = (
            f"If friends cannot join, let TCP port {self.port} in through this computer's firewall."
        )
        if others:
            advice = f"You are also at {', '.join(others[:4])}. {advice}"
        if not self.on_a_network:
            why = "ZEDCADE_LOCAL is set" if local_only() else "This computer is on no network"
            advice = (
                f"{why}, so only this computer can join. "
                f"For others, the firewall must also let in TCP port {self.port}."
            )
        address = Row(Label("Friends join at"), Label(first, look.GREEN))
        copy = Button("Copy", self._copy, hint="Put the address on the clipboard.")
        web = Row(Label("Or watch in a browser at"), Label(self.web_page, look.GREEN))
        words = Column(address, web if self.web_page else None, Paragraph(advice, look.DIM), gap=0)
        return Panel(Row(words.sized(grow=1), copy.sized(height=look.CONTROL)), pad=5)

    def _copy(self) -> None:
        self.app.display.copy(self.addresses[0])
        self.app.toast(f"Copied {self.addresses[0]}", look.GREEN)
