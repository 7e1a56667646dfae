"""Joining, the lobby and rooms."""

import random
import socket

import pytest

from client.net.channel import HANDSHAKE_S, RECONNECT_S
from client.window.online.flow import OnlineFlow
from client.window.online.join import JoinPage
from client.window.title import Title
from shared.wire.address import Address

ARCADE = Address("127.0.0.1")  # The simulated network never dials it.
SPECTRUM_LISTING = '10 BORDER 2: PAPER 1: CLS\n20 PRINT AT 5,5;"HELLO"\n'


def knock(window, name, address="127.0.0.1"):
    window.app.push(JoinPage(window.app))
    window.press("LSHIFT+TAB", "LCTRL+A")
    window.type(name)
    window.press("RETURN")
    window.type(address)
    window.press("RETURN")
    return window


def arrive(net, name, **options):
    window = net.user()
    window.app.push(Title(window.app))
    OnlineFlow(window.app, ARCADE, name, **options)
    window.until(lambda: "Lobby" in window.seen()["screens"])
    return window


def make_room(window):
    window.click("New room")
    window.click("Make the room")
    window.wait_for_screen("RoomPage")


def enter(window, button="Join"):
    window.wait_for("'s room")
    window.click(button)
    window.wait_for_screen("RoomPage")


@pytest.fixture
def pair(net):
    """Ann owns a Percy room, and Bob has a seat in it."""
    ann, bob = arrive(net, "Ann"), arrive(net, "Bob")
    make_room(ann)
    enter(bob)
    return ann, bob


def end_match(owner, winner):
    owner.wait_for_screen("MatchScreen")
    owner.press("ESCAPE")
    owner.click("End the match…")
    owner.click(winner)


def test_a_refused_connection_ends_with_advice(window):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        knock(window, "Ann", f"127.0.0.1:{closed.getsockname()[1]}")
        window.wait_for("check the address and port")
    window.click("Cancel")
    assert window.screen == "JoinPage" and not window.app.frame_tasks
    assert window.app.settings.recent == []


def test_a_silent_server_leaves_the_window_responsive_and_ends_with_advice(window):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1]
        knock(window, "Ann", f"127.0.0.1:{port}")
        assert window.sees("Connecting to")
        window.press("F1")
        assert window.screen == "Help"
        window.press("ESCAPE")
        window.frame(skip_s=HANDSHAKE_S + 1)
        assert window.sees(f"firewall lets in TCP port {port}")
        window.click("Try again")
        assert window.sees("Connecting to")
        window.press("ESCAPE")
    assert window.screen == "JoinPage" and not window.app.frame_tasks


@pytest.mark.parametrize(
    ("name", "address", "advice"),
    [(" ", "127.0.0.1", "name cannot be empty"), ("A", "", "Type the"), ("A", "x:y", "port must")],
)
def test_a_mistake_in_the_form_is_explained(net, name, address, advice):
    assert knock(net.user(), name, address).sees(advice)


def test_a_password_and_a_name_that_is_taken_are_asked_about(net):
    net.world.password = "sesame"
    net.world.kill_server()
    net.world.start_server()
    net.world.connect("Ann", secret="another Ann", password="sesame")
    other = knock(net.user(), "Ann")
    for question, answer in (("has a password", "barley"), ("wrong", "sesame"), ("else", "Bo")):
        other.wait_for(question)
        other.type(answer)
        other.press("RETURN")
    other.wait_for_screen("Lobby")
    assert (other.app.settings.name, other.app.settings.recent) == ("Bo", [str(ARCADE)])
    assert other.seen()["screens"] == ["Lobby"]


def test_a_changed_certificate_is_trusted_only_on_purpose(net):
    ann = knock(net.user(), "Ann")
    ann.wait_for_screen("Lobby")
    net.world.replace_certificate("b" * 64)
    ann.app.push(JoinPage(ann.app))
    for key in ("RETURN", "ESCAPE"):
        ann.click(str(ARCADE))
        ann.wait_for("has changed")
        ann.press(key)
        assert ann.screen == "JoinPage"
    ann.click(str(ARCADE))
    ann.click("Trust the new one")
    ann.until(lambda: ann.seen()["screens"] == ["Lobby", "Lobby"])


