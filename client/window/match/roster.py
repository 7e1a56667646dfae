"""Who is playing, and how they and their connections stand."""

from collections.abc import Callable
from typing import NamedTuple

from client.play.base import Play
from client.window import lettering, look
from client.window.canvas import Canvas, Rect
from client.window.widgets import Widget
from shared.simulation import Score, TurnSimulation

LINE = look.LINE - 1

_PRESENCE = {"lagging": look.ORANGE, "away": look.RED, "bot": look.DIM, "free": look.FAINT}
_SLOW_PING_MS = 150


class Player(NamedTuple):
    seat: int
    name: str
    colour: int
    place: int  # From 1 in a race, and otherwise 0.
    points: str
    note: str
    ready: bool
    link: str  # The ping, or a word such as "away".
    link_colour: int

    @property
    def heading(self) -> str:
        return f"{self.place} {self.name}" if self.place else self.name


def players(play: Play, colour: Callable[[int], int | None]) -> list[Player]:
    status, simulation = play.status, play.timeline.simulation
    scores = simulation.scores()
    places = play.race.places() if play.race and scores and play.recipe.seats > 1 else ()
    if not any(score != Score() for score in scores) and play.race:
        scores, places = (), ()  # A machine keeps no score.
    in_turn = isinstance(simulation, TurnSimulation) and play.frame is None
    found = []
    for seat in range(play.recipe.seats):
        presence = status.presence[seat] if seat < len(status.presence) else "here"
        name = play.names[seat] if seat < len(play.names) else ""
        link, link_colour = "", look.DIM
        if seat < len(status.pings_ms) and presence in ("here", "lagging"):
            ping = status.pings_ms[seat]
            link, link_colour = f"{ping} ms", look.ORANGE if ping > _SLOW_PING_MS else look.DIM
        if presence != "here":
            link, link_colour = presence, _PRESENCE[presence]
        own = look.WHITE if seat in play.seats else look.colour_of(name)
        found.append(
            Player(
                seat,
                name or f"Seat {seat + 1}",
                look.FAINT if presence == "free" else colour(seat) or own,
                places[seat] if places else 0,
                str(scores[seat].points) if scores else "",
                scores[seat].note if scores else "",
                in_turn and seat in play.view(None).ready,
                link,
                link_colour,
            )
        )
    return found


def draw_pair(canvas: Canvas, line: Rect, left: tuple[str, int], right: tuple[str, int]) -> None:
    """Two texts on one line. The left gives way."""
    taken = lettering.width(right[0]) + 3 if right[0] else 0
    canvas.label(left[0], line._replace(w=max(line.w - taken, 0)), left[1])
    canvas.label(right[0], line, right[1], "right")


class PlayerRow(Widget):
    def __init__(self, player: Player, ours: bool) -> None:
        self._player, self._ours = player, ours

    def natural(self, room: int) -> tuple[int, int]:
        player = self._player
        return room, LINE * (2 if player.link or player.note or player.ready else 1) + 3

    def draw(self, canvas: Canvas) -> None:
        player, (x, y, w, _) = self._player, self.rect
        canvas.box(self.rect, look.RAISED if self._ours else look.WELL)
        first = Rect(x + 3, y + 2, w - 6, LINE)
        draw_pair(canvas, first, (player.heading, player.colour), (player.points, look.WHITE))
        state = ("✓ ready", look.GREEN) if player.ready else (player.note, look.DIM)
        draw_pair(canvas, first._replace(y=first.bottom), state, (player.link, player.link_colour))
