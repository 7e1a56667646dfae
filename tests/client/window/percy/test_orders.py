import numpy as np
import pytest

from client.play.offline import OfflinePlay
from client.window.keys import Key
from client.window.match import match_screen
from client.window.match.bindings import Bindings
from shared.games.percy import layout, level_store
from shared.games.percy.arena import Level
from shared.games.percy.battle import LEFT
from shared.games.percy.game import GAME
from shared.simulation import OWNER
from tests.client.window.percy.hands import click_box, click_cell


def run_until(bench, condition):
    bench.until(lambda: bench.seen() and condition())


def begin(bench, seats=2, bots=(1,), keep=True, **options):
    recipe = GAME.recipe(seats=seats, options={"obstacles": 0, **options}, offline=True)
    play = OfflinePlay(recipe, bench.app.now, bots=bots)
    bench.app.push(match_screen(bench.app, play))
    if keep:
        bench.press("Y")
        run_until(bench, lambda: 0 in play.awaited)
    return play


def pad(bench, *names, number=0):
    for name in names:
        bench.app.key_down(key := Key(f"PAD_{name}", pad=number))
        bench.app.key_up(key)
        bench.frame()


def test_keys_fill_ten_slots_and_no_more_and_undo_empties_them(bench):
    play = begin(bench)
    bench.press("UP", "DOWN", "LEFT", "RIGHT", "SPACE", "W", "LALT", *["NUM_8"] * 6)
    assert play.drafts[0].value == b"FBLRXWFFFF"
    bench.press("BACKSPACE", "BACKSPACE")
    assert (play.drafts[0].value, play.tick) == (b"FBLRXWFF", 1)
    bench.press("RETURN")
    run_until(bench, lambda: play.tick == 2)
    assert play.simulation.war.last_orders[:2] == (b"FBLRX", b"WFFWW")
    bench.press("UP")  # While the round is being shown.
    assert play.drafts == {}


def test_a_held_arrow_is_one_order(bench):
    play = begin(bench)
    bench.key_down("UP")
    for _ in range(40):
        bench.frame(0.02)
    assert play.drafts[0].value == b"F"


def test_sent_orders_can_be_taken_back_while_others_think(bench):
    play = begin(bench)
    play.pause(True)
    bench.press("UP", "RETURN", "UP")
    assert (play.drafts[0].value, play.drafts[0].sealed) == (b"F", True)
    bench.press("BACKSPACE", "LEFT")
    assert (play.drafts[0].value, play.drafts[0].sealed) == (b"FL", False)


def test_the_mouse_gives_orders(bench):
    play = begin(bench)
    click_cell(bench, 3, 3)
    click_box(bench, layout.ORDER_BUTTONS[LEFT])
    assert play.drafts[0].value == b"FFL"
    click_cell(bench, 9, 9, "right")
    click_cell(bench, 2, 5)  # The lighter tank: the darker one waits.
    click_cell(bench, 20, 5)  # Further than five orders go.
    assert play.drafts[0].value == b"FFWWWFFFFF"
    click_box(bench, layout.UNDO_BUTTON)
    click_box(bench, layout.SEND_BUTTON)
    run_until(bench, lambda: play.tick == 2)
    assert play.simulation.war.last_orders[1] == b"FFFFW"


def test_a_clicked_route_may_start_with_a_turn_and_goes_round_other_tanks(bench):
    play = begin(bench)
    click_cell(bench, 1, 5)
    assert play.drafts[0].value == b"RFF"
    click_cell(bench, 3, 5)
    assert play.drafts[0].value == b"RFFFL"


def test_a_gamepad_keeps_the_arena_and_gives_orders(bench):
    play = begin(bench, keep=False)
    pad(bench, "A", "UP", "LEFT", "A", "X", "DOWN", "B", "Y")
    run_until(bench, lambda: play.tick == 2)
    assert play.simulation.war.last_orders[0] == b"FLXWW"


def test_rebound_keys_are_obeyed_and_shown(bench):
    Bindings(bench.app.settings).bind("up", "W")
    play = begin(bench)
    bench.press("W", "UP", ".")
    assert play.drafts[0].value == b"FW"
    assert bench.sees("W ↓ drive")


def test_any_other_key_asks_for_another_arena_but_shift_does_not(bench):
    play = begin(bench, keep=False, obstacles=20)
    seen = {play.simulation.war.level}
    for key in ("N", "SPACE", "5", "LSHIFT"):
        bench.press(key)
        seen.add(play.simulation.war.level)
    click_box(bench, layout.ANOTHER_BUTTON)
    assert (len(seen), play.tick, play.simulation.war.phase) == (4, 4, "proposal")


@pytest.mark.parametrize("typed", ["LazLevel", "laz", "lazlevel.lev"])
def test_l_loads_a_level_by_name(bench, typed):
    play = begin(bench, keep=False)
    bench.press("L")
    bench.type(typed)
    bench.press("RETURN")
    assert (bench.screen, play.simulation.war.level_name) == ("MatchScreen", "LAZLEVEL")


def test_a_level_that_cannot_be_played_is_explained_and_the_proposal_stands(bench):
    level_store.save("empty", Level())
    (level_store.folder() / "OLD.LEV").write_bytes(b"\0\1\0\0\2")
    play = begin(bench, keep=False)
    for name, cause in [
        ("empty", "no start for"),
        ("old", "OLD.LEV is not"),
        ("no", "no level NO"),
    ]:
        bench.press("L")
        bench.type(name)
        bench.press("RETURN")
        assert bench.sees(cause)
        bench.press("ESCAPE")
    assert play.tick == 0


def test_the_choice_of_level_goes_away_when_the_time_is_up(bench):
    play = begin(bench, keep=False)
    bench.press("L")
    play.pause(False)  # Offline, a dialog pauses the match; online it would not.
    play.order(OWNER, b"", True)  # As the deadline does.
    play.advance(bench.app.now)
    bench.wait_for_screen("MatchScreen")
    assert play.simulation.war.phase == "orders"


def test_four_generals_at_one_keyboard_enter_orders_at_once(bench):
    play = begin(bench, seats=4, bots=(), tanks=1)
    keys = [[*"WSADE"], ["UP", "LEFT", "RETURN", "/", "DOWN"], [*"IJLOU"], [*"TGYRF"]]
    bench.press("E", "X", "RIGHT", "BACKSPACE", "K", "M", "H", "B")
    for presses in zip(*keys, strict=True):
        assert play.tick == 1
        bench.key_down(*presses)
        bench.key_up(*presses)
    assert play.simulation.war.last_orders == (b"FBLRX", b"FLXWB", b"FLRXW", b"FBXWL")


def test_at_one_keyboard_the_screen_shows_how_many_orders_but_not_which(bench):
    play = begin(bench, seats=3, bots=(1,))
    run_until(bench, lambda: 1 in play.status.ready)

    def screen_after(*keys):
        bench.press(*keys)
        return bench.app.top.view.picture.pixels, bench.texts

    empty, drives, shoots = (
        screen_after(),
        screen_after("W", "UP"),
        screen_after("X", "E", "BACKSPACE", "RETURN"),
    )
    assert (play.drafts[0].value, play.drafts[2].value) == (b"X", b"X")
    assert np.array_equal(drives[0], shoots[0]) and drives[1] == shoots[1]
    assert not np.array_equal(empty[0], drives[0])


def test_at_one_keyboard_each_gamepad_is_a_general(bench):
    play = begin(bench, bots=())
    pad(bench, "UP")
    pad(bench, "A", number=1)
    pad(bench, "LEFT", number=2)
    assert [draft.value for draft in play.drafts.values()] == [b"F", b"X"]
