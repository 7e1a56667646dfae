"""What the host can do to the whole server."""

from collections.abc import Sequence
from functools import partial

from client.net.session import Session
from client.window.graphics import look
from client.window.menus.internet import internet_button
from client.window.shell.dialogs import Dialog
from client.window.shell.page import Page
from client.window.shell.screen import Shell
from client.window.widgets import Button, Column, Item, ListBox, Panel, Row, TextField, Widget
from shared.errors import Refused
from shared.text import CHAT_MAX
from shared.wire.requests import Administer

HOST_HINT = "Announce something, kick or ban someone, close a room, or withdraw an invitation."

# Each action's question, and what it will do.
_WARNINGS = {
    "kick": ("Kick {}?", "They are disconnected, and may join again."),
    "ban": ("Ban {}?", "They are disconnected, and kept out until you unban them."),
    "close": ("Close {}?", "Everyone in it is sent back to the lobby."),
}


def host_button(app: Shell, session: Session) -> Button | None:
    if not session.host:
        return None
    return Button("Host…", lambda: app.push(HostControls(app, session)), hint=HOST_HINT)


class HostControls(Page):
    title = "The host's controls"
    about = "An announcement shows over everyone's screen, in a match too, marked as the host's."

    def __init__(self, app: Shell, session: Session) -> None:
        super().__init__(app)
        self._session = session
        self._field = TextField("", self._announce, placeholder="Say to everyone", limit=CHAT_MAX)
        self._field.primary = True
        self._people = ListBox[str](select=lambda _: None, empty="Nobody else is here.")
        self._rooms = ListBox[int](select=lambda _: None, empty="No rooms.")
        self._banned = ListBox[str](select=lambda _: None, empty="Nobody is banned.")
        self._links = ListBox[str](select=lambda _: None, empty="None are out.")
        session.send(Administer("bans"))
        session.send(Administer("invitations"))

    def tools(self) -> Sequence[Widget | None]:
        return [internet_button(self.app, self._session)]

    def watch(self) -> int:
        return self._session.revision

    def body(self) -> Widget:
        session = self._session
        names = {it.name for it in session.people.values() if it.name and it.id != session.me}
        people = self._people.show([Item(name, name) for name in sorted(names, key=str.casefold)])
        rooms = self._rooms.show([Item(it.id, it.name, it.state) for it in session.rooms.values()])
        banned = self._banned.show([Item(name, name) for name in session.bans])
        name, room, barred = people.value or "", session.rooms.get(rooms.value or 0), banned.value
        expel = [
            Button(
                action.capitalize() + "…",
                partial(self._ask, action, name, name),
                enabled=bool(name),
            )
            for action in ("kick", "ban")
        ]
        ask_to_close = partial(self._ask, "close", str(rooms.value), room.name if room else "")
        close = Button("Close…", ask_to_close, enabled=bool(room))
        unban = Button("Unban", partial(self._do, "unban", barred or ""), enabled=bool(barred))
        lines = (line.partition(": ") for line in session.links_out)
        links = self._links.show([Item(which, text) for which, _, text in lines])
        which = links.value or ""
        withdraw = Button("Withdraw", partial(self._do, "withdraw", which), enabled=bool(which))
        announce = Button("Announce", lambda: self._announce(self._field.text), primary=True)
        return Column(
            Panel(Row(self._field.sized(grow=1), announce)),
            Row(
                Column(
                    _section("People", people, expel), _section("Invitations", links, [withdraw])
                ).sized(grow=1),
                Column(
                    _section("Rooms", rooms, [close]), _section("Banned", banned, [unban])
                ).sized(grow=1),
            ).sized(grow=1),
        )

    def _announce(self, text: str) -> None:
        if text.strip():
            self._do("announce", text.strip())
            self._field.set("")

    def _ask(self, action: str, argument: str, name: str) -> None:
        question, text = _WARNINGS[action]
        buttons = {action.capitalize(): partial(self._do, action, argument), "Cancel": None}
        self.app.push(Dialog(self.app, question.format(name), text, buttons, look.ORANGE))

    def _do(self, action: str, argument: str) -> None:
        if not self._session.online:
            raise Refused("there is no connection just now: try again when it is back")
        self._session.send(Administer(action, argument))
        if action in ("ban", "unban"):
            self._session.send(Administer("bans"))
        elif action == "withdraw":
            self._session.send(Administer("invitations"))


def _section(title: str, rows: Widget, buttons: Sequence[Button]) -> Widget:
    foot = Row(*(button.sized(grow=1) for button in buttons))
    return Panel(rows.sized(grow=1), foot, title=title).sized(grow=1)
