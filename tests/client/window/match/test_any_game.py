"""A game that the window has never heard of is played from its entry in the catalogue alone."""

from client.window.title import Title
from shared.pacing.turns import TurnMatch


def test_a_turn_game_is_chosen_and_played_with_keys_and_buttons(toys, benches):
    bench = benches()
    bench.app.push(Title(bench.app))
    bench.click("Play offline")
    bench.click("Bids")
    bench.click("Play", nth=-1)
    bench.wait_for("Give your orders")
    bench.press("4", "NUM_7")
    bench.click("9", nth=-1)
    bench.wait_for("Your orders: 4, 7, 9.")
    bench.press("5")
    bench.wait_for("A bid is up to three digits")
    bench.click("Undo")
    bench.press("RETURN")
    bids = bench.app.top.play.simulation
    bench.until(lambda: bids.steps)
    assert bids.totals == [4 + 7, 1 + 1]


def test_orders_can_be_taken_back_after_a_reconnect(world, window_for):
    ada, _ = world.match("bids", players=2)
    bench = window_for(ada)
    bench.press("1", "2", "RETURN")
    bench.wait_for("Your orders are in")
    ada.wire.cut()
    world.run(2)
    bench.press("BACKSPACE", "BACKSPACE", "8")
    bench.wait_for("Your orders: 1, 8.")
    world.run(0.2)
    match = world.table(ada).match
    assert isinstance(match, TurnMatch)
    assert (match.accepted(0).draft, match.accepted(0).sealed) == (b"18", False)


def test_a_clock_game_takes_its_own_keys(toys, offline):
    player = offline("tally")
    player.bench.key_down("B", "LEFT")
    player.tick()
    player.tick()
    assert player.held == 2 | 16
