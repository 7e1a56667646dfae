"""The main job, with real windows, real key and mouse events, and a real server."""

import pytest

from client.net.hosting import HostedServer
from shared.games.percy import art, layout, level_store
from shared.games.percy.arena import EAST, NORTH, WEST
from shared.games.percy.battle import FIRE, FORWARD
from tests.client.window.percy.actions import (
    cell_spot,
    click_box,
    click_cell,
    place_tank,
    wait_to_see,
)

YOUR_TURN = "click a cell"


@pytest.fixture
def host(windows, home):
    """A window whose user is the test's own, so that its levels and its server can be found."""
    home.mkdir()
    (home / "settings.toml").write_text("port = 0\n")
    yield windows(env={"ZEDCADE_HOME": str(home)})
    if server := HostedServer.find():
        server.stop()


def tank(seat, facing):
    return art.tank(seat, 0, facing * art.TURN_STEPS)


def open_room(host):
    """For one battle on a bare field, with one frail tank each. Returns the server's address."""
    host.click("Host a server")
    host.type("Ada")
    host.press("RETURN")
    host.click("New room")
    host.step("Tanks", "◀")
    for option, tens in {"Armour": 1, "Obstacles": 3, "Battles": 1, "Turn time": 1}.items():
        host.click(option)
        host.press(*["PAGEDOWN"] * tens)
    host.click("Make the room")
    host.wait_for_screen("RoomPage")
    return str(HostedServer.find().address)


def start(host, guest):
    guest.wait_for_screen("Lobby")
    guest.wait_for("waiting")
    guest.click("Join")
    guest.click("Ready")
    host.wait_for("Start whenever you like")
    host.click("Start")
    host.wait_for("keep the arena")


def test_one_window_hosts_a_second_joins_and_a_third_watches_a_battle(host, windows):
    guest = windows()
    address = open_room(host)
    guest.click("Join a server")
    guest.type(address)
    guest.press("RETURN")
    start(host, guest)
    host.press("Y")

    # Red goes by keys, with a slip undone; green goes by mouse. They end in the same row.
    host.wait_for(YOUR_TURN)
    host.press("RIGHT", "UP", "UP", "DOWN", "BACKSPACE", "UP", "LEFT", "RETURN")
    watcher = windows("watch", address, "--name", "Cy")
    watcher.until(lambda: watcher.screen in ("Lobby", "MatchScreen"), "server")
    if watcher.screen == "Lobby":
        watcher.wait_for("playing")
        watcher.click("Watch")
    watcher.wait_for_screen("MatchScreen")
    watcher.wait_for("ready")
    wait_to_see(watcher, tank(0, EAST), 1, 3)
    guest.wait_for(YOUR_TURN)
    click_cell(guest, 22, 7)
    click_box(guest, layout.ORDER_BUTTONS[FORWARD])
    click_box(guest, layout.SEND_BUTTON)
    for window in (watcher, host, guest):
        wait_to_see(window, tank(0, EAST), 1, 6)
        wait_to_see(window, tank(1, NORTH), 22, 6)

    host.wait_for("Round 1: nobody was hit")
    host.press("SPACE", "RETURN")
    guest.move(*cell_spot(guest, 0, 0))
    guest.wait_for("Round 1: nobody was hit")
    click_box(guest, layout.SEND_BUTTON)
    for window in (host, guest, watcher):
        window.wait_for_screen("RoomResults")
        assert window.sees("Ada wins")


def test_a_level_drawn_with_the_mouse_is_loaded_at_the_proposal_and_played(host, windows):
    host.click("Play offline")
    host.click("Play")
    host.click("EDITOR")
    host.drag([cell_spot(host, 8, 2), cell_spot(host, 8, 6)])
    click_cell(host, 8, 4, "right")
    place_tank(host, (0, 0), "NUM_6", 4, 4)
    place_tank(host, (1, 0), "4", 12, 4, "right")
    host.press("S")
    host.type("gate")
    host.press("RETURN", "X", "ESCAPE", "ESCAPE")
    assert len(level_store.load("GATE").blocks) == 4

    address = open_room(host)
    guest = windows("join", address, "--name", "Bea")
    start(host, guest)
    host.press("L")
    host.type("Gate")
    host.press("RETURN")
    for window in (guest, host):
        wait_to_see(window, art.BLOCK, 8, 5)
        wait_to_see(window, tank(1, WEST), 12, 4)
    host.press("Y")

    # The guest, who has no such file, shoots through the gap.
    guest.wait_for(YOUR_TURN)
    click_box(guest, layout.ORDER_BUTTONS[FIRE])
    guest.press("RETURN")
    host.wait_for(YOUR_TURN)
    host.press("RETURN")
    guest.wait_for_screen("RoomResults")
    assert guest.sees("Bea wins")
    assert not list(guest.home.rglob("*.LEV"))
