"""Races on a program with a profile."""

import pytest
from msgspec import structs

from shared import catalogue
from shared.profiles.profile import GameOver, Number, Profile, Start, fingerprint
from shared.profiles.scored import with_profile
from shared.wire.records import Setup
from shared.wire.requests import Beat, Create, Join, Ready
from shared.wire.requests import Start as StartMatch
from tests.shared.profiles.programs import BASIC, recipe_of

VZ200 = catalogue.find("vz200")
RECIPE = recipe_of(BASIC["vz200"].encode(), "vz200", mode="race")
PROFILE = Profile(
    1,
    "vz200",
    fingerprint(RECIPE),
    "Keys",
    score=Number("variable", name="SC"),
    over=GameOver(text="GAME OVER", row=6),
    start=Start(50, ((20, 30, "Q"),)),  # So everyone starts with 35.
)


def tap(world, players, texts):
    for keys in zip(*(text.ljust(8) for text in texts), strict=True):
        for held in keys, " " * len(keys):
            for player, key in zip(players, held, strict=True):
                player.play.press(player.seat, VZ200.controls.keys.get(key, 0))
            world.run(0.3)
    world.until(lambda: players[0].room.state == "finished")
    world.run(0.1)
    return players[0].room.outcome


def race(world, *texts, **changes):
    content = with_profile(VZ200, RECIPE, structs.replace(PROFILE, **changes)).content
    owner, *others = players = [world.connect(f"P{n}") for n in range(len(texts))]
    assert not owner.ask(Create(Setup("vz200", "race", len(texts), files=owner.offer(content))))
    world.until(lambda: owner.room)
    for player in others:
        player.ask(Join(owner.room.id)), player.ask(Ready())
    assert not owner.ask(StartMatch(True))
    world.until(lambda: all(player.play for player in players))
    outcome = tap(world, players, texts)
    assert world.verified(owner.play.match) == owner.play.timeline.digest()
    return outcome


@pytest.mark.parametrize(
    ("changes", "points", "places", "measure", "leaders"),
    [
        ({}, [140, 105, 35], (1, 2, 3), "High score", ["P0", "P1", "P2"]),
        ({"wins": "lowest"}, [140, 105, 35], (3, 2, 1), "Lowest score", ["P2", "P1", "P0"]),
        (
            {"wins": "fastest", "target": 100},
            [105, 105, 35],
            (2, 1, 3),
            "Fewest seconds",
            ["P1", "P0"],
        ),
    ],
)
def test_it_ends_by_itself_and_has_a_board(world, changes, points, places, measure, leaders):
    outcome = race(world, "WQQQWW", "QQWWW", "WWW", **changes)
    assert ([score.points for score in outcome.scores], outcome.places) == (points, places)
    (board,) = world.server.boards()
    assert (board.title, board.measure) == ("Keys", measure)
    assert [leader.name for leader in board.leaders] == leaders


def test_a_changed_profile_starts_a_new_board_and_a_ghost_stays_on_its_own(world):
    race(world, "QWWW")
    rival = world.connect("Rival")
    rival.ask(Beat(world.server.boards()[0].leaders[0].match, 0)), world.run(0.5)
    rival.ask(StartMatch(True))
    assert [score.points for score in tap(world, [rival], ["QQWWW"]).scores] == [105, 70]
    assert len(world.server.boards()) == 1
    race(world, "WWW", start=Start(60, PROFILE.start.keys))
    assert len({board.variant for board in world.server.boards()}) == 2


def test_the_server_refuses_a_profile_of_another_program(world):
    ada = world.connect("Ada")
    other = structs.replace(PROFILE, program="0" * 64, start=None)
    files = ada.offer(RECIPE.content | {"profile": other.written()})
    ada.send(Create(Setup("vz200", "race", files=files)))
    world.run(0.5)
    assert "not the same file" in ada.notices[-1].text
