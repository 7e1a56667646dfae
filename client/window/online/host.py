"""Starting a server from the window."""

import os
from collections.abc import Sequence

from client.net.hosting import HostedServer, last_password
from client.window.graphics import lettering, look
from client.window.menus.settings import likely_name, set_name
from client.window.online.flow import OnlineFlow
from client.window.shell.dialogs import Action, Dialog
from client.window.shell.screen import Shell
from client.window.widgets import Label, Paragraph, Row, TextField, Widget
from shared.errors import Refused, ZedcadeError
from shared.text import NAME_MAX


def host(app: Shell) -> None:
    if (server := HostedServer.find()) is None:
        app.push(HostDialog(app))
        return
    buttons = {
        "Go to its lobby": lambda: OnlineFlow(app, server.address, likely_name(app), hosted=server),
        "Stop it": lambda: app.work(server.stop, lambda _: app.toast("The server has stopped.")),
        "Cancel": None,
    }
    text = f"The server that you started earlier is still running, on port {server.port}."
    app.push(Dialog(app, "Host a server", text, buttons))


class HostDialog(Dialog):
    def __init__(self, app: Shell) -> None:
        text = "Friends on your network can then play or watch."
        super().__init__(app, "Host a server", text, {"Start": self._start, "Cancel": None})
        self.player = TextField(
            likely_name(app), self._start, placeholder="Your name", limit=NAME_MAX, suggested=True
        )
        self.password = TextField(
            os.environ.get("ZEDCADE_PASSWORD") or last_password() or "",
            self._start,
            placeholder="none: anyone may join",
            password=True,
        )
        self.player.primary = True
        self.problem = ""

    def content(self) -> Sequence[Widget | None]:
        return (
            Row(Label("Your name").sized(52), self.player.sized(grow=1)),
            Row(Label("Password").sized(52), self.password.sized(grow=1)),
            Paragraph(self.problem, look.RED) if self.problem else None,
        )

    def answer(self, action: Action) -> None:
        (action or self.close)()

    def _start(self, _: str = "") -> None:
        try:
            name = set_name(self.app, self.player.text)
        except Refused as error:
            self.problem = lettering.sentence(str(error))
        else:
            self.close()
            self.app.push(_Starting(self.app, name, self.password.text))


class _Starting(Dialog):
    """Cannot be dismissed, since the server would then run with nobody knowing of it."""

    def __init__(self, app: Shell, name: str, password: str) -> None:
        super().__init__(app, "Host a server", "Starting the server…", {})
        self.name, self.password, self.port = name, password, app.settings.port
        self._quitting = False
        app.work(
            lambda: HostedServer.start(f"{name}'s server", password, self.port),
            self._started,
            self._failed,
        )

    def may_quit(self) -> bool:
        self._quitting = True
        return False

    def _started(self, server: HostedServer) -> None:
        self.close()
        try:
            if self._quitting:
                server.stop()
                self.app.shut()
                return
            OnlineFlow(self.app, server.address, self.name, self.password, hosted=server)
        except ZedcadeError:
            server.stop()
            raise
        if self.port not in (0, server.port):
            self.app.toast(f"Port {self.port} is in use, so this server is on {server.port}.")

    def _failed(self, error: ZedcadeError) -> None:
        self.close()
        self.app.complain(error, "Cannot host")
