"""A tournament as people are told of it."""

from collections.abc import Sequence

from lobby.people import Person
from lobby.rooms.room import Room
from lobby.tournaments.director import Director
from shared.tournament import rules
from shared.tournament.contest import Row
from shared.wire.tournaments import Entrant, Listing, Tournament


def listing(director: Director, table: Sequence[Row]) -> Listing:
    saved, contest = director.saved, director.contest
    names = [player.name for player in saved.entrants]
    return Listing(
        saved.id,
        saved.plan.name,
        contest.format,
        director.state,
        saved.paused,
        saved.organiser.name,
        tuple(name for one, name in enumerate(names) if one not in contest.withdrawn),
        tuple(planned.setup.title for planned in saved.plan.rounds),
        len(contest.rounds),
        tuple(names[row.entrant] for row in table if saved.finished and row.place == 1),
        saved.created,
    )


def record(
    director: Director, here: Sequence[Person | None], organiser: Person | None, closest: int | None
) -> Tournament:
    saved, contest, table = director.saved, director.contest, rules.table(director.contest)
    entrants = [
        Entrant(player.name, person.id if person else None, one in contest.withdrawn)
        for one, (player, person) in enumerate(zip(saved.entrants, here, strict=True))
    ]
    counting = director.state == "interval" and not saved.paused and director.enough(here)
    return Tournament(
        listing(director, table),
        saved.plan,
        tuple(terms.by_score for terms in contest.terms),
        organiser.id if organiser else None,
        entrants,
        contest.rounds,
        table,
        [runner.record() for runner in director.heats.values()],
        closest,
        None if saved.finished else rules.next_plan(contest),
        max(0, round(director.interval_s)) if counting else None,
    )


def closest_room(director: Director) -> int | None:
    """Of the heats being played, that whose two leaders are nearest to each other."""

    def gap(room: Room) -> tuple[float, ...]:
        assert room.series.match
        scores = room.series.match.timeline.simulation.scores()
        if len(scores) < 2:
            return (float("inf"),)
        first, second = sorted(((one.stage, one.points) for one in scores), reverse=True)[:2]
        return first[0] - second[0], abs(first[1] - second[1]) / (first[1] + 1), -first[1]

    rooms = (runner.room for runner in director.heats.values() if not runner.gathering)
    closest = min((room for room in rooms if room and room.series.match), key=gap, default=None)
    return closest.id if closest else None
