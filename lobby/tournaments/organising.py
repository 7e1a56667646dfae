"""What entrants and the organiser can do to a tournament. Each raises Refused, or is stored."""

from collections.abc import Sequence

from lobby.people import Person
from lobby.storage.tournaments import Player
from lobby.tournaments import attendees, marks
from lobby.tournaments.director import Director
from shared.errors import Refused
from shared.tournament.contest import ENTRANTS_MAX, Heat, Mark


def enter(director: Director, person: Person, here: Sequence[Person | None]) -> None:
    """`here` has each entrant who is connected."""
    saved, contest = director.saved, director.contest
    _check_unfinished(director)
    number = attendees.number_of(person, saved.entrants)
    if number is not None and (other := here[number]) and other.name != person.name:
        number = None  # Another window of the same player, under a name of its own.
    if number in saved.struck:
        raise Refused("the organiser has taken you out of this tournament", "banned")
    if number is not None:
        contest.withdrawn.discard(number)
    elif contest.format == "knockout" and contest.rounds:
        raise Refused("this knockout has been drawn: you can still watch", "late")
    elif len(saved.entrants) >= ENTRANTS_MAX:
        raise Refused(f"a tournament takes at most {ENTRANTS_MAX} entrants", "full")
    else:
        saved.entrants.append(Player(person.player_id, person.name))
        contest.entrants += 1
    director.store()


def withdraw(director: Director, number: int | None, struck: bool = False) -> None:
    """Their results stand. Before the first draw they leave no trace."""
    saved, contest = director.saved, director.contest
    _check_unfinished(director)
    if number is None or number >= len(saved.entrants):
        raise Refused("there is no such entrant")
    if contest.rounds:
        contest.withdrawn.add(number)
        saved.struck.update([number] * struck)
    else:
        del saved.entrants[number]
        contest.entrants -= 1
    director.store()


def go_on(director: Director) -> None:
    _check_unfinished(director)
    if director.state == "playing" and not director.saved.paused:
        for runner in director.heats.values():
            runner.stop_waiting()
    elif director.state == "open" or not director.saved.paused:
        director.draw()
    director.saved.paused = False
    director.store()


def hold(director: Director, now: float) -> None:
    _check_unfinished(director)
    if director.state == "open":
        raise Refused("it has not begun")
    director.hold(now)


def rerun(director: Director, round_number: int, number: int) -> None:
    _heat(director, round_number, number)
    if director.saved.files().keys() - director.content.keys():
        raise Refused("this tournament has been put away: correct the result instead")
    _go_back_to(director, round_number, "replayed")
    director.reopen(number)


def correct(
    director: Director, round_number: int, number: int, given: Sequence[Mark | None]
) -> None:
    contest, heat = director.contest, _heat(director, round_number, number)
    if len(given) != len(heat.entrants):
        raise Refused(f"that heat has {len(heat.entrants)} entrants, not {len(given)}")
    played = contest.rounds[round_number]
    if contest.format == "knockout":
        _go_back_to(director, round_number, "corrected")
    terms = contest.terms[played.plan]
    # A score that is entered for the lowest to win is that of a finished game.
    finished = int(terms.goal.wins == "lowest")
    given = [m and Mark(m.place, m.points, m.stage, m.ticks or finished) for m in given]
    heat.marks = marks.placed(given, terms)
    heat.corrected = True
    if played is contest.rounds[-1] and number in director.heats:
        director.settle(number, heat.marks)
    director.store()


def hand_over(director: Director, heir: Person | None) -> None:
    if not (heir and heir.name and heir.connection):
        raise Refused("that person is not here")
    director.saved.organiser = Player(heir.player_id, heir.name)
    director.store()


def finish(director: Director) -> None:
    _check_unfinished(director)
    director.finish_early()


def _check_unfinished(director: Director) -> None:
    if director.saved.finished:
        raise Refused("that tournament is over", "late")


def _heat(director: Director, round_number: int, number: int) -> Heat:
    rounds = director.contest.rounds
    if round_number >= len(rounds) or number >= len(rounds[round_number].heats):
        raise Refused("there is no such heat")
    return rounds[round_number].heats[number]


def _go_back_to(director: Director, round_number: int, done: str) -> None:
    """The next round's draw is undone, if none of it has been played."""
    rounds = director.contest.rounds
    if round_number == len(rounds) - 1:
        return
    rooms = [runner.room for runner in director.heats.values()]
    begun = len(rooms) < len(rounds[-1].heats) or any(room and room.series.match for room in rooms)
    if begun or round_number < len(rounds) - 2:
        raise Refused(f"a later round has begun, so that heat cannot be {done}", "late")
    director.undo_draw()
