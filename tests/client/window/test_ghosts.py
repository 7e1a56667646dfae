"""Racing a recorded run, on a server and alone."""

import pytest

from client import profiles
from client.play import recordings
from client.play.best_run import race_against_best
from client.recipes import make_recipe
from client.window import offline
from client.window.title import Title
from shared.errors import Refused
from shared.ghost import Ghost
from tests.client.test_plans import scoring_program
from tests.client.window.online.test_online import arrive
from tests.client.window.online.test_records import play_a_match


@pytest.mark.parametrize("way", ["Leaders", "Past matches"])
def test_a_run_on_the_server_is_raced(net, way):
    play_a_match(net.world)
    ann = arrive(net, "Ann")
    ann.click(way)
    ann.wait_for("P0")
    ann.click("Beat this")
    if ann.sees("Whose run?"):
        ann.click("P0")
    ann.wait_for("P0's ghost")
    assert ann.sees("a recording") and not ann.sees("Remove")
    ann.click("Start")
    ann.until(lambda: "ghost" in ann.texts)
    ann.wait_for("P0's ghost wins")


@pytest.fixture
def alone(net):
    window = net.user()
    window.app.push(Title(window.app))
    return window


def play_tally(window, held_for, length=100):
    """Returns the score."""
    offline.play(window.app, make_recipe("tally", [f"length={length}"], seed=held_for)[0], "Tally")
    play = window.app.top.play
    window.key_down("A")
    window.until(lambda: play.tick >= held_for)
    window.key_up("A")
    window.wait_for("Play again")
    return play.outcome.scores[0].points


def ghost_of(window):
    window.until(lambda: "ghost" in window.texts and window.screen == "MatchScreen")
    recipe = window.app.top.play.recipe
    return Ghost.read(recipe.content["ghost"]).score.points, recipe.seed


def test_the_best_run_with_the_same_options_is_raced_and_any_other(alone):
    scores = []
    for held_for, length in (60, 100), (90, 150):
        scores.append(play_tally(alone, held_for, length))
        alone.click("Leave")
    last = play_tally(alone, 20)
    alone.until(lambda: len(list(recordings.folder().glob("*.zcr"))) == 3)
    alone.click("Race my best")
    assert ghost_of(alone) == (scores[0], 60)
    alone.click("Play again")
    assert ghost_of(alone) == (scores[0], 60)
    alone.click("Leave")
    alone.click("Replays")
    alone.click("Tally · 0:02")
    alone.click("Beat this")
    assert ghost_of(alone) == (last, 20)


def test_a_program_is_raced_by_its_profile(alone, tmp_path):
    program, profile = scoring_program(tmp_path)
    plain, title = make_recipe(program, [])
    with pytest.raises(Refused, match="no run to race yet"):
        race_against_best(plain, "", tmp_path)
    offline.play(alone.app, profiles.applied(plain, profile), title)
    alone.press("A")
    alone.click("Leave")
    offline.race_best(alone.app, plain, title)
    assert ghost_of(alone)[0] == 30
