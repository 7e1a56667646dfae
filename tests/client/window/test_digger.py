"""Diamond Digger offline: progress, going on after a game over, and moving with letters."""

import pytest

from client.play import digger_progress
from client.play.digger_progress import Run
from client.window import offline as flow
from client.window.offline import OfflinePicker
from shared.games.digger import grid
from shared.games.digger.game import GAME
from shared.games.digger.state import Phase


class Digging:
    def __init__(self, headless):
        self.window = headless(clock=lambda: 0.0)
        self.window.idle = lambda: self.window.frame(0.1)
        self.window.app.push(OfflinePicker(self.window.app))
        flow.play(self.window.app, GAME.recipe(offline=True))
        self.window.press("X")

    @property
    def state(self):
        match = next(it for it in reversed(self.window.app.screens) if hasattr(it, "play"))
        return match.play.simulation.cave.state

    def wait(self, phase):
        self.window.until(lambda: self.state.phase is phase)

    def clear(self, points, seconds):
        self.wait(Phase.PLAY)
        for _ in range(seconds * 10):
            self.window.idle()
        digger = self.state.diggers[0]
        digger.score += points - 5 * self.state.seconds
        digger.cell = self.state.tiles.index(grid.EXIT)
        self.wait(Phase.CLEARED)

    def lose(self):
        self.wait(Phase.PLAY)
        self.state.diggers[0].lives = 1
        self.window.press("G")
        self.window.wait_for_screen("Results")


def test_levels_and_runs_are_recorded_and_a_continued_run_is_ranked_apart(headless):
    game = Digging(headless)
    game.clear(2000, 2)
    game.lose()
    progress = digger_progress.load()
    first, second = progress.levels.values()
    assert first.score == pytest.approx(2000, abs=5) and 100 <= first.ticks <= 110
    assert (second.cleared, progress.runs) == (False, [Run(1, 20, first.score)])
    assert {"Continue from this level", "Leave"} <= set(game.window.texts)
    assert game.window.place_of("Leave")[0] < 760
    game.window.click("Continue from this level")
    assert game.window.app.top.play.simulation.scores()[0].note == "level 2"
    game.window.press("X")
    game.lose()
    assert digger_progress.load().runs == [*progress.runs, Run(2, 20, 0)]
    for text in "Leave", "Diamond Digger", "Levels…":
        game.window.click(text)
    assert game.window.sees(f"{first.score} · 0:02")
    assert game.window.sees("Whole run") and game.window.sees("3  not reached yet")


def test_a_worse_go_leaves_each_record_standing():
    progress = digger_progress.Progress()
    for score, ticks in (500, 900), (400, 800), (0, 0):
        progress.clear(1, score, ticks)
    assert progress.levels[1] == digger_progress.Best(True, 500, 800)


@pytest.mark.parametrize(
    ("stored", "told"), [(b'{"version": 2}', "newer Zedcade"), (b'{"version": 1, "le', "damaged")]
)
def test_a_file_that_cannot_be_read_is_reported_and_left_alone(headless, stored, told):
    digger_progress.path().parent.mkdir(parents=True, exist_ok=True)
    digger_progress.path().write_bytes(stored)
    game = Digging(headless)
    game.window.wait_for(told)
    assert digger_progress.path().read_bytes() == stored


def test_with_wasd_one_and_then_d_drops_dynamite_and_does_not_walk(offline):
    game = offline("digger")
    game.app.settings.keys["right"] = ["D"]
    state = game.play.simulation.cave.state
    game.window.press("X")
    game.until(lambda: state.phase is Phase.PLAY)
    digger = state.diggers[0]
    digger.carried, start = "D", digger.cell
    for key in "1", "D":
        game.window.press(key)
        game.run(0.4)
    assert (digger.using("D"), digger.cell) == (True, start)
    game.window.press("D")
    game.run(0.2)
    assert digger.cell != start
