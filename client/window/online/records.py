"""What a server remembers: its leaderboards, and its finished matches."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from client.net.session import Borrowed, Notice
from client.window.graphics import look
from client.window.menus.match_form import with_mode
from client.window.online.joined_server import JoinedServer
from client.window.replays import saved_replays
from client.window.replays.viewer import watch_replay
from client.window.shell.page import Page
from client.window.shell.screen import Shell
from client.window.widgets import (
    Button,
    Column,
    Item,
    Label,
    ListBox,
    Panel,
    ProgressBar,
    Row,
    Widget,
)
from shared import files
from shared.errors import ZedcadeError
from shared.wire.records import Board, Finished
from shared.wire.replies import Boards, Matches, Refusal
from shared.wire.requests import History, Leaders, Recall, Request

_ASK_EVERY_S = 10.0
_MEDALS = (look.YELLOW, look.WHITE, look.ORANGE)


class _PollingPage(Page):
    """Keeps asking the server for what it shows, while it is in front."""

    def __init__(self, app: Shell, server: JoinedServer, question: Request) -> None:
        super().__init__(app)
        self.server, self._question = server, question
        self._ask_at = self.app.now
        server.add_listener(self.hear)

    def hear(self, notice: Notice) -> bool:
        raise NotImplementedError

    def update(self, now: float) -> None:
        session = self.server.session
        if not session.online:
            self._ask_at = now
        elif now >= self._ask_at and self is self.app.top:
            self._ask_at = now + _ASK_EVERY_S
            session.send(self._question)

    def closed(self) -> None:
        self.server.remove_listener(self.hear)


class Leaderboards(_PollingPage):
    title = "Leaderboards"

    def __init__(self, app: Shell, server: JoinedServer) -> None:
        super().__init__(app, server, Leaders())
        self.boards: list[Board] = []
        self.games = ListBox[int](select=lambda _: None)
        self.leaders = ListBox[int](select=lambda _: None, empty="Asking the server…")

    def hear(self, notice: Notice) -> bool:
        if isinstance(notice, Boards):
            if notice.boards and not self.boards:
                self.set_focus(self.games)
            self.boards = notice.boards
            self.leaders.empty = "Nobody is here yet. Finish a match to be the first."
            self.refresh()
        return False

    def body(self) -> Widget:
        if not self.boards:
            return Panel(self.leaders.show([]).sized(grow=1))
        games = [Item(n, board.title, detail=board.measure) for n, board in enumerate(self.boards)]
        board = self.boards[self.games.show(games).value or 0]
        me = self.server.session.login.name
        rows = [
            Item(
                place,
                f"{place + 1}  {leader.name}{' (you)' * (leader.name == me)}",
                str(leader.value),
                leader.note,
                look.colour_of(leader.name),
                _MEDALS[place] if place < len(_MEDALS) else look.TEXT,
            )
            for place, leader in enumerate(board.leaders)
        ]
        return Row(
            Panel(self.games.sized(grow=1), title="Games").sized(125),
            Panel(
                self.leaders.show(rows).sized(grow=1),
                title=f"{board.title}: {board.measure.lower()}s",
            ).sized(grow=1),
        )


class PastMatches(_PollingPage):
    title = "Past matches"

    def __init__(self, app: Shell, server: JoinedServer) -> None:
        super().__init__(app, server, History())
        self.matches: dict[str, Finished] = {}
        self.list = ListBox[str](self._watch, select=lambda _: None, empty="Asking the server…")
        self.list.primary = True
        self._wanted: tuple[str, Callable[[bytes], object]] | None = None

    def hear(self, notice: Notice) -> bool:
        match notice:
            case Matches(matches):
                if matches and not self.matches:
                    self.set_focus(self.list)
                self.matches = {match.id: match for match in matches}
                self.list.empty = "No match has been finished on this server yet."
            case Borrowed(name, data) if self._wanted and name == self._wanted[0]:
                (_, take), self._wanted = self._wanted, None
                take(data)
            case Refusal(request="recall"):
                self._wanted = None
            case _:
                return False
        self.refresh()
        return False

    def watch(self) -> object:
        return self.server.session.progress

    def body(self) -> Widget:
        rows = [
            saved_replays.row(
                key,
                with_mode(match.title, match.mode),
                saved_replays.length(match.game, match.ticks),
                match.names,
                match.outcome,
                match.ended,
            )
            for key, match in self.matches.items()
        ]
        chosen = self.list.show(rows).value
        status: Widget = Label("")
        if (progress := self.server.session.progress) is not None:
            status = ProgressBar(progress)
        watch = partial(self._watch, chosen or "")
        save = partial(self._save, chosen or "")
        hint = "Keep a copy, under Replays on the title screen."
        buttons = Row(
            Column(status, pad=3).sized(grow=1),
            Button("Watch", watch, primary=True, enabled=bool(rows)).sized(60),
            Button("Save", save, enabled=bool(rows), hint=hint).sized(60),
        )
        return Panel(self.list.sized(grow=1), buttons)

    def _fetch(self, match_id: str, take: Callable[[bytes], object]) -> None:
        self.server.send(Recall(match_id))
        self._wanted = f"{match_id}.zcr", take

    def _watch(self, match_id: str) -> None:
        self._fetch(match_id, self._show)

    def _show(self, data: bytes) -> None:
        try:
            with tempfile.TemporaryDirectory() as folder:
                files.write(path := Path(folder) / "replay.zcr", data)
                watch_replay(self.app, path)
        except OSError as error:
            raise ZedcadeError(f"there is nowhere to put the replay: {error}") from None

    def _save(self, match_id: str) -> None:
        match = self.matches[match_id]

        def keep(data: bytes) -> None:
            saved_replays.keep(match.title, match.ended, data)
            self.app.toast("Saved, under Replays on the title screen", look.GREEN)

        self._fetch(match_id, keep)
