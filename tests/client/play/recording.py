"""Records a small replay of each game, with the real server on a simulated network.

    python -m tests.client.play.recording [GAME...]

A change that stops one of these from verifying must raise its game's rules version. Recording
then adds a file and leaves the old one, which has to stay playable.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from shared import catalogue
from shared.programs import recognise
from shared.simulation import END
from shared.wire.records import Setup
from shared.wire.requests import Command, Configure, Ready, Start
from tests.world import World

STORED = Path(__file__).parent / "stored"

_VZ = b"""10 FOR I=1 TO 20:PRINT I;SQR(I);RND(9);INKEY$:NEXT
15 PRINT#"A",RND(9):INPUT#"A",A:LPRINT A:CSAVE"P"
20 MODE(1)
30 SET(RND(127),RND(63)):GOTO 30
"""
_SPECTRUM = b"""5 LPRINT RND: SAVE "x" CODE 0,9: LOAD "x" CODE 40000
10 BORDER 1: CIRCLE 128,88,20+RND*60: PRINT INKEY$;: BEEP .05,5: GO TO 10
"""

# Mode, options, a listing, and the seconds after which the owner ends it.
MATCHES = {
    "percy": ("shared", {"armour": 2, "battles": 2}, None, None),
    "spacer": ("race", {}, None, 22),
    "digger": ("shared", {}, None, 45),
    "vz200": ("shared", {}, ("vz200", _VZ), 8),
    "spectrum": ("shared", {}, ("spectrum", _SPECTRUM), 8),
}
_ANY_OTHER = (None, {}, None, 30)


def stored_path(game):
    return STORED / f"{game.id}-{game.rules}.zcr"


def record(world, game, mode=None, seconds=None, content=None, **options):
    """Two bots play a match. Returns the server's file of it."""
    clients = owner, guest = world.room(game, mode=mode, **options)
    if content:
        assert not owner.ask(Configure(Setup(game, mode, 2, options, owner.offer(content))))
        world.run(1)
    assert not guest.ask(Ready()) and not owner.ask(Start(fast=True))
    path = world.replay_path(world.running(owner).id)
    for client in clients:
        client.pilot_on = True
    if seconds:
        world.run(seconds)
        owner.ask(Command(END))
    world.until(lambda: owner.room.state == "finished", 600)
    world.run(0.1)
    return path


def main(games):
    STORED.mkdir(exist_ok=True)
    for game in games:
        mode, options, listing, seconds = MATCHES.get(game, _ANY_OTHER)
        content = listing and recognise(listing[1], "demo.bas", listing[0]).content
        with tempfile.TemporaryDirectory() as folder:
            world = World(Path(folder))
            path = record(world, game, mode, seconds, content, **options)
            world.close()
            print(shutil.copyfile(path, stored_path(catalogue.find(game))))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        patch.setenv("ZEDCADE_HOME", home)
        main(sys.argv[1:] or [game.id for game in catalogue.GAMES])
