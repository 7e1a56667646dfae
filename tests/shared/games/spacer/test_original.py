"""The original SPACER, straight from its manual, against what the real ROM did with it."""

import json

import pytest

from shared import catalogue
from shared.machines.vz200.keyboard import KEYS
from shared.programs import recognise
from tests.reference import REFERENCE, needs_reference


@needs_reference
@pytest.mark.parametrize("key", [None, ","])
def test_it_ends_on_the_recorded_screen_at_about_the_recorded_time(key):
    games = json.loads((REFERENCE / "spacer/recorded.json").read_bytes())
    recorded = games["held_key_games"][key] if key else games["no_key_game"]
    program = recognise((REFERENCE / "manuals/spacer.txt").read_bytes(), "spacer.txt")
    game = catalogue.find(program.game)
    machine = game.create(game.recipe(content=program.content))
    frames = 0
    while not machine.at_ready() and frames < 7000:
        machine.step([KEYS[key] if key else 0])
        frames += 1
    assert machine.report()["vram_hex"] == recorded["vram_hex"]
    assert frames == pytest.approx(recorded["frames"], rel=0.1)
    machine.close()
