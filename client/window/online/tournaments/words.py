"""How a tournament reads."""

from client.window.graphics import look
from shared.simulation import stopwatch
from shared.tournament.contest import Heat, Mark
from shared.wire.tournaments import Listing, Tournament
from shared.words import counted

MEDALS = {1: look.YELLOW, 2: look.WHITE, 3: look.ORANGE}


def state(listing: Listing) -> tuple[str, int]:
    """In a few words, with their colour."""
    if listing.state == "finished":
        return f"won by {' and '.join(listing.winners) or 'nobody'}", look.CYAN
    if listing.paused:
        return "paused", look.YELLOW
    if listing.state == "open":
        return f"{len(listing.entrants)} entered", look.GREEN
    of = f" of {len(listing.games)}" if listing.format == "league" else ""
    return f"round {listing.round}{of}", look.ORANGE


def takes_entries(listing: Listing) -> bool:
    return listing.state != "finished" and (listing.format == "league" or not listing.round)


def is_final(tournament: Tournament, number: int) -> bool:
    return tournament.listing.format == "knockout" and not tournament.rounds[number].through


def round_name(tournament: Tournament, number: int) -> str:
    """Of one that has been drawn."""
    name = "Final" if is_final(tournament, number) else f"Round {number + 1}"
    return f"{name}: {tournament.listing.games[tournament.rounds[number].plan]}"


def heat_name(tournament: Tournament, number: int, heat: int) -> str:
    return "The final" if is_final(tournament, number) else f"Heat {heat + 1}"


def result(mark: Mark | None, by_score: bool, heat: Heat) -> str:
    """With the time, where that has split equal scores."""
    if not mark:
        return "absent"
    if mark.left:
        return "left"
    if not by_score:
        return ""
    level = (it for it in heat.marks or () if it and it.points == mark.points)
    if mark.ticks and any(it.ticks != mark.ticks for it in level):
        return f"{mark.points} in {stopwatch(mark.ticks)}"
    return f"{counted(mark.stage, 'level')}, {mark.points}" if mark.stage else str(mark.points)


def headline(tournament: Tournament) -> str:
    listing = tournament.listing
    if listing.state == "open":
        return f"A {listing.format}, organised by {listing.organiser}"
    if listing.state == "interval" and tournament.next is not None:
        text = f"Next: {listing.games[tournament.next]}"
    else:
        text = round_name(tournament, listing.round - 1)
    return f"Paused. {text}" if listing.paused else text


def advice(tournament: Tournament, me: int | None, in_charge: bool) -> str:
    """`me` is the reader's number as an entrant."""
    listing = tournament.listing
    entered = me is not None and not tournament.entrants[me].withdrawn
    if listing.state == "open":
        if in_charge:
            few = len(listing.entrants) < 2
            return "It takes two to begin." if few else "Begin when everyone has entered."
        return f"You are in. {listing.organiser} will begin it." if entered else "Come and play."
    if listing.paused:
        return "Nothing happens until it goes on. You can close the window meanwhile."
    if me is not None and not entered:
        return "You have withdrawn. Your results stand."
    if any(row.entrant == me and row.out for row in tournament.table):
        return "You are out, and can watch the rest."
    if listing.state == "interval":
        if tournament.seconds_left is None:
            return "Waiting for entrants to come back."
        return "You will be brought to your seat." if entered else "The draw is coming."
    latest = tournament.rounds[-1]
    left = f"{counted(len(tournament.open_heats), 'heat')} to finish."
    if me in latest.byes:
        return f"You have a bye. {left}"
    if any(me in latest.heats[one.heat].entrants for one in tournament.open_heats):
        return "Your heat is on, and your seat is kept."
    if me in latest.drawn:
        return f"Your heat is over. {left}"
    return f"You play from the next round. {left}" if entered else left
