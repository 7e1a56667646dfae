"""One digger: moving, treasure, rocks, bombs, monsters, lives and the timer."""

import pytest

from shared.games.digger.state import Phase
from tests.shared.games.digger.caves import STRIDE, Pit


@pytest.mark.parametrize(
    ("keys", "square"), [("5<", (0, 1)), ("6v", (1, 2)), ("7^", (1, 0)), ("8>", (2, 1))]
)
def test_cursor_keys_and_arrows_dig(keys, square):
    for key in keys:
        pit = Pit("...", ".@.", "...").walk(key)
        assert pit.at() == square
        assert pit.rows()[square[1]][square[0]] == " "


def test_walls_and_the_edge_stop_a_digger_but_turn_it():
    pit = Pit("@#.").walk(">^")
    assert pit.at() == (0, 0)
    assert "DIAMOND DIGGER ↑" in pit.text()


def test_a_held_key_moves_one_pixel_every_tick_from_the_first():
    pit = Pit("@....")
    assert [pit.hold(">", 1).digger.pixel()[0] for _ in range(24)] == list(range(9, 33))


@pytest.mark.parametrize("delay", range(STRIDE + 1))
def test_a_one_tick_tap_in_mid_step_is_not_lost(delay):
    pit = Pit("@..", "...", "...").hold(">", 1).wait(delay).hold("v", 1).wait(30)
    assert pit.at() == (1, 1)


def test_a_turn_pressed_early_is_taken_at_the_first_opening():
    assert Pit("@....", "##.##").hold(">", 2).hold(">v", 40).at() == (2, 1)


def test_diamonds_and_keys_score_and_never_fall():
    pit = Pit("@*r*", "    ").wait(100)
    assert pit.rows() == [" *r*", "    "]
    assert pit.walk(">>").digger.score == 60


@pytest.mark.parametrize("key", "rmgcy")
@pytest.mark.parametrize("door", "RMGCY")
def test_a_key_opens_only_its_own_door(key, door):
    assert Pit(f"@{key}{door}.").walk(">>>").at() == ((3, 0) if key.upper() == door else (1, 0))


def test_a_key_stays_collected_when_its_door_is_opened():
    assert Pit("@rRR.").walk(">>>>").at() == (4, 0)


@pytest.mark.parametrize("order", ["*r", "r*"])
def test_the_exit_opens_once_every_diamond_and_key_is_taken(order):
    pit = Pit(f"X@{order}").walk("><<")
    assert pit.at() == (1, 0)
    assert pit.walk(">><<<").state.phase is Phase.CLEARED


def test_finishing_gives_five_points_a_second_then_the_next_level_then_victory():
    pit = Pit("@*X", seconds=100, levels=2).wait(500).walk(">>")
    assert (pit.digger.score, pit.game.scores()[0].stage) == (10 + 5 * 90, 1)
    assert "COMPLETE" in pit.text()
    pit.until(lambda: pit.state.phase is Phase.PLAY)
    assert (pit.rows(), pit.at(), pit.state.seconds) == ([" *X"], (0, 0), 100)
    pit.walk(">>").until(pit.game.outcome)
    assert (pit.game.outcome().winners, pit.game.outcome().scores[0].stage) == ((0,), 2)
    assert "VICTORY" in pit.text()
    last = pit.game.snapshot()
    assert pit.walk("<").game.snapshot() == last


@pytest.mark.parametrize("support", ".#*rRXO^")
def test_anything_holds_a_rock(support):
    assert Pit("O@", f"{support}.").wait(100).rows()[0] == "O "


def test_a_rock_wobbles_before_it_falls():
    pit = Pit("O@", " .", " .").wait(25)
    assert pit.rows() == ["O ", " .", " ."]
    assert pit.wait(25).rows() == ["  ", " .", "O."]


def test_a_digger_holds_up_a_resting_rock_until_it_leaves():
    pit = Pit(".O.", "@..").walk(">").wait(200)
    assert (pit.rows(), pit.digger.lives) == ([".O.", "  ."], 3)
    assert pit.walk(">").wait(50).rows() == [". .", " O "]


def test_stepping_under_a_wobbling_rock_steadies_it():
    pit = Pit("O.", " @").wait(15).walk("<").wait(100)
    assert (pit.rows()[0], pit.digger.lives) == ("O.", 3)


def test_a_falling_rock_crushes_a_digger():
    assert Pit("O", " ", "@").wait(50).digger.lives == 2


def test_a_falling_rock_kills_a_spider():
    pit = Pit("O#@", "S#.").wait(50)
    assert (pit.monsters, pit.digger.score, pit.rows()[1]) == ("", 100, "O#.")


def test_a_falling_rock_breaks_a_robot_open():
    assert Pit("O#@", "1#.").wait(200).monsters == "S"


@pytest.mark.parametrize(
    ("before", "after"),
    [("@O ", "  O"), ("@! ", "  !"), ("@O.", " O."), ("@OO ", " OO "), ("@O*", " O*")],
)
def test_a_rock_is_pushed_only_into_a_gap(before, after):
    assert Pit(before).walk(">").rows() == [after]


