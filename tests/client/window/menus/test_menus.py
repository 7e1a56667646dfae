"""The title, the picker, files and settings."""

import zipfile

import pytest

from client.settings import Settings
from client.window import offline
from client.window.graphics.canvas import Rect
from client.window.menus.settings import report_damage
from client.window.title import Title
from shared import catalogue
from shared.games.percy import level_store
from shared.previews import preview
from shared.simulation import END

SPECTRUM_LISTING = '10 BORDER 2: PAPER 1: CLS\n20 PRINT AT 5,5;"HELLO"\n'


@pytest.fixture
def user(window):
    window.app.push(Title(window.app))
    return window


def playing(window):
    window.wait_for_screen("MatchScreen")
    return window.app.top.play


def test_three_clicks_start_a_game_against_a_bot(user):
    user.click("Play offline")
    user.click("Play")
    user.click("PLAY THE BOTS")
    user.click("TO WAR!")
    play = playing(user)
    assert (play.game.id, play.seats, play.recipe.seats) == ("percy", (0,), 2)
    assert play.recipe.options["deadline"] == 0


def test_results_offer_the_same_match_again(user):
    user.app.settings.name = "Ann"
    user.press("RETURN", "RETURN", "RETURN")
    user.press("RETURN")
    first = playing(user)
    first.command(END, 0)
    user.until(lambda: user.frame(skip_s=0.3) and user.sees("Ann wins!"))
    user.press("RETURN")
    second = playing(user)
    assert (second.names, second.seats, second.outcome) == (first.names, (0,), None)
    assert second.recipe.seed != first.recipe.seed
    assert user.seen()["screens"] == [
        "Title",
        "OfflinePicker",
        "PercyTitle",
        "Generals",
        "MatchScreen",
    ]


@pytest.mark.parametrize("game", catalogue.GAMES, ids=lambda game: game.id)
def test_every_game_has_a_picture_a_line_and_its_options_in_sight(user, game):
    user.click("Play offline")
    while user.app.top.form.game is not game:
        user.press("DOWN")
    assert user.sees(game.blurb)
    if game.id == "percy":
        user.click("Play")
        user.click("OPTIONS")
    for option in game.options_in(game.default_mode):
        assert {option.label, option.label.upper()} & set(user.texts)
    assert preview(game, {}).rgb().std(axis=(0, 1)).any()


def test_options_are_played_and_can_be_saved(user, headless):
    user.app.settings.defaults["digger"] = {"level": 99, "levels": 5, "colour": "red"}
    user.click("Play offline")
    user.click("Diamond Digger")
    for label in ("Bots", "First level"):
        user.step(label)
    user.click("Save options")
    later = headless()
    later.app.push(Title(later.app))
    later.press("RETURN", "DOWN", "DOWN", "RETURN")
    user.click("Play")
    assert playing(user).recipe.seats == 2
    for options in playing(user).recipe.options, playing(later).recipe.options:
        assert (options["level"], options["levels"]) == (2, 5)


def test_saving_options_says_so_if_the_settings_file_is_damaged(user):
    user.app.settings.problem = "line 3 is wrong"
    user.press("RETURN", "DOWN")
    user.click("Save options")
    assert user.sees("not saved, because line 3 is wrong")


def test_a_dropped_rom_is_offered_as_one_and_later_programs_run_on_it(user, tmp_path):
    pytest.importorskip("z80")
    (tmp_path / "mine.rom").write_bytes(b"\xf3\x18\xfe".ljust(16384, b"\xff"))
    (tmp_path / "tune.bas").write_text("10 SOUND 1,1:MODE(1)\n20 COLOR 2:SET(1,1)\n")
    user.drop(tmp_path / "mine.rom")
    user.click("Use it as the ROM")
    assert user.sees("ROM yours")
    user.drop(tmp_path / "tune.bas")
    user.wait_for("never reaches a READY prompt")  # So it was this ROM, an endless loop, that ran.


