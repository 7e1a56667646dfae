import numpy as np

from client.settings import Settings
from client.window.percy import PercyTitle, banner


def title(window):
    window.app.push(screen := PercyTitle(window.app))
    return screen


def test_one_click_starts_a_war_against_a_bot(window):
    title(window)
    window.click("PLAY THE BOTS")
    window.click("TO WAR!")
    play = window.app.top.play
    assert (play.recipe.seats, play.seats, play.recipe.options["deadline"]) == (2, (0,), 0)


def test_info_lists_the_keys(window):
    title(window)
    window.click("INFO")
    assert window.sees("Space fire") and window.sees("3rd I K J L O U M")


def test_saved_options_are_there_next_time_and_default_restores_the_originals(headless):
    first = headless()
    original = title(first).form.options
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

    second = headless()
    plan = title(second).form
    changed = {"armour": 4, "deployment": "random", "level": "MAZE"}
    assert (plan.seats, plan.options) == (3, original | changed)
    second.click("OPTIONS")
    second.click("DEFAULT")
    assert (plan.seats, plan.options) == (2, original)


def test_each_general_gives_a_name_and_the_rest_are_bots(window):
    title(window)
    window.click("OPTIONS")
    window.step("PLAYERS")
    window.click("PLAY")
    window.type("Ada")
    window.click("General Blue")
    window.type("Zoë")
    window.click("TO WAR!")
    play = window.app.top.play
    assert (play.names, play.seats) == (("Ada", "Green bot", "Zoë"), (0, 2))


def test_two_people_play_together_with_keys_of_their_choice(window):
    title(window)
    window.click("PLAY TOGETHER")
    window.click("Change keys…")
    window.click("E")
    window.press("F5", "LCTRL")
    assert window.sees("F5 is Save") and window.screen == "Capture"
    window.press("Z")
    window.click("Enter")
    window.press("W")  # The first person's forward, who gets Enter for it.
    window.press("ESCAPE")
    assert window.sees("Enter S drive, A D turn, Z fire")
    assert Settings.load().keys["percy2"][4] == "W"
    window.click("TO WAR!")
    play = window.app.top.play
    window.press("Y")
    window.until(lambda: window.frame(skip_s=0.1) is not None and {0, 1} <= set(play.awaited))
    window.press("E", "Z", "RETURN", "W", "I")
    assert [play.drafts[seat].value for seat in (0, 1)] == [b"XF", b"X"]


def test_a_short_set_of_keys_is_ignored_and_the_usual_ones_come_back(window):
    window.app.settings.keys |= {"percy1": ["z"], "percy3": [*"1234567"]}
    title(window)
    window.click("INFO")
    assert window.sees("1st W S A D E Q X") and window.sees("3rd 1 2 3 4 5 6 7")
    window.click("Change keys…")
    window.click("Usual keys")
    window.press("ESCAPE")
    assert window.sees("3rd I K J L O U M")


def test_the_banner_loops_without_a_jump():
    ticks = sum(film.ticks for film in banner._films())
    assert np.array_equal(banner.banner(ticks - 1).pixels, banner.banner(0).pixels)
    assert not np.array_equal(banner.banner(30).pixels, banner.banner(0).pixels)


def test_playing_the_bots_asks_for_a_name_and_their_strength(window):
    window.app.push(PercyTitle(window.app))
    window.click("PLAY THE BOTS")
    window.type("Ada")
    window.step("BOTS")
    window.click("TO WAR!")
    play = window.app.top.play
    assert (play.names[0], play.recipe.options["bots"]) == ("Ada", "hard")
    assert window.app.settings.name == "Ada"
