import pytest

from client.window.percy import editor_picture
from client.window.percy.drawing import BLOCK, FLOOR, Tool
from client.window.percy.editor import Editor
from shared.games.percy import level_store
from shared.games.percy.arena import EAST, NORTH, SOUTH, WEST, Level, Start, cell_at
from tests.client.window.percy.actions import cell_spot, click_box, click_cell, place_tank


@pytest.fixture
def editor(window):
    window.app.push(editor := Editor(window.app))
    return editor


def save_as(window, name):
    window.press("S")
    window.type(name)
    window.press("RETURN")


def test_each_button_places_what_it_chose_from_the_bar(window, editor):
    before = editor._view.picture if window.seen() else None
    click_box(window, editor_picture.BAR[BLOCK], "right")
    click_box(window, editor_picture.BAR[FLOOR], "left")
    for box in editor_picture.BUTTON_BOXES.values():
        assert (box.of(before.pixels) != box.of(editor._view.picture.pixels)).any()
    click_cell(window, 0, 0, "right")
    click_cell(window, 23, 13, "right")
    click_cell(window, 0, 0, "left")
    assert editor.drawing.level == Level((cell_at(23, 13),))


@pytest.mark.parametrize(
    ("keys", "facing"),
    [
        (("8", "NUM_8", "UP"), NORTH),
        (("4", "NUM_4", "LEFT"), WEST),
        (("6", "NUM_6", "RIGHT"), EAST),
        (("2", "NUM_2", "DOWN"), SOUTH),
        (("Q", "5", "X", "C"), None),
    ],
)
def test_the_key_after_a_colour_is_its_direction_and_placing_again_moves_it(
    window, editor, keys, facing
):
    for x, key in enumerate(keys):
        place_tank(window, (2, 1), key, x, 3)
        assert editor.drawing.level.starts == (Start(2, 1, cell_at(x, 3), facing),)


def test_a_direction_can_be_clicked_and_given_after_placing(window, editor):
    click_box(window, list(editor_picture.BAR.values())[2])
    window.click("2 ↓")
    click_cell(window, 5, 5)
    assert editor.drawing.level.starts == (Start(0, 0, cell_at(5, 5), SOUTH),)
    window.move(*cell_spot(window, 5, 5))
    window.press("4")
    assert editor.drawing.level.starts[0].facing == WEST


def test_a_stroke_has_no_gaps_and_is_undone_as_one_and_so_is_clearing(window, editor):
    click_cell(window, 9, 9)
    window.drag([cell_spot(window, x, 0) for x in (0, 1, 5)])
    drawn = Level((0, 1, 2, 3, 4, 5, cell_at(9, 9)))
    window.press("C")
    window.click("Clear it")
    assert editor.drawing.level == Level()
    steps = [("U", drawn), ("LCTRL+Z", Level((cell_at(9, 9),))), ("R", drawn)]
    for key, level in steps:
        window.press(key)
        assert editor.drawing.level == level


def test_a_dragged_tank_flattens_nothing(window, editor):
    click_cell(window, 3, 0)
    place_tank(window, (0, 0), "6", 0, 0)
    window.drag([cell_spot(window, x, 0) for x in (0, 3, 6)])
    assert editor.drawing.level == Level((3,), (Start(0, 0, 6, EAST),))


def test_it_works_with_no_mouse(window, editor):
    window.press("RIGHT", "RIGHT", "SPACE", "DOWN", "TAB", "TAB", "6", "SPACE")
    assert editor.drawing.level == Level((1,), (Start(0, 0, cell_at(1, 1), EAST),))


def test_faults_are_explained_as_they_arise(window, editor):
    window.press("L")
    window.type("MAZE")
    window.press("RETURN")
    assert window.sees("Ready for battle")
    click_cell(window, 1, 0)
    click_cell(window, 0, 1)
    assert window.sees("Dark red is walled off")
    click_cell(window, 0, 0)
    assert window.sees("no start for dark red")


@pytest.mark.parametrize("leave", ["X", "ESCAPE", "L", "close"])
def test_unsaved_work_is_asked_about(window, editor, leave):
    click_cell(window, 1, 0)
    go = window.ask_to_close if leave == "close" else lambda: window.press(leave)
    go()
    window.click("Cancel")
    assert (window.screen, editor.drawing.level) == ("Editor", Level((1,)))
    go()
    window.click("Save")
    window.type("kept")
    window.press("RETURN")
    assert level_store.load("KEPT") == Level((1,))
    assert (editor in window.app.screens) == (leave == "L")


def test_saving_refuses_a_bad_name_and_asks_before_replacing_another_level(window, editor):
    level_store.save("taken", Level((7,)))
    click_cell(window, 1, 0)
    save_as(window, "far too long")
    assert window.sees("1 to 8 letters")
    window.press("ESCAPE")
    save_as(window, "Taken")
    assert level_store.load("taken") == Level((7,))
    window.click("Replace")
    assert (level_store.load("taken"), editor.drawing.unsaved) == (Level((1,)), False)


def test_a_failed_save_loses_nothing(window, editor, home):
    home.mkdir(exist_ok=True)
    level_store.folder().write_text("in the way")
    click_cell(window, 1, 0)
    window.press("X")
    window.click("Save")
    window.type("mine")
    window.press("RETURN")
    assert window.sees("Cannot write")
    assert editor in window.app.screens and editor.drawing.unsaved


def test_a_dropped_file_is_opened_or_refused_by_name(window, editor, tmp_path):
    (old := tmp_path / "OLD.LEV").write_bytes(b"\1\0\1")
    window.drop(old)
    assert window.sees("OLD.LEV is not a Zedcade level")
    window.press("RETURN")
    window.drop(level_store.SHIPPED / "MAZE.LEV")
    assert (editor.drawing.level, editor.drawing.unsaved) == (level_store.load("maze"), True)


def test_placing_ends_the_question_and_stray_typing_loses_nothing(window, editor):
    click_box(window, editor_picture.BAR[Tool(tank=(0, 0))])
    click_cell(window, 3, 3)
    drawn = editor.drawing.level
    window.press("S")
    assert window.sees("Save the level")
    window.press("ESCAPE", "C", "A", "V", "E", "RETURN")
    assert (editor.drawing.level, window.screen) == (drawn, "Editor")
    assert window.sees("New level *")


def test_a_level_with_two_starts_is_tried_as_a_duel_and_is_still_there_afterwards(window, editor):
    place_tank(window, (0, 0), "6", 1, 1)
    window.click("Try this level")
    assert window.sees("no start for dark green")
    window.press("RETURN")
    place_tank(window, (1, 0), "4", 9, 9)
    assert window.sees("Ready for 2 players with 1 tank each")
    window.press("T")
    match = window.app.top
    assert match.play.simulation.war.level == editor.drawing.level
    match.close()
    assert window.sees("New level *")
