"""The best of each heat go on, until those who are left fit one final."""

from msgspec import structs

from shared.tournament.contest import ENTRANTS_MAX, Contest, Heat, Round, Row
from shared.tournament.draw import by_lot, draw
from shared.tournament.table import ranked

_ABSENT = ENTRANTS_MAX + 1  # In place of a place.


def contenders(contest: Contest) -> list[int]:
    """Who goes into the next round. With one left, they have won."""
    if contest.rounds:
        going_on = _going_on(contest)
    else:
        going_on = [one for one in range(contest.entrants) if one not in contest.withdrawn]
    return going_on if len(going_on) > 1 else []


def next_plan(contest: Contest) -> int | None:
    """The last two go straight to the final. Its game also serves for any further rounds."""
    rounds, last = contest.rounds, len(contest.terms) - 1
    if rounds and not rounds[-1].through:
        return None
    if (not rounds or rounds[-1].over) and len(contenders(contest)) == 2:
        return last
    return min(rounds[-1].plan + 1, last) if rounds else 0


def next_round(contest: Contest) -> Round:
    """Even those who are away are drawn: they have earned it. A bye goes to the best so far."""
    playing, lots = set(contenders(contest)), by_lot(contest)
    last, final = len(contest.terms) - 1, contest.terms[-1]
    plan = next_plan(contest) or 0
    if plan == last and len(playing) <= final.most:
        return Round(plan, [Heat(tuple(sorted(playing, key=lots.__getitem__)))])
    rows = sorted(table(contest), key=lambda row: (row.place, lots[row.entrant]))
    terms = structs.replace(contest.terms[plan], least=max(2, contest.terms[plan].least))
    heats, byes = draw(contest, terms, [row.entrant for row in rows if row.entrant in playing])
    # The field shrinks by the same share in each round before the final.
    finalists = min(final.most, max(2, (len(playing) + 1) // 2))
    if last - plan > 1:
        wanted = len(playing) * (finalists / len(playing)) ** (1 / (last - plan))
        through = round((wanted - len(byes)) / len(heats))
    else:
        through = (finalists - len(byes)) // len(heats)
    smallest = min(len(heat.entrants) for heat in heats)
    least = 1 if len(heats) + len(byes) > 1 else 2
    return Round(plan, heats, byes, max(least, min(through, smallest - 1)))


def _places(contest: Contest) -> list[dict[int, int]]:
    """In the heats of each round. A bye is as good as a win."""
    return [
        {one: mark.place for one, mark in played.marks().items()} | dict.fromkeys(played.byes, 1)
        for played in contest.rounds
    ]


def _going_on(contest: Contest) -> list[int]:
    """From the latest round, so far. The next best takes the place of one who has withdrawn."""
    played, places, lots = contest.rounds[-1], _places(contest)[::-1], by_lot(contest)

    def order(one: int) -> list[int]:
        return [*(past.get(one, _ABSENT) for past in places), lots[one]]

    going_on = [one for one in played.byes if one not in contest.withdrawn]
    for heat in played.heats:
        fit = (one for one in heat.entrants if one in places[0] and one not in contest.withdrawn)
        going_on += sorted(fit, key=order)[: played.through]
    return going_on


def table(contest: Contest) -> list[Row]:
    rounds, places = contest.rounds, _places(contest)
    drawn, marks = [set(played.drawn) for played in rounds], [played.marks() for played in rounds]
    going_on = set(_going_on(contest)) if rounds else set()
    undecided = set(range(contest.entrants))
    if rounds:
        latest = rounds[-1]
        undecided = {one for heat in latest.heats if heat.marks is None for one in heat.entrants}
        if not latest.through:
            going_on = {one for one, place in places[-1].items() if place == 1}
    last = [sum(one in field for field in drawn) - 1 for one in range(contest.entrants)]
    rows = [
        Row(
            one,
            0,
            max(0, last[one]) + (one in going_on),
            tuple(past.get(one) for past in places),
            out=one not in going_on and (one not in undecided or one in contest.withdrawn),
        )
        for one in range(contest.entrants)
    ]

    def place(row: Row) -> int:
        return -(row.by_round[last[row.entrant]] or _ABSENT) if last[row.entrant] >= 0 else 0

    def score(row: Row) -> tuple[int, ...]:
        mark = marks[last[row.entrant]].get(row.entrant) if last[row.entrant] >= 0 else None
        return mark.merit if mark else ()

    ordered = ranked(
        rows,
        [
            (lambda row: (last[row.entrant], row.points), ""),
            (place, ""),
            (score, "better score"),
            (lambda row: [-(own or _ABSENT) for own in reversed(row.by_round)], "earlier heats"),
        ],
    )
    return [_with_cut(contest, row, last, places) for row in ordered]


def _with_cut(contest: Contest, row: Row, last: list[int], places: list[dict[int, int]]) -> Row:
    """Say why someone is out, if they were level with one who went on from their heat."""
    one, at = row.entrant, last[row.entrant]
    if not row.out or at < 0 or one in contest.withdrawn or not contest.rounds[at].through:
        return row
    heat = next((h.entrants for h in contest.rounds[at].heats if one in h.entrants), ())
    going_on = contest.rounds[at + 1].drawn if at + 1 < len(contest.rounds) else _going_on(contest)
    level = [it for it in heat if it in going_on and places[at].get(it) == places[at].get(one)]
    if not level:
        return row
    alike = any(all(past.get(it) == past.get(one) for past in places[:at]) for it in level)
    return structs.replace(row, tie_break="out by lot" if alike else "out on earlier heats")