def test_a_room_overhears_the_lobby_but_not_the_other_way_round(net, pair):
    ann, bob = pair
    cat = arrive(net, "Кот")
    for window, field, words in ((cat, "Say something", "anyone?"), (bob, "Say to the", "psst")):
        window.click(field)
        window.type(words)
        window.press("RETURN")
    ann.wait_for("Bob: psst")
    assert ann.sees("Кот, in the lobby: anyone?") and not cat.sees("psst")
    bob.click("Leave")
    bob.wait_for("Кот: anyone?")
    enter(bob)
    assert not bob.sees("anyone?")


def test_typing_anywhere_goes_to_the_chat(net, pair):
    _, bob = pair
    for window in bob, arrive(net, "Cat"):
        screen = window.screen
        window.type("hello to you")
        window.press("RETURN")
        window.wait_for(": hello to you")
        assert window.screen == screen and not window.sees("✓ ready")


def test_the_rooms_keys_are_the_users_own(net):
    ann = arrive(net, "Ann")
    ann.app.settings.keys["fire"] = ["LCTRL"]
    ann.click("New room")
    ann.click("Diamond Digger")
    ann.click("Make the room")
    ann.wait_for_screen("RoomPage")
    assert ann.sees("Left Ctrl")


@pytest.fixture
def fighting(pair):
    ann, bob = pair
    bob.click("Ready")
    ann.wait_for("✓ ready")
    ann.click("Start")
    for window in pair:
        window.wait_for_screen("MatchScreen")
    return pair


def test_a_new_window_goes_straight_back_to_its_match(net, fighting):
    ann, bob = fighting
    net.users.remove(bob)  # As if it had crashed.
    net.world.wires[-1].cut()
    ann.wait_for("away")
    cat, again = arrive(net, "Cat"), arrive(net, "Bob")
    again.wait_for_screen("MatchScreen")
    assert again.app.top.play.seats == (1,) and cat.screen == "Lobby"


def test_a_match_says_under_its_picture_that_the_link_is_lost(net, fighting):
    ann, _ = fighting
    net.cut_off()
    ann.until(lambda: ann.app.top.notes and ann.sees("Reconnecting"))
    assert " ".join(ann.texts).count("Reconnecting") == 1


def test_the_owner_removes_someone_during_a_match(fighting):
    ann, bob = fighting
    ann.press("ESCAPE")
    ann.click("Remove someone…")
    ann.click("Bob")
    bob.wait_for("You are back in the lobby")


def test_a_certificate_that_changes_while_connected_is_asked_about_once(net):
    ann = arrive(net, "Ann")
    net.cut_off()
    net.world.replace_certificate("b" * 64)
    net.reachable = True
    ann.click("Trust the new one")
    ann.wait_for_screen("Lobby")


def test_a_match_from_ready_to_rematch_and_another_game(net, pair):
    ann, bob = pair
    ann.click("Start")
    ann.wait_for("waiting for Bob")
    assert bob.focus == "Ready"
    bob.press("RETURN")
    ann.click("Add bot")
    ann.wait_for("✓ ready")
    ann.click("Start")
    bob.wait_for_screen("MatchScreen")
    cat = arrive(net, "Cat", watch=True)
    cat.wait_for_screen("MatchScreen")
    end_match(ann, "Bob")
    for window in ann, bob, cat:
        window.wait_for("Bob wins!")
    assert not cat.sees("Rematch")
    ann.click("Rematch")
    bob.wait_for("Ready for a rematch: Ann. Waiting for Bob.")
    bob.click("Rematch")
    cat.wait_for_screen("MatchScreen")
    end_match(ann, "Nobody")
    ann.click("Back to the room")
    ann.click("Change game…")
    ann.click("Diamond Digger")
    ann.step("Mode")
    ann.click("Use this")
    for window in ann, bob, cat:
        window.wait_for_screen("RoomPage")
        window.wait_for("Diamond Digger Race")


