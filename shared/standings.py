"""Each seat's score and place, during a match and after it, as every screen shows them."""

from collections.abc import Sequence
from typing import NamedTuple

from shared.race import Race
from shared.simulation import Outcome, Score, timed
from shared.timeline import Timeline

# Everyone's agreement, or a tournament, stops a match in the owner's name.
_STOPPED = {"ended by the owner": "stopped before its end", "named by the owner": "awarded the win"}


class Standing(NamedTuple):
    seat: int
    score: Score | None  # None where no score is kept, as on a machine.
    place: int | None  # From 1, and shared by equals. Until the end, only a race has places.


class Scoreboard:
    """Holds a turn's scores back until its animation has shown how they came about."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self._tick = timeline, timeline.tick
        self._before = self._latest = self._scores()

    def _scores(self) -> Sequence[Score]:
        simulation = self._timeline.simulation
        if isinstance(simulation, Race) and not simulation.lanes[0].scores():
            return ()  # A machine keeps no score.
        if isinstance(simulation, Race):
            return list(map(timed, simulation.scores(), simulation.finish_ticks()))
        return simulation.scores()

    def standings(self, animating: bool = False) -> list[Standing]:
        """By seat."""
        timeline = self._timeline
        if timeline.tick != self._tick:
            self._tick, self._before = timeline.tick, self._latest
        self._latest = self._scores()
        scores = self._before if animating else self._latest
        places = timeline.simulation.places() if isinstance(timeline.simulation, Race) else ()
        ranked = places and (scores or len(set(places)) > 1)
        return [
            Standing(seat, scores[seat] if scores else None, places[seat] if ranked else None)
            for seat in range(timeline.recipe.seats)
        ]


def final_standings(outcome: Outcome) -> list[Standing]:
    """By seat. An outcome has a score for every seat, which is blank if none was kept."""
    scored = any(score != Score() for score in outcome.shown_scores())
    return [
        Standing(seat, score if scored else None, place)
        for seat, (score, place) in enumerate(
            zip(outcome.shown_scores(), outcome.ranking(), strict=True)
        )
    ]


def finishers(outcome: Outcome, names: Sequence[str]) -> list[Standing]:
    """Leader first, without the seats that nobody took."""
    ranked = leader_first(final_standings(outcome))
    return [one for one in ranked if not any(names) or any(names[one.seat : one.seat + 1])]


def seat_name(names: Sequence[str], seat: int) -> str:
    """Also of a seat that nobody has."""
    return (names[seat] if 0 <= seat < len(names) else "") or f"Seat {seat + 1}"


def headline(outcome: Outcome, names: Sequence[str]) -> str:
    winners = [seat_name(names, seat) for seat in outcome.winners]
    if not winners:
        return "Game over"
    if len(winners) == 1:
        return f"{winners[0]} wins!" if len(outcome.scores) > 1 else f"Well played, {winners[0]}!"
    if len(winners) == len(outcome.scores):
        return "Honours shared"
    return f"{', '.join(winners[:-1])} and {winners[-1]} share first place"


def why(outcome: Outcome) -> str:
    """The reason, to go under the headline. Among equals, nobody has the most."""
    if outcome.reason in _STOPPED:
        return _STOPPED[outcome.reason]
    measure = outcome.reason.removeprefix("most ")
    drawn = len(outcome.winners) > 1 and measure != outcome.reason
    return f"level on {measure}" if drawn else outcome.reason


def all_tied(standings: Sequence[Standing]) -> bool:
    """Nobody is ahead of anybody."""
    return len({standing.place for standing in standings}) < 2


def leader_first(standings: Sequence[Standing]) -> list[Standing]:
    """Equals, and seats with no place, stay in their order."""
    return sorted(standings, key=lambda standing: standing.place or 0)