def test_a_rock_is_not_pushed_up_or_onto_a_monster():
    assert Pit(" ", "O", "@").walk("^").at() == (0, 2)
    assert Pit("@OS").walk(">").at() == (0, 0)


def test_a_rock_pushed_over_a_pit_drops_in_even_with_the_key_held():
    pit = Pit("@O    ", "### ##").hold(">", 80)
    assert (pit.rows(), pit.at()) == (["      ", "###O##"], (5, 0))


def test_a_red_bomb_falls_and_explodes_where_it_lands():
    pit = Pit(".!..@", ". ...", ". ...", ".#O..", ".....").wait(60)
    assert pit.rows() == [". .. ", "   ..", "   ..", "   ..", "....."]


@pytest.mark.parametrize("explosive", "!^")
def test_a_falling_rock_sets_off_what_it_strikes(explosive):
    assert Pit("O..@", " ...", f"{explosive}...").wait(60).rows() == [" .. ", "  ..", "  .."]


def test_a_mine_stays_in_the_air_and_explodes_when_stepped_on():
    pit = Pit("@^.", "   ").wait(100)
    assert pit.rows()[0] == " ^."
    assert (pit.walk(">").digger.lives, pit.rows()[0]) == (2, "   ")


def test_blasts_spare_treasure_doors_the_exit_and_the_edge():
    assert Pit("*rR", "@^X", "=O#").walk(">").rows() == ["*rR", "  X", "   "]
    pit = Pit("@^").walk(">")
    assert pit.state.tiles.count(b" ") == 2


def test_blasts_chain():
    assert Pit("@^!^..^").walk(">").rows() == ["     .^"]


def test_one_chain_of_blasts_is_one_hit_on_a_robot():
    assert Pit("@^!1", "##!#").walk(">").monsters == "S"


@pytest.mark.parametrize("ground", [" ", ".", "*", "r", "="])
def test_spiders_go_wherever_a_digger_can_and_leave_it_as_it_was(ground):
    pit = Pit(f"@{ground * 3}S")
    pit.until(lambda: pit.digger.lives == 2)
    assert pit.rows() == [f" {ground * 3} "]


@pytest.mark.parametrize("barrier", "#OR")
def test_spiders_are_stopped_by_what_stops_a_digger(barrier):
    assert Pit(f"@ {barrier} S").wait(600).digger.lives == 3


def test_a_spider_comes_through_an_opened_door():
    pit = Pit("@rR     S").walk(">><<")
    assert pit.until(lambda: pit.digger.lives == 2) > 0


def test_a_spider_finds_its_way_round_a_wall():
    pit = Pit("@#S", " # ", " # ", " # ", "   ")
    assert pit.until(lambda: pit.digger.lives == 2) < 500


def test_a_spider_sets_off_a_mine():
    assert Pit("@..#^S").wait(50).monsters == ""


@pytest.mark.parametrize("robot", "12")
def test_robots_keep_to_their_tracks_and_cover_them(robot):
    pit = Pit(f"{robot}==  ", "= =  ", "=== @")
    seen = {pit.wait(1).where(pit.state.monsters[0]) for _ in range(300)}
    assert seen == {(x, y) for x in range(3) for y in range(3)} - {(1, 1)}
    assert pit.monsters == robot


def test_a_robot_kills_a_digger_on_its_track():
    assert Pit("1===", "...@").walk("^").wait(40).digger.lives == 2


def test_a_digger_cannot_slip_through_a_monster():
    for delay in range(12):
        assert Pit("@=======2").wait(delay).hold(">", 64).digger.lives == 2


def test_robots_leave_a_damaged_track_as_spiders():
    pit = Pit("#######O#@", "1=======#.")
    pit.until(lambda: pit.monsters == "S")
    assert pit.where(pit.state.monsters[0]) == (6, 1)


def test_the_timer_costs_a_life_and_three_end_the_game():
    pit = Pit("@*", seconds=2)
    assert pit.until(lambda: pit.digger.lives == 2) == 100
    assert "OUT OF TIME" in pit.text()
    pit.until(pit.game.outcome)
    assert (pit.digger.lives, pit.game.outcome().winners) == (0, ())
    assert "GAME OVER" in pit.text()


def test_giving_up_restores_the_cave_and_timer_but_not_the_treasure():
    pit = Pit("..O...#1=", "@.*rR.#.*", seconds=50).walk(">>>>>").wait(100).tap("G")
    assert pit.digger.lives == 2
    pit.until(lambda: pit.state.phase is Phase.READY)
    assert pit.rows() == ["..O...#==", " ...R.#.*"]
    assert (pit.at(), pit.state.seconds, pit.digger.score) == ((0, 1), 50, 60)
    assert pit.walk(">>>>").at() == (4, 1)


def test_holding_the_give_up_key_costs_one_life():
    assert Pit("@*").hold("G", 600).digger.lives == 2
