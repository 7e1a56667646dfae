import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.errors import BadData, Refused, ZedcadeError
from shared.games.percy import level_store, levelfile
from shared.games.percy.arena import EAST, Level, Start, cell_at, lane
from shared.games.percy.game import GAME
from shared.games.percy.simulation import load_input
from shared.simulation import OWNER
from tests.shared.games.percy.wars import answer, level_of, new_war, poses

ROWS = "..#" + "." * 21 + "\n" + ("." * 24 + "\n") * 13
TEXT = f"""Percy level 1

{ROWS}
dark red: column 1, row 2, east
dark green: column 24, row 14, random
"""
LEVEL = Level((2,), (Start(0, 0, cell_at(0, 1), EAST), Start(1, 0, cell_at(23, 13))))


def test_version_1_is_this_text():
    assert levelfile.write(LEVEL) == TEXT.encode()
    assert levelfile.read(TEXT.encode(), "A.LEV") == LEVEL


@pytest.mark.parametrize(
    "data",
    [
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.replace("\n", " \t\n").encode() + b"\x1a",
        TEXT.upper().rstrip().encode(),
        TEXT.replace("...", "…").replace(" ", "\u00a0").encode(),
        TEXT.replace("...", "…").encode("cp1252"),
        ("; Zoë's\n" + TEXT.replace("east", "east ; at the door")).encode("cp1252"),
    ],
)
def test_a_level_survives_other_editors(data):
    assert levelfile.read(data, "A.LEV") == LEVEL


def test_a_level_in_utf_16_without_its_mark_is_refused_by_name():
    with pytest.raises(BadData, match=r"A\.LEV: .* UTF-16 without a byte-order mark"):
        levelfile.read(TEXT.encode("utf-16-le"), "A.LEV")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a Zedcade level"),
        ("\0\1\2 0 0 1", "not a Zedcade level"),
        (TEXT.replace("level 1", "level 2"), "format 2"),
        (TEXT.replace("..#", "..#."), "line 3: this row has 25 cells"),
        (TEXT.replace("..#", "x.#"), "line 3: 'x' is neither"),
        (TEXT.replace("." * 24 + "\n", "", 1), "13 rows"),
        (TEXT.replace("column 24", "column 25"), "line 19: columns run from 1 to 24"),
        (TEXT.replace("green", "pink"), "'pink' should be red, green, blue or yellow"),
        (TEXT.replace("east", "up"), "'up' should be north"),
        (TEXT + "hello", "line 20: expected"),
        (TEXT + ";" * 20_000, "too large"),
    ],
    ids=lambda value: value[-20:].replace("\0", ""),
)
def test_a_bad_file_is_refused_by_name_with_the_cause(text, cause):
    with pytest.raises(BadData, match=rf"^OLD\.LEV.*{cause}"):
        levelfile.read(text.encode(), "OLD.LEV")


@given(st.integers(0, len(TEXT)), st.integers(0, 30), st.binary(max_size=8))
def test_damage_never_crashes(at, lost, found):
    data = TEXT.encode()[:at] + found + TEXT.encode()[at + lost :]
    try:
        level = levelfile.playable(data, "A.LEV", 2, 1)
    except BadData as error:
        assert str(error).isprintable()
    else:
        assert len(level.starts) == 2


@pytest.mark.parametrize(
    ("level", "fault"),
    [
        (Level(), "there is no start for dark red, dark green"),
        (Level((), (*LEVEL.starts, Start(0, 0, 99))), "dark red has 2 starts"),
        (level_of([(0, 0, "N")] * 2), "dark red and dark green both start at column 1, row 1"),
        (
            level_of([(0, 0, "N"), (5, 5, "N")], [(5, 5)]),
            "dark green starts on a block at column 6, row 6",
        ),
        (
            level_of([(0, 0, "N"), (5, 5, "N")], [(1, 0), (0, 1)]),
            "dark red is walled off from the others",
        ),
    ],
)
def test_an_unplayable_level_is_explained(level, fault):
    assert levelfile.faults(level, 2, 1) == [fault]
    percy = new_war(tanks=1)
    with pytest.raises(Refused, match=rf"BAD\.LEV cannot be played: {fault}"):
        percy.check(OWNER, load_input("bad", level))


def test_only_the_colours_in_play_need_starts():
    assert levelfile.faults(LEVEL, 2, 1) == []
    assert levelfile.faults(LEVEL, 3, 1) == ["there is no start for dark blue"]


def test_a_loaded_level_travels_in_the_input_and_is_proposed():
    percy = new_war(tanks=1)
    answer(percy, load_input("mine", LEVEL))
    assert (percy.awaited(), percy.war.level, percy.war.level_name) == ((OWNER,), LEVEL, "MINE")
    answer(percy, b"N")
    assert (len(percy.war.level.blocks), percy.war.level_name) == (30, "")


def test_a_random_direction_varies_and_a_set_one_does_not():
    wars = [new_war(2, seed, {"level": TEXT.encode()}, tanks=1) for seed in range(12)]
    assert {poses(percy)[0][2] for percy in wars} == {"E"}
    assert {poses(percy)[1][2] for percy in wars} == {"N", "W"}  # The others face the wall.


def test_the_option_brings_the_level_with_the_recipe():
    level_store.save("Mine", LEVEL)
    percy = new_war(content=GAME.gather({"level": "mine"}), level="mine", tanks=1)
    assert (percy.war.level, percy.war.level_name) == (LEVEL, "MINE")
    with pytest.raises(BadData, match="did not come with the match"):
        new_war(level="mine")
    with pytest.raises(Refused, match=r"no level NOPE.*LAZLEVEL"):
        GAME.gather({"level": "nope"})


def test_names_take_any_case_and_the_suffix_is_added(home):
    assert level_store.save("Castle", LEVEL) == home / "levels" / "CASTLE.LEV"
    (home / "levels" / "CASTLE.LEV").rename(home / "levels" / "castle.lev")
    assert level_store.load("cAsTlE") == level_store.load(" castle.Lev ") == LEVEL
    level_store.save("CASTLE", Level())
    assert (level_store.load("castle"), len(list((home / "levels").iterdir()))) == (Level(), 1)


@pytest.mark.parametrize(
    "name", ["", "NINECHARS", "../up", "a/b", "a\\b", "a b", "con", "é", "a\0"]
)
def test_a_bad_name_is_refused(name, home):
    with pytest.raises(ZedcadeError, match="name"):
        level_store.save(name, LEVEL)
    assert not home.exists()


def test_ones_own_level_hides_a_shipped_one_without_harming_it():
    shipped = level_store.load("lazlevel")
    path = level_store.save("lazlevel", LEVEL)
    assert level_store.load("lazlevel") == LEVEL
    path.unlink()
    assert level_store.load("lazlevel") == shipped


def test_the_shipped_levels_suit_every_war():
    assert len(level_store.names()) >= 5
    for level in map(level_store.load, level_store.names()):
        assert levelfile.faults(level) == []
        cells = {start.cell for start in level.starts}
        for start in level.starts:
            assert cells.isdisjoint(lane(start.cell, start.facing, level.blocks))
