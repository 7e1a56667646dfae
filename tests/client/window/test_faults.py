"""A bug of ours costs the user a dialog, and no more."""

import pytest

from client.window.faults import Faults
from client.window.percy.editor import Editor
from shared import files
from shared.games.percy import level_store
from shared.games.percy.arena import Level, cell_at
from tests.client.window.percy.hands import click_cell

DRAWN = Level((cell_at(3, 4),))


def bug(*_):
    raise KeyError("a slip")


@pytest.fixture
def editor(bench):
    bench.app.faults = Faults()
    bench.app.push(editor := Editor(bench.app))
    click_cell(bench, 3, 4)
    return editor


@pytest.mark.parametrize("part", ["update", "watch", "build", "draw", "text", "chore", "work"])
def test_the_window_carries_on_and_the_level_can_still_be_saved(bench, editor, part):
    if part == "chore":
        bench.app.chores.append(bug)
    elif part == "work":
        bench.app.work(bug, print)
    else:
        setattr(editor, part, bug)
        editor.refresh()
        bench.type("?")
    bench.wait_for("Something went wrong")
    assert "faults.log" in "".join(bench.texts)  # A long path may break anywhere.
    bench.press("ESCAPE", "LCTRL+S")
    bench.type("mine")
    bench.press("RETURN")
    assert (bench.screen, level_store.load("mine")) == ("Editor", DRAWN)
    assert (files.data_folder() / "faults.log").read_text().count("KeyError: 'a slip'") == 1


def test_a_log_that_cannot_be_written_is_no_second_fault(bench, editor):
    (files.data_folder() / "faults.log").mkdir(parents=True)
    bench.app.chores.append(bug)
    bench.wait_for("The details were not kept")


def test_a_window_that_ends_without_asking_keeps_the_level(bench, editor):
    level_store.save("rescue1", Level())
    bench.app.shut()
    assert (level_store.load("rescue1"), level_store.load("rescue2")) == (Level(), DRAWN)


@pytest.mark.parametrize("leave", [lambda bench: bench.press("X"), lambda bench: bench.app.quit()])
def test_a_discarded_level_is_not_kept(bench, editor, leave):
    leave(bench)
    bench.click("Discard")
    assert not bench.app.screens and not level_store.own()
