"""Everyone plays every round, and the most points win."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection
from fractions import Fraction
from math import floor

from shared.tournament.contest import Contest, Mark, Round, Row, Terms
from shared.tournament.draw import by_lot, draw
from shared.tournament.table import ranked

_HALF = Fraction(1, 2)


def contenders(contest: Contest) -> list[int]:
    if len(contest.rounds) >= len(contest.terms):
        return []
    return [one for one in range(contest.entrants) if one not in contest.withdrawn]


def next_round(contest: Contest, away: Collection[int]) -> Round:
    """Those `away` sit it out. A bye goes to the lowest in the table."""
    plan, lots = len(contest.rounds), by_lot(contest)
    playing = set(contenders(contest)).difference(away)
    rows = sorted(table(contest), key=lambda row: (-row.place, lots[row.entrant]))
    order = [row.entrant for row in rows if row.entrant in playing]
    return Round(plan, *draw(contest, contest.terms[plan], order))


def round_points(played: Round, terms: Terms) -> dict[int, int]:
    """The first gets as many as were drawn and the last one, with the rest spread evenly."""
    top, marks = len(played.drawn), played.marks()
    if terms.by_score:
        fields = [played.drawn] if played.over else []
    else:
        fields = [heat.entrants for heat in played.heats if heat.marks is not None]
    points = dict.fromkeys(played.byes, _points(top, _HALF))
    for field in fields:
        merits = {one: _merit(marks.get(one), terms) for one in field if one not in played.byes}
        order, others = sorted(merits.values()), len(merits) - 1
        for one, own in merits.items():
            # Of the others, how many they have beaten. A tie counts half.
            halves = bisect_left(order, own) + bisect_right(order, own) - 1
            share = Fraction(halves, 2 * others) if others else Fraction(1)
            points[one] = _points(top, share) if one in marks else 0
    return points


def _merit(mark: Mark | None, terms: Terms) -> tuple[int, ...]:
    return (0,) if not mark else (1, *mark.merit) if terms.by_score else (1, -mark.place)


def _points(top: int, share: Fraction) -> int:
    return 1 + floor((top - 1) * share + _HALF)


def table(contest: Contest) -> list[Row]:
    points = [round_points(played, contest.terms[played.plan]) for played in contest.rounds]
    rows = []
    for one in range(contest.entrants):
        by_round = tuple(awarded.get(one) for awarded in points)
        total = sum(filter(None, by_round))
        rows.append(Row(one, 0, total, by_round, out=one in contest.withdrawn))
    tops = [max(awarded.values(), default=0) for awarded in points]

    def wins(row: Row) -> int:
        return sum(bool(top) and own == top for own, top in zip(row.by_round, tops, strict=True))

    return ranked(
        rows,
        [
            (lambda row: row.points, ""),
            (wins, "more wins"),
            (lambda row: [own or 0 for own in reversed(row.by_round)], "better finish"),
        ],
    )
