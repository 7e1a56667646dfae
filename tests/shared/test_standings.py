from contextlib import closing

import pytest

from shared import catalogue
from shared.simulation import Outcome, Score
from shared.standings import Scoreboard, all_tied, final_standings, finishers, leader_first
from shared.timeline import Timeline
from tests.toys import BIDS, TALLY


@pytest.fixture
def toys(monkeypatch):
    monkeypatch.setattr(catalogue, "GAMES", (TALLY, BIDS))


def test_a_race_has_places_which_equals_share(toys):
    timeline = Timeline(TALLY.recipe(mode="race", seats=3))
    board = Scoreboard(timeline)
    assert all_tied(board.standings())
    timeline.simulation.step([0, 1, 1])
    standings = board.standings()
    assert standings == [(0, Score(0), 3), (1, Score(1), 1), (2, Score(1), 1)]
    assert not all_tied(standings)
    assert [standing.seat for standing in leader_first(standings)] == [1, 2, 0]


def test_a_race_between_machines_has_neither_scores_nor_places():
    with closing(Timeline(catalogue.find("vz200").recipe(mode="race", seats=2))) as timeline:
        assert Scoreboard(timeline).standings() == [(0, None, None), (1, None, None)]


def test_a_turns_scores_wait_for_its_animation(toys):
    timeline = Timeline(BIDS.recipe(seats=2))
    board = Scoreboard(timeline)
    for bids, before in ([b"4", b"9", b""], [0, 0]), ([b"1", b"1", b""], [4, 9]):
        timeline.simulation.step(bids)
        timeline.tick += 1
        for _ in range(2):
            assert [it.score.points for it in board.standings(animating=True)] == before
    assert board.standings() == [(0, Score(5), None), (1, Score(10), None)]


def test_the_winner_comes_first_whatever_the_points():
    outcome = Outcome((1,), (Score(9), Score(2), Score(5)), "the owner's word")
    assert [(it.seat, it.place) for it in leader_first(final_standings(outcome))] == [
        (1, 1),
        (0, 2),
        (2, 3),
    ]


def test_a_seat_that_nobody_took_has_no_place_unless_no_names_are_known():
    outcome = Outcome((2,), (Score(1), Score(0), Score(5)), "most points")
    assert [it.seat for it in finishers(outcome, ("Ann", "", "Bob"))] == [2, 0]
    assert [it.seat for it in finishers(outcome, ())] == [2, 0, 1]


def test_blank_scores_are_left_out_at_the_end():
    outcome = Outcome((1,), (Score(), Score()), "the owner's word")
    assert final_standings(outcome) == [(0, None, 2), (1, None, 1)]