def test_a_dropped_level_opens_in_the_editor_and_a_foreign_one_is_refused(user, tmp_path):
    (tmp_path / "OLD.LEV").write_bytes(bytes(range(200)))
    user.drop(tmp_path / "OLD.LEV")
    assert user.sees("OLD.LEV") and "Editor" not in user.seen()["screens"]
    user.press("RETURN")
    user.drop(level_store.SHIPPED / "MAZE.LEV")
    assert user.app.top.drawing.level == level_store.load("maze")


def test_the_file_picker_walks_folders_and_plays_a_file(user, tmp_path):
    (folder := tmp_path / "games").mkdir()
    (folder / "aaa.jpg").write_bytes(b"\xff\xd8\xff\xe0" + bytes(99))
    (folder / "hello.bas").write_text(SPECTRUM_LISTING)
    user.app.settings.folder = str(tmp_path.parent)
    user.click("Open a file…")
    user.wait_for(tmp_path.parent.name)
    user.clipboard = f'"{tmp_path}"'
    user.press("LCTRL+V")
    user.press("RETURN")
    user.click("games")
    user.click("aaa.jpg")
    user.wait_for("That file cannot be played")
    user.press("RETURN", "BACKSPACE")
    user.until(lambda: user.sees("games folder"))
    user.press("RETURN")
    user.wait_for("hello.bas")
    user.press("RETURN")
    assert (playing(user).game.id, playing(user).title) == ("spectrum", "hello")
    assert Settings.load().folder == str(folder)


def test_typing_a_path_in_the_file_picker_needs_no_click_first(user, tmp_path):
    (tmp_path / "hello.bas").write_text(SPECTRUM_LISTING)
    user.app.settings.folder = str(tmp_path)
    user.click("Open a file…")
    user.wait_for("hello.bas")
    user.type((tmp_path / "hello.bas").as_posix().removeprefix(tmp_path.drive))
    assert user.app.top.field.text.endswith("/hello.bas")
    user.press("RETURN")
    assert playing(user).title == "hello"


def test_a_dropped_zip_asks_which_program_and_which_machine(user, tmp_path):
    with zipfile.ZipFile(tmp_path / "two.zip", "w") as archive:
        archive.writestr("one.bas", SPECTRUM_LISTING)
        archive.writestr("plain.bas", '10 PRINT "HELLO"\n20 PRINT 2\n')
    user.drop(tmp_path / "two.zip")
    user.click("plain.bas")
    user.wait_for("Which computer?")
    user.click("ZX Spectrum")
    assert (playing(user).game.id, playing(user).title) == ("spectrum", "plain")


def test_the_computer_for_a_listing_is_asked_once_and_can_be_changed(user, tmp_path):
    (listing := tmp_path / "plain.bas").write_text("10 PRINT 2\n")
    user.drop(listing)
    user.click("ZX Spectrum")
    playing(user)
    user.app.top.close()
    user.click("Run it on the VZ200")
    assert playing(user).game.id == "vz200"
    user.app.top.close()
    user.drop(listing)
    assert playing(user).game.id == "vz200"


@pytest.mark.parametrize("browsing", [True, False], ids=["file browser", "menu"])
def test_several_files_are_one_program_and_another_goes_in_while_it_runs(user, tmp_path, browsing):
    paths = [tmp_path / f"part {number}.bas" for number in (1, 2, 3)]
    for path, text in zip(paths, ("10 CRUN", "10 CRUN", '10 PRINT"THIRD"'), strict=True):
        path.write_text(text)
    user.drop(*paths[:2])
    user.click("part 2.bas")
    machine = playing(user).simulation
    user.wait_for("not on the tape")
    user.press("ESCAPE")
    if browsing:
        user.click("Put in a tape or disk…")
    user.drop(paths[2])
    user.wait_for("part 3 is in")
    assert user.screen == "MatchScreen"
    user.until(lambda: user.seen() and "THIRD" in "".join(machine.report()["screen"]))


@pytest.mark.parametrize("name", ["missing.tap", ".", "broken.zcr"])
def test_a_file_that_cannot_be_read_is_explained(user, tmp_path, name):
    (tmp_path / "broken.zcr").write_bytes(b"nothing of the kind")
    user.drop(tmp_path / name)
    user.until(lambda: user.sees("Cannot read") or user.sees("broken.zcr"))
    user.until(lambda: user.sees("OK"))


