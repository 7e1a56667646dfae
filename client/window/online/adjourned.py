"""The matches that a server has put away for this player."""

from functools import partial

from client.net.session import Notice
from client.window.graphics import look
from client.window.menus.match_form import with_mode
from client.window.online.joined_server import JoinedServer
from client.window.online.records import PollingPage
from client.window.replays import saved_replays
from client.window.shell.dialogs import Dialog
from client.window.shell.screen import Shell
from client.window.widgets import Button, Item, Label, ListBox, Panel, Row, Widget
from shared.wire.records import Adjourned
from shared.wire.replies import AdjournedMatches
from shared.wire.requests import Discard, ListAdjourned, Resume


def _row(match: Adjourned) -> Item[str]:
    lasted = saved_replays.length(match.game, match.ticks)
    text = f"{with_mode(match.title, match.mode)} · {lasted}"
    who = ", ".join(filter(None, match.names))
    if match.room is None:
        return Item(match.id, text, saved_replays.when(match.when), who, look.WHITE)
    return Item(match.id, text, "waiting for you", who, look.WHITE, look.GREEN)


class AdjournedPage(PollingPage):
    title = "Adjourned"
    about = (
        "A match comes here when it is adjourned, or when all its players lose their connection."
    )
    ask_every_s = 3.0

    def __init__(self, app: Shell, server: JoinedServer) -> None:
        super().__init__(app, server, ListAdjourned())
        self.list = ListBox[str](self._resume, select=lambda _: None, empty="Asking the server…")
        self.list.primary = True

    def hear(self, notice: Notice) -> bool:
        if isinstance(notice, AdjournedMatches):
            if notice.matches and not self.list.items:
                self.set_focus(self.list)
            self.list.show([_row(match) for match in notice.matches])
            self.list.empty = "None. To put a match away for later, press Esc in it, and Adjourn."
            self.refresh()
        return False

    def body(self) -> Widget:
        chosen = self.list.value or ""
        self.list.hint = hint = "It opens paused, until the others are back." if chosen else ""
        resume, discard = partial(self._resume, chosen), partial(self._confirm, chosen)
        buttons = Row(
            Label("").sized(grow=1),
            Button("Resume", resume, primary=True, enabled=bool(chosen), hint=hint).sized(60),
            Button("Discard", discard, enabled=bool(chosen)).sized(60),
        )
        return Panel(self.list.sized(grow=1), buttons)

    def _resume(self, match_id: str) -> None:
        self.server.enter(Resume(match_id))

    def _confirm(self, match_id: str) -> None:
        text = "It leaves your list for good. It ends once all its players have discarded it."
        buttons = {"Discard it": partial(self.server.send, Discard(match_id)), "Keep it": None}
        self.app.push(Dialog(self.app, "Discard this match?", text, buttons, look.ORANGE))
