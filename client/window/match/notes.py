"""What the match screen has to say, in words and on the clock."""

import math

from client.net.session import Session
from client.play.base import Play
from client.window.graphics import lettering, look
from client.window.match import proposals
from client.window.menus.inviting import knocking
from shared.input.bindings import Bindings
from shared.simulation import TICKS_PER_SECOND, ClockSimulation
from shared.standings import seat_name
from shared.words import minutes_and_seconds, ordinal

Note = tuple[str, int]  # And its colour.


def in_heat(session: Session | None) -> bool:
    """Of a tournament, which has no owner and keeps each seat for its entrant."""
    return bool(session and session.room and session.room.tournament)


def _heat_note(play: Play, session: Session | None) -> Note | None:
    if not (session and (found := session.heat())) or play.outcome:
        return None
    news, heat = found
    left = minutes_and_seconds(session.counted_down(news, heat.seconds_left))
    if news.listing.paused:
        return "The tournament is paused.", look.YELLOW
    if play.status.phase == "paused":
        return f"The heat goes on within {left}.", look.WHITE
    # A race has its limit on the clock.
    return None if play.race or heat.gathering else (f"The heat ends within {left}.", look.DIM)


def open_seats(play: Play, session: Session | None) -> list[int]:
    """Those that a spectator may take over."""
    if not (session and session.room) or play.seats or play.race or play.outcome:
        return []
    if in_heat(session):
        return []
    return [seat for seat, place in enumerate(session.room.seats) if place.person is None]


def replaced(play: Play) -> list[int]:
    """Our seats in which a bot is standing in."""
    return [seat for seat in play.seats if play.status.presence[seat : seat + 1] == ("bot",)]


def reconnecting(session: Session) -> str:
    """Empty unless it is."""
    if not session.reconnecting:
        return ""
    return f"{lettering.sentence(session.lost_because)} Reconnecting…"


def absent(play: Play, session: Session | None) -> dict[int, str]:
    """By seat, the names of the people whom a paused match lacks."""
    if not (session and session.room) or play.status.phase != "paused":
        return {}
    seats = enumerate(zip(session.room.seats, play.status.presence, strict=False))
    return {
        seat: place.name
        for seat, (place, presence) in seats
        if presence == "away" or (place.name and place.free)
    }


def why_paused(play: Play, session: Session | None) -> str:
    """After a restart or an adjournment, a match is paused until its players are back."""
    away = list(absent(play, session).values())
    if len(away) > 1:
        return f"{len(away)} players are away"
    return (
        f"{away[0]} is away"
        if away
        else "by the organiser"
        if in_heat(session)
        else "by the room's owner"
    )


def notes(play: Play, session: Session | None, bindings: Bindings) -> list[Note]:
    """The most urgent first."""
    if session and session.reconnecting:
        return [(reconnecting(session), look.ORANGE)]
    found = []
    if session and (proposed := proposals.note(session, bindings.label("agree"))):
        found.append((proposed, look.YELLOW))
    if session and session.knocks:
        found.append((f"{knocking(session.knocks)}: press Esc to answer.", look.YELLOW))
    if not in_heat(session) and (away := absent(play, session).values()):
        owner = "you resume" if play.owner else "the owner resumes"
        found.append((f"Waiting for {', '.join(away)} to come back, or until {owner}.", look.WHITE))
    if replaced(play):
        found.append(("A bot is standing in for you. Give any order to take over.", look.ORANGE))
    simulation = play.simulation
    if isinstance(simulation, ClockSimulation) and (notice := simulation.notice()):
        found.append((notice, look.WHITE))
    if play.status.slow:
        found.append(("The server is busy, so this match is running slowly.", look.ORANGE))
    if play.input_delay:
        delay_ms = play.input_delay * 1000 // TICKS_PER_SECOND
        found.append((f"This computer is busy: your keys act {delay_ms} ms late.", look.ORANGE))
    if heat := _heat_note(play, session):
        found.append(heat)
    if open_seats(play, session):
        found.append(("You are watching. To join in, press Esc and take a seat.", look.GREEN))
    elif session and session.room and session.me in session.room.queue:
        turn = ordinal(session.room.queue.index(session.me) + 1)
        found.append((f"You are {turn} in line for a seat.", look.CYAN))
    elif session and not play.seats and not play.race:
        found.append(("You are watching.", look.DIM))
    return found


def seconds_on_clock(play: Play) -> int | None:
    """Left of the turn, or of a race with a time limit."""
    if play.outcome:
        return None
    if (race := play.race) and race.limit:
        return math.ceil(max(race.limit - race.ticks, 0) / TICKS_PER_SECOND)
    left = None if play.timeline.on_clock else play.seconds_left
    return None if left is None else math.ceil(left)


def verdict(play: Play) -> str:
    """A headline for a match that is over."""
    winners = play.outcome.winners if play.outcome else ()
    if len(winners) != 1:
        return "Game over"
    if play.seats == winners:
        return "You win!"
    return f"{seat_name(play.names, winners[0])} wins"
