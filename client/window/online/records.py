"""What a server remembers: its leaderboards, and its finished matches."""

from dataclasses import replace
from functools import partial

from msgspec import structs

from client.net.session import Notice
from client.window.graphics import lettering, look
from client.window.menus.ghosts import BEAT_HINT, can_be_raced, choose_run
from client.window.menus.match_form import with_mode
from client.window.menus.results import Results, places_in_a_line
from client.window.online.joined_server import JoinedServer
from client.window.online.paging import Pager
from client.window.online.recall import ReplayFetcher
from client.window.replays import saved_replays
from client.window.shell.page import Page
from client.window.shell.screen import Shell
from client.window.widgets import (
    Button,
    Column,
    Item,
    Label,
    ListBox,
    Panel,
    Paragraph,
    ProgressBar,
    Row,
    Widget,
)
from shared import catalogue
from shared.seat_looks import seat_colours
from shared.wire.records import Board, Finished, Leader
from shared.wire.replies import Boards, Kept, Matches
from shared.wire.requests import Beat, History, Keep, Leaders, Request

_MEDALS = (look.YELLOW, look.WHITE, look.ORANGE)


class PollingPage(Page):
    """Keeps asking the server for what it shows, while it is in front."""

    ask_every_s = 10.0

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
            self._ask_at = now + self.ask_every_s
            session.send(self._question)

    def closed(self) -> None:
        self.server.remove_listener(self.hear)


class Leaderboards(PollingPage):
    title = "Leaderboards"

    def __init__(self, app: Shell, server: JoinedServer) -> None:
        super().__init__(app, server, Leaders())
        self.boards: list[Board] = []
        self.games = ListBox[tuple[str, str]](select=lambda _: None)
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
        boards = {(board.title, board.variant): board for board in self.boards}
        games = [Item(key, it.title, detail=it.variant or it.measure) for key, it in boards.items()]
        board = boards[self.games.show(games).value or games[0].value]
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
        chosen = board.leaders[self.leaders.show(rows).index] if rows else Leader("", 0, "")
        beat = Button(
            "Beat this",
            partial(self.server.enter, Beat(chosen.match, chosen.seat)),
            enabled=bool(chosen.match),
            hint=BEAT_HINT,
        )
        return Row(
            Panel(self.games.sized(grow=1), title="Tables").sized(160),
            Panel(
                Paragraph(lettering.sentence(board.variant), look.DIM) if board.variant else None,
                self.leaders.sized(grow=1),
                beat if any(leader.match for leader in board.leaders) else None,
                title=f"{board.title}: {board.measure.lower()}s",
            ).sized(grow=1),
        )


def _past_row(match: Finished) -> Item[str]:
    title = with_mode(match.title, match.mode)
    lasted = saved_replays.length(match.game, match.ticks)
    row = saved_replays.row(match.id, title, lasted, match.names, match.outcome, match.ended)
    if match.outcome:
        row = replace(row, detail=places_in_a_line(match.outcome, match.names))
    if not match.replay:
        return replace(row, text=f"{row.text} · no replay", colour=look.DIM)
    return replace(row, text=f"★ {row.text}") if match.kept else row


class PastMatches(PollingPage):
    """Older ones are fetched as the end of the list comes near."""

    title = "Past matches"

    def __init__(self, app: Shell, server: JoinedServer) -> None:
        super().__init__(app, server, History())
        self.matches: dict[str, Finished] = {}
        self._replays = ReplayFetcher(app, server)
        self.list = ListBox[str](
            self._replays.watch, select=lambda _: None, empty="Asking the server…"
        )
        self.list.primary = True
        self._pager = Pager(server.session, "history")

    def update(self, now: float) -> None:
        super().update(now)
        if self.list.top + 3 * self.list.page >= self.list.count:
            self._pager.ask(now)

    def hear(self, notice: Notice) -> bool:
        self._replays.hear(notice)
        match notice:
            case Matches():
                if notice.matches and not self.matches:
                    self.set_focus(self.list)
                self._take(notice)
                self.list.empty = "No match has been finished on this server yet."
            case Kept(match_id, kept) if match_id in self.matches:
                self._mark(structs.replace(self.matches[match_id], kept=kept))
            case _:
                return self._pager.will_retry(notice)
        self.refresh()
        return False

    def _take(self, page: Matches) -> None:
        if page.before and self._pager.next != History(page.before):
            return
        rows, known = [_past_row(match) for match in page.matches], self.list.items
        last = rows[-1].value if rows else ""
        if not page.before and page.more and last in self.matches:  # The newest, once more.
            fresh = {row.value for row in rows}
            rows += [row for row in known if row.value not in fresh]
        else:
            self._pager.answered(History(last) if page.more and last else None)
            if page.before:
                rows = [*known, *rows]
            else:
                self.matches = {}
        self.matches.update((match.id, match) for match in page.matches)
        self.list.show(rows)

    def watch(self) -> object:
        return self.server.session.progress

    def body(self) -> Widget:
        chosen = self.list.value or ""
        match = self.matches.get(chosen)
        there = bool(match and match.replay)
        run = bool(match and there and match.outcome and can_be_raced(match.game))
        more = f"The latest {self.list.count:,}. Scroll for more."
        status: Widget = Label(more if self._pager.next else "", look.DIM)
        if (progress := self.server.session.progress) is not None:
            status = Column(ProgressBar(progress), pad=3)
        keep = Button(
            "Let go" if match and match.kept else "Keep",
            partial(self._keep, chosen),
            enabled=bool(match and there and match.mine),
            hint="The server never deletes a replay that one of its players keeps.",
            name="keep",
        )
        hint = "Save a copy, under Replays on the title screen."
        buttons = Row(
            status.sized(grow=1),
            Button(
                "Watch", partial(self._replays.watch, chosen), primary=True, enabled=there
            ).sized(44),
            Button(
                "Result", partial(self._show_result, chosen), enabled=bool(match and match.outcome)
            ).sized(50),
            Button("Beat this", partial(self._beat, chosen), enabled=run, hint=BEAT_HINT).sized(56),
            Button("Save", partial(self._save, chosen), enabled=there, hint=hint).sized(40),
            keep.sized(44),
        )
        return Panel(self.list.sized(grow=1), buttons)

    def _show_result(self, match_id: str) -> None:
        match = self.matches[match_id]
        if match.outcome:
            game = catalogue.find(match.game)
            colours = seat_colours(game, match.mode or game.default_mode)
            self.app.push(
                Results(self.app, match.title, match.outcome, match.names, colours, {"Close": None})
            )

    def _beat(self, match_id: str) -> None:
        match, enter = self.matches[match_id], self.server.enter
        if match.outcome:
            choose_run(self.app, match.names, match.outcome, lambda n: enter(Beat(match_id, n)))

    def _keep(self, match_id: str) -> None:
        self.server.send(Keep(match_id, not self.matches[match_id].kept))

    def _mark(self, match: Finished) -> None:
        self.matches[match.id] = match
        self.list.show([_past_row(match) if it.value == match.id else it for it in self.list.items])

    def _save(self, match_id: str) -> None:
        match = self.matches[match_id]

        def keep(data: bytes) -> None:
            saved_replays.keep(match.title, match.ended, data)
            self.app.toast("Saved, under Replays on the title screen", look.GREEN)

        self._replays.fetch(match_id, keep)


def record_buttons(app: Shell, server: JoinedServer) -> list[Button]:
    return [
        Button("Leaders", lambda: app.push(Leaderboards(app, server))),
        Button("Past matches", lambda: app.push(PastMatches(app, server))),
    ]
