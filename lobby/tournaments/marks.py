"""How each entrant did in a heat: from its match, or from the organiser."""

from collections.abc import Sequence

from msgspec import structs

from lobby.results import MatchEnded
from shared import catalogue
from shared.game import TurnGame
from shared.simulation import Outcome, Score, places_by
from shared.tournament.contest import Mark, Terms

Marks = tuple[Mark | None, ...]


def from_match(ended: MatchEnded, outcome: Outcome, terms: Terms) -> Marks:
    """By seat. What a bot wins for someone who has left a war is not theirs."""
    stayed = {credit.seat: credit.stayed for credit in ended.credits}
    in_turns, places = isinstance(catalogue.find(ended.recipe.game), TurnGame), outcome.ranking()
    marks = [
        Mark(places[seat], score.points, score.stage, ticks, in_turns and not stayed[seat])
        if seat in stayed
        else None
        for seat, (score, ticks) in enumerate(zip(outcome.scores, ended.finish_ticks, strict=True))
    ]
    return placed(marks, terms)


def placed(marks: Sequence[Mark | None], terms: Terms) -> Marks:
    """With places from 1 among those who came."""

    def merit_of(mark: Mark) -> tuple[int, ...]:
        score = Score(mark.points, mark.stage)
        return terms.goal.merit(score, mark.ticks) if terms.by_score else ()

    places = iter(places_by([merit_of(m) or (not m.left, -m.place) for m in marks if m]))
    return tuple(m and structs.replace(m, place=next(places), merit=merit_of(m)) for m in marks)
