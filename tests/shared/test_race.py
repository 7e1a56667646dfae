import pytest

from shared.errors import BadData
from shared.picture import HEIGHT, WIDTH
from shared.race import Race
from shared.simulation import AWAY, BACK, LEFT, Event, View
from tests.toys import TALLY, Tally


def race(seats, **options):
    return Race(TALLY.recipe(mode="race", seats=seats, seed=5, options=options), Tally)


def test_each_lane_is_the_same_game_under_its_own_keys():
    lanes = race(3)
    lanes.step([1, 0, 1])
    first, second, third = (lane.snapshot() for lane in lanes.lanes)
    assert first == third != second


def test_a_tie_goes_to_the_faster_and_time_away_does_not_count():
    lanes = race(3, length=5)
    lanes.lanes[1].length = 3
    lanes.step([1, 1, 1])
    lanes.step([0, 0, 0], [Event(AWAY, 2)])
    for _ in range(9):
        lanes.step([0, 0, 1])
    assert lanes.outcome() is None
    for _ in range(4):
        lanes.step([0, 0, 0], [Event(BACK, 2)])
    assert lanes.outcome().winners == (1,) and lanes.outcome().ranking() == (2, 1, 2)


def test_a_race_that_everyone_has_left_is_over():
    lanes = race(2)
    lanes.step([0, 1])
    lanes.step([0, 0], [Event(LEFT, 0), Event(LEFT, 1)])
    assert lanes.outcome().winners == (1,)


def test_a_restored_race_is_over_only_if_its_snapshot_was():
    lanes = race(2, length=1)
    start = lanes.snapshot()
    lanes.step([0, 1])
    end = lanes.snapshot()
    lanes.restore(start)
    assert lanes.outcome() is None
    lanes.restore(end)
    assert lanes.outcome().winners == (1,)


def test_the_time_limit_ends_the_race_on_points():
    lanes = race(2, minutes=1)
    for _ in range(2999):
        lanes.step([0, 1])
    assert lanes.outcome() is None
    lanes.step([1, 0])
    assert (lanes.outcome().winners, lanes.outcome().reason) == ((1,), "time is up")


@pytest.mark.parametrize(("seats", "rows", "columns"), [(1, 1, 1), (2, 1, 2), (4, 2, 2), (8, 3, 3)])
def test_a_spectator_sees_a_grid(seats, rows, columns):
    assert race(seats).picture(View()).pixels.shape == (rows * HEIGHT, columns * WIDTH)


def test_another_races_snapshot_is_refused():
    with pytest.raises(BadData, match="race between 2"):
        race(2).restore(race(3).snapshot())
