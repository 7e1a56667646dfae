"""One tournament: what is next and when, its table, and its heats."""

import hashlib
from collections.abc import Sequence
from functools import partial

import platformdirs

from client.net.session import Notice
from client.window.graphics import look
from client.window.online.joined_server import JoinedServer
from client.window.online.recall import ReplayFetcher
from client.window.online.tournaments import words
from client.window.online.tournaments.heats import Heats
from client.window.online.tournaments.organiser import organiser_button
from client.window.online.tournaments.table import Line, Podium, table_rows
from client.window.shell.dialogs import Dialog
from client.window.shell.page import BODY_WIDTH_MAX, Page
from client.window.shell.screen import Shell
from client.window.widgets import (
    Button,
    Centre,
    Column,
    Label,
    Panel,
    Paragraph,
    ProgressBar,
    Row,
    Scroll,
    Stepper,
    Widget,
)
from shared import files
from shared.text import file_stem
from shared.wire.tournaments import Enter, Export, Exported, GoOn, OpenHeat, Tournament
from shared.words import minutes_and_seconds


class TournamentPage(Page):
    back_label = "Lobby"
    about = (
        "Wherever you are on the server, you are brought to your seat when your heat is drawn. "
        "Afterwards you come back here."
    )

    def __init__(self, app: Shell, server: JoinedServer, number: int) -> None:
        super().__init__(app)
        self.server, self.session, self.id = server, server.session, number
        self._as_bracket = True
        self._offered: list[str] = []
        self._round = self._drawn = 0  # Which is shown, and how many there were.
        self._table, self._columns = Scroll(gap=0), [Scroll(gap=0) for _ in range(3)]
        self._replays = ReplayFetcher(app, server)
        server.add_listener(self._hear)
        self.session.follow(number)

    def closed(self) -> None:
        self.server.remove_listener(self._hear)
        self.session.follow(None)

    def update(self, now: float) -> None:
        if self.session.called_off(self.id):
            self.app.close_above(self)
            self.close()
            self.app.toast("The tournament has been called off.", look.ORANGE)

    def _hear(self, notice: Notice) -> bool:
        self._replays.hear(notice)
        if isinstance(notice, Exported):
            # The name comes from the content, so saving overwrites no other file.
            tag = hashlib.sha256(notice.data).hexdigest()[:6]
            ending = "csv" if notice.name.endswith("csv") else "json"
            name = f"{file_stem(self.title) or 'tournament'}-{tag}.{ending}"
            files.write(path := platformdirs.user_downloads_path() / name, notice.data)
            self.app.toast(f"Saved as {path}", look.GREEN)
        return False

    @property
    def _news(self) -> Tournament | None:
        return self.session.news.get(self.id)

    def _me(self, news: Tournament) -> int | None:
        return next((n for n, it in enumerate(news.entrants) if it.person == self.session.me), None)

    def _own_heat(self, news: Tournament) -> OpenHeat | None:
        me = self._me(news)
        return next(
            (h for h in news.open_heats if me in news.rounds[-1].heats[h.heat].entrants), None
        )

    def _clock(self) -> tuple[str, int] | None:
        """What is counted down to, and the seconds left."""
        if not (news := self._news) or news.listing.paused or not self.session.online:
            return None
        left = partial(self.session.counted_down, news)
        if news.seconds_left is not None:
            return "draw in", left(news.seconds_left)
        heats = [own] if (own := self._own_heat(news)) else news.open_heats
        if not (last := max(heats, key=lambda it: (it.gathering, it.seconds_left), default=None)):
            return None
        return "starts within" if last.gathering else "ends within", left(last.seconds_left)

    def watch(self) -> object:
        return self.session.revision, self.session.progress, self._clock()

    def tools(self) -> Sequence[Widget | None]:
        if not (news := self._news):
            return ()
        other = "Table" if self._as_bracket else "Bracket"
        flip = partial(setattr, self, "_as_bracket", not self._as_bracket)
        knockout = news.listing.format == "knockout"
        me = self._me(news)
        playing = any(row.entrant == me and not row.out for row in news.table)
        unfinished = news.listing.state != "finished"
        return (
            Button("Withdraw…", self._withdraw) if playing and unfinished else None,
            Button(other, flip, name="view") if knockout and news.rounds else None,
            Button("Save…", self._save, hint="The results, as a file.") if news.rounds else None,
            organiser_button(self.app, self.server, self.id),
        )

    def _save(self) -> None:
        send, text = self.server.send, "CSV is for a spreadsheet. JSON has every heat as well."
        buttons = {
            "CSV": partial(send, Export(self.id, "csv")),
            "JSON": partial(send, Export(self.id, "json")),
            "Cancel": None,
        }
        self.app.push(Dialog(self.app, "Save the results", text, buttons))

    def body(self) -> Widget:
        if not (news := self._news):
            return Panel(Label("Asking the server…", look.DIM, "centre").sized(grow=1))
        self.title = news.listing.name
        if self._drawn != len(news.rounds):
            self._drawn = len(news.rounds)
            self._show_round(max(self._drawn - 1, 0))
        if not news.rounds:
            parts = [self._entrants(news), self._plan(news)]
        elif news.listing.format == "knockout" and self._as_bracket:
            parts = self._bracket(news)
        else:
            parts = [self._standings(news), self._one_round(news)]
        progress = self.session.progress
        return Column(
            Podium(news) if news.listing.state == "finished" else self._what_next(news),
            Row(*(part.sized(0, grow=part.grow or 1) for part in parts)).sized(grow=1),
            None if progress is None else ProgressBar(progress),
        )

    def _what_next(self, news: Tournament) -> Widget:
        advice = words.advice(news, self._me(news), self.session.in_charge_of(news))
        said = Column(Label(words.headline(news), look.YELLOW), Paragraph(advice), gap=1)
        timer = None
        if clock := self._clock():
            digits = Label(minutes_and_seconds(clock[1]), look.WHITE, "centre", 2)
            timer = Column(Label(clock[0], look.DIM, "centre"), digits, gap=0)
        actions = self._actions(news)
        if (offered := [it.name for it in actions if it.primary]) != self._offered:
            self._offered = offered
            if self.focus and offered:  # So that Enter does what is wanted now.
                self.focus.focused, self.focus = False, None
        buttons = Centre(Column(*(it.sized(76) for it in actions), gap=2)) if actions else None
        return Panel(Row(said.sized(0, grow=1), timer, buttons, gap=8).sized(height=34), pad=5)

    def _actions(self, news: Tournament) -> list[Button]:
        """The two that matter most."""
        listing, me, server = news.listing, self._me(news), self.server
        entered = me is not None and not news.entrants[me].withdrawn
        boss, go_on = self.session.in_charge_of(news), partial(server.send, GoOn(self.id))
        found = []
        if (own := self._own_heat(news)) and own.room:
            found.append(Button("Take my seat", partial(server.join, own.room), primary=True))
        elif news.closest:
            watch, hint = partial(server.join, news.closest, True), "The closest heat."
            found.append(Button("Watch a heat", watch, primary=True, hint=hint))
        if listing.paused and (boss or (entered and news.organiser is None)):
            found.insert(0, Button("Go on", go_on, primary=True))
        elif boss and listing.state == "open":
            found.append(Button("Begin", go_on, primary=True, enabled=len(listing.entrants) > 1))
        elif boss and news.seconds_left is not None:
            found.append(Button("Draw now", go_on))
        if not entered and (words.takes_entries(listing) or me is not None):
            found.append(Button("Enter", partial(server.send, Enter(self.id)), primary=True))
        return found[:2]

    def _withdraw(self) -> None:
        text = "You are left out of the rounds to come. Your results so far stand."
        buttons = {"Withdraw": partial(self.server.send, Enter(self.id, False)), "Stay": None}
        self.app.push(Dialog(self.app, "Withdraw?", text, buttons, look.ORANGE))

    def _entrants(self, news: Tournament) -> Widget:
        rows: list[Widget] = [
            Line(
                Label(f" {it.name}", look.colour_of(it.name)).sized(0, grow=1),
                Label("away", look.RED) if it.person is None else None,
                ours=it.person == self.session.me,
            )
            for it in news.entrants
        ]
        self._table.show(
            *rows or [Paragraph("Nobody yet. Everyone sees it in the lobby.", look.DIM)]
        )
        return Panel(self._table.sized(grow=1), title=f"Entrants ({len(rows)})")

    def _plan(self, news: Tournament) -> Widget:
        rows = (
            Line(
                Label(f"{number}. {it.setup.title}").sized(0, grow=1),
                Label(f"up to {it.minutes} min", look.DIM),
            )
            for number, it in enumerate(news.plan.rounds, 1)
        )
        how = "Everyone plays every round, and the most points win."
        if news.listing.format == "knockout":
            how = "The best of each heat go on. The last round is the final."
        rounds = self._columns[0].show(*rows).sized(grow=1)
        return Panel(rounds, Paragraph(how, look.DIM), title="Rounds")

    def _standings(self, news: Tournament) -> Widget:
        columns = (min(self.app.size[0], BODY_WIDTH_MAX) - 280) // 30
        self._table.show(*table_rows(news, self._me(news), columns))
        return Panel(self._table.sized(grow=1), pad=5).sized(grow=6)

    def _heats(self, news: Tournament, number: int, column: int) -> Widget:
        watch = partial(self.server.join, watch=True)
        rows = Heats(news, self._me(news), watch, self._replays.watch).rows(number)
        return self._columns[column].show(*rows).sized(grow=1)

    def _show_round(self, number: int) -> None:
        self._round = number
        for column in self._columns:
            column.top = 0

    def _one_round(self, news: Tournament) -> Widget:
        numbers, name = range(len(news.rounds)), partial(words.round_name, news)
        which = Stepper(
            "", numbers, self._round, self._show_round if numbers[1:] else None, show=name
        )
        return Panel(which, self._heats(news, self._round, 0), pad=5).sized(grow=5)

    def _bracket(self, news: Tournament) -> list[Widget]:
        """The latest rounds. The table's view reaches them all."""
        numbers = range(len(news.rounds))[-len(self._columns) :]
        panels: list[Widget] = [
            Panel(self._heats(news, number, column), title=words.round_name(news, number), pad=5)
            for column, number in enumerate(numbers)
        ]
        if news.next is not None and len(panels) < len(self._columns):
            text = f"The best {news.rounds[-1].through} of each heat will go on to this."
            title = f"Next: {news.listing.games[news.next]}"
            panels.append(Panel(Paragraph(text, look.DIM), title=title, pad=5, colour=look.DIM))
        return panels
