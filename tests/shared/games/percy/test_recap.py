"""The last round in words, names that can be drawn, and levels for small wars."""

import pytest

from shared.errors import BadData
from shared.games.percy import levelfile
from shared.games.percy.arena import EAST, NORTH, Level, Start, cell_at
from shared.games.percy.battle import Tank
from shared.games.percy.panel import name_of
from shared.games.percy.recap import recap
from shared.games.percy.war import War, play_round
from shared.simulation import View


def test_a_round_is_told_with_its_hits_misses_and_blocked_moves():
    tanks = Tank(0, 0, cell_at(0, 0), EAST, 3), Tank(1, 0, cell_at(5, 0), NORTH, 2)
    fought = play_round(War(1, (0, 0), "orders", tanks=tanks), (b"WXWX", b"FXF"))
    summary, initiative, *rest = recap(fought, ("Ann", ""))
    assert summary == "Round 1: Green lost 1 tank."
    assert initiative in ("Initiative: Ann, Green.", "Initiative: Green, Ann.")
    assert rest == [
        "Order 2: Ann hit Green's tank, leaving it 1 armour.",
        "Order 4: Ann destroyed Green's tank.",
        "Green's tank was blocked at order 1, 3 and missed at order 2.",
        "Ann won the battle.",
    ]


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("Zoë", "Zoë"),
        ("Ann 李", "Ann"),
        ("Ann😀", "Ann"),
        ("李 2", "Red"),
        ("Bo李", "Red"),
        ("7", "7"),
    ],
)
def test_no_name_is_drawn_with_boxes(name, drawn):
    assert name_of(View(names=(name,)), 0) == drawn


def test_a_level_that_is_too_small_for_a_war_says_what_it_has_room_for():
    level = Level((), (Start(0, 0, 0, None), Start(1, 0, 30, None)))
    with pytest.raises(BadData, match="room for 2 players with 1 tank each"):
        levelfile.playable(levelfile.write(level), "DUEL.LEV", 4, 2)
