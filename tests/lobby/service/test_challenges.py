"""Beat this. A ghost must do what the match that it comes from did."""

import pytest

from lobby.rooms import views
from shared.codec import pack
from shared.ghost import Ghost
from shared.race import Race
from shared.simulation import Score
from shared.wire.records import Setup
from shared.wire.requests import Beat, Command, Configure, Create, Join, Leaders, Leave, Sit, Start


def race_of(world, client):
    race = world.running(client).timeline.simulation
    assert isinstance(race, Race)
    return race


def best(world):
    return world.server.boards()[0].leaders[0]


def beat(world, match, seat, name="Rival"):
    rival = world.connect(name)
    assert not rival.ask(Beat(match, seat))
    world.until(lambda: rival.room and rival.progress is None)
    assert not rival.ask(Start(True))
    return rival


def test_a_ghost_repeats_a_run_whose_racer_was_away_and_whose_machine_was_reset(world):
    players = world.match("tally", mode="race", length=400)
    run = race_of(world, players[0]).lanes[1]
    players[1].pilot_on = True
    world.run(1)
    players[1].frozen = True
    world.run(2)
    players[0].ask(Command("reset"))
    world.run(0.5)
    players[1].frozen = False
    world.finish(players)
    match = players[0].play.match
    rival = beat(world, match, 1)
    ghost = race_of(world, rival).ghost
    assert [(place.name, place.ghost) for place in rival.room.seats] == [
        ("Rival", False),
        ("P1's ghost", True),
    ]
    world.until(lambda: rival.room.state == "finished")
    assert ghost._game.snapshot() == run.snapshot()
    assert rival.room.outcome.winners == (1,) and world.verified(rival.play.match)


@pytest.mark.parametrize(("mode", "players"), [("shared", 1), ("shared", 2), ("race", 2)])
def test_a_digger_ghost_scores_what_its_run_did(world, mode, players):
    diggers = world.match("digger", players, mode=mode)
    for digger in diggers:
        digger.pilot_on = True
    world.run(8)
    diggers[0].ask(Command("end"))
    world.run(0.2)
    leader = best(world)
    assert leader.value > 0 and leader.match == diggers[0].play.match
    rival = beat(world, leader.match, leader.seat)
    ghost = race_of(world, rival).ghost
    world.until(ghost.outcome)
    assert ghost.scores()[0].points == leader.value


def test_a_better_run_goes_on_the_same_board_marked_as_on_a_known_seed(world):
    (ada,) = world.match("tally", 1, length=100)
    ada.play.press(0, 1), world.run(0.5), ada.play.press(0, 0)
    world.until(lambda: ada.room.state == "finished")
    world.run(0.1)
    rival = beat(world, best(world).match, 0)
    rival.play.press(0, 1)
    world.until(lambda: rival.room.state == "finished")
    (board,) = rival.answer(Leaders()).boards
    assert [(one.name, one.note) for one in board.leaders] == [("Rival", "known seed"), ("P0", "")]
    assert rival.play.recipe.seed == ada.play.recipe.seed


def test_nobody_waits_for_a_ghost_and_it_outlasts_a_restart_until_the_game_is_changed(world):
    players = world.match("tally", mode="race", length=300)
    world.finish(players)
    points = players[0].room.outcome.scores[0].points
    rival = beat(world, players[0].play.match, 0)
    world.run(1)
    world.restart()
    world.until(lambda: rival.online and rival.room.state == "finished")
    assert rival.room.outcome.scores[1].points == points
    assert "P0's ghost has that seat" in rival.ask(Sit(3))
    rival.ask(Configure(Setup("tally", "race", 2)))
    assert not any(place.ghost for place in rival.room.seats)


def test_a_private_run_is_for_its_players_and_a_war_is_no_race(world):
    players = world.match("tally", mode="race", length=100, create={"password": "hush"})
    world.finish(players)
    stranger, match = world.connect("Stranger"), players[0].play.match
    assert best(world).match == "" and "no such replay" in stranger.ask(Beat(match, 0))
    assert "no such seat" in players[0].ask(Beat(match, 2))
    room = players[0].room.id
    assert not players[0].ask(Beat(match, 1))
    assert players[0].room.id == room and players[1].room.seats[-1].ghost
    for player in players:
        player.ask(Leave())
    assert "cannot be raced" in stranger.ask(Beat(world.duel(b"1", b"2")[0].play.match, 0))


def test_a_damaged_ghost_is_refused(world):
    ada = world.connect("Ada")
    files = ada.offer({"ghost": b"\x80"})
    assert "ghost" in ada.ask(Create(Setup("tally", "race", 2, files=files)))
    files = ada.offer({"ghost": pack(Ghost(1, "Eve", 0, 8, 7, False, 9, Score(), []))})
    ada.ask(Create(Setup("digger", "race", 2, files=files)))
    assert "more seats" in ada.ask(Start())


@pytest.mark.parametrize("from_an_open_room", [False, True])
def test_a_private_run_is_raced_in_private(world, from_an_open_room):
    players = world.match("tally", mode="race", length=100, create={"password": "hush"})
    world.finish(players)
    ada, match = players[0], players[0].play.match
    assert not ada.ask(Create(Setup("tally")) if from_an_open_room else Leave())
    assert not ada.ask(Beat(match, 1)) and ada.room.seats[-1].ghost
    assert views.listing(world.server.room(ada.room.id)).setup.files == {}
    assert "invitation" in world.connect("Stranger").ask(Join(ada.room.id, watch=True))
