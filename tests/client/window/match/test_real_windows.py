"""Real windows, real key events and a real server."""

import subprocess
import time

import pytest

from client.net import network
from client.net.channel import Channel
from client.net.session import Session
from client.recipes import make_recipe
from shared.wire.address import Address
from shared.wire.records import Setup
from shared.wire.requests import Create, Stand, Start
from tests.client.window.driver import need_x
from tests.processes import Server

# Sinclair 1 pulls the knot left and Kempston pulls it right. The border shows who won last.
TUG_OF_WAR = """\
10 BORDER 5: LET x=15
20 PRINT AT 10,x-1;" "; PAPER 2;" "; PAPER 7;" "
30 LET x=x+(IN 31=1)-(IN 61438=175)
40 IF x>5 AND x<25 THEN GO TO 20
50 BORDER 4+2*(x>5): CLS: LET x=15: GO TO 20
"""
CYAN, GREEN, YELLOW = (False, True, True), (False, True, False), (True, True, False)


class Host(Session):
    """Owns the room, from no seat, and follows the match as the server confirms it."""

    def __init__(self, address, recipe):
        super().__init__(
            Channel(Address.parse(address), "Host", "", network.dial, time.perf_counter())
        )
        self.address = address
        self.until(lambda: self.people)
        files = self.offer(recipe.content)
        self.send(Create(Setup(recipe.game, recipe.mode, 2, recipe.options, files), "r"))
        self.until(lambda: self.room)
        self.send(Stand())
        self.until(lambda: self.seat is None)

    def turn(self):
        self.poll(time.perf_counter())
        if self.play:
            self.play.advance(time.perf_counter())

    def until(self, done):
        deadline = time.perf_counter() + 90
        while not done():
            assert time.perf_counter() < deadline
            self.turn()
            time.sleep(0.02)

    def attend(self, window):
        """Keep our own link alive while waiting for a window."""
        idle = window.idle
        window.idle = lambda: (self.turn(), idle())
        return window

    def begin(self, windows, *names):
        players = [
            self.attend(windows("join", self.address, "--room", "r", "--name", name))
            for name in names
        ]
        for window in players:
            window.wait_for_screen("RoomPage")
            window.press("RETURN")
        self.until(lambda: all(place.ready for place in self.room.seats))
        self.send(Start(fast=True))
        for window in players:
            window.wait_for_screen("MatchScreen")
        self.until(lambda: self.play)
        return players

    def seat_of(self, name):
        return [place.name for place in self.room.seats].index(name)


@pytest.fixture
def hosting(windows, tmp_path):
    hosts = []
    with Server(tmp_path / "server") as server:

        def host(source, mode):
            hosts.append(Host(server.address, make_recipe(source, (), mode=mode, seats=2)[0]))
            return hosts[-1]

        yield host
        for each in hosts:
            each.close()


def border(window):
    return tuple(
        channel > 128 for channel in window.screenshot().getpixel(window.in_picture(8, 120))[:3]
    )


def test_two_windows_race_at_spacer(hosting, windows):
    host = hosting("spacer", "race")
    ann, bob = host.begin(windows, "Ann", "Bob")
    seats = host.seat_of("Ann"), host.seat_of("Bob")
    lanes = [host.play.race.lanes[seat] for seat in seats]
    ann.key_down(",")
    bob.key_down("DOWN")
    keys = host.play.game.controls.keys
    host.until(
        lambda: [host.play.timeline.inputs[seat] for seat in seats] == [keys[","], keys["A"]]
    )
    host.until(lambda: lanes[0].report()["vram_hex"] != lanes[1].report()["vram_hex"])
    assert ann.sees("Bob") and bob.sees("Ann")

    ann.lose_focus()
    host.until(lambda: host.play.timeline.inputs[seats[0]] == 0)
    ann.key_up(",")
    ann.regain_focus()
    ann.key_down(",")
    host.until(lambda: host.play.timeline.inputs[seats[0]] == keys[","])

    host.play.command("end", seats[1])
    ann.wait_for("Bob wins")
    for window in ann, bob:
        window.wait_for("Rematch")
        assert "differs" not in window.log.read_text()


def test_two_windows_share_a_spectrum_and_a_third_comes_late(hosting, windows, tmp_path):
    (tmp_path / "tug.bas").write_text(TUG_OF_WAR)
    host = hosting(tmp_path / "tug.bas", "shared")
    ann, bob = host.begin(windows, "Ann", "Bob")
    first, second = (ann, bob) if host.seat_of("Ann") == 0 else (bob, ann)
    second.until(lambda: border(second) == CYAN and second.sees("Sinclair 1"))
    assert first.sees("Kempston")

    first.key_down("RIGHT")
    second.until(lambda: border(second) == YELLOW)
    first.key_up("RIGHT")

    cy = host.attend(windows("watch", host.address, "--room", "r"))
    cy.wait_for_screen("MatchScreen")
    cy.until(lambda: border(cy) == YELLOW)
    cy.key_down("RIGHT")  # If a spectator could pull, the knot would stay where it is.
    second.key_down("LEFT")
    for window in ann, bob, cy:
        window.until(lambda window=window: border(window) == GREEN)
        assert "differs" not in window.log.read_text()


def test_a_german_keyboard_types_its_own_characters(windows):
    need_x("setxkbmap")
    vz = windows("run", "vz200")
    vz.wait_for("types")
    subprocess.run(["setxkbmap", "de"], env=vz.env, check=True)
    # Fills the screen's last cell with a red block. Shift makes nearly every symbol here.
    vz.type('z$="(":poke 29183,asc(z$)*10/2-9')
    vz.press("RETURN")
    red = (True, False, False)
    spot = vz.in_picture(32 + 252, 24 + 186)
    vz.until(lambda: tuple(c > 128 for c in vz.screenshot().getpixel(spot)[:3]) == red)
