import numpy as np
import pytest

from client.play.offline import OfflinePlay
from client.window.match.screen import MatchScreen
from shared.games.percy import layout, level_store
from shared.games.percy.arena import Level
from shared.games.percy.battle import LEFT
from shared.games.percy.game import GAME
from shared.input.bindings import Bindings
from shared.input.keys import Key
from shared.simulation import OWNER
from tests.client.window.percy.actions import click_box, click_cell


def run_until(window, condition):
    window.until(lambda: window.seen() and condition())


def begin(window, seats=2, bots=(1,), keep=True, **options):
    recipe = GAME.recipe(seats=seats, options={"obstacles": 0, **options}, offline=True)
    play = OfflinePlay(recipe, window.app.now, bots=bots)
    window.app.push(MatchScreen(window.app, play))
    if keep:
        window.press("Y")
        run_until(window, lambda: 0 in play.awaited)
    return play


def pad(window, *names, number=0):
    for name in names:
        window.app.key_down(key := Key(f"PAD_{name}", pad=number))
        window.app.key_up(key)
        window.frame()


def test_keys_fill_ten_slots_and_no_more_and_undo_empties_them(window):
    play = begin(window)
    window.press("UP", "DOWN", "LEFT", "RIGHT", "SPACE", "W", "LALT", *["NUM_8"] * 6)
    assert play.drafts[0].value == b"FBLRXWFFFF"
    window.press("BACKSPACE", "BACKSPACE")
    assert (play.drafts[0].value, play.tick) == (b"FBLRXWFF", 1)
    window.press("RETURN")
    run_until(window, lambda: play.tick == 2)
    assert play.simulation.war.last_orders[:2] == (b"FBLRX", b"WFFWW")
    window.press("UP")  # While the round is being shown.
    assert play.drafts == {}


def test_a_held_arrow_is_one_order(window):
    play = begin(window)
    window.key_down("UP")
    for _ in range(40):
        window.frame(0.02)
    assert play.drafts[0].value == b"F"


def test_sent_orders_can_be_taken_back_while_others_think(window):
    play = begin(window)
    play.pause(True)
    window.press("UP", "RETURN", "UP")
    assert (play.drafts[0].value, play.drafts[0].sealed) == (b"F", True)
    window.press("BACKSPACE", "LEFT")
    assert (play.drafts[0].value, play.drafts[0].sealed) == (b"FL", False)


def test_the_mouse_gives_orders(window):
    play = begin(window)
    click_cell(window, 3, 3)
    click_box(window, layout.ORDER_BUTTONS[LEFT])
    assert play.drafts[0].value == b"FFL"
    click_cell(window, 9, 9, "right")
    click_cell(window, 2, 5)  # The lighter tank: the darker one waits.
    click_cell(window, 20, 5)  # Further than five orders go.
    assert play.drafts[0].value == b"FFWWWFFFFF"
    click_box(window, layout.UNDO_BUTTON)
    click_box(window, layout.SEND_BUTTON)
    run_until(window, lambda: play.tick == 2)
    assert play.simulation.war.last_orders[1] == b"FFFFW"


def test_a_clicked_route_may_start_with_a_turn_and_goes_round_other_tanks(window):
    play = begin(window)
    click_cell(window, 1, 5)
    assert play.drafts[0].value == b"RFF"
    click_cell(window, 3, 5)
    assert play.drafts[0].value == b"RFFFL"


def test_a_gamepad_keeps_the_arena_and_gives_orders(window):
    play = begin(window, keep=False)
    pad(window, "A", "UP", "LEFT", "A", "X", "DOWN", "B", "Y")
    run_until(window, lambda: play.tick == 2)
    assert play.simulation.war.last_orders[0] == b"FLXWW"


def test_rebound_keys_are_obeyed_and_shown(window):
    Bindings(window.app.settings.keys).bind("up", "W")
    play = begin(window)
    window.press("W", "UP", ".")
    assert play.drafts[0].value == b"FW"
    assert window.sees("W ↓ drive")


