"""How a match ended."""

import math
from collections.abc import Mapping, Sequence

from client.window.graphics import lettering, look
from client.window.shell.dialogs import Action, Dialog
from client.window.shell.screen import Shell
from client.window.widgets import Column, Label, Row, Scroll, SeatLabel, SeatLook, Widget
from shared.simulation import Outcome, stopwatch
from shared.standings import Standing, finishers, headline, seat_name, why
from shared.words import ordinal

_PAUSE_S = 2.0  # The last picture is left to be looked at, and the last keys to be let go.
_ROWS_UNDER_A_HEADLINE = 12


class ResultsPause:
    """The wait between the end of a match and its results."""

    def __init__(self) -> None:
        self._until: float | None = None

    def is_over(self, now: float, ended: bool, free: bool = True) -> bool:
        """Ask every frame. True once for each ending, and only while the screen is `free`."""
        if not ended:
            self._until = None
        elif self._until is None:
            self._until = now + _PAUSE_S
        elif now >= self._until and free:
            self._until = math.inf
            return True
        return False


def places_in_a_line(outcome: Outcome, names: Sequence[str]) -> str:
    """Such as "1st Ann 600 (0:41.20), 2nd Bob 600 (0:44.02)"."""
    parts = []
    for seat, score, place in finishers(outcome, names):
        rank = ordinal(place) if place and len(outcome.scores) > 1 else ""
        ticks = outcome.times[seat] if outcome.times else 0
        facts = rank, seat_name(names, seat), str(score.points) if score else ""
        parts.append(" ".join(filter(None, facts)) + f" ({stopwatch(ticks)})" * bool(ticks))
    return ", ".join(parts)


class Results(Dialog):
    def __init__(
        self,
        app: Shell,
        title: str,
        outcome: Outcome,
        names: Sequence[str],
        colours: Sequence[int],
        buttons: Mapping[str, Action],
    ) -> None:
        super().__init__(app, title, buttons=buttons)
        self.outcome, self.names, self._colours = outcome, names, colours
        self._rows = Scroll(gap=int(len(outcome.scores) <= 8))

    def content(self) -> Sequence[Widget | None]:
        outcome = self.outcome
        text = headline(outcome, self.names)
        roomy = len(outcome.scores) <= _ROWS_UNDER_A_HEADLINE
        size = 2 if roomy and lettering.width(text) * 2 < self.box_width - 16 else 1
        rows = [self._row(standing) for standing in finishers(outcome, self.names)]
        reason = lettering.sentence(why(outcome)) if outcome.reason else ""
        heading = Column(
            Label(text, look.YELLOW, "centre", size),
            Label(reason, look.DIM, "centre"),
            gap=look.GAP * roomy,
        )
        return heading, self._rows.show(*rows).sized(grow=1)

    def _row(self, standing: Standing) -> Widget:
        seat, score, place = standing
        won = seat in self.outcome.winners
        digits = max(len(str(each.points)) for each in self.outcome.scores)
        # Two spaces are as wide as a digit.
        points = str(score.points).rjust(digits).replace(" ", "  ") if score else ""
        note = "    ".join(filter(None, (score.note if score else "", points)))
        colour = look.YELLOW if won else look.TEXT
        return Row(
            Label("★" if won else f"{place}.", colour, "right").sized(14),
            SeatLabel(SeatLook.of(seat, self._colours, self.names)),
            Label(note, colour),
        )
