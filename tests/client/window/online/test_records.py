"""Nearby servers, leaderboards and past matches."""

import pytest

from client.window.online import nearby
from client.window.replays import saved_replays
from client.window.title import Title
from shared.wire.address import Address
from shared.wire.requests import Leave
from tests.client.window.online.test_online import SPECTRUM_LISTING, arrive, end_match
from tests.lan import ID, FakeLan


def play_a_match(world):
    """P0 beats P1. Returns the server's file of it."""
    owner, guest = world.match("tally", length=100)
    path = world.replay_path(world.running(owner).id)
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
    assert ann.sees(ann.app.top.boards[0].variant) and ann.sees("1  P0") and not ann.sees("P1")


def test_a_past_match_can_be_watched_and_saved(net):
    path = play_a_match(net.world)
    ann = arrive(net, "Ann")
    ann.click("Past matches")
    ann.wait_for("1st P0 96, 2nd P1 0")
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
    ann.wait_for("1st P0 96, 2nd P1 0")
    path.unlink()
    ann.click("Save")
    ann.wait_for("replay")
    assert ann.screen == "PastMatches" and not saved_replays.folder().exists()


def test_the_oldest_match_is_reached_a_page_at_a_time_and_new_ones_still_come(net, monkeypatch):
    monkeypatch.setattr("lobby.storage.archive.PAGE_ROWS", 2)
    played = [play_a_match(net.world).stem for _ in range(5)]
    ann = arrive(net, "Ann")
    ann.click("Past matches")
    shown = ann.app.top.list
    ann.until(lambda: shown.count == 5)
    played.append(play_a_match(net.world).stem)
    ann.until(lambda: shown.count == 6)
    assert [item.value for item in shown.items] == played[::-1]


def test_a_player_keeps_their_own_replay_and_lets_it_go(net):
    ann = arrive(net, "Ann")
    for text in "New room", "Diamond Digger", "Make the room", "Start":
        ann.click(text)
    end_match(ann, "Ann")
    ann.wait_for("Rematch")
    ann.app.top.session.send(Leave())
    ann.click("Past matches")
    ann.wait_for("Diamond Digger")
    ann.click("Keep")
    ann.wait_for("★")
    ann.press("ESCAPE")
    ann.click("Past matches")
    ann.click("Let go")
    ann.until(lambda: not ann.sees("★"))


def test_the_last_file_of_a_library_of_many_pages_is_found(net):
    (library := net.world.folder / "library").mkdir(exist_ok=True)
    for number in range(100):
        (library / f"game {number:02}.bas").write_text(SPECTRUM_LISTING)
    ann = arrive(net, "Ann")
    ann.click("New room")
    ann.click("Library…")
    ann.until(lambda: "100 programs" in ann.texts)
    ann.press(*["PAGEDOWN"] * 7)
    ann.wait_for("game 99")
    ann.press(*["PAGEUP"] * 7)
    ann.type("99 GAME")
    ann.press("RETURN")
    ann.wait_for("A program for")
    assert ann.sees("game 99")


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
