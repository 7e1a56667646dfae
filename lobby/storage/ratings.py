"""Elo ratings for any number of players."""

from collections.abc import Sequence

START = 1000.0  # Also a bot's, for good.
SWING = 32.0


def rated(ratings: Sequence[float], places: Sequence[int]) -> list[float]:
    """New ratings. Each pair counts as a game, and the whole match weighs as much as one duel."""
    players = list(zip(ratings, places, strict=True))
    weight = SWING / max(len(players) - 1, 1)

    def surprise(own: tuple[float, int], other: tuple[float, int]) -> float:
        scored = 0.5 if own[1] == other[1] else float(own[1] < other[1])
        return float(scored - 1 / (1 + 10 ** ((other[0] - own[0]) / 400)))

    return [own[0] + weight * sum(surprise(own, other) for other in players) for own in players]
