import pytest

from client.window.percy import easel
from client.window.percy.drawing import BLOCK, FLOOR
from client.window.percy.editor import Editor
from shared.games.percy import level_store
from shared.games.percy.arena import EAST, NORTH, SOUTH, WEST, Level, Start, cell_at
from tests.client.window.percy.hands import cell_spot, click_box, click_cell, place_tank


@pytest.fixture
def editor(bench):
    bench.app.push(editor := Editor(bench.app))
    return editor


def save_as(bench, name):
    bench.press("S")
    bench.type(name)
    bench.press("RETURN")


def test_each_button_places_what_it_chose_from_the_bar(bench, editor):
    before = editor._view.picture if bench.seen() else None
    click_box(bench, easel.BAR[BLOCK], "right")
    click_box(bench, easel.BAR[FLOOR], "left")
    for box in easel.HANDS.values():
        assert (box.of(before.pixels) != box.of(editor._view.picture.pixels)).any()
    click_cell(bench, 0, 0, "right")
    click_cell(bench, 23, 13, "right")
    click_cell(bench, 0, 0, "left")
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
    bench, editor, keys, facing
):
    for x, key in enumerate(keys):
        place_tank(bench, (2, 1), key, x, 3)
        assert editor.drawing.level.starts == (Start(2, 1, cell_at(x, 3), facing),)


def test_a_direction_can_be_clicked_and_given_after_placing(bench, editor):
    click_box(bench, list(easel.BAR.values())[2])
    click_cell(bench, 5, 5)
    bench.click("2 ↓")
    assert editor.drawing.level.starts == (Start(0, 0, cell_at(5, 5), SOUTH),)
    bench.move(*cell_spot(bench, 5, 5))
    bench.press("4")
    assert editor.drawing.level.starts[0].facing == WEST


def test_a_stroke_has_no_gaps_and_is_undone_as_one_and_so_is_clearing(bench, editor):
    click_cell(bench, 9, 9)
    bench.drag([cell_spot(bench, x, 0) for x in (0, 1, 5)])
    drawn = Level((0, 1, 2, 3, 4, 5, cell_at(9, 9)))
    steps = [("C", Level()), ("U", drawn), ("LCTRL+Z", Level((cell_at(9, 9),))), ("R", drawn)]
    for key, level in steps:
        bench.press(key)
        assert editor.drawing.level == level


def test_a_dragged_tank_flattens_nothing(bench, editor):
    click_cell(bench, 3, 0)
    place_tank(bench, (0, 0), "6", 0, 0)
    bench.drag([cell_spot(bench, x, 0) for x in (0, 3, 6)])
    assert editor.drawing.level == Level((3,), (Start(0, 0, 6, EAST),))


def test_it_works_with_no_mouse(bench, editor):
    bench.press("RIGHT", "RIGHT", "SPACE", "DOWN", "TAB", "TAB", "6", "SPACE")
    assert editor.drawing.level == Level((1,), (Start(0, 0, cell_at(1, 1), EAST),))


def test_faults_are_explained_as_they_arise(bench, editor):
    bench.press("L")
    bench.type("MAZE")
    bench.press("RETURN")
    assert bench.sees("Ready for battle")
    click_cell(bench, 1, 0)
    click_cell(bench, 0, 1)
    assert bench.sees("Dark red is walled off")
    click_cell(bench, 0, 0)
    assert bench.sees("no start for dark red")


@pytest.mark.parametrize("leave", ["X", "ESCAPE", "L", "close"])
def test_unsaved_work_is_asked_about(bench, editor, leave):
    click_cell(bench, 1, 0)
    go = bench.ask_to_close if leave == "close" else lambda: bench.press(leave)
    go()
    bench.click("Cancel")
    assert (bench.screen, editor.drawing.level) == ("Editor", Level((1,)))
    go()
    bench.click("Save")
    bench.type("kept")
    bench.press("RETURN")
    assert level_store.load("KEPT") == Level((1,))
    assert (editor in bench.app.screens) == (leave == "L")


def test_saving_refuses_a_bad_name_and_asks_before_replacing_another_level(bench, editor):
    level_store.save("taken", Level((7,)))
    click_cell(bench, 1, 0)
    save_as(bench, "far too long")
    assert bench.sees("1 to 8 letters")
    bench.press("ESCAPE")
    save_as(bench, "Taken")
    assert level_store.load("taken") == Level((7,))
    bench.click("Replace")
    assert (level_store.load("taken"), editor.drawing.unsaved) == (Level((1,)), False)


def test_a_failed_save_loses_nothing(bench, editor, home):
    home.mkdir(exist_ok=True)
    level_store.folder().write_text("in the way")
    click_cell(bench, 1, 0)
    bench.press("X")
    bench.click("Save")
    bench.type("mine")
    bench.press("RETURN")
    assert bench.sees("Cannot write")
    assert editor in bench.app.screens and editor.drawing.unsaved


def test_a_dropped_file_is_opened_or_refused_by_name(bench, editor, tmp_path):
    (old := tmp_path / "OLD.LEV").write_bytes(b"\1\0\1")
    bench.drop(old)
    assert bench.sees("OLD.LEV is not a Zedcade level")
    bench.press("RETURN")
    bench.drop(level_store.SHIPPED / "MAZE.LEV")
    assert (editor.drawing.level, editor.drawing.unsaved) == (level_store.load("maze"), True)
