"""Telling a host how friends can reach them."""

from functools import partial

from client.net.hosting import HostedServer
from client.net.session import Session
from client.window.graphics import look
from client.window.menus.internet import internet_button
from client.window.menus.inviting import LiveInvitation, copy
from client.window.shell.screen import Shell
from client.window.widgets import Button, Column, Label, Panel, Paragraph, QrCode, Row, Widget
from shared.wire.address import Address, local_only, own_addresses

_QR_SIDE = 82
_LABEL_WIDTH = 84


class HostPanel:
    def __init__(self, app: Shell, session: Session, server: HostedServer) -> None:
        self._app, self._session, self._port = app, session, server.port
        self.invitation = LiveInvitation(session, None)
        hosts = own_addresses()
        self._on_a_network = hosts != ["127.0.0.1"]
        self._addresses = [str(Address(host, server.port)) for host in hosts]

    def build(self) -> Widget:
        # This code is for the phones in the room, which a router may not let in from outside.
        link, address = [None, *self.invitation.links().values()][-1], self._addresses[0]
        page, internet = link.address if link else "", internet_button(self._app, self._session)
        words = Column(
            self._way_in("Scan, or browse to", page, str(link or "")),
            self._way_in("In Zedcade, join", address, address),
            Row(Paragraph(self._advice(page), look.DIM).sized(grow=1), Column(internet)),
            gap=2,
        )
        code = QrCode(link.qr_rows(), _QR_SIDE) if link else Widget().sized(_QR_SIDE, _QR_SIDE)
        return Panel(Row(code, words.sized(grow=1), gap=6), pad=3)

    def _way_in(self, label: str, shown: str, whole: str) -> Widget:
        action = partial(copy, self._app, whole, "the link" if whole != shown else shown)
        button = Button("Copy", action, enabled=bool(whole), name=label, hint="To the clipboard.")
        return Row(Label(label).sized(_LABEL_WIDTH), Label(shown, look.GREEN).sized(grow=1), button)

    def _advice(self, page: str) -> str:
        web_port = page.rpartition(":")[2]
        ports = (
            f"ports {self._port} and {web_port}" if web_port.isdecimal() else f"port {self._port}"
        )
        if not self._on_a_network:
            why = "ZEDCADE_LOCAL is set" if local_only() else "This computer is on no network"
            return (
                f"{why}, so only this computer can join. "
                f"For others, the firewall must also let in TCP {ports}."
            )
        advice = f"If friends cannot join, let TCP {ports} in through this computer's firewall."
        others = ", ".join(self._addresses[1:5])
        return f"You are also at {others}. {advice}" if others else advice
