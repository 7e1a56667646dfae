import pytest

from shared.games.percy import layout, levelfile
from shared.games.percy.arena import EAST, WEST, Level, Start, cell_at
from shared.games.percy.game import GAME
from shared.games.percy.simulation import ANOTHER, KEEP, LOAD
from shared.input.bindings import Bindings
from shared.input.orders import Draft
from shared.input.percy import after_click, after_command, arena_answer, arena_answer_at, own_keys


@pytest.fixture
def percy():
    """One tank each. The first faces east from (1, 1), with nothing in its way."""
    starts = Start(0, 0, cell_at(1, 1), EAST), Start(1, 0, cell_at(9, 5), WEST)
    level = levelfile.write(Level(starts=starts))
    return GAME.create(GAME.recipe(seats=2, options={"tanks": 1}, content={"level": level}))


@pytest.mark.parametrize(
    ("keys", "shared_keyboard", "draft"),
    [
        ("UP DOWN LEFT RIGHT SPACE W", False, Draft(b"FBLRX")),
        ("PAD_UP PAD_A PAD_X PAD_B PAD_Y", False, Draft(b"FX", True)),
        ("UP RETURN LEFT BACKSPACE", False, Draft(b"F")),
        ("UP UP UP UP W", True, Draft(b"FFFFW", True)),
        ("UP UP UP UP W BACKSPACE", True, Draft(b"FFFF")),
    ],
)
def test_keys_fill_a_tanks_five_slots(percy, keys, shared_keyboard, draft):
    entered, commands = Draft(), own_keys(Bindings())
    for name in keys.split():
        entered = after_command(percy, 0, entered, commands[name], shared_keyboard) or entered
    assert entered == draft


def test_a_click_drives_to_a_cell_or_presses_a_button(percy):
    assert after_click(percy, 0, Draft(), *layout.cell_box(cell_at(4, 1)).centre) == Draft(b"FFF")
    assert after_click(percy, 0, Draft(b"F"), *layout.SEND_BUTTON.centre) == Draft(b"F", True)
    assert after_click(percy, 0, Draft(), 0, 0) is None


def test_the_owner_answers_a_proposed_arena():
    answers = [arena_answer(name) for name in ("Y", "PAD_A", "L", "N", "UP", "LSHIFT")]
    assert answers == [KEEP, KEEP, LOAD, ANOTHER, ANOTHER, None]
    assert arena_answer_at(*layout.KEEP_BUTTON.centre) == KEEP
