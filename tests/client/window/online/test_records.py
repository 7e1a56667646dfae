"""Nearby servers, leaderboards and past matches."""

import pytest

from client.window.online import nearby
from client.window.replays import saved_replays
from client.window.title import Title
from shared.wire.address import Address
from tests.client.window.online.test_online import arrive
from tests.lan import ID, FakeLan


def play_a_match(world):
    """P0 beats P1. Returns the server's file of it."""
    owner, guest = world.match("tally", length=100)
    path = world.storage.replays.path(world.running(owner).id)
    owner.play.press(0, 1)
    world.until(lambda: owner.room.state == "finished")
    for client in owner, guest:
        client.close()
    return path


def test_the_leaderboards_fill_while_they_are_open(net):
    ann = arrive(net, "Ann")
    ann.click("Leaders")
    ann.wait_for("Nobody is here yet")
    play_a_match(net.world)
    ann.wait_for("Tally: high scores")
    assert ann.sees("1  P0") and not ann.sees("P1")


def test_a_past_match_can_be_watched_and_saved(net):
    path = play_a_match(net.world)
    ann = arrive(net, "Ann")
    ann.click("Past matches")
    ann.wait_for("P0 beat P1")
    ann.press("RETURN")
    ann.wait_for("P0 wins")
    assert not saved_replays.folder().exists()
    ann.press("ESCAPE")
    ann.click("Save")
    ann.wait_for("Saved")
    assert [saved.read_bytes() for saved in saved_replays.folder().iterdir()] == [path.read_bytes()]


def test_a_replay_that_the_server_has_lost_is_reported(net):
    path = play_a_match(net.world)
    ann = arrive(net, "Ann")
    ann.click("Past matches")
    ann.wait_for("P0 beat P1")
    path.unlink()
    ann.click("Save")
    ann.wait_for("replay")
    assert ann.screen == "PastMatches" and not saved_replays.folder().exists()


@pytest.fixture
def lan(monkeypatch):
    made = FakeLan(monkeypatch)
    monkeypatch.setattr(nearby, "local_only", lambda: False)
    yield made
    made.close()


@pytest.mark.parametrize("clicks", [["Join Den"], ["Join a server", "Den"]])
def test_one_click_joins_a_nearby_server_where_it_answers(net, lan, clicks):
    lan.certificates[Address("2001:db8::5")] = ID
    lan.announce(players=2, locked=True)
    ann = net.user()
    ann.app.settings.name = "Ann"
    ann.app.push(Title(ann.app))
    ann.wait_for("Join Den")
    for text in clicks[:-1]:
        ann.click(text)
        assert ann.sees("2 players · locked · version")
    ann.click(clicks[-1])
    ann.wait_for_screen("Lobby")
    assert ann.app.top.session.login.address == Address("2001:db8::5")


def test_with_discovery_off_the_join_screen_says_so(window):
    window.app.push(Title(window.app))
    window.click("Join a server")
    assert window.sees("ZEDCADE_LOCAL turns discovery off")
