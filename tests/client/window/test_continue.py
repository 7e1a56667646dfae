"""Nothing that was typed, played or saved is lost by leaving, offline or in a room."""

import os

import pytest

from client import tapes
from client.play import recordings
from client.window import offline
from client.window.replays import saved_replays
from client.window.title import Title
from shared import catalogue
from shared.games.percy.battle import FIRE, FORWARD
from shared.simulation import END
from shared.wire.requests import Command, Leave
from tests.client.window.online.test_online import arrive, end_match, enter


class Visit:
    """One run of the window, from its title screen."""

    def __init__(self, headless):
        self.now = 0.0
        self.window = headless(clock=lambda: self.now)
        self.window.idle = self._idle
        self.app = self.window.app
        self.app.push(Title(self.app))

    def _idle(self):
        self.now += 0.04
        self.window.frame()

    def start(self, game, bots=(), **how):
        offline.play(self.app, catalogue.find(game).recipe(offline=True, **how), bots=bots)
        self._idle()
        return self.app.top

    def go_on(self, title):
        self.window.click("Continue")
        self.window.click(title)
        if self.window.screen == "ContinuePage":
            self.window.press("RETURN")
        return self.app.top


@pytest.fixture
def visit(headless):
    return lambda: Visit(headless)


def on_screen(match):
    return " ".join(match.play.simulation.report()["screen"])


def type_in(window, match, text, shown):
    window.until(lambda: match.input.typing, "prompt")
    for number, line in enumerate(text.split("\n")):
        window.press(*["RETURN"] * bool(number))
        window.type(line)
    window.until(lambda: not match.input.timed and shown in on_screen(match), shown)


def leave(window, answer="Leave"):
    window.press("ESCAPE")
    window.click("Leave")
    window.click(answer)


def test_a_half_typed_program_and_a_half_given_turn_both_wait_after_the_window_closes(visit):
    first = visit()
    type_in(first.window, first.start("vz200"), "10 PRINT 6*7\n20 PRI", "20 PRI")
    leave(first.window)
    war = first.start("percy", bots=[1])
    first.window.press("Y")
    first.window.until(lambda: war.play.awaited == (0,))
    first.window.press("UP", "SPACE")
    first.window.ask_to_close()
    assert not first.app.screens

    second = visit()
    assert second.window.focus == "Continue"
    assert second.go_on("Percy").play.draft(0).value == bytes([FORWARD, FIRE])
    leave(second.window)
    machine = second.go_on("VZ200")
    type_in(second.window, machine, "NT 99\nRUN\n", " 99")
    assert " 42" in on_screen(machine) and len(recordings.unfinished()) == 2


def test_an_untouched_game_is_left_without_a_question_and_not_offered(visit):
    here = visit()
    here.start("digger")
    here.window.press("ESCAPE")
    here.window.click("Leave")
    assert here.window.screen == "Title" and not here.window.sees("Continue")


def played(here):
    match = here.start("digger")
    here.window.press("SPACE")
    here.window.until(lambda: match.play.tick > 60)


def test_a_game_is_discarded_on_leaving_or_later_and_its_recording_can_be_saved(visit):
    here = visit()
    window = here.window
    for answer in "Discard it", "Leave":
        played(here)
        leave(window, answer)
    assert len(recordings.unfinished()) == 1
    window.click("Continue")
    window.wait_for("Diamond Digger")
    window.click("Discard")
    window.click("Discard it")
    assert window.screen == "Title" and not window.sees("Continue")
    window.click("Replays")
    window.wait_for("Diamond Digger")
    window.click("Save")
    window.wait_for("★ Diamond Digger")
    assert [len(list(it.folder().iterdir())) for it in (recordings, saved_replays)] == [1, 1]


@pytest.fixture
def disk(monkeypatch):
    """Set its `full`."""

    def fsync(handle):
        if fsync.full:
            raise OSError(28, "No space left on device")

    fsync.full = True
    monkeypatch.setattr(os, "fsync", fsync)
    return fsync


def test_a_full_disk_is_told_and_tried_again_after_the_game_is_left(visit, disk):
    here = visit()
    played(here)
    here.window.wait_for("Your game is not saved")
    leave(here.window)
    here.window.ask_to_close()
    assert here.window.sees("no space left") and here.window.sees("Close anyway")
    disk.full = False
    here.window.wait_for("everything is saved")
    assert here.window.screen == "Title"
    assert here.go_on("Diamond Digger").play.tick > 60


@pytest.mark.parametrize(("answer", "kept"), [("Try again", 1), ("Close anyway", 0)])
@pytest.mark.parametrize("closing", [True, False], ids=["closing", "leaving the last screen"])
def test_the_window_stays_open_over_a_full_disk_until_told(visit, disk, answer, kept, closing):
    here = visit()
    title = here.app.top
    played(here)
    title.close()
    here.window.ask_to_close() if closing else leave(here.window)
    here.window.click("Try again")
    disk.full = not kept
    here.window.click(answer)
    assert not here.app.screens and len(recordings.unfinished()) == kept


