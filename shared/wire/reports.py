"""A tournament's results, for programs and spreadsheets."""

import csv
import io

from msgspec import structs

from shared.tournament.contest import Heat, Mark
from shared.wire.tournaments import Tournament

VERSION = 1


def as_json(tournament: Tournament) -> dict[str, object]:
    names = [entrant.name for entrant in tournament.entrants]

    def result(entrant: int, mark: Mark | None) -> dict[str, object]:
        fields = ("place", "points", "stage", "ticks", "left")
        return {"name": names[entrant]} | {key: mark and getattr(mark, key) for key in fields}

    def heat(one: Heat) -> dict[str, object]:
        marks = one.marks or [None] * len(one.entrants)
        return {
            "match": one.match or None,
            "over": one.marks is not None,
            "corrected": one.corrected,
            "results": list(map(result, one.entrants, marks)),
        }

    standings = [
        {
            "name": names[row.entrant],
            "place": row.place,
            "points": row.points,
            "rounds": row.by_round,
            "tie_break": row.tie_break,
        }
        for row in tournament.table
    ]
    rounds = [
        {
            "game": tournament.plan.rounds[played.plan].setup.game,
            "title": tournament.listing.games[played.plan],
            "heats": list(map(heat, played.heats)),
            "byes": [names[one] for one in played.byes],
        }
        for played in tournament.rounds
    ]
    listing = structs.asdict(tournament.listing)
    return {"version": VERSION, **listing, "standings": standings, "rounds": rounds}


def as_csv(tournament: Tournament) -> bytes:
    """With a byte-order mark, without which Excel misreads names."""
    games, text = tournament.listing.games, io.StringIO()
    titles = [f"Round {n}: {games[played.plan]}" for n, played in enumerate(tournament.rounds, 1)]
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["Place", "Name", "Points", *titles, "Tie-break"])
    for row in tournament.table:
        name = _as_text(tournament.entrants[row.entrant].name)
        writer.writerow([row.place, name, row.points, *row.by_round, row.tie_break])
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """A spreadsheet would take it for a formula."""
    return f"'{cell}" if cell.startswith(tuple("=+-@＝＋－＠")) else cell
