"""The match screen against the real server, on a simulated network."""

import numpy as np
import pytest
from msgspec import structs

from shared.simulation import OWNER, View
from shared.wire.requests import Configure, Leave, Say, SetBot, Start


def held(world, client, seat=0):
    world.run(0.4)
    return world.running(client).timeline.inputs[seat]


def test_a_key_is_in_the_next_picture_at_a_round_trip_of_140_ms(world, window_for):
    ann, _ = world.match("tally", network={"delay_s": 0.07})
    window = window_for(ann)
    world.run(4)
    before, tick = ann.play.simulation.totals[0], ann.play.tick
    window.key_down("A")
    world.until(lambda: ann.play.tick > tick)
    assert ann.play.simulation.totals[0] != before == ann.totals[0]
    assert np.array_equal(window.match.view.picture.pixels, ann.play.picture(0).pixels)
    assert any(text.endswith(" ms") and int(text[:-3]) >= 140 for text in window.texts)


def test_no_ping_is_shown_while_the_server_is_gone(world, window_for):
    window = window_for(world.match("tally")[0])
    window.wait_for(" ms")
    world.kill_server()
    window.wait_for("Reconnecting")
    assert not window.sees(" ms")


def test_the_countdown_shows_the_keys_and_only_the_owner_pauses(world, window_for):
    owner, guest = map(window_for, world.match("digger", mode="shared", fast=False))
    guest.wait_for("Get ready")
    assert guest.texts.count("use a power-up") == 2
    guest.until(lambda: not guest.sees("Get ready"))
    guest.press("F2")
    assert guest.sees("Only the room's owner can pause")
    owner.press("F2")
    guest.wait_for("by the room's owner")
    owner.press("F2")
    guest.wait_for("Get ready")


def test_chat_takes_the_keyboard_and_lets_go_of_every_key(world, window_for):
    ann, bob = world.match("tally")
    small, large = window_for(ann), window_for(bob, size=(1920, 1080))
    small.key_down("A")
    assert held(world, ann) == 1
    small.press("TAB")
    small.key_up("A")
    small.key_down("B")
    assert held(world, ann) == 0
    small.key_up("B")
    small.type("ravo")
    small.press("RETURN")
    large.wait_for("bravo")
    small.key_down("A")
    assert held(world, ann) == 1
    bob.send(Say("thanks", in_room=True))
    small.wait_for("P1: thanks")
    world.run(9)
    assert not small.sees("thanks") and large.sees("thanks")


def test_a_dropped_link_lets_go_and_shows_to_the_others(world, window_for):
    ann, bob = world.match("tally")
    own, other = window_for(ann), window_for(bob)
    own.key_down("A")
    assert held(world, ann) == 1
    ann.reachable = False
    ann.wire.cut()
    other.wait_for("away")
    ann.reachable = True
    other.until(lambda: not other.sees("away"))
    assert held(world, ann) == 0
    own.key_up("A")
    own.key_down("A")
    assert held(world, ann) == 1


def test_a_seat_is_handed_over_and_a_free_one_is_taken(world, window_for):
    ann, bob = world.match("tally")
    cy = world.watch(ann, "Cy")
    world.until(lambda: cy.play)
    giver, heir = window_for(bob), window_for(cy)
    heir.key_down("A")
    assert held(world, ann, 1) == 0
    heir.key_up("A")
    giver.press("ESCAPE")
    giver.click("Hand over my seat")
    giver.click("Cy")
    heir.until(lambda: cy.play.seats == (1,))
    heir.key_down("B")
    assert held(world, ann, 1) == 2
    cy.send(Leave())
    giver.wait_for("take a seat")
    giver.press("ESCAPE")
    giver.click("Take a seat")
    giver.click("Seat 2")
    giver.until(lambda: bob.play.seats == (1,))
    giver.key_down("A")
    assert held(world, ann, 1) == 1


def test_the_owner_resets_the_machine_and_names_a_winner(world, window_for):
    ann, bob = world.match("vz200", mode="shared", network={"delay_s": 0.05, "jitter_s": 0.02})
    owner, guest = window_for(ann), window_for(bob)

    def screen():
        return "\n".join(ann.play.timeline.simulation.report()["screen"])

    guest.until(lambda: guest.match.input.typing)
    guest.type("print 111*11")
    guest.press("RETURN")
    world.until(lambda: "1221" in screen())
    guest.press("ESCAPE")
    assert not guest.sees("Reset") and not guest.sees("End the match")
    guest.press("ESCAPE")
    owner.press("ESCAPE")
    owner.click("Reset")
    world.until(lambda: "1221" not in screen())
    owner.press("ESCAPE")
    owner.click("End the match")
    owner.click("P1")
    guest.wait_for("You win!")
    owner.wait_for("P1 wins")