def test_a_tape_is_in_the_recorder_next_time_and_an_older_game_does_not_undo_it(visit):
    here = visit()
    for number in 1, 2:
        type_in(here.window, here.start("vz200"), f'10 REM NO{number}\nCSAVE"X"\n', "CSAVE")
        here.window.until(lambda n=number: f"NO{n}".encode() in kept_tape())
        leave(here.window)
    assert here.window.sees("Saved to")
    here.window.click("Continue")
    here.window.wait_for("VZ200")
    here.window.press("END", "RETURN")
    assert "NO1" in on_screen(here.app.top)
    leave(here.window)
    type_in(here.window, here.start("vz200"), 'CLOAD"X"\nLIST\n', "REM NO2")


def kept_tape():
    try:
        return b"".join(path.read_bytes() for path in tapes.folder().glob("*.cas"))
    except PermissionError:  # On Windows, while it is being replaced.
        return b""


@pytest.mark.parametrize("mode", ["shared", "race"])
@pytest.mark.parametrize("how", ["leaves", "is ended", "closes", "crashes"])
def test_a_program_typed_in_a_room_goes_on_offline(world, window_for, visit, mode, how):
    ann, bob = world.match("vz200", mode=mode)
    windows = window_for(ann), window_for(bob)
    window = windows[1]
    type_in(window, window.match, "10 REM MINE", "REM MINE")
    if how == "leaves":
        bob.send(Leave())
        window.until(lambda: bob.play is None)
    elif how == "is ended":
        ann.send(Command(END, 0))
        window.until(lambda: bob.play.outcome)
        window.match.close()
    elif how == "closes":
        window.ask_to_close()
    else:
        until = world.now + 5
        window.until(lambda: world.now > until)
    windows[0].ask_to_close()
    assert len(recordings.unfinished()) == 1  # Ann typed nothing.
    alone = visit().go_on("VZ200")
    assert "10 REM MINE" in on_screen(alone) and alone.play.names == (bob.login.name,)


def test_a_racer_keeps_only_their_own_lanes_tape(world, window_for):
    ann, bob = world.match("vz200", mode="race")
    window = window_for(bob)
    type_in(window, window.match, '10 REM BOBS\nCSAVE"X"\n', "CSAVE")
    window.wait_for("Saved to")
    window.ask_to_close()
    assert b"BOBS" in kept_tape()
    for path in tapes.folder().iterdir():
        path.unlink()
    window_for(ann).ask_to_close()
    assert not kept_tape()


def test_a_tape_saved_in_one_room_is_brought_to_the_next(net):
    ann = arrive(net, "Ann")
    for lines, shown in ('10 REM ONE\nCSAVE"X"\n', "CSAVE"), ('CLOAD"X"\nLIST\n', "REM ONE"):
        ann.click("New room")
        ann.click("VZ200")
        ann.click("Make the room")
        ann.click("Start")
        ann.wait_for_screen("MatchScreen")
        ann.until(lambda: ann.app.top.play.status.phase == "running")
        type_in(ann, ann.app.top, lines, shown)
        ann.until(kept_tape)
        leave(ann)
        ann.wait_for_screen("Lobby")
        assert ann.sees("What you typed is kept")


@pytest.mark.parametrize("first", [0, 1], ids=["the owner asks first", "the guest does"])
def test_a_rematch_starts_by_itself_with_the_tape_saved_in_the_match_before(net, first):
    both = ann, bob = arrive(net, "Ann"), arrive(net, "Bob")
    for text in "New room", "VZ200", "Make the room":
        ann.click(text)
    enter(bob)
    bob.click("Ready")
    ann.wait_for("✓ ready")
    ann.click("Start")
    ann.until(lambda: ann.screen == "MatchScreen" and not ann.sees("Get ready"))
    type_in(ann, ann.app.top, '10 REM ONE\nCSAVE"X"\n', "CSAVE")
    ann.until(kept_tape)
    end_match(ann, "Nobody")
    bob.wait_for("Rematch")
    both[first].click("Rematch")
    if first:
        ann.wait_for("Ready for a rematch: Bob")
        ann.click("Rematch")
    else:
        bob.wait_for_screen("RoomPage")
        bob.click("Ready")
    ann.until(lambda: ann.screen == "MatchScreen" and not ann.sees("Get ready"))
    type_in(ann, ann.app.top, 'CLOAD"X"\nLIST\n', "REM ONE")


def test_a_load_puts_the_game_it_replaces_among_the_saves_and_not_under_continue(visit):
    here = visit()
    window, machine = here.window, here.start("vz200")
    window.press("F5")
    for number in 1, 2:
        type_in(window, machine, f"10 REM NO{number}", f"NO{number}")
        window.press("F8", "RETURN", "F2")
        assert "REM" not in on_screen(machine)
    assert not recordings.unfinished()
    window.press("F8")
    window.click("before a load", nth=1)
    assert "NO1" in on_screen(machine)
