"""Who is playing, and how they and their connections stand."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from client.play.base import Play
from client.window.graphics import lettering, look
from client.window.graphics.canvas import Canvas, Rect
from client.window.widgets import SeatLook, Widget
from shared.pacing.link_quality import BARS, bars
from shared.seat_looks import seat_colours
from shared.simulation import TurnSimulation
from shared.standings import Standing, all_tied
from shared.words import ordinal

LINE = look.LINE - 1

_PRESENCE = {"lagging": look.ORANGE, "away": look.RED, "bot": look.DIM, "free": look.FAINT}
_BAR_COLOURS = {1: look.ORANGE, 2: look.YELLOW, 3: look.GREEN}
_BARS_WIDTH = 3 * BARS + 1


class Player(NamedTuple):
    looks: SeatLook
    place: int  # From 1 once someone leads a race, and otherwise 0.
    points: str
    note: str
    ready: bool
    link: str  # The ping, or a word such as "away".
    link_colour: int
    bars: int

    @property
    def seat(self) -> int:
        return self.looks.seat

    @property
    def rank(self) -> tuple[str, int]:
        """The place in words, and its colour."""
        colour = look.YELLOW if self.place == 1 else look.TEXT
        return ordinal(self.place) if self.place else "", colour


def players(
    play: Play, standings: Sequence[Standing], absent: Container[int], cut_off: bool
) -> list[Player]:
    """While we are `cut_off` from the server, its last pings say nothing of anyone's link."""
    status, simulation, tied = play.status, play.timeline.simulation, all_tied(standings)
    in_turn = isinstance(simulation, TurnSimulation) and play.frame is None
    colours = seat_colours(play.game, play.recipe.mode)
    found = []
    for seat, score, place in standings:
        presence = status.presence[seat] if seat < len(status.presence) else "here"
        presence = "away" if seat in absent else presence
        name = play.names[seat] if seat < len(play.names) else ""
        link, link_colour, strength = "", look.DIM, 0
        if not cut_off and seat < len(status.pings_ms) and presence in ("here", "lagging"):
            link, strength = f"{status.pings_ms[seat]} ms", bars(status, seat)
            link_colour = look.ORANGE if strength == 1 else look.DIM
        if presence != "here":
            link, link_colour = presence, _PRESENCE[presence]
        if presence == "free" and name:
            link = "left"
        if play.race and play.race.lanes[seat] is play.race.ghost:
            link, link_colour = "ghost", look.DIM
        found.append(
            Player(
                SeatLook.of(seat, colours, play.names)._replace(faint=presence == "free"),
                0 if tied else place or 0,
                str(score.points) if score else "",
                score.note if score else "",
                in_turn and seat in play.view(None).ready,
                link,
                link_colour,
                strength,
            )
        )
    return found


def _draw_pair(canvas: Canvas, line: Rect, left: tuple[str, int], right: tuple[str, int]) -> None:
    """Two texts on one line. The left gives way."""
    taken = lettering.width(right[0]) + 3 if right[0] else 0
    canvas.label(left[0], line._replace(w=max(line.w - taken, 0)), left[1])
    canvas.label(right[0], line, right[1], "right")


def _draw_bars(canvas: Canvas, line: Rect, strength: int) -> Rect:
    """At the right. Returns the rest of the line."""
    if not strength:
        return line
    for bar in range(1, BARS + 1):
        area = Rect(line.right - 3 * (BARS - bar) - 2, line.y + 8 - 2 * bar, 2, 2 * bar)
        canvas.fill(area, _BAR_COLOURS[strength] if bar <= strength else look.FAINT)
    return line._replace(w=max(line.w - _BARS_WIDTH, 0))


def draw_name(canvas: Canvas, line: Rect, player: Player) -> None:
    """A player's first line."""
    taken = lettering.width(player.points) + 3 if player.points else 0
    player.looks.draw(canvas, line._replace(w=max(line.w - taken, 0)))
    canvas.label(player.points, line, look.WHITE, "right")


def draw_facts(canvas: Canvas, line: Rect, player: Player) -> None:
    """A player's second line. The game's note shows only if it fits whole."""
    state = ("✓ ready", look.GREEN) if player.ready else player.rank
    line = _draw_bars(canvas, line, player.bars)
    if player.bars and lettering.width(state[0]) + 3 + lettering.width(player.link) > line.w:
        player = player._replace(link="")  # The bars say enough.
    _draw_pair(canvas, line, state, (player.link, player.link_colour))
    start = lettering.width(state[0]) + 8 if state[0] else 0
    if start + lettering.width(player.note) + 3 + lettering.width(player.link) <= line.w:
        canvas.label(player.note, line._replace(x=line.x + start), look.DIM)


class PlayerRow(Widget):
    def __init__(self, player: Player, ours: bool) -> None:
        self._player, self._ours = player, ours

    def natural(self, room: int) -> tuple[int, int]:
        player = self._player
        facts = player.link or player.note or player.ready or player.place
        return room, LINE * (2 if facts else 1) + 3

    def draw(self, canvas: Canvas) -> None:
        player, (x, y, w, _) = self._player, self.rect
        canvas.box(self.rect, look.RAISED if self._ours else look.WELL)
        first = Rect(x + 3, y + 2, w - 6, LINE)
        draw_name(canvas, first, player)
        draw_facts(canvas, first._replace(y=first.bottom), player)


class PlayerLine(Widget):
    """In a field too large for two lines each."""

    def __init__(self, player: Player) -> None:
        self._player = player

    def natural(self, room: int) -> tuple[int, int]:
        return room, LINE

    def draw(self, canvas: Canvas) -> None:
        player = self._player
        if player.link in ("away", "left"):
            player = player._replace(looks=player.looks._replace(faint=True))
        weak = player.bars if player.bars < BARS else 0  # Names need the room more.
        draw_name(canvas, _draw_bars(canvas, self.rect.inset(2, 0), weak), player)
