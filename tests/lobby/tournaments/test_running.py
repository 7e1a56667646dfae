"""Tournaments on the real server. Expected points are worked out from docs/games-night.md."""

import pytest

from lobby.tournaments import director, heat
from shared.wire import tournaments as asks
from shared.wire.records import Setup
from shared.wire.requests import Create, History, Join, Leave, Propose, Sit, Start
from shared.wire.tournaments import PlannedRound
from tests.lobby.tournaments.conftest import RACE, WAR

LONG_WAR = PlannedRound(Setup("bids", options={"length": 99}), minutes=1)
LONG_RACE = PlannedRound(Setup("tally", options={"length": 600}))


def test_a_league_runs_itself_and_its_races_are_ranked_across_heats_on_one_course(night, world):
    cup = night(RACE, RACE, count=9)
    assert cup.finish() == [(f"E{n}", 2 * (n + 1)) for n in reversed(range(9))]
    assert cup.news.listing.winners == ("E8",)
    seeds = [
        {world.replay(one.match).header.recipe.seed for one in played.heats}
        for played in cup.news.rounds
    ]
    assert [len(played.heats) for played in cup.news.rounds] == [2, 2]
    assert [len(same) for same in seeds] == [1, 1] and seeds[0] != seeds[1]
    world.run(10)
    assert not world.server.rooms()
    assert world.connect("Late").tournaments[0].winners == ("E8",)


def test_a_knockout_ends_in_a_final(night):
    cup = night(WAR, count=8, kind="knockout")
    assert cup.finish()[0] == ("E7", 2)
    assert [len(played.drawn) for played in cup.news.rounds] == [8, 4]


def test_people_are_told_what_is_next_and_when(night, world):
    cup = night(WAR, RACE, count=2, fast=False)
    world.run(0.5)
    (waiting,) = cup.news.open_heats
    assert waiting.gathering and 58 <= waiting.seconds_left <= 60
    assert cup.entrants[0].room.name == "Round 1, heat 1: Cup"
    cup.until(lambda: cup.news.listing.state == "interval")
    assert (cup.news.next, cup.news.seconds_left) == (1, 30)
    world.run(29)
    assert len(cup.news.rounds) == 1 and not cup.entrants[0].room
    world.run(2)
    assert len(cup.news.rounds) == 2 and cup.entrants[0].room


def test_a_heat_belongs_to_its_draw_and_nobody_owns_it(night, world):
    cup = night(LONG_WAR, count=2)
    first, second = cup.entrants
    world.until(lambda: first.room)
    seat = second.seat
    second.ask(Leave())
    stranger = world.connect("Stranger")
    assert not stranger.ask(Join(first.room.id)) and stranger.seat is None
    assert "kept for E1" in stranger.ask(Sit(seat)) and "kept for E1" in first.ask(Sit(seat))
    assert "the server runs" in first.ask(Start())
    assert not second.room
    assert not second.ask(Join(first.room.id)) and second.seat == seat
    cup.until(cup.playing)
    assert "organiser" in first.ask(Propose("adjourn"))
    assert "only the organiser" in first.ask(asks.Hold(cup.id))


def test_one_who_is_never_ready_and_one_who_never_comes_hold_nobody_up(night):
    cup = night(RACE, count=3, begin=False)
    cup.idle = {1}
    cup.entrants[2].close()
    cup.direct(asks.GoOn)
    assert cup.finish(heat.GATHER_S + 5) == [("E0", 3), ("E1", 2), ("E2", 0)]


def test_a_war_with_one_general_is_a_walkover(night):
    cup = night(WAR, count=2, begin=False)
    cup.entrants[1].close()
    cup.direct(asks.GoOn), cup.direct(asks.GoOn)
    assert cup.finish(2) == [("E0", 2), ("E1", 0)]


def test_time_is_called_on_a_slow_war_and_its_replay_says_so(night, world):
    cup = night(LONG_WAR, count=2)
    cup.until(lambda: cup.playing() and cup.entrants[0].play.timeline.tick > 0)
    cup.idle = {0, 1}
    assert cup.finish(62) == [("E1", 2), ("E0", 1)]
    match = cup.news.rounds[0].heats[0].match
    assert world.verified(match) == cup.entrants[0].play.timeline.digest()
    assert cup.entrants[0].room.outcome.reason == "time is up"


def test_what_a_bot_wins_for_one_who_walked_out_is_not_theirs(night):
    cup = night(PlannedRound(Setup("bids", options={"length": 8})), count=3)
    cup.until(lambda: cup.playing() and cup.entrants[0].play.timeline.tick > 1)
    cup.entrants[2].ask(Leave())
    assert cup.finish() == [("E1", 3), ("E0", 2), ("E2", 1)]


