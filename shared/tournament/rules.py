"""The rules of either format."""

from collections.abc import Collection

from shared.tournament import knockout, league
from shared.tournament.contest import Contest, Round, Row


def contenders(contest: Contest) -> list[int]:
    """Who has a round to come, once the latest is over. With nobody, the tournament is."""
    if contest.format == "league":
        return league.contenders(contest)
    return knockout.contenders(contest)


def next_round(contest: Contest, away: Collection[int] = ()) -> Round:
    if contest.format == "league":
        return league.next_round(contest, away)
    return knockout.next_round(contest)


def table(contest: Contest) -> list[Row]:
    """Best first."""
    return league.table(contest) if contest.format == "league" else knockout.table(contest)


def next_plan(contest: Contest) -> int | None:
    """Which round of the plan is drawn next, if any is."""
    if contest.format == "league":
        return len(contest.rounds) if len(contest.rounds) < len(contest.terms) else None
    return knockout.next_plan(contest)
