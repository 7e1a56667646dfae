"""Makes the README's pictures: `python -m tests.pictures [FOLDER]`. Needs Xvfb and xdotool.

A real window joins a real server on loopback. The other players there are the games' own bots,
and their chat is scripted.
"""

import os
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

from client.net.channel import Channel
from client.net.network import dial
from client.net.session import Session
from client.play.bot_player import BotPlayer
from shared.wire.address import Address
from shared.wire.records import Setup
from shared.wire.requests import Create, Join, Ready, Say, SetBot, Stand, Start
from tests.client.window.driver import RealWindow
from tests.processes import Server, eventually
from tests.reference import ROOT

SIZE = (1200, 900)


class Crowd(threading.Thread):
    """Plays for everyone but the window."""

    def __init__(self, address):
        super().__init__(daemon=True)
        self.address, self.sessions, self.open = Address.parse(address), [], True
        self.start()

    def run(self):
        pilots = {}
        while self.open:
            for seed, session in enumerate(self.sessions[:]):
                session.poll(now := time.perf_counter())
                if play := session.play:
                    pilots.setdefault(play, BotPlayer(play, seed, fast=True)).act(now)
                    play.advance(now)
            time.sleep(0.02)

    def close(self):
        self.open = False
        self.join()

    def arrive(self, name):
        secret = name.encode().ljust(32)
        session = Session(Channel(self.address, name, "", dial, time.perf_counter(), secret))
        self.sessions.append(session)
        eventually(lambda: session.people)
        return session

    def room(self, title, setup, names):
        owner, *others = map(self.arrive, names)
        owner.send(Create(setup, title))
        eventually(lambda: owner.room)
        for session in others:
            session.send(Join(owner.room.id))
            session.send(Ready())
        eventually(lambda: sum(seat.ready for seat in owner.room.seats) == len(others))
        return owner


def enter(window, title, button):
    window.wait_for_screen("Lobby")
    window.click(title)
    if window.screen == "Lobby":
        window.click(button)


def leave(window):
    window.press("ESCAPE")
    window.click("Leave")


def in_full_flight(play):
    """Most of SPACER's racers have scored, and have left a trail in the border's colour."""
    flying = 0
    for seat, score in enumerate(play.race.scores()):
        pixels = play.picture(seat).pixels
        cells = (pixels[36:216, 32:288] == pixels[0, 0]).sum() // (8 * 12)
        flying += score.points > 0 and 8 <= cells <= 60
    return flying >= 3


def take_pictures(window, crowd, folder):
    def save(name):
        window.move(0, 0)
        window.screenshot().quantize(dither=0).save(folder / f"{name}.png", optimize=True)
        print(folder / f"{name}.png")

    percy = crowd.room("Tank club", Setup("percy", seats=4), ["Turret", "Treads", "Shell"])
    spacer = crowd.room("Rainbow race", Setup("spacer", seats=4), ["Pixel"])
    # SPACER's bots count every tick, which those of a busy crowd would not.
    for request in (Stand(), *map(SetBot, range(4))):
        spacer.send(request)
    digger = crowd.room("The deep end", Setup("digger", "shared", 3), ["Spade", "Pick", "Gem"])
    window.wait_for_screen("Lobby")
    for owner, line in (
        (spacer, "Come and watch the race"),
        (percy, "One seat left for Percy. Anyone?"),
    ):
        owner.send(Say(line))
        window.wait_for(line[:10])
    window.click("Say something")
    window.type("Count me in")
    window.press("RETURN")

    digger.send(Start())
    window.wait_for("playing")
    save("lobby")

    enter(window, "The deep end", "Watch")
    window.wait_for_screen("MatchScreen")
    eventually(lambda: digger.play and digger.play.tick > 600)
    save("digger")
    leave(window)

    enter(window, "Rainbow race", "Watch")
    spacer.send(Start())
    window.wait_for_screen("MatchScreen")
    eventually(lambda: spacer.play and in_full_flight(spacer.play))
    save("spacer")
    leave(window)

    enter(window, "Tank club", "Join")
    window.click("Ready")
    eventually(lambda: percy.room.seats[3].ready)
    percy.send(Start())
    eventually(lambda: percy.play and percy.play.tick == 1)
    window.wait_for("click a cell")
    window.press("UP", "UP", "LEFT", "UP", "SPACE", "UP", "RIGHT", "UP", "UP")
    save("percy")


def main():
    folder = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "docs" / "pictures"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ.update(ZEDCADE_LOCAL="1", ZEDCADE_HOME=str(scratch / "crowd"))
        with (
            Server(scratch / "server", "--name", "Saturday night") as server,
            closing(Crowd(server.address)) as crowd,
            closing(
                RealWindow(scratch, "join", server.address, "--name", "Joystick", size=SIZE)
            ) as window,
        ):
            take_pictures(window, crowd, folder)


if __name__ == "__main__":
    main()
