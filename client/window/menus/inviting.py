"""Letting others in: the code that they scan, and answering their knocks."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from client.net.session import Session
from client.window.graphics import look
from client.window.shell.dialogs import Action, Dialog
from client.window.shell.screen import Shell
from client.window.widgets import Button, Column, Label, Paragraph, QrCode, Row, Scroll, Widget
from shared.wire.links import PageLink
from shared.wire.records import Knock
from shared.wire.replies import Invitation
from shared.wire.requests import Admit, Invite, Withdraw
from shared.words import lasting

QR_SIDE = 170
_ASK_EVERY_S = 5.0
_LINK_MAX = 1000  # No QR code holds much more.


class LiveInvitation:
    """To a room or, with none, the server. Asked for often, as it can expire or be withdrawn."""

    def __init__(self, session: Session, room: int | None) -> None:
        self._session, self._room = session, room
        self._ask_at, self._asked_under = 0.0, session.internet
        session.invitations.pop(room, None)

    def update(self, now: float) -> None:
        internet = self._session.internet
        if self._session.online and (now >= self._ask_at or internet != self._asked_under):
            self._ask_at, self._asked_under = now + _ASK_EVERY_S, internet
            self._session.send(Invite(self._room))

    @property
    def latest(self) -> Invitation | None:
        return self._session.invitations.get(self._room)

    def links(self) -> dict[str, PageLink]:
        """By whom each is for. The last is for the LAN."""
        if not (invitation := self.latest):
            return {}
        link = PageLink.parse(invitation.link)
        links = {way.label: replace(link, page=way.page) for way in invitation.ways} or {"": link}
        return {label: one for label, one in links.items() if len(str(one).encode()) <= _LINK_MAX}


def copy(app: Shell, text: str, what: str) -> None:
    app.display.copy(text)
    app.toast(f"Copied {what}", look.GREEN)


class InviteDialog(Dialog):
    box_width = 380

    def __init__(self, app: Shell, session: Session, room: int | None) -> None:
        super().__init__(app, "Invite friends" if room is None else "Invite friends to this room")
        self._session, self._room = session, room
        self._invitation = LiveInvitation(session, room)
        self._way = ""

    def update(self, now: float) -> None:
        self._invitation.update(now)

    def watch(self) -> int:
        return self._session.revision

    def content(self) -> Sequence[Widget | None]:
        if not ((invitation := self._invitation.latest) and self._invitation.links()):
            return (Label("Asking the server…", look.DIM, "centre").sized(height=QR_SIDE),)
        links, link = self._invitation.links(), self._link()
        words = Column(
            Paragraph("Point a phone's camera at the code, or type this into a browser:"),
            Paragraph(link.address, look.GREEN),
            Paragraph("Or send the link. It opens in a browser, or in Zedcade's Join a server."),
            Paragraph(self._terms(invitation), look.DIM),
        )
        ways = [
            Button(label, partial(self._choose, label), primary=one == link).sized(grow=1)
            for label, one in links.items()
        ]
        code = QrCode(link.qr_rows(), QR_SIDE)
        return Row(*ways) if len(ways) > 1 else None, Row(code, words.sized(grow=1), gap=8)

    def _link(self) -> PageLink:
        links = self._invitation.links()
        return links.get(self._way) or next(iter(links.values()))

    def _choose(self, way: str) -> None:
        self._way = way

    def _terms(self, invitation: Invitation) -> str:
        room = self._session.room
        if self._room and room and room.locked and not PageLink.parse(invitation.link).key:
            return "The room is locked, so they knock, and its owner lets them in."
        if invitation.seconds is None:
            return "They need nothing installed."
        return (
            f"For the next {lasting(invitation.seconds)}, the code and the link let anyone in. "
            "Whoever types the address knocks."
        )

    def build(self) -> Widget:
        session, invitation = self._session, self._invitation.latest
        self.buttons = buttons = dict[str, Action]()
        if invitation and self._invitation.links():
            link = self._link()
            buttons["Copy the link"] = partial(copy, self.app, str(link), "the link")
            if invitation.seconds is not None and (session.host or (self._room and session.owner)):
                buttons["Withdraw it"] = self._withdraw
        buttons["Close"] = None
        return super().build()

    def answer(self, action: Action) -> None:
        (action or self.close)()

    def _withdraw(self) -> None:
        if self._session.online:
            self._session.send(Withdraw(self._room))
            what = "server" if self._room is None else "room"
            text = f"Earlier links to this {what} let nobody in. Here is a new one."
            self.app.toast(text, look.GREEN)
        else:
            self.app.toast("There is no connection, so nothing is withdrawn.", look.ORANGE)


def knocking(knocks: Sequence[Knock]) -> str:
    """Of one or more."""
    if len(knocks) > 1:
        return f"{len(knocks)} people are knocking"
    return f"{knocks[0].name} knocks at your {'server' if knocks[0].room is None else 'room'}"


def _knock_row(session: Session, knock: Knock) -> Widget:
    # Named after the knock, so that the focus never slips to someone else's "Let in".
    def button(text: str, admitted: bool) -> Button:
        answer = partial(session.send, Admit(knock.id, admitted))
        return Button(text, answer, name=f"{text} {knock.id}")

    label = Label(knocking([knock]), look.YELLOW).sized(grow=1)
    return Row(label, button("Let in", True), button("Not now", False))


def knock_bar(app: Shell, session: Session) -> Row | None:
    """The first who waits, and a way to the rest."""
    if not session.knocks:
        return None
    first, *rest = session.knocks
    more = Button(f"{len(rest)} more…", lambda: app.push(KnocksDialog(app, session)))
    return Row(_knock_row(session, first).sized(grow=1), more if rest else None)


class KnocksDialog(Dialog):
    box_width = 340

    def __init__(self, app: Shell, session: Session) -> None:
        super().__init__(app, "Who may come in?", buttons={"Close": None})
        self._session, self._rows = session, Scroll()

    def update(self, now: float) -> None:
        if not self._session.knocks:
            self.close()

    def watch(self) -> object:
        return self._session.knocks

    def content(self) -> Sequence[Widget | None]:
        rows = (_knock_row(self._session, knock) for knock in self._session.knocks)
        return (self._rows.show(*rows).sized(grow=1),)
