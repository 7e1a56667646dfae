"""The questions on the way into a server: its certificate, its lock and who the user is."""

from client.window.graphics import lettering, look
from client.window.menus.settings import name_prompt
from client.window.online.joined_server import JoinedServer
from client.window.online.knocking import Knocking
from client.window.online.pairing import code_prompt
from client.window.shell.dialogs import Action, Dialog, DialogSlot, Prompt
from client.window.shell.screen import Shell
from shared.errors import Refused
from shared.wire.links import pairing_code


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
        if failure.code == "knock":
            return  # No answer yet.
        self._session.channel.knock = False
        if failure.code == "certificate" and self._server.hosted:
            self._trust()  # Our own server has that port, whoever had it before.
        elif failure.code == "certificate":
            buttons = {"Stay away": leave, "Trust the new one": self._trust}
            show(_Warning(app, "This server has changed", text, buttons, look.ORANGE))
        elif failure.code == "password":
            self._ask_for_password(
                "That password is wrong." if login.password else "This server has a password."
            )
        elif failure.code == "name":
            others = {"It is mine…": self._ask_for_code}
            show(name_prompt(app, self._retry, text, leave, login.name, others))
        elif failure.code == "ticket" and pairing_code(self._session.channel.ticket):
            self._ask_for_code(text)
        elif failure.code in ("ticket", "uninvited"):
            self._session.channel.ticket = ""
            ways_in: dict[str, Action] = {"Knock": self._start_knocking}
            if failure.code == "ticket":
                ways_in["Go on without it"] = self._retry
            show(Dialog(app, "You need an invitation", text, {**ways_in, "Cancel": leave}))
        elif failure.code == "link":
            show(Dialog(app, "Cannot join", text, {"OK": leave}, look.RED))
        else:
            buttons = {"Try again": self._retry, "Cancel": leave}
            show(Dialog(app, "Cannot join", text, buttons, look.RED))

    def _ask_for_password(self, text: str) -> None:
        text += " If you do not know it, knock, and the host can let you in."
        prompt = Prompt(
            self._app,
            "Password",
            text,
            self._retry_with,
            password=True,
            cancel=self._server.leave,
            others={"Knock": self._start_knocking},
        )
        self._dialogs.show(prompt)

    def _retry(self, name: str | None = None, password: str | None = None) -> None:
        self._session.retry(self._app.now, name, password)
        self.show_connecting()

    def _retry_with(self, password: str) -> None:
        self._retry(password=password)

    def _start_knocking(self) -> None:
        self._dialogs.show(Knocking(self._app, "the host", self._knock, self._server.leave))

    def _knock(self) -> None:
        if self._session.channel.state == "closed":
            self._session.channel.knock = True
            self._session.retry(self._app.now, password="")

    def _ask_for_code(self, text: str = "") -> None:
        self._dialogs.show(code_prompt(self._app, self._pair, self._server.leave, text))

    def _pair(self, code: str) -> None:
        self._session.channel.ticket = code
        self._retry()

    def _trust(self) -> None:
        self._session.trust_certificate()
        self._retry()


class _Warning(Dialog):
    """Its first button is the safe one, so Esc takes that too."""

    def back(self) -> None:
        self.answer(next(iter(self.buttons.values())))