def test_everyone_sees_the_turn_clock_and_who_is_ready(world, window_for):
    ann, bob = world.match("percy", deadline=30)
    ann.play.order(OWNER, b"Y", True)
    world.until(lambda: bob.play.awaited)
    bob.play.order(1, b"F", True)
    world.run(10)
    late = world.watch(ann)
    world.until(lambda: late.play)
    for window in window_for(ann), window_for(late):
        window.wait_for("✓ ready")
        assert {"0:19", "0:20"} & set(window.texts)


def test_a_general_replaced_by_a_bot_is_shown_the_way_back(world, window_for):
    ann, bob = world.match("percy", deadline=15, armour=10)
    ann.pilot_on = True
    world.until(lambda: bob.play.status.presence[1:] == ("bot",), seconds=200)
    window = window_for(bob)
    window.wait_for("A bot is standing in for you")
    window.press("ESCAPE")
    window.click("Take my seat back")
    window.until(lambda: not window.sees("standing in"))


def test_a_slow_server_and_a_slow_computer_are_named(world, window_for):
    ann, _ = world.match("tally")
    window = window_for(ann)
    ann.play.status = structs.replace(ann.play.status, slow=True)
    ann.play.predictor.fit_delay = lambda lead: None
    ann.play.predictor.delay = 3
    window.frame(0.25)
    assert window.sees("The server is busy") and window.sees("keys act 60 ms late")


def test_a_spectator_sees_the_grid_and_can_enlarge_any_screen(world, window_for):
    (ann,) = world.room("spacer", 1, "race", minutes=2)
    setup = structs.replace(ann.room.setup, seats=3)
    for request in Configure(setup), SetBot(1), SetBot(2), Start(True):
        assert not ann.ask(request)
    cy = world.watch(ann)
    world.until(lambda: cy.play)
    racer, watcher = window_for(ann), window_for(cy)
    watcher.wait_for("3rd")
    assert not watcher.seen()["pictures"] and any(text[:2] == "1:" for text in watcher.texts)
    watcher.click("Bot 3")
    lane = cy.play.race.lanes[2].picture(View(0))
    assert np.array_equal(watcher.match.view.picture.pixels, lane.pixels)
    assert cy.play.race.focus == 2
    watcher.press("RIGHT")
    assert watcher.match.race.large == 0
    watcher.press("UP")
    assert not watcher.seen()["pictures"]
    racer.click("Bot 3")
    assert racer.match.race.large == 0


@pytest.mark.parametrize(("delay_s", "lagging"), [(0.01, False), (0.15, True)])
def test_a_player_on_a_slow_link_is_shown_as_lagging(world, window_for, delay_s, lagging):
    ann, _ = world.match("tally", network={"delay_s": delay_s})
    window = window_for(ann)
    world.run(4)
    assert window.sees("lagging") == lagging


def test_two_players_at_one_machine_start_with_different_sticks(world, window_for):
    clients = world.match("vz200", mode="shared")
    for window in map(window_for, clients):
        world.run(1)
        window.press("F3")
        window.key_down("UP")
    first, second = (held(world, clients[0], seat) for seat in (0, 1))
    assert first and second and not first & second


def test_a_spectators_scores_keep_up_with_the_picture(world, window_for):
    ann, _ = world.match("tally")
    watcher = world.watch(ann)
    world.until(lambda: watcher.play)
    window = window_for(watcher)
    window_for(ann).key_down("A")
    shown = set()
    for _ in range(20):
        world.run(0.04)
        shown.add(points := window.match.players[0].points)
        assert points == str(watcher.play.simulation.scores()[0].points)
    assert len(shown) > 5


def test_a_pause_says_who_is_away(world, window_for):
    ann, bob, cat = world.match("tally", 3)
    owner, guest = window_for(ann), window_for(bob)
    cat.reachable = False
    cat.wire.cut()
    owner.press("F2")
    guest.wait_for("Paused P2 is away")
