"""Opening the server to the internet: what the router said, and the way round it."""

from collections.abc import Sequence
from functools import partial

from client.net.session import Session
from client.window.graphics import look
from client.window.menus.inviting import InviteDialog, copy
from client.window.shell.dialogs import Action, Dialog, Prompt
from client.window.shell.screen import Shell
from client.window.widgets import Button, Label, Paragraph, Row, Widget
from shared.errors import Refused
from shared.wire.links import Site, public_site
from shared.wire.replies import Internet
from shared.wire.requests import Administer

# By state: the button, the headline and its colour.
_STATES = {
    "closed": ("Open to the internet", "Not open to the internet", look.DIM),
    "asking": ("Internet: asking…", "One moment", look.YELLOW),
    "open": ("Internet: open", "Open to the internet", look.GREEN),
    "proxy": ("Internet: open", "Open, through a tunnel or proxy", look.GREEN),
    "refused": ("Internet: refused", "The router has not let the internet in", look.ORANGE),
    "nat": ("Internet: blocked", "The router cannot let the internet in", look.ORANGE),
}
_TUNNELS = {
    "Cloudflare": "cloudflared tunnel --url http://127.0.0.1:{}",
    "Tailscale": "tailscale funnel {}",
}


def _ask(session: Session, action: str, argument: str) -> None:
    if not session.online:
        raise Refused("there is no connection just now: try again when it is back")
    session.send(Administer(action, argument))


def internet_button(app: Shell, session: Session) -> Button | None:
    if not (internet := session.internet):
        return None

    def press() -> None:
        if internet.state == "closed":
            _ask(session, "internet", "on")
        app.push(InternetDialog(app, session))

    hint = "Asks your router to let in friends from anywhere, by invitation."
    hint = hint if internet.state == "closed" else internet.text
    return Button(_STATES[internet.state][0], press, hint=hint, name="Internet")


class InternetDialog(Dialog):
    box_width = 350

    def __init__(self, app: Shell, session: Session) -> None:
        super().__init__(app, "The internet")
        self._session = session

    def watch(self) -> object:
        return self._session.internet

    def content(self) -> Sequence[Widget | None]:
        if not (internet := self._session.internet):
            return ()
        _, headline, colour = _STATES[internet.state]
        return Label(headline, colour), Paragraph(internet.text), self._entry(internet)

    def _entry(self, internet: Internet) -> Widget:
        if internet.password:
            return Paragraph("Guests need an invitation, or the password.", look.DIM)
        text, colour, other, label = (
            ("Only the invited may come in.", look.DIM, "anyone", "Let anyone in")
            if internet.invited_only
            else ("Anyone who finds it may come in.", look.ORANGE, "invited", "Only the invited")
        )
        change = Button(label, partial(_ask, self._session, "allow", other), name="Allow")
        return Row(Label(text, colour).sized(grow=1), change)

    def build(self) -> Widget:
        app, session = self.app, self._session
        state = session.internet.state if session.internet else "closed"
        self.buttons = buttons = dict[str, Action]()
        if state in ("open", "proxy"):
            buttons["Invite…"] = lambda: app.push(InviteDialog(app, session, None))
        elif state in ("refused", "nat"):
            buttons["Use a tunnel…"] = lambda: app.push(TunnelDialog(app, session))
        if state in ("closed", "refused"):
            again = "Open it" if state == "closed" else "Ask again"
            buttons[again] = partial(_ask, session, "internet", "on")
        if state not in ("closed", "asking"):
            buttons["Switch off"] = partial(_ask, session, "internet", "off")
        buttons["Close"] = None
        return super().build()

    def answer(self, action: Action) -> None:
        (action or self.close)()


class TunnelDialog(Prompt):
    box_width = 380

    def __init__(self, app: Shell, session: Session) -> None:
        text = (
            "A tunnel gives the server a public address, whatever the router does. Install one "
            "of these, run its command on the server's computer, and leave it running."
        )
        super().__init__(app, "Use a tunnel", text, self._use, ok="Use it")
        self.field.placeholder = "https://…"
        self._session = session
        self._port = Site.parse(session.internet.nearby).port if session.internet else 0

    def content(self) -> Sequence[Widget | None]:
        rows = []
        for name, pattern in _TUNNELS.items():
            command = pattern.format(self._port)
            button = Button("Copy", partial(copy, self.app, command, "the command"), name=name)
            rows.append(
                Row(Label(name).sized(54), Label(command, look.GREEN).sized(grow=1), button)
            )
        return *rows, Paragraph("Then paste the address that it prints:"), *super().content()

    def _use(self, typed: str) -> None:
        if not typed.strip():
            raise Refused("paste the tunnel's address, which starts with https://")
        _ask(self._session, "internet", str(public_site(typed)))
