import codecs
import tomllib

import pytest

from client.settings import Settings
from shared.errors import ZedcadeError

# As the first release writes it. Every later one must read this.
FIRST_RELEASE = """\
version = 1
name = "Zoë"
volume = 30
muted = true
scan_lines = true
full_screen = true
recent = ["192.168.1.20:8048"]
port = 9000
folder = "/games"

[keys]
fire = ["LCTRL"]

[sticks]
spectrum = ["Q", "A", "O", "P", "M"]

[defaults]
percy = { armour = 5, deployment = "random" }
"""


@pytest.fixture
def file(home):
    home.mkdir()
    return home / "settings.toml"


@pytest.mark.parametrize(
    "data",
    [
        FIRST_RELEASE.encode(),
        FIRST_RELEASE.replace("\n", "\r\n").encode(),
        codecs.BOM_UTF8 + FIRST_RELEASE.encode(),
        FIRST_RELEASE.encode("utf-16"),
        FIRST_RELEASE.encode("cp1252"),
    ],
    ids=["plain", "crlf", "bom", "utf-16", "ansi"],
)
def test_reads_the_first_release_as_any_editor_saves_it(file, data):
    file.write_bytes(data)
    settings = Settings.load()
    assert settings.problem == ""
    assert (settings.name, settings.volume, settings.port) == ("Zoë", 30, 9000)
    assert settings.muted and settings.scan_lines and settings.full_screen
    assert (settings.recent, settings.folder) == (["192.168.1.20:8048"], "/games")
    assert settings.keys == {"fire": ["LCTRL"]}
    assert settings.sticks == {"spectrum": list("QAOPM")}
    assert settings.defaults == {"percy": {"armour": 5, "deployment": "random"}}


def test_a_new_file_is_commented_and_versioned(file):
    settings = Settings.load()
    settings.name = 'A "quoted" \\ #name'
    settings.keys["fire"] = ["'", "\\"]
    settings.defaults["percy"] = {"armour": 5}
    settings.save()
    text = file.read_text()
    assert "# Loudness" in text
    assert tomllib.loads(text)["version"] == 1
    assert Settings.load() == settings


def test_saving_keeps_comments_and_another_windows_changes(file):
    file.write_text("# Mine.\n" + FIRST_RELEASE.replace("30", "30  # The baby sleeps."))
    one, other = Settings.load(), Settings.load()
    one.volume = 10
    del one.keys["fire"]
    one.save()
    other.defaults["percy"]["armour"] = 9
    other.save()
    assert "# Mine." in file.read_text()
    assert "volume = 10  # The baby sleeps." in file.read_text()
    both = Settings.load()
    assert (both.volume, both.keys, both.defaults["percy"]["armour"]) == (10, {}, 9)


def test_a_setting_added_to_a_short_file_stays_out_of_its_tables(file):
    file.write_text('[keys]\nfire = ["Z"]')
    settings = Settings.load()
    settings.volume = 20
    settings.save()
    assert tomllib.loads(file.read_text()) == {"version": 1, "volume": 20, "keys": {"fire": ["Z"]}}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("volume = = 3", "line 1"),
        ("volume = 3\nvolume = 4", "volume"),
        ('volume = "loud"', "volume"),
        ("volume = 101", "100"),
        ("volum = 10", "volum"),
        ("[keys]\nfire = 3", "keys"),
        ("recent = " + "[" * 5000, "not valid TOML"),
        ("\0\1\2", "not valid TOML"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_damaged_file_is_reported_and_left_alone(file, text, named):
    file.write_text(text)
    settings = Settings.load()
    assert named in settings.problem and str(file) in settings.problem
    assert settings.volume == 70
    settings.name = "Ann"
    settings.save()
    assert file.read_text() == text


def test_starting_afresh_keeps_the_damaged_file_and_its_good_values(file):
    for count, text in enumerate(['name = "Ann"\nvolume = -1', 'name = "Ann"\nmuted = 3'], 1):
        file.write_text(text)
        kept = Settings.load().set_aside()
        assert (kept.name, kept.read_text()) == (f"settings-damaged-{count}.toml", text)
        assert (Settings.load().name, Settings.load().problem) == ("Ann", "")


def test_a_file_damaged_after_loading_is_not_overwritten(file):
    settings = Settings.load()
    file.write_text("name = ")
    settings.volume = 0
    with pytest.raises(ZedcadeError, match="not valid TOML"):
        settings.save()
    assert file.read_text() == "name = "


def test_a_later_releases_settings_are_kept(file):
    file.write_text('version = 2\ntheme = "green"\n')
    settings = Settings.load()
    settings.muted = True
    settings.save()
    assert tomllib.loads(file.read_text()) == {"version": 2, "theme": "green", "muted": True}


def test_recent_servers_are_few_and_newest_first():
    settings = Settings.load()
    for number in (*range(12), 7):
        settings.remember_server(f"h{number}")
    assert settings.recent == [f"h{number}" for number in (7, 11, 10, 9, 8, 6, 5, 4)]
