"""What every entry of the catalogue must do. A new game is covered by being listed there."""

import os
import random
import re
import subprocess
import sys
from itertools import permutations

import pytest
from msgspec import structs

from shared import catalogue
from shared.bots import best_input
from shared.errors import BadData
from shared.game import ClockGame, TurnGame
from shared.picture import HEIGHT, WIDTH
from shared.programs import recognise
from shared.race import own_part
from shared.simulation import AWAY, BACK, BEGIN, ENTROPY, Event, View
from shared.sound import TICK_SAMPLES
from shared.timeline import Entry, Timeline
from tests.reference import ROOT
from tests.toys import Tally

PROGRAMS = {
    "vz200": b"10 A$=INKEY$:PRINT@RND(400),A$;SIN(I):I=I+1:IF RND(9)=1 THEN SOUND 20,1\n20 GOTO 10",
    "spectrum": b"10 LET a$=INKEY$: PRINT AT RND*20,0;a$: BEEP .01,9: BORDER RND*7: GO TO 10",
}
CASES = [(game.id, mode) for game in catalogue.GAMES for mode in game.seats]
cases = pytest.mark.parametrize(("game_id", "mode"), CASES)


def recipe_for(game_id, mode):
    game = catalogue.find(game_id)
    content = recognise(PROGRAMS[game_id], "test").content if game_id in PROGRAMS else {}
    return game.recipe(mode=mode, seats=min(2, game.seats[mode][-1]), seed=7, content=content)


def record(recipe):
    """A log of bots' play, seats coming and going, and the checkpoint after each step."""
    timeline, dice = Timeline(recipe), random.Random(1)
    game, seats = timeline.game, range(recipe.seats)
    bots = [game.bot(seat) for seat in seats] if timeline.on_clock else []
    log, checkpoints = [], [timeline.checkpoint()]
    while timeline.tick < (300 if bots else 12) and not timeline.outcome():
        entry = Entry(timeline.tick + 1)
        if bots:
            entry.inputs = [(s, bots[s](*own_part(timeline.simulation, s))) for s in seats]
            kind = {1: BEGIN, 100: AWAY, 120: BACK}.get(entry.tick)
            entry.events = [Event(kind, seats[-1])] if kind else []
        else:
            entry.events = [Event(ENTROPY, value=dice.getrandbits(63))]
            for seat in timeline.simulation.awaited():
                orders = best_input(game, timeline.simulation, seat, entry.tick)
                timeline.simulation.check(seat, orders)
                entry.inputs.append((seat, orders))
        timeline.step(entry)
        log.append(entry)
        checkpoints.append(timeline.checkpoint())
    return log, checkpoints


def check_restores(recipe):
    log, checkpoints = record(recipe)
    used, dice = Timeline(recipe), random.Random(2)
    for start in dice.sample(range(len(log)), 3):
        for timeline in Timeline(recipe), used:
            timeline.restore(checkpoints[start])
            for entry in log[start:]:
                timeline.step(entry, shown=dice.random() < 0.3)
                if dice.random() < 0.05:
                    timeline.simulation.picture(View(0))
                assert timeline.checkpoint() == checkpoints[entry.tick], (start, entry.tick)


@cases
def test_any_snapshot_leads_on_alike_in_a_fresh_and_a_used_instance(game_id, mode):
    check_restores(recipe_for(game_id, mode))


def test_that_check_catches_a_field_left_out_of_the_snapshot(toys, monkeypatch):
    monkeypatch.setattr(
        Tally, "step", lambda toy, keys, *_: [toy.seen.append(0), toy.stir([len(toy.seen)], [])]
    )
    with pytest.raises(AssertionError):
        check_restores(recipe_for("tally", "shared"))


def last_digests():
    return [record(recipe_for(*case))[1][-1].state.hex() for case in CASES]


def test_processes_with_other_hash_seeds_and_settings_agree(tmp_path):
    code = "from tests.shared.test_conformance import *; print(last_digests())"
    processes = [
        subprocess.Popen(
            [sys.executable, "-c", code],
            cwd=ROOT,
            env={
                **os.environ,
                "PYTHONHASHSEED": seed,
                "ZEDCADE_HOME": str(tmp_path / seed),
                "TZ": zone,
            },
            stdout=subprocess.PIPE,
            text=True,
        )
        for seed, zone in (("1", "UTC"), ("2", "Asia/Tokyo"))
    ]
    expected = f"{last_digests()}\n"
    assert all(process.communicate()[0] == expected for process in processes)


@cases
def test_a_damaged_snapshot_is_refused_whole_or_is_safe_to_play(game_id, mode):
    recipe = recipe_for(game_id, mode)
    log, checkpoints = record(recipe)
    timeline, dice = Timeline(recipe), random.Random(3)
    timeline.restore(checkpoints[-2])
    simulation, good, refused = timeline.simulation, timeline.simulation.snapshot(), 0
    for _ in range(150):
        timeline.restore(checkpoints[-2])
        damaged = bytearray(good)
        # Most of a machine's snapshot is memory, where anything goes; its registers are at an end.
        at = dice.choice([dice.randrange(len(good)), dice.randrange(-120, 120) % len(good)])
        damaged[at] = dice.randrange(256)
        try:
            simulation.restore(bytes(damaged))
        except BadData:
            refused += 1
            assert simulation.snapshot() == good
        else:
            timeline.step(structs.replace(log[-1], inputs=[]), shown=True)
            simulation.picture(View(0))
    assert refused


@cases
def test_pictures_and_sound_have_the_agreed_form(game_id, mode):
    timeline = Timeline(recipe_for(game_id, mode))
    timeline.step(Entry(1), shown=True)
    simulation = timeline.simulation
    picture = simulation.picture(View(0, ("Zoë", "名前")))
    assert picture.rgb().shape == (HEIGHT, WIDTH, 3)
    assert simulation.picture(View()).rgb().any()
    if tiles := simulation.tiles(View(0, ("Zoë", "名前"))):
        assert (tiles.picture().rgb() == picture.rgb()).all()
    sound = simulation.sound() if isinstance(timeline.game, ClockGame) else simulation.sound(0)
    assert sound.shape == (TICK_SAMPLES,) and abs(sound).max() <= 1


@pytest.mark.parametrize("game", [game for game in catalogue.GAMES if isinstance(game, TurnGame)])
def test_every_order_has_a_key_of_its_own(game):
    keys, _, values = zip(*game.orders, strict=True)
    assert len(set(keys)) == len(keys)
    assert all(re.fullmatch("[A-Z0-9]|SPACE|UP|DOWN|LEFT|RIGHT", key) for key in keys)
    assert all(values) and not any(one.startswith(other) for one, other in permutations(values, 2))
