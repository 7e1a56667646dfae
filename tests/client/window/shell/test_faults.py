"""A bug of ours costs the user a dialog, and no more."""

import pytest

from client.window.percy.editor import Editor
from client.window.shell.faults import Faults
from shared import files
from shared.games.percy import level_store
from shared.games.percy.arena import Level, cell_at
from tests.client.window.percy.actions import click_cell

DRAWN = Level((cell_at(3, 4),))


def bug(*_):
    raise KeyError("a slip")


@pytest.fixture
def editor(window):
    window.app.faults = Faults()
    window.app.push(editor := Editor(window.app))
    click_cell(window, 3, 4)
    return editor


@pytest.mark.parametrize("part", ["update", "watch", "build", "draw", "text", "task", "work"])
def test_the_window_carries_on_and_the_level_can_still_be_saved(window, editor, part):
    if part == "task":
        window.app.every_frame(bug)
    elif part == "work":
        window.app.work(bug, print)
    else:
        setattr(editor, part, bug)
        editor.refresh()
        window.type("?")
    window.wait_for("Something went wrong")
    assert "faults.log" in "".join(window.texts)  # A long path may break anywhere.
    window.press("ESCAPE", "LCTRL+S")
    window.type("mine")
    window.press("RETURN")
    assert (window.screen, level_store.load("mine")) == ("Editor", DRAWN)
    assert (files.data_folder() / "faults.log").read_text().count("KeyError: 'a slip'") == 1


def test_a_log_that_cannot_be_written_is_no_second_fault(window, editor):
    (files.data_folder() / "faults.log").mkdir(parents=True)
    window.app.every_frame(bug)
    window.wait_for("The details were not kept")


def test_a_window_that_ends_without_asking_keeps_the_level(window, editor):
    level_store.save("rescue1", Level())
    window.app.shut()
    assert (level_store.load("rescue1"), level_store.load("rescue2")) == (Level(), DRAWN)


@pytest.mark.parametrize(
    "leave", [lambda window: window.press("X"), lambda window: window.app.quit()]
)
def test_a_discarded_level_is_not_kept(window, editor, leave):
    leave(window)
    window.click("Discard")
    assert not window.app.screens and not level_store.own()
