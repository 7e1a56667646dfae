"""Carrying a player's identity between this window and another device, by a code."""

from collections.abc import Callable, Sequence

from client.net.session import Session
from client.window.graphics import look
from client.window.menus.inviting import QR_SIDE
from client.window.shell.dialogs import Action, Dialog, Prompt
from client.window.shell.screen import Shell
from client.window.widgets import Column, Label, Paragraph, QrCode, Row, Widget
from shared.errors import Refused
from shared.wire.links import CODE_LENGTH, pairing_code
from shared.wire.requests import Pair


def checked_code(typed: str) -> str:
    """Raises Refused."""
    if not (code := pairing_code(typed)):
        raise Refused(f"a code has {CODE_LENGTH} letters and digits, such as ABCD-2345")
    return code


def code_prompt(
    app: Shell, then: Callable[[str], object], cancel: Action, text: str = ""
) -> Prompt:
    text = text or "Ask for a code in the lobby on your other device, and type it here."
    return Prompt(app, "Your code", text, lambda typed: then(checked_code(typed)), cancel=cancel)


class PairingDialog(Dialog):
    box_width = 380

    def __init__(self, app: Shell, session: Session) -> None:
        super().__init__(app, "Be yourself on another device", buttons={"Close": None})
        self._session = session
        self._asked_at: float | None = None
        session.pairing = None

    def update(self, now: float) -> None:
        session, asked_at = self._session, self._asked_at
        if not session.online:  # A server that restarts forgets its codes.
            session.pairing = self._asked_at = None
        elif asked_at is None:
            self._asked_at = now
            session.send(Pair())
        elif session.pairing and now > asked_at + session.pairing.seconds:
            self.close()  # No new one, which would lie open on a screen that nobody is at.
            self.app.toast("The code is out of date.")

    def watch(self) -> object:
        return self._session.pairing

    def content(self) -> Sequence[Widget | None]:
        if not (pairing := self._session.pairing):
            return (Label("Asking the server…", look.DIM, "centre").sized(height=QR_SIDE),)
        words = Column(
            Paragraph("Scan this with your phone, or type the code when you join from elsewhere:"),
            Label(pairing.code, look.GREEN, size=2),
            Paragraph(
                "That device is then you on this server, with your name and results. "
                f"The code works once, within {pairing.seconds // 60} minutes.",
                look.DIM,
            ),
            Paragraph("Show it to nobody else.", look.ORANGE),
        )
        return (Row(QrCode(pairing.qr, QR_SIDE), words.sized(grow=1), gap=8),)