def test_leaving_a_match_leads_to_the_lobby(fighting):
    _, bob = fighting
    bob.press("ESCAPE")
    bob.click("Leave")
    bob.press("RETURN")
    bob.wait_for_screen("Lobby")
    bob.click("Watch")
    bob.wait_for_screen("MatchScreen")


def test_the_owner_removes_someone_and_ownership_passes_on(net, pair):
    ann, bob = pair
    cat = arrive(net, "Cat")
    enter(cat, "Watch")
    ann.wait_for("Watching Cat")
    assert not cat.sees("Manage")
    ann.click("Manage")
    ann.click("Remove…")
    ann.press("RETURN")
    bob.wait_for("You are back in the lobby")
    ann.press("ESCAPE")
    cat.wait_for("Change game…")
    cat.click("Sit")
    cat.wait_for("Stand")


def test_a_locked_room_asks_for_its_password(net):
    ann, bob = arrive(net, "Ann"), arrive(net, "Bob")
    ann.click("New room")
    ann.click("Name, lock…")
    ann.type("Den")
    ann.press("TAB")
    ann.type("pw")
    ann.press("RETURN")
    ann.click("Make the room")
    bob.wait_for("locked")
    bob.click("Den")
    for question, answer in (("is locked", "no"), ("wrong", "pw")):
        bob.wait_for(question)
        bob.type(answer)
        bob.press("RETURN")
    bob.wait_for_screen("RoomPage")


def test_a_lost_link_shows_a_banner_until_it_is_back(net, pair):
    ann, bob = pair
    net.cut_off()
    ann.wait_for("Reconnecting")
    ann.click("Say to the room")
    ann.type("hello?")
    ann.press("RETURN")
    assert ann.sees("no connection just now")
    ann.press("RETURN")
    bob.click("Leave")
    net.reachable = True
    ann.until(lambda: not ann.sees("Reconnecting"))
    assert (ann.screen, ann.focus) == ("RoomPage", "hello?")
    ann.until(lambda: not ann.sees("Bob"))
    assert bob.screen == "Lobby"


def test_a_server_that_stays_away_ends_the_session(net, pair):
    ann, _ = pair
    net.cut_off()
    ann.wait_for("Reconnecting")
    net.world.now += RECONNECT_S
    ann.wait_for("Disconnected")
    assert ann.seen()["screens"] == ["Title", "Dialog"] and not ann.sees("Reconnecting")
    net.reachable = True
    ann.click("Join again")
    ann.wait_for_screen("Lobby")


def test_a_dropped_file_becomes_a_room_with_progress_shown(net, tmp_path):
    ann, bob = arrive(net, "Ann"), arrive(net, "Bob")
    tape = tmp_path / "Big_one.tap"
    blocks = [b"\xff" + random.Random(n).randbytes(40_000) for n in range(6)]
    tape.write_bytes(b"".join((len(b) + 1).to_bytes(2, "little") + b + b"\0" for b in blocks))
    ann.drop(tape)
    ann.wait_for("A program for the ZX Spectrum")
    ann.press("RETURN")
    ann.wait_for("Sending")
    ann.wait_for_screen("RoomPage")
    bob.wait_for("Big one")
    enter(bob)
    ann.click("Change game…")
    ann.step("Mode")
    ann.click("Use this")
    bob.wait_for("Big one ZX Spectrum, Race")


def test_a_room_from_the_hosts_library(net):
    ann = arrive(net, "Ann")
    ann.click("New room")
    (library := net.world.folder / "library").mkdir(exist_ok=True)
    (library / "greeting.bas").write_text(SPECTRUM_LISTING)
    ann.click("Library…")
    ann.click("greeting")
    ann.wait_for("A program for")
    ann.click("Make the room")
    ann.wait_for_screen("RoomPage")
    assert ann.sees("greeting")


def test_a_room_named_on_the_command_line(net, pair):
    arrive(net, "Cat", room="ann's room").wait_for_screen("RoomPage")
    arrive(net, "Dan", room="attic").wait_for("There is no room 'attic'")
