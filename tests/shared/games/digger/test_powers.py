"""The eleven power-ups and their general rules, as the manual has them."""

import pytest

from shared.games.digger import grid
from shared.games.digger.canvas import FLASH
from shared.games.digger.state import Phase
from tests.shared.games.digger.caves import Pit

LETTERS = "BCDFHIPRSTW"
SEEDS = range(12)


def flashing(pit):
    """The letters that flash on the line under the title."""
    canvas = pit.canvas()
    cells = zip(canvas.rows()[22], canvas.attributes[22], strict=True)
    return "".join(symbol for symbol, attribute in cells if attribute & FLASH).replace(" ", "")


def prizes(pit):
    return "".join(pit.rows()).count("?")


@pytest.mark.parametrize("seed", SEEDS)
def test_a_power_up_lies_where_a_digger_can_walk_and_blocks_any_other(seed):
    pit = Pit("@..R...#...", prizes=True, seed=seed)
    pit.until(lambda: prizes(pit))
    laid = pit.rows()
    assert laid[0].index("?") < 3
    assert pit.wait(700).rows() == laid


def test_a_power_up_outlasts_a_blast_and_a_lost_life():
    pit = Pit("@.", "^#", prizes=True)
    pit.until(lambda: prizes(pit))
    pit.walk("v").until(lambda: pit.state.phase is Phase.READY)
    assert pit.rows() == [" ?", "^#"]


def test_all_eleven_turn_up_and_can_be_carried_together():
    pit = Pit("@.", prizes=True, seconds=999)
    for _ in LETTERS:
        pit.until(lambda: prizes(pit))
        pit.walk("><")
    assert "".join(sorted(pit.digger.carried)) == LETTERS
    assert pit.canvas().rows()[22].replace(" ", "") == LETTERS


def test_a_letter_does_nothing_without_the_select_key():
    assert Pit("@", carried="H").tap("H").digger.power is None


def test_the_select_key_is_a_toggle_and_the_options_flash():
    pit = Pit("@", carried="HB")
    assert [flashing(pit), flashing(pit.tap("1")), flashing(pit.tap("1"))] == ["", "BH", ""]
    assert pit.tap("H").digger.power is None


def test_what_is_not_carried_cannot_be_chosen():
    pit = Pit("@", carried="H").use("S")
    assert pit.digger.power is None
    assert pit.tap("H").digger.using("H")


@pytest.mark.parametrize("letter", LETTERS)
def test_each_is_used_once_flashes_while_in_effect_and_can_be_stopped(letter):
    pit = Pit("@O   " if letter == "P" else "@    ", "**#S#", carried=letter * 2).use(letter)
    assert (flashing(pit), pit.digger.carried) == (letter, letter)
    assert (flashing(pit.tap("1")), pit.digger.power) == ("", None)


def test_only_one_is_in_use_at_a_time():
    pit = Pit("@", carried="HS").use("H").tap("S")
    assert (pit.digger.using("H"), pit.digger.carried) == (True, "S")


def test_fire_uses_the_newest_and_stops_it():
    pit = Pit("@", carried="SH").tap("!")
    assert pit.digger.using("H")
    assert (pit.tap("!").digger.power, pit.digger.carried) == (None, "S")


@pytest.mark.parametrize(("key", "arrow"), ["<←", "v↓", "^↑", ">→"])
@pytest.mark.parametrize("letter", "BCF")
def test_ranged_ones_are_an_arrow_that_goes_the_way_of_the_heading(letter, key, arrow):
    rows = [" " * 9] * 4
    pit = Pit(*rows, "    @    ", *rows, carried=letter).walk(key).use(letter).wait(4)
    (x, y), (far_x, far_y) = pit.at(), pit.where(pit.digger.power)
    assert (far_x - x) * (x - 4) + (far_y - y) * (y - 4) > 0
    assert pit.text().count(arrow) == 2


