"""A tournament's table, and its podium."""

from collections.abc import Sequence

from client.window.graphics import lettering, look
from client.window.graphics.canvas import Canvas, Rect
from client.window.online.tournaments.words import MEDALS
from client.window.widgets import Label, Row, Spacer, Widget
from shared.tournament import contest
from shared.wire.tournaments import Tournament

_FIGURE = 15  # The width of a column.


class Line(Row):
    """One entrant's. The reader's own stands out."""

    def __init__(self, *children: Widget | None, ours: bool = False) -> None:
        super().__init__(*children, Spacer(1), gap=3)
        self._ours = ours

    def draw(self, canvas: Canvas) -> None:
        if self._ours:
            canvas.box(self.rect, look.RAISED)
        super().draw(canvas)


def _figure(text: object, colour: int, width: int = _FIGURE) -> Widget:
    return Label(str(text), colour, "right").sized(width)


def table_rows(tournament: Tournament, me: int | None, columns: int) -> list[Widget]:
    """Under a heading. As many of the latest rounds are shown as there are `columns` for."""
    league, count = tournament.listing.format == "league", len(tournament.rounds)
    shown = range(max(count - columns, 0), count)
    rows: list[Widget] = [
        Line(
            Label("Points by round" if league else "Places by round", look.FAINT).sized(0, grow=1),
            *(_figure(number + 1, look.FAINT) for number in shown),
            _figure("All", look.FAINT, 22) if league else None,
        )
    ]
    for row in tournament.table:
        entrant = tournament.entrants[row.entrant]
        ink = look.DIM if row.out else look.colour_of(entrant.name)
        absent = entrant.person is None and tournament.listing.state != "finished"
        state = "left" if entrant.withdrawn else "away" if absent else ""
        rounds = ("-" if row.by_round[n] is None else row.by_round[n] for n in shown)
        rows.append(
            Line(
                _figure(f"{row.place}.", MEDALS.get(row.place, look.DIM)),
                Label(entrant.name, ink).sized(0, grow=1),
                Label(state, look.RED) if state else None,
                *(_figure(each, look.DIM) for each in rounds),
                _figure(row.points, look.WHITE, 22) if league else None,
                ours=row.entrant == me,
            )
        )
        if why := row.tie_break:
            text = why if why.startswith("out") else f"ahead by {why}"
            rows.append(Line(Widget().sized(_FIGURE), Label(text, look.FAINT).sized(0, grow=1)))
    return rows


class Podium(Widget):
    """The first three places, with whoever shares one."""

    def __init__(self, tournament: Tournament) -> None:
        self._names = [entrant.name for entrant in tournament.entrants]
        self._table: Sequence[contest.Row] = tournament.table

    def natural(self, room: int) -> tuple[int, int]:
        return room, 56

    def draw(self, canvas: Canvas) -> None:
        width = min(self.rect.w // 3, 130)
        for column, place in enumerate((2, 1, 3)):
            names = [self._names[row.entrant] for row in self._table if row.place == place]
            if not names:
                continue
            x, height = (
                self.rect.x + (self.rect.w - 3 * width) // 2 + column * width,
                45 - 11 * place,
            )
            step, colour = Rect(x + 1, self.rect.bottom - height, width - 2, height), MEDALS[place]
            canvas.box(step, look.mix(colour, look.NIGHT, 0.7))
            canvas.fill(step._replace(h=2), colour)
            text = ", ".join(names)
            canvas.label("★ 1 ★" if place == 1 else str(place), step.inset(0, 2), colour, "centre")
            size = 2 if place == 1 and 2 * lettering.width(text) <= self.rect.w else 1
            above = step._replace(y=step.y - size * look.LINE, h=size * look.LINE)
            if place == 1:  # Nothing stands beside it at that height.
                above = above._replace(x=self.rect.x, w=self.rect.w)
            canvas.label(text, above, colour, "centre", size)
