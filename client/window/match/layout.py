"""The match screen's widgets, made afresh whenever something on it changes."""

from client.window.graphics import lettering, look
from client.window.graphics.canvas import Canvas
from client.window.match import notes
from client.window.match.hints import Flow, KeyHint
from client.window.match.lanes import LARGE_FIELD, Field, Grid
from client.window.match.regions import Placed, divide
from client.window.match.roster import PlayerLine, PlayerRow
from client.window.match.state import MatchState
from client.window.widgets import (
    Centre,
    Column,
    KeyTable,
    Label,
    Panel,
    Paragraph,
    Row,
    Spacer,
    Widget,
)
from client.window.widgets.chat import speaker_colour
from shared.words import few_of, minutes_and_seconds

_HURRY_S = 10
_HEAD_HEIGHT, _ROW_HEIGHT, _CHAT_HEIGHT, _BAR_HEIGHT = 48, 24, 64, 70


class Side(Column):
    def draw(self, canvas: Canvas) -> None:
        canvas.fill(self.rect, look.PANEL)
        super().draw(canvas)


class MatchLayout:
    def __init__(self, state: MatchState) -> None:
        self._state, self._play, self._race = state, state.play, state.race
        self._app = state.screen.app
        self._scale = self._app.canvas.scale
        self._regions = divide(self._app.canvas.rect, self._scale)
        self._standings = sorted(state.players, key=lambda player: player.place)
        self._keys = state.looking_keys or (state.input.keys() if self._play.seats else ())

    def build(self) -> Widget:
        picture, side, footer = self._regions
        chat = self._chat() if self._state.chatting and not self._regions.roomy else None
        return Placed(
            (self._picture(), picture),
            (self._side(), side),
            (Column(chat.sized(grow=1), pad=1) if chat else self.footer(), footer),
            (self.banner(), picture.inset(1)),
        )

    def _picture(self) -> Widget:
        if self._race and self._race.large is None:
            grid = Grid(self._race.cards(self._state.players), self._scale, down=0.5)
            return Column(grid.sized(grow=1), pad=2)
        return self._state.picture

    def _chat(self) -> Widget | None:
        chat = self._state.chat
        return chat.box(self._state.bindings.label("chat")) if chat else None

    def _side(self) -> Widget:
        large = self._race.large if self._race else None
        cards = self._race.cards(self._standings) if self._race and large is not None else []
        crowded = not cards and len(self._standings) > LARGE_FIELD
        rivals = Field if len(cards) >= LARGE_FIELD else Grid
        rows = [
            PlayerLine(player) if crowded else PlayerRow(player, player.seat in self._play.seats)
            for player in self._standings
            if not cards or player.seat == large
        ]
        rest: Widget | None = self._chat() if self._regions.roomy else None
        if rest:
            rest.sized(height=_CHAT_HEIGHT) if cards else rest.sized(grow=1)
        elif not cards:
            rest = Spacer()
        table = None if cards else self._key_table(len(rows))
        return Side(
            Label(self._play.title, look.CYAN, "centre"),
            self._clock(),
            Column(*rows, gap=1),
            rivals(cards, self._scale).sized(grow=1) if cards else None,
            self._watchers(),
            table,
            rest,
            None if self._regions.footer else self.footer(),
            gap=2,
            pad=1 if not self._regions.roomy else 4,
        )

    def _watchers(self) -> Widget | None:
        session = self._state.session
        if not (names := [it.name or "a visitor" for it in session.watchers()] if session else []):
            return None
        lines = 2 if len(self._standings) > 4 else 4
        for most in range(min(len(names), 8), 1, -1) or [1]:
            text = f"Watching: {few_of(names, most)}"
            if len(lettering.wrap(text, self._regions.side.w - 12)) <= lines:
                return Column(Paragraph(text, look.DIM), pad=2)
        return Column(Label(f"{len(names)} watching", look.DIM), pad=2)

    def _key_table(self, rows: int) -> Widget | None:
        """Takes the keys over from the footer, if the side has room for them all."""
        side, table = self._regions.side, Column(KeyTable(self._keys), pad=4)
        needed = _HEAD_HEIGHT + rows * _ROW_HEIGHT + table.natural(side.w - 8)[1]
        needed += _CHAT_HEIGHT * bool(self._state.chat) + _BAR_HEIGHT * (not self._regions.footer)
        if not (self._regions.roomy and self._keys and needed <= side.h):
            return None
        self._keys = ()
        return table

    def _clock(self) -> Widget | None:
        if (left := notes.seconds_on_clock(self._play)) is None:
            return None
        if (session := self._state.session) and not session.online:
            return Label("-:--", look.DIM, "centre", size=2)  # The server's may have stopped.
        colour = look.RED if left <= _HURRY_S else look.WHITE
        return Label(minutes_and_seconds(left), colour, "centre", size=2)

    def footer(self) -> Widget:
        state = self._state
        hints = Flow(
            [KeyHint(*row) for row in self._keys] + [KeyHint(*row) for row in state.input.actions()]
        )
        if tools := state.input.tools():
            hints = Flow(tools, gap=2, leading=2)
        bar = [
            KeyHint("Esc", "Menu", state.screen.back),
            KeyHint("F1", "Help", self._app.show_help),
            *(KeyHint(state.bindings.label(action), *it) for action, it in state.shortcuts.items()),
        ]
        footer = self._regions.footer
        toolbar = Flow(bar, gap=6).sized(height=look.LINE if footer else None)
        lines = 4
        if footer:
            lines = (footer.h - 2 - look.LINE - (look.CONTROL if tools else 0)) // look.LINE
        said = self._said(lines, (footer or self._regions.side.inset(4)).w - 2)
        return Column(*said, hints.sized(grow=bool(footer)), toolbar, gap=0, pad=1)

    def _said(self, lines: int, width: int) -> list[Widget]:
        """Notes, and the latest chat if it shows nowhere else, in as many lines as there are."""
        state = self._state
        said = list(state.notes)
        if state.chat and (line := state.chat.fresh) and not self._regions.roomy:
            text = f"{line.name}: {line.text}" if line.name else line.text
            said.insert(
                0, (text, speaker_colour(line.name, state.chat.seats) if line.name else look.DIM)
            )
        widgets: list[Widget] = []
        for index, (text, colour) in enumerate(said[:lines]):
            spare = lines - len(said[index + 1 : index + lines])
            taken = min(len(lettering.wrap(text, width)), spare)
            widgets.append(Paragraph(text, colour, "centre").sized(height=taken * look.LINE))
            if not (lines := lines - taken):
                break
        return widgets

    def banner(self) -> Widget | None:
        state, play, time = self._state, self._play, self._state.time
        if self._app.top is not state.screen:
            return None
        if time and (time.rewinding or time.hurrying):
            return sign("◀◀", "Rewind") if time.rewinding else sign("▶▶", "Fast-forward")
        if play.outcome:
            return sign(notes.verdict(play))
        keys = KeyTable(state.input.keys()) if play.seats and play.timeline.on_clock else None
        if state.countdown:
            number = Label(str(state.countdown), look.YELLOW, "centre", 4)
            return Centre(Panel(Label("Get ready", look.WHITE, "centre"), number, keys, pad=8))
        if state.paused:
            key = state.bindings.label("pause") or "The menu"
            why = f"{key} resumes" if play.owner else notes.why_paused(play, state.session)
            return sign("Paused", why, down=0 if play.timeline.on_clock else 0.5)
        return None


def sign(headline: str, aside: str = "", down: float = 0) -> Widget:
    """Low enough to stand in a machine's border. A game with no border has it further `down`."""
    words = Label(headline, look.YELLOW, size=2), Label(aside) if aside else None
    return Centre(Panel(Row(Spacer(1), *words, Spacer(1), gap=6), pad=0), down=down)
