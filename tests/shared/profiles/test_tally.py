import pytest

from shared.profiles.tally import SETTLED_TICKS, Tally

WAIT = [0] * (SETTLED_TICKS + 1)


@pytest.mark.parametrize(
    ("values", "points", "cleared"),
    [
        ([0, 10, 20, *WAIT], 20, True),
        ([0, 10, 12345, 2345, 345, 45, 5, *WAIT], 12345, True),  # A digit at a time.
        ([0, 10, 20, 0, 0, 5], 20, True),  # The next game has begun at once.
        ([0, 10, 20, None, None, *WAIT], 20, True),  # RUN has thrown the variable away.
        ([0, 10, 255, 0, 256, 256], 256, False),  # Caught before its carry.
        ([0, 10, 20, 0, 0, 20, 20], 20, False),  # Redrawn.
        ([0, 10, 20, *[15] * 30], 15, False),  # A penalty.
        ([0, 10, 20, *[15] * 30, *WAIT], 15, True),
        ([0, 77, *WAIT, 10], 10, False),  # What was loaded there, before the game cleared it.
        ([0, 77, *WAIT, 77, *WAIT], 0, False),
    ],
)
def test_a_score_outlasts_being_cleared_and_nothing_else_ends_a_game(values, points, cleared):
    tally = Tally()
    for value in values:
        tally.follow(value, rises_needed=2)
    assert (tally.points, tally.cleared) == (points, cleared)
