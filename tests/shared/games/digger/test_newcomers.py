"""What a first-time player runs into."""

import pytest

from shared.games.digger import keys, level, looks
from shared.games.digger.game import GAME
from shared.games.digger.grid import DOWN, RIGHT
from shared.games.digger.reach import is_shut_in
from shared.games.digger.state import Phase
from shared.simulation import BEGIN, Event, View


def started(seed=0, carried="", **options):
    game = GAME.create(GAME.recipe(seed=seed, options=options))
    game.step([0], [Event(BEGIN)])
    tap(game, keys.OTHER)
    assert game.cave.state.phase is Phase.PLAY
    game.cave.state.diggers[0].carried = carried
    return game


def tap(game, *presses):
    for bits in presses:
        for held in bits, *[0] * 9:
            game.step([held])


def message(game):
    return game.canvas(View(0)).rows()[23].strip()


def test_a_wand_with_nothing_to_hit_says_so_is_kept_and_ends_the_question():
    game = started(carried="W")
    game.cave.state.monsters.clear()
    tap(game, keys.SELECT, keys.LETTER_BITS["W"])
    digger = game.cave.state.diggers[0]
    assert (message(game), digger.carried, digger.selecting) == (
        "THE WAND FINDS NO MONSTER",
        "W",
        False,
    )


@pytest.mark.parametrize(("presses", "letter"), [(0, "D"), (1, "H"), (2, "S"), (3, "D")])
def test_every_power_up_can_be_chosen_without_a_letter(presses, letter):
    game = started(carried="DSHD")
    tap(game, *[GAME.controls.keys["SPACE"]] * presses, keys.FIRE)
    assert game.cave.state.diggers[0].power.letter == letter


def test_a_teleport_behind_a_locked_door_tells_of_giving_up():
    game = GAME.create(GAME.recipe(seed=10))
    game.step([0], [Event(BEGIN)])
    tap(game, *[0] * 50, *[1 << DOWN] * 3, *[1 << RIGHT] * 4)
    assert message(game) == "TELEPORT: PRESS 1 THEN T"
    tap(game, keys.SELECT, keys.LETTER_BITS["T"], *[0] * 5)
    assert message(game) == "SHUT IN? G GIVES UP A LIFE"


@pytest.mark.parametrize("number", range(1, level.LEVELS + 1))
def test_nobody_is_shut_in_at_a_levels_start(number):
    game = started(level=number)
    assert not is_shut_in(game.cave, game.cave.state.diggers[0].cell)


def test_no_digger_has_a_monsters_colours():
    monsters = {
        looks.monster(kind, 0)[1] for kind in (level.SPIDER, level.CYAN_ROBOT, level.MAGENTA_ROBOT)
    }
    diggers = {looks.digger(seat)[1] for seat in range(4)}
    assert len(diggers) == 4 and not {one & 7 for one in diggers} & {one & 7 for one in monsters}
