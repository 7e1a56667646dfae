"""How a match ended."""

from collections.abc import Mapping, Sequence

from client.window.graphics import lettering, look
from client.window.shell.app import App
from client.window.shell.dialogs import Action, Dialog
from client.window.widgets import Column, Item, Label, ListBox, Widget
from shared.simulation import Outcome, Score

AFTER_S = 2.0  # The last picture is left to be looked at, and the last keys to be let go.


def _name(names: Sequence[str], seat: int) -> str:
    return (names[seat] if 0 <= seat < len(names) else "") or f"Player {seat + 1}"


def headline(outcome: Outcome, names: Sequence[str]) -> str:
    winners = [_name(names, seat) for seat in outcome.winners]
    if not winners:
        return "Game over"
    if len(winners) == 1:
        return f"{winners[0]} wins!" if len(outcome.scores) > 1 else f"Well played, {winners[0]}!"
    return "Honours shared"


class Results(Dialog):
    def __init__(
        self,
        app: App,
        title: str,
        outcome: Outcome,
        names: Sequence[str],
        buttons: Mapping[str, Action],
    ) -> None:
        super().__init__(app, title, buttons=buttons)
        self.outcome, self.names = outcome, names

    def content(self) -> Sequence[Widget | None]:
        outcome = self.outcome
        text = headline(outcome, self.names)
        size = 2 if lettering.width(text) * 2 < self.box_width - 16 else 1
        ranked = sorted(zip(outcome.ranking(), range(len(outcome.scores)), strict=False))
        rows = [self._row(place, seat, outcome.scores[seat]) for place, seat in ranked]
        reason = lettering.sentence(outcome.reason) if outcome.reason else ""
        heading = Column(
            Label(text, look.YELLOW, "centre", size), Label(reason, look.DIM, "centre")
        )
        return heading, ListBox[int]().show(rows)

    def _row(self, place: int, seat: int, score: Score) -> Item[int]:
        won = seat in self.outcome.winners
        scored = any(each != Score() for each in self.outcome.scores)
        digits = max(len(str(each.points)) for each in self.outcome.scores)
        # Two spaces are as wide as a digit.
        points = str(score.points).rjust(digits).replace(" ", "  ") if scored else ""
        note = "    ".join(filter(None, (score.note, points)))
        text = f"{place}.  {_name(self.names, seat)}{'  ★' if won else ''}"
        colour = look.YELLOW if won else look.TEXT
        return Item(seat, text, note, colour=colour, note_colour=colour)
