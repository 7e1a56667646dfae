"""The twenty levels, and their file format."""

import numpy as np
import pytest

from shared.errors import BadData
from shared.games.digger import level, looks
from shared.games.digger.font import LETTERS
from shared.games.digger.game import GAME
from shared.games.digger.state import Phase
from shared.simulation import BEGIN, Event, View
from tests.shared.games.digger import record

NUMBERS = range(1, 21)
SMALL = f"{level.FIRST_LINE}\nname: Test\nseconds: 9\n\n####\n#@*#\n####\n"


@pytest.mark.parametrize("number", NUMBERS)
def test_a_level_has_the_manuals_counts(number):
    cave = level.load(number)
    tiles, monsters = cave.tiles.decode(), "".join(chr(kind) for kind, _ in cave.monsters)
    assert (tiles.count("*"), tiles.count("O")) == (50, 50)
    assert [tiles.count(once) for once in "rmgcyRMGCYX"] == [1] * 11
    assert "#" in tiles and "." in tiles
    assert monsters.count("S") <= 3
    assert monsters.count("1") + monsters.count("2") <= 8
    assert tiles.count("!") + tiles.count("^") <= 7


def test_no_two_levels_look_alike():
    caves = [level.load(number) for number in NUMBERS]
    assert len({cave.name for cave in caves}) == 20
    assert len({(cave.walls, cave.sand) for cave in caves}) == 20


@pytest.mark.parametrize("number", NUMBERS)
def test_a_recorded_run_wins_with_time_to_spare(number):
    """If a change of level or rules breaks this, record.py finds a new run."""
    game = record.start(number)
    for held in record.expand(record.read()[number]):
        game.step([held])
    state = game.cave.state
    assert (state.phase, state.diggers[0].lives) == (Phase.CLEARED, 3)
    assert state.seconds > game.cave.level.seconds / 3


@pytest.mark.parametrize("number", NUMBERS)
def test_nothing_falls_or_kills_before_a_player_has_had_a_look(number):
    game = GAME.create(GAME.recipe(seats=4, options={"level": number}))
    game.step([0] * 4, [Event(BEGIN)])
    for _ in range(125 + 100):
        game.step([0] * 4)
    assert game.cave.state.tiles == game.cave.level.tiles
    assert [digger.lives for digger in game.cave.state.diggers] == [3] * 4


@pytest.mark.parametrize("number", NUMBERS)
def test_four_diggers_start_on_four_squares_and_all_can_be_seen(number):
    game = GAME.create(GAME.recipe(seats=4, options={"level": number}))
    game.step([0] * 4, [Event(BEGIN)])
    pixels = np.unpackbits(game.canvas(View(0)).lines).reshape(192, 256)
    for seat, digger in enumerate(game.cave.state.diggers):
        x, y = digger.pixel()
        above, itself, below = map(bytes, np.packbits(pixels[y : y + 24, x : x + 8]).reshape(3, 8))
        assert itself == looks.digger(seat, digger.heading)[0]
        assert LETTERS[str(seat + 1)] in (above, below)


def test_an_editors_habits_do_not_matter():
    untidy = "\n" + SMALL.replace("\n", " \r\n").replace("name:", "Name :")
    assert level.parse(untidy) == level.parse(SMALL)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format 1", "format 2", "must begin with"),
        ("name:", "title:", "has no 'title'"),
        ("Test", "T" * 16, "at most 15"),
        ("9", "soon", "seconds must be"),
        ("seconds: 9", "walls: brick pink black", "walls must be"),
        ("#@*#", "#@*", "row 2 of the cave has 3 squares"),
        ("#@*#", "#@é#", "unknown square"),
        ("#@*#", "#@*.", "hole in the outer wall"),
        ("@", "*", "one @"),
        ("####\n#@*#\n####\n", "", "3 to 20 rows"),
    ],
)
def test_a_bad_level_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(BadData, match=cause):
        level.parse(SMALL.replace(old, new))
