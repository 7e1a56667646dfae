"""Seating, the queue, rotation, large races and the host's controls."""

import pytest

from client import plans
from client.window.match.lanes import Card
from client.window.menus.results import Results, places_in_a_line
from shared.simulation import Outcome, Score
from shared.wire.records import Setup
from shared.wire.requests import Create, Join, Ready, Start
from tests.client.window.online.test_online import arrive, end_match, enter, make_room
from tests.client.window.online.test_tournaments import organise
from tests.world import HOST_KEY

GUESTS = ["Bea", "Cyrus", "Dee", "Eli", "Flo", "Gus", "Hal", "Ivy"]
GUESTS += ["Jo", "Kit", "Lou", "Max", "Ned", "Oz", "Pam"]


def session_of(window):
    return next(it.session for it in window.app.screens if type(it).__name__ == "Lobby")


def crowd(net, owner, count):
    guests = [net.world.connect(name) for name in GUESTS[:count]]
    for guest in guests if session_of(owner).room else ():
        assert not guest.ask(Join(session_of(owner).room.id))
    net.idle()
    return guests


@pytest.fixture
def duel(net):
    """Ann owns a room of two seats, Bob has the other, and Cat watches."""
    ann, bob, cat = (arrive(net, name) for name in ("Ann", "Bob", "Cat"))
    session_of(ann).send(Create(Setup("percy", None, 2)))
    enter(bob)
    enter(cat)
    ann.wait_for("Cat")
    return ann, bob, cat


def test_the_owner_seats_a_watcher_and_stands_a_player_down_for_the_queue(duel):
    ann, bob, cat = duel
    ann.click("Manage", -1)
    ann.click("Give a seat")
    ann.click("Bob")
    cat.wait_for("Say when you are ready")
    bob.click("Queue for a seat")
    ann.wait_for("1st in line")
    ann.click("Manage")
    ann.click("Stand down")
    bob.wait_for("Say when you are ready")
    assert cat.sees("Queue for a seat")


def test_a_room_rotates_and_starts_by_itself(duel):
    ann, bob, cat = duel
    ann.step("Rotation")
    cat.wait_for("winner stays")
    bob.click("Ready")
    ann.wait_for("✓ ready")
    ann.click("Start")
    cat.wait_for("You are 1st in line")
    ann.wait_for("Watching: Cat")
    end_match(ann, "Ann")
    bob.wait_for("You are 1st in line")
    for window in ann, cat:
        window.wait_for("You play next")
        window.click("Ready")
    bob.wait_for_screen("MatchScreen")
    assert bob.app.top.play.names == ("Ann", "Cat")


def test_sixteen_are_proposed_seats_and_race_with_the_keys_and_leaders_in_sight(net):
    ann = arrive(net, "Ann")
    make_room(ann)
    guests = crowd(net, ann, 15)
    for text in "Change game…", "SPACER":
        ann.click(text)
    assert ann.app.top.form.seats == 16
    ann.click("Use this")
    ann.wait_for_screen("RoomPage")
    ann.click("Seat watchers")
    ann.until(lambda: session_of(ann).room.players == 16)
    assert {"Ann", *GUESTS, "fly to the digit"} <= set(ann.texts)
    for guest in guests:
        guest.ask(Ready())
        net.idle()
    ann.click("Start")
    ann.wait_for_screen("MatchScreen")
    cards = [it for it in ann.app.top.root.walk() if isinstance(it, Card)]
    assert cards and all(card.rect.w >= 60 for card in cards)
    assert {"Ann", *GUESTS} <= set(ann.texts)
    assert tuple(ann.seen()["pictures"][0][2:]) == (640, 480)


def test_ten_people_are_all_in_sight_in_the_lobby(net):
    ann = arrive(net, "Ann")
    crowd(net, ann, 9)
    assert {"Ann", *GUESTS[:9]} <= set(ann.texts)


def test_leaders_and_past_matches_open_from_a_room(duel):
    ann, bob, _ = duel
    bob.click("Ready")
    ann.wait_for("✓ ready")
    ann.click("Start")
    end_match(ann, "Bob")
    for text in "Back to the room", "Past matches":
        bob.click(text)
    bob.wait_for("1st Bob 0, 2nd Ann 0")
    bob.click("Result")
    bob.wait_for("Bob wins!")
    bob.press("ESCAPE", "ESCAPE")
    bob.click("Leaders")
    bob.wait_for_screen("Leaderboards")


def test_results_show_the_times_that_broke_a_tie_and_all_of_sixteen(window):
    times = tuple(range(2000, 2016))
    outcome = Outcome((0,), (Score(600, note="10 of 10 hit"),) * 16, "", tuple(range(1, 17)), times)
    names = ["Ann", *GUESTS]
    window.app.push(Results(window.app, "SPACER", outcome, names, [0xFFFFFF], {"OK": None}))
    assert window.sees("10 of 10 hit, 0:40.00") and window.sees("10 of 10 hit, 0:40.30")
    assert places_in_a_line(outcome, names).startswith(
        "1st Ann 600 (0:40.00), 2nd Bea 600 (0:40.02)"
    )


def test_the_host_announces_over_a_match_and_kicks_bans_unbans_and_closes(net, duel):
    ann, bob, cat = duel
    session_of(bob).send(Ready())
    net.idle()
    session_of(ann).send(Start())
    host = arrive(net, "Hugh", code=HOST_KEY)
    assert not arrive(net, "Zed").sees("Host…")
    host.click("Host…")
    host.type("Pizza is here")
    host.press("RETURN")
    bob.wait_for("From the host: Pizza is here")
    assert bob.screen == "MatchScreen"
    for text in "Cat", "Ban…", "Ban":
        host.click(text)
    cat.wait_for("banned you")
    host.until(lambda: session_of(host).bans == ["Cat"])
    host.click("Unban")
    host.wait_for("Nobody is banned")
    for text in "Close…", "Close":
        host.click(text)
    bob.wait_for("The host has closed the room")
    for text in "Bob", "Kick…", "Kick":
        host.click(text)
    bob.wait_for("removed you from the server")


def test_an_entrant_in_another_match_is_told_of_their_heat(net):
    ann, bob = organise(net, [plans.RoundFile("tally", options={"length": 100})])
    session_of(bob).send(Create(Setup("digger")))
    session_of(bob).send(Start())
    bob.wait_for_screen("MatchScreen")
    ann.click("Begin")
    bob.wait_for("has been drawn")
