"""A game that the window has never heard of is played from its entry in the catalogue alone."""

from dataclasses import replace

import pytest

from client.window.title import Title
from shared import catalogue
from shared.controls import Controls
from tests.toys import BIDS, TALLY, Bids


class OneByOne(Bids):
    def awaited(self):
        return (self.steps % len(self.totals),)

    def animation_ticks(self):
        return 0


@pytest.fixture
def odd_games(monkeypatch):
    in_turn = replace(BIDS, create=OneByOne, orders_per_turn=range(1, 2))
    no_stick = replace(TALLY, controls=Controls({"A": 1}, {}))
    monkeypatch.setattr(catalogue, "GAMES", (in_turn, no_stick))


def test_a_turn_game_is_chosen_and_played_with_keys_and_buttons(toys, headless):
    window = headless()
    window.app.push(Title(window.app))
    window.click("Play offline")
    window.click("Bids")
    window.click("Play", nth=-1)
    window.wait_for("Your turn")
    window.press("RETURN")
    window.wait_for("Give an order first")
    window.press("4", "NUM_7")
    window.click("9", nth=-1)
    window.wait_for("Your orders: 4, 7, 9.")
    window.press("5")
    window.wait_for("A bid is up to three digits")
    window.click("Undo")
    window.press("RETURN")
    bids = window.app.top.play.simulation
    window.until(lambda: bids.steps)
    assert bids.totals == [4 + 7, 1 + 1]


def test_orders_can_be_taken_back_after_a_reconnect(world, window_for):
    ada, _ = world.match("bids", players=2)
    window = window_for(ada)
    window.press("1", "2", "RETURN")
    window.wait_for("Your orders are in")
    ada.wire.cut()
    world.run(2)
    window.press("BACKSPACE", "BACKSPACE", "8")
    window.wait_for("Your orders: 1, 8.")
    world.run(0.2)
    match = world.running(ada)
    assert (match.held_order(0).draft, match.held_order(0).sealed) == (b"18", False)


def test_a_clock_game_takes_its_own_keys(toys, offline):
    player = offline("tally")
    player.window.key_down("B", "LEFT")
    player.tick()
    player.tick()
    assert player.held == 2 | 16


def test_a_command_says_that_it_is_done(toys, offline):
    window = offline("tally").window
    window.press("ESCAPE")
    window.click("Reset")
    assert window.screen == "MatchScreen" and window.sees("Done: Reset")


def test_a_game_needs_no_stick(odd_games, offline):
    player = offline("tally")
    player.window.key_down("A", "LEFT")
    player.run(0.1)
    assert player.held == 1 and player.window.screen == "MatchScreen"


def test_a_single_move_goes_at_once_and_rewind_takes_it_back(odd_games, offline):
    player = offline("bids", bots=[1])
    player.window.press("7")
    player.until(lambda: player.play.tick == 2)
    assert player.play.simulation.totals == [7, 2]
    player.window.press("F6")
    player.run(0.5)
    assert player.play.simulation.totals == [0, 0]


def test_those_who_are_not_awaited_are_told_who_is(world, odd_games, window_for):
    _, second = world.match("bids", players=2)
    window_for(second).wait_for("Waiting for P0.")


@pytest.mark.parametrize("game", catalogue.GAMES, ids=lambda game: game.id)
def test_every_game_opens_on_the_match_screen_with_its_help(game, offline):
    window = offline(game.id).window
    assert window.screen == "MatchScreen" and window.sees(game.title)
    window.press("F1")
    assert window.screen == "Help" and window.sees(game.guide[:30])