def test_the_last_general_of_a_war_is_told_of_winning_it(night):
    cup = night(LONG_WAR, count=2)
    cup.until(lambda: cup.playing() and cup.entrants[0].play.timeline.tick > 1)
    cup.entrants[1].ask(Leave())
    cup.idle = {0}
    assert cup.finish(heat.ALONE_S + 2) == [("E0", 2), ("E1", 1)]
    assert cup.entrants[0].room.outcome.winners == (cup.entrants[0].seat,)


def test_the_server_takes_the_owners_decisions_in_percy(night, world):
    cup = night(PlannedRound(Setup("percy")), count=2)
    cup.until(cup.playing)
    cup.idle = {0, 1}
    world.until(lambda: cup.entrants[0].play.awaited, seconds=3)


def test_a_league_takes_late_comers_and_goes_on_without_early_leavers(night):
    cup = night(RACE, RACE, count=3)
    cup.until(cup.playing)
    assert not cup.arrive()
    assert not cup.entrants[2].ask(asks.Enter(cup.id, False))
    assert cup.finish() == [("E1", 4), ("E3", 3), ("E2", 3), ("E0", 2)]
    assert cup.news.table[1].tie_break == "better finish"


def test_a_drawn_knockout_takes_nobody_new(night):
    assert "has been drawn" in night(LONG_WAR, count=2, kind="knockout").arrive()


def test_an_entrant_is_not_dragged_out_of_another_match(night, world):
    cup = night(RACE, count=2, begin=False)
    busy = cup.entrants[0]
    busy.ask(Create(Setup("tally", options={"length": 200}))), busy.ask(Start(True))
    cup.direct(asks.GoOn)
    assert busy.room.tournament is None
    assert cup.finish() == [("E1", 2), ("E0", 1)]


def test_an_entrant_comes_back_in_a_new_window_under_a_new_name(night, world):
    cup = night(LONG_RACE, count=2)
    cup.until(lambda: cup.playing() and cup.entrants[0].play.timeline.tick > 60)
    cup.entrants[1].frozen = True
    cup.entrants[1].wire.cut()
    cup.entrants[1] = world.connect("Renamed", secret="E1")
    cup.until(lambda: cup.entrants[1].seat is not None, seconds=2)
    assert cup.finish() == [("E1", 2), ("E0", 1)]


@pytest.mark.parametrize("step", range(0, 700, 23))
def test_a_kill_at_any_moment_loses_no_result_and_counts_none_twice(night, world, step):
    cup = night(WAR, PlannedRound(Setup("bids", options={"length": 2})), count=4)
    for _ in range(step // 6):
        cup.act(), world.step()
    told = [one.match for played in cup.news.rounds for one in played.heats if one.match]
    world.disk_stalled = step % 2 == 1
    for _ in range(step % 6):
        cup.act(), world.step()
    world.restart()
    assert cup.finish() == [("E3", 8), ("E2", 6), ("E1", 4), ("E0", 2)]
    matches = [played.heats[0].match for played in cup.news.rounds]
    assert matches[: len(told)] == told
    world.run(10)
    history = cup.organiser.answer(History()).matches
    assert sorted(one.id for one in history if one.outcome) == sorted(matches)


def test_it_pauses_when_everyone_goes_home_and_goes_on_another_evening(night, world):
    cup = night(LONG_RACE, WAR, count=2)
    cup.until(lambda: cup.playing() and cup.entrants[0].play.timeline.tick > 100)
    match = cup.entrants[0].play.match
    cup.direct(asks.Hold)
    for client in *cup.entrants, cup.organiser:
        client.close()
    world.run(200)
    world.restart()
    cup.entrants = [world.connect(f"E{n}") for n in range(2)]
    world.run(1)
    assert cup.entrants[0].news[cup.id].listing.paused
    assert not cup.entrants[0].ask(asks.GoOn(cup.id))  # The organiser has not come.
    cup.organiser = world.connect("Organiser")
    world.run(1)
    assert cup.finish() == [("E1", 4), ("E0", 2)]
    assert cup.news.rounds[0].heats[0].match == match


def test_with_nobody_there_it_pauses_itself_and_plays_no_round(night, world):
    cup = night(WAR, WAR, count=2, fast=False)
    cup.until(lambda: cup.news.listing.state == "interval")
    for client in cup.entrants:
        client.close()
    world.run(director.DESERTED_S + 1)
    assert cup.news.listing.paused and len(cup.news.rounds) == 1


def test_the_quota_spares_a_heats_replay(night, world):
    cup = night(WAR, count=2)
    cup.finish()
    for _ in range(2):
        for client in world.duel(b"1", b"2"):
            client.close()
    world.storage.replays._bytes_max = 0
    world.storage.replays.prune()
    assert len(list((world.folder / "replays").iterdir())) == 2
    assert world.verified(cup.news.rounds[0].heats[0].match)
