import numpy as np

from client.settings import Settings
from client.window.percy import PercyTitle, banner


def title(bench):
    bench.app.push(screen := PercyTitle(bench.app))
    return screen


def test_one_click_starts_a_war_against_a_bot(bench):
    title(bench)
    bench.click("PLAY THE BOTS")
    play = bench.app.top.play
    assert (play.recipe.seats, play.seats, play.recipe.options["deadline"]) == (2, (0,), 0)


def test_info_lists_the_keys(bench):
    title(bench)
    bench.click("INFO")
    assert bench.sees("Space fire") and bench.sees("3rd I K J L O U M")


def test_saved_options_are_there_next_time_and_default_restores_the_originals(benches):
    first = benches()
    original = title(first).plan.options
    first.click("OPTIONS")
    for label in ("PLAYERS", "ARMOUR", "DEPLOYMENT"):
        first.step(label)
    first.click("choose…")
    first.type("maze")
    first.press("RETURN")
    first.click("SAVE AS DEFAULT")
    first.step("BATTLES")
    first.click("EXIT")
    assert first.screen == "PercyTitle"

    second = benches()
    plan = title(second).plan
    changed = {"armour": 4, "deployment": "random", "level": "MAZE"}
    assert (plan.seats, plan.options) == (3, original | changed)
    second.click("OPTIONS")
    second.click("DEFAULT")
    assert (plan.seats, plan.options) == (2, original)


def test_each_general_gives_a_name_and_the_rest_are_bots(bench):
    title(bench)
    bench.click("OPTIONS")
    bench.step("PLAYERS")
    bench.click("PLAY")
    bench.type("Ada")
    bench.click("General Blue")
    bench.type("Zoë")
    bench.click("TO WAR!")
    play = bench.app.top.play
    assert (play.names, play.seats) == (("Ada", "Green bot", "Zoë"), (0, 2))


def test_two_people_play_together_with_keys_of_their_choice(bench):
    title(bench)
    bench.click("PLAY TOGETHER")
    bench.click("Change keys…")
    bench.click("E")
    bench.press("F5", "LCTRL")
    assert bench.sees("F5 is Save") and bench.screen == "Capture"
    bench.press("Z")
    bench.click("Enter")
    bench.press("W")  # The first person's forward, who gets Enter for it.
    bench.press("ESCAPE")
    assert bench.sees("Enter S drive, A D turn, Z fire")
    assert Settings.load().keys["percy2"][4] == "W"
    bench.click("TO WAR!")
    play = bench.app.top.play
    bench.press("Y")
    bench.until(lambda: bench.frame(skip_s=0.1) is not None and {0, 1} <= set(play.awaited))
    bench.press("E", "Z", "RETURN", "W", "I")
    assert [play.drafts[seat].value for seat in (0, 1)] == [b"XF", b"X"]


def test_a_short_set_of_keys_is_ignored_and_the_usual_ones_come_back(bench):
    bench.app.settings.keys |= {"percy1": ["z"], "percy3": [*"1234567"]}
    title(bench)
    bench.click("INFO")
    assert bench.sees("1st W S A D E Q X") and bench.sees("3rd 1 2 3 4 5 6 7")
    bench.click("Change keys…")
    bench.click("Usual keys")
    bench.press("ESCAPE")
    assert bench.sees("3rd I K J L O U M")


def test_the_banner_loops_without_a_jump():
    ticks = sum(film.ticks for film in banner._films())
    assert np.array_equal(banner.banner(ticks - 1).pixels, banner.banner(0).pixels)
    assert not np.array_equal(banner.banner(30).pixels, banner.banner(0).pixels)