def test_any_other_key_asks_for_another_arena_but_shift_does_not(window):
    play = begin(window, keep=False, obstacles=20)
    seen = {play.simulation.war.level}
    for key in ("N", "SPACE", "5", "LSHIFT"):
        window.press(key)
        seen.add(play.simulation.war.level)
    click_box(window, layout.ANOTHER_BUTTON)
    assert (len(seen), play.tick, play.simulation.war.phase) == (4, 4, "proposal")


@pytest.mark.parametrize("typed", ["LazLevel", "laz", "lazlevel.lev"])
def test_l_loads_a_level_by_name(window, typed):
    play = begin(window, keep=False)
    window.press("L")
    window.type(typed)
    window.press("RETURN")
    assert (window.screen, play.simulation.war.level_name) == ("MatchScreen", "LAZLEVEL")


def test_a_level_that_cannot_be_played_is_explained_and_the_proposal_stands(window):
    level_store.save("empty", Level())
    (level_store.folder() / "OLD.LEV").write_bytes(b"\0\1\0\0\2")
    play = begin(window, keep=False)
    for name, cause in [
        ("empty", "no start for"),
        ("old", "OLD.LEV is not"),
        ("no", "no level NO"),
    ]:
        window.press("L")
        window.type(name)
        window.press("RETURN")
        assert window.sees(cause)
        window.press("ESCAPE")
    assert play.tick == 0


def test_the_choice_of_level_goes_away_when_the_time_is_up(window):
    play = begin(window, keep=False)
    window.press("L")
    play.pause(False)  # Offline, a dialog pauses the match; online it would not.
    play.order(OWNER, b"", True)  # As the deadline does.
    play.advance(window.app.now)
    window.wait_for_screen("MatchScreen")
    assert play.simulation.war.phase == "orders"


def test_four_generals_at_one_keyboard_enter_orders_at_once(window):
    play = begin(window, seats=4, bots=(), tanks=1)
    keys = [[*"WSADE"], ["UP", "LEFT", "RETURN", "/", "DOWN"], [*"IJLOU"], [*"TGYRF"]]
    window.press("E", "X", "RIGHT", "BACKSPACE", "K", "M", "H", "B")
    for presses in zip(*keys, strict=True):
        assert play.tick == 1
        window.key_down(*presses)
        window.key_up(*presses)
    assert play.simulation.war.last_orders == (b"FBLRX", b"FLXWB", b"FLRXW", b"FBXWL")


def test_at_one_keyboard_the_screen_shows_how_many_orders_but_not_which(window):
    play = begin(window, seats=3, bots=(1,))
    run_until(window, lambda: 1 in play.status.ready)

    def screen_after(*keys):
        window.press(*keys)
        return window.app.top.view.picture.pixels, window.texts

    empty, drives, shoots = (
        screen_after(),
        screen_after("W", "UP"),
        screen_after("X", "E", "BACKSPACE", "RETURN"),
    )
    assert (play.drafts[0].value, play.drafts[2].value) == (b"X", b"X")
    assert np.array_equal(drives[0], shoots[0]) and drives[1] == shoots[1]
    assert not np.array_equal(empty[0], drives[0])


def test_at_one_keyboard_each_gamepad_is_a_general(window):
    play = begin(window, bots=())
    pad(window, "UP")
    pad(window, "A", number=1)
    pad(window, "LEFT", number=2)
    assert [draft.value for draft in play.drafts.values()] == [b"F", b"X"]


def test_enter_keeps_the_arena_and_the_last_round_can_be_read_and_watched_again(offline):
    war = offline("percy", bots=[1], seed=1)
    window, arena = war.window, war.play.simulation.war.level
    window.press("RETURN")
    war.until(lambda: war.play.awaited == (0,))
    assert war.play.simulation.war.level == arena
    window.press("LEFT", "RETURN")
    window.wait_for("Round 1: ")
    window.press("UP", "P")
    assert window.sees("Initiative: ")
    planning = war.match.input.picture().pixels.tobytes()
    window.click("Watch it again")
    war.run(0.5)
    assert war.match.input.picture().pixels.tobytes() != planning
    war.until(lambda: not window.sees("The last round again"))
    assert war.match.input.picture().pixels.tobytes() == planning
    assert war.play.draft(0).value == b"F"