@pytest.mark.parametrize("letter", "BCF")
@pytest.mark.parametrize(("key", "stops"), [*((k, True) for k in "1GZH"), ("8", False)])
def test_any_key_but_a_direction_stops_a_ranged_one(letter, key, stops):
    pit = Pit("@" + " " * 20, carried=letter).use(letter).tap(key)
    assert (pit.digger.power is None, pit.digger.lives) == (stops, 3)


@pytest.mark.parametrize("letter", "CF")
def test_only_the_bulldozer_is_steered(letter):
    pit = Pit("@" + " " * 9, " " * 10, carried=letter).use(letter).walk("v")
    assert (pit.where(pit.digger.power)[1], pit.at()) == (0, (0, 1))


@pytest.mark.parametrize("letter", "HSF")
def test_timed_ones_last_a_random_time(letter):
    def lasts(seed):
        pit = Pit("@ 1", carried=letter, seed=seed).use(letter)
        return pit.until(lambda: not pit.digger.power)

    times = {lasts(seed) for seed in range(5)}
    assert len(times) > 2 and min(times) >= 8 * 50 - 2 and max(times) <= 16 * 50


@pytest.mark.parametrize("explosive", "!^")
@pytest.mark.parametrize("letter", "BCFW")
def test_offensive_ones_set_off_what_is_in_their_line(letter, explosive):
    pit = Pit(f"@  {explosive}  *#1", carried=letter).use(letter).wait(40)
    assert explosive not in pit.rows()[0]
    assert pit.digger.lives == 3


@pytest.mark.parametrize("explosive", "!^")
def test_so_do_a_punch_and_dynamite(explosive):
    assert Pit(f"@{explosive}.", carried="P").use("P").rows() == ["   "]
    pit = Pit(f"{explosive}@      ", carried="D").use("D").hold(">", 180)
    assert explosive not in pit.rows()[0]


def test_the_bulldozer_drives_through_anything_while_the_digger_stays():
    pit = Pit("@.#O=#S#1#.", carried="B").use("B").wait(90)
    assert (pit.rows(), pit.at()) == ([" " * 11], (0, 0))
    assert (pit.monsters, pit.digger.power) == ("S", None)


@pytest.mark.parametrize("obstacle", "*rRX")
def test_the_bulldozer_stops_at_treasure_doors_and_the_exit(obstacle):
    pit = Pit(f"@.{obstacle}.", carried="B").use("B").wait(20)
    assert (pit.rows(), pit.digger.power) == ([f"  {obstacle}."], None)


def test_the_bulldozer_is_steered():
    pit = Pit("@###", "####", "####", carried="B").use("B").wait(8).tap("6").wait(60)
    assert (pit.rows(), pit.at()) == (["   #", "## #", "## #"], (0, 0))


def test_the_bulldozer_runs_out_of_fuel():
    pits = [Pit("@" + "#" * 29, carried="B", seed=seed).use("B").wait(220) for seed in range(5)]
    left = {pit.rows()[0].count("#") for pit in pits}
    assert len(left) > 1 and min(left) >= 29 - 24 and max(left) <= 29 - 12


@pytest.mark.parametrize(
    ("row", "left"), [("@     S", ""), ("@     1", "S"), ("@    S #S", "S"), ("@    .1", "1")]
)
def test_the_crossbow_shoots_one_monster_in_clear_sight(row, left):
    assert Pit(row, carried="C").use("C").wait(30).monsters == left


def test_a_bolt_never_passes_through_an_oncoming_monster():
    for delay in range(16):
        assert Pit("@         S", carried="C").wait(delay).use("C").wait(35).monsters == ""


def test_a_frozen_monster_is_still_and_harmless_until_it_thaws():
    pit = Pit("@   S ", carried="F").use("F").wait(20)
    spot = pit.where(pit.state.monsters[0])
    pit.walk(">>>>><<<<<").wait(200)
    assert (pit.where(pit.state.monsters[0]), pit.digger.lives) == (spot, 3)
    pit.until(lambda: pit.digger.lives == 2)


def test_the_select_key_thaws_a_monster():
    pit = Pit("@   S", carried="F").use("F").wait(20).tap("1")
    assert pit.until(lambda: pit.digger.lives == 2) < 300


