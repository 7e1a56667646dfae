"""The questions on the way into a server: its certificate, its password and the user's name."""

from client.window.graphics import lettering, look
from client.window.menus.settings import name_prompt
from client.window.online.joined_server import JoinedServer
from client.window.shell.dialogs import Dialog, DialogSlot, Prompt
from client.window.shell.screen import Shell
from shared.errors import Refused


class SignIn:
    def __init__(self, app: Shell, server: JoinedServer, dialogs: DialogSlot) -> None:
        self._app, self._server, self._session = app, server, server.session
        self._dialogs = dialogs

    def show_connecting(self) -> None:
        text = f"Connecting to {self._session.login.address}…"
        self._dialogs.show(Dialog(self._app, "One moment", text, {"Cancel": self._server.leave}))

    def failed(self, failure: Refused) -> None:
        app, login, leave = self._app, self._session.login, self._server.leave
        text, show = lettering.sentence(str(failure)), self._dialogs.show
        if failure.code == "certificate" and self._server.hosted:
            self._trust()  # Our own server has that port, whoever had it before.
        elif failure.code == "certificate":
            buttons = {"Stay away": leave, "Trust the new one": self._trust}
            show(_Warning(app, "This server has changed", text, buttons, look.ORANGE))
        elif failure.code == "password":
            text = "That password is wrong." if login.password else "This server has a password."
            show(Prompt(app, "Password", text, self._retry_with, password=True, cancel=leave))
        elif failure.code == "name":
            show(name_prompt(app, self._retry, text, leave, login.name))
        else:
            buttons = {"Try again": self._retry, "Cancel": leave}
            show(Dialog(app, "Cannot join", text, buttons, look.RED))

    def _retry(self, name: str | None = None, password: str | None = None) -> None:
        self._session.retry(self._app.now, name, password)
        self.show_connecting()

    def _retry_with(self, password: str) -> None:
        self._retry(password=password)

    def _trust(self) -> None:
        self._session.trust_certificate()
        self._retry()


class _Warning(Dialog):
    """Its first button is the safe one, so Esc takes that too."""

    def back(self) -> None:
        self.answer(next(iter(self.buttons.values())))