def test_a_file_that_is_no_rom_is_refused_as_one(user, tmp_path):
    (tmp_path / "short.rom").write_bytes(bytes(5))
    user.click("Play offline")
    user.click("VZ200")
    user.click("choose…")
    user.drop(tmp_path / "short.rom")
    assert user.seen()["screens"][-2:] == ["FileBrowser", "Dialog"] and user.sees("ROM")
    user.press("RETURN", "ESCAPE")
    user.click("Play")
    assert playing(user).recipe.content == {}


def test_a_dropped_save_goes_on(user, tmp_path):
    user.press("RETURN", "RETURN", "RETURN")
    user.press("RETURN")
    first = playing(user)
    first.save(tmp_path / "war.zcr")
    user.app.close_above(user.app.screens[0])
    user.drop(tmp_path / "war.zcr")
    assert playing(user).recipe == first.recipe


def test_the_picker_lists_the_saves_of_every_game_once_there_are_any(user):
    user.press("RETURN", "DOWN", "DOWN")
    assert not user.sees("Saved games")
    user.press("RETURN", "F5")
    first = playing(user)
    user.app.close_above(user.app.screens[0])
    user.press("RETURN")
    user.click("Saved games…")
    user.click("DIAMOND DIGGER")
    assert playing(user) is not first and playing(user).recipe == first.recipe


def test_diggers_help_explains_every_power_up(headless):
    window = headless(size=(1080, 1920))  # Tall enough to need no scrolling.
    offline.play(window.app, catalogue.find("digger").recipe())
    window.press("F1")
    manual = "Bulldozer Crossbow Dynamite Freeze Hourglass Invulnerability Punch Rod Speed Teleport"
    assert all(window.sees(f"{name[0]} {name}") for name in [*manual.split(), "Wand"])


def test_settings_are_saved_as_they_change(user):
    user.click("Settings")
    user.press("RETURN")
    user.type(" Zoë ")
    user.press("RETURN", "DOWN", "LEFT", "DOWN", "DOWN", "SPACE", "DOWN", "RIGHT")
    saved = Settings.load()
    assert (saved.name, saved.volume, saved.scan_lines, saved.full_screen) == (
        "Zoë",
        60,
        True,
        True,
    )
    assert user.full_screen
    user.click("Keys and gamepads…")
    assert user.screen == "KeysScreen"


def test_a_damaged_settings_file_is_reported(headless, home):
    home.mkdir()
    (home / "settings.toml").write_text("volume = loud")
    window = headless()
    window.app.push(Title(window.app))
    report_damage(window.app)
    assert window.sees("line 1")
    window.click("Start afresh")
    assert (home / "settings-damaged-1.toml").read_text() == "volume = loud"


@pytest.mark.parametrize("size", [(800, 600), (1366, 768), (1920, 1080), (1080, 1920)])
@pytest.mark.parametrize("entry", [None, "Play offline", "Host a", "Join a", "Settings"])
def test_no_text_leaves_the_window_or_lies_on_other_text(headless, size, entry):
    window = headless(size=size)
    window.app.push(Title(window.app))
    if entry:
        window.click(entry)
    areas = [area for _, area in window.seen()["texts"]]
    assert len(areas) >= 5
    for index, area in enumerate(areas):
        assert area.overlap(Rect(0, 0, *size)) == area
        assert not any(min(area.overlap(other)[2:]) for other in areas[:index])


def test_a_program_that_came_with_no_disk_is_offered_no_next_one(user, tmp_path):
    (listing := tmp_path / "alone.bas").write_text("10 CLS:A=RND(6)")
    user.drop(listing)
    playing(user)
    user.press("ESCAPE")
    assert user.sees("Reset the machine") and not user.sees("next disk")


def test_a_spectrum_with_no_tape_is_offered_one_and_no_way_to_wind_it(user):
    offline.play(user.app, catalogue.find("spectrum").recipe())
    playing(user)
    user.press("ESCAPE")
    assert user.sees("Put in a tape") and not user.sees("the tape")