def test_freeze_needs_a_clear_line():
    assert Pit("@ . 1", carried="F").use("F").wait(20).digger.power is None


def test_dynamite_has_a_random_fuse_and_radius():
    fuses, radii = set(), set()
    for seed in SEEDS:
        pit = Pit("####@      ", carried="D", seed=seed).use("D").hold(">", 50)
        fuses.add(pit.until(lambda pit=pit: not pit.digger.power))
        radii.add(4 - pit.rows()[0].count("#"))
        assert pit.digger.lives == 3
    assert len(fuses) > 5 and radii == {1, 2, 3}


def test_dynamite_blows_up_a_digger_who_stays_unless_it_is_put_out():
    assert Pit("@.", carried="D").use("D").wait(180).digger.lives == 2
    assert Pit("@.", carried="D").use("D").tap("1").wait(180).rows() == [" ."]


@pytest.mark.parametrize(("letter", "seconds"), [("H", 0), ("S", 3), ("I", 6)])
def test_the_hourglass_stops_the_timer_and_speed_halves_it(letter, seconds):
    pit = Pit("@", carried=letter).use(letter)
    assert pit.state.seconds - pit.wait(300).state.seconds == seconds


def test_speed_doubles_the_diggers():
    assert Pit("@" + "." * 12, carried="S").use("S").hold(">", 40).at() == (10, 0)


@pytest.mark.parametrize("rows", [("@  S",), ("@=1",), ("O", " ", "@"), ("@^!",)])
def test_invulnerability_survives_one_blow_and_destroys_what_dealt_it(rows):
    pit = Pit(*rows, carried="I").use("I").walk(">")
    pit.until(lambda: not pit.digger.power)
    assert (pit.wait(50).digger.lives, pit.monsters) == (3, "")
    assert "O" not in "".join(pit.rows())


def test_invulnerability_is_neither_automatic_nor_good_twice():
    assert Pit("@^", carried="I").walk(">").digger.lives == 2
    assert Pit("@^    ^", carried="I").use("I").walk(">>>>>>").digger.lives == 2


@pytest.mark.parametrize(
    ("before", "after"),
    [("@##", "  #"), ("@OO", "  O"), ("@ #", "  #"), ("@R#", " R#"), ("@*#", " *#"), ("#@", "# ")],
)
def test_a_punch_knocks_out_the_adjacent_wall_or_rock(before, after):
    assert Pit(before, carried="P").use("P").wait(20).rows() == [after]


@pytest.mark.parametrize(("before", "after"), [("*##@#r", "*## # "), ("*#@##r", " # ##r")])
def test_the_rod_takes_the_nearest_treasure_through_anything(before, after):
    assert Pit(before, carried="R").use("R").rows() == [after]


def test_teleport_goes_to_a_diamond_then_a_key_then_the_exit():
    pit = Pit("@#r#X#*", carried="TTT")
    assert [pit.use("T").wait(30).at() for _ in range(3)] == [(6, 0), (2, 0), (4, 0)]
    assert pit.state.phase is Phase.CLEARED


def test_teleport_picks_its_diamond_at_random():
    spots = {Pit("@#*#*#*", carried="T", seed=seed).use("T").at() for seed in SEEDS}
    assert spots == {(2, 0), (4, 0), (6, 0)}


@pytest.mark.parametrize(("row", "left"), [("1###@#S", "1"), ("1#@###S", "SS")])
def test_the_wand_zaps_the_nearest_monster_through_anything(row, left):
    assert Pit(row, carried="W").use("W").monsters == left


@pytest.mark.parametrize("letter", "RW")
def test_a_rod_or_wand_with_no_target_is_not_wasted(letter):
    assert Pit("@X", carried=letter).use(letter).digger.carried == letter


def test_death_ends_the_one_in_use_and_keeps_the_rest():
    pit = Pit("@^", carried="HP").use("H").walk(">")
    assert (pit.digger.power, pit.digger.carried) == (None, "P")
    assert grid.MINE not in pit.state.tiles
