"""How long a player waits, with the real server and clients on the simulated network."""

import random
from contextlib import closing
from itertools import count

from client.play.offline import OfflinePlay
from shared.machines.spectrum.keyboard import CONTROLS, KEY
from shared.wire.records import Setup
from shared.wire.requests import Create, Join, Ready, SetBot, Stand, Start
from tests.bench import programs
from tests.bench.figures import Figure, in_turn, seconds
from tests.world import STEP_S, World

FIRE = CONTROLS.sticks["Kempston"].fire
RED = 2
PRESSES = 100
JOINS = 40


def spectrum_room(world, players, **network):
    """Clients seated in a room with the Spectrum game."""
    owner, *others = clients = [world.connect(f"P{seat}", **network) for seat in range(players)]
    files = owner.offer(programs.CONTENT["spectrum"])
    owner.send(Create(Setup("spectrum", "shared", players, files=files)))
    world.until(lambda: owner.room)
    for client in others:
        assert not client.ask(Join(owner.room.id)) + client.ask(Ready())
    return clients


def _frames_to_show(play, next_frame, presses):
    """The most frames that it took for a change of the fire button to colour the border."""
    dice, worst = random.Random(1), 0
    for press in range(presses):
        for _ in range(dice.randint(3, 15)):
            next_frame()
        firing, frames = press % 2 == 0, 0
        play.press(0, FIRE * firing)
        while (play.picture(0).pixels[-1, 0] == RED) != firing:
            next_frame()
            frames += 1
            assert frames < 100, "the key never showed"
        worst = max(worst, frames)
    return worst


def keys(folder, scale):
    presses = max(round(PRESSES * scale), 2)
    with closing(OfflinePlay(programs.recipe("spectrum"), 0.0)) as alone:
        clock = (STEP_S * number for number in count(1))
        offline = _frames_to_show(alone, lambda: alone.advance(next(clock)), presses)

    with closing(World(folder / "server")) as world:
        # With clocks in perfect step, every frame would fall on the very edge of a tick.
        player, rival = spectrum_room(world, 2, delay_s=0.045, clock_rate=1.0001)
        player.send(Start(fast=True))
        world.until(lambda: player.play and rival.play and player.play.tick > 50)

        def next_frame():
            if world.dice.random() < 0.1:  # The rival's keys force rollbacks.
                rival.play.press(1, world.dice.choice([0, KEY["Q"], KEY["A"]]))
            world.step()

        online = _frames_to_show(player.play, next_frame, presses)
        note = f"round trip {player.channel.round_trip_s * 1000:.0f} ms"
    yield Figure("Own key to picture, at worst", "frames", online, offline, 1, note=note)


def _played(folder, age_s):
    """A world in which a bot has played for so long."""
    world = World(folder, silence_s=86_400)
    (owner,) = spectrum_room(world, 1)
    assert not owner.ask(Stand()) + owner.ask(SetBot(0)) + owner.ask(Start(fast=True))
    owner.frozen = True
    world.run(age_s)
    assert world.running(owner).timeline.tick >= age_s / STEP_S
    return world, owner.room.id


def _join(world, room):
    """Processor time, of server and client together, from asking to join until the picture."""
    world.run(5)  # Lets the server's rates run down.
    watcher = world.connect("Watcher")

    def join():
        watcher.send(Join(room, watch=True))
        world.until(lambda: watcher.play)
        watcher.play.picture(None).rgb()

    taken = seconds(join)
    assert watcher.play.timeline.tick > world.running(watcher).timeline.tick - 5
    watcher.close()
    world.clients.remove(watcher)
    return taken


def join(folder, scale):
    age_s = 3600 * scale
    old, new = _played(folder / "old", age_s), _played(folder / "new", 0)
    with closing(old[0]), closing(new[0]):
        times = in_turn(max(round(JOINS * scale), 1), lambda: _join(*old), lambda: _join(*new))
    yield Figure(f"Joining a match {age_s / 60:g} minutes old", "ms", *(1000 * t for t in times), 2)
