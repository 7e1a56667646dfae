import csv
import io
import json

import pytest

from shared.tournament.contest import Mark
from shared.wire import tournaments as asks
from shared.wire.records import Setup
from shared.wire.tournaments import Organise, Plan, PlannedRound
from tests.lobby.peers import Peer
from tests.lobby.tournaments.conftest import RACE, WAR
from tests.world import HOST_KEY


def marks_for(cup, round_number, by_name):
    entrants = cup.news.rounds[round_number].heats[0].entrants
    return tuple(by_name[cup.news.entrants[one].name] for one in entrants)


def test_the_ready_made_evening_has_the_three_games_each_with_a_time_limit(world):
    ada = world.connect("Ada")
    ada.ask(Organise())
    world.until(lambda: ada.news)
    rounds = ada.news[1].plan.rounds
    assert [one.setup.game for one in rounds] == ["spacer", "digger", "percy"]
    assert ada.news[1].by_score == (True, True, False) and all(one.minutes for one in rounds)
    assert "at least two" in ada.ask(asks.GoOn(1))


@pytest.mark.parametrize(
    ("setup", "why"),
    [
        (Setup("chess"), "chess"),
        (Setup("bids", options={"length": 0}), "length"),
        (Setup("bids", seats=9), "2 to 4 players"),
        (Setup("tally", seats=1), "two seats"),
    ],
)
def test_a_bad_plan_is_refused_with_its_round(world, setup, why):
    refusal = world.connect("Ada").ask(Organise(Plan("", "knockout", [WAR, PlannedRound(setup)])))
    assert refusal.startswith("round 2: ") and why in refusal


def test_a_brought_program_outlasts_a_restart_and_serves_the_plan_again(night, world):
    files = world.connect("Organiser").offer({"program": b"brought"})
    owner = world.clients[0]
    plan = Plan("Cup", "league", [PlannedRound(Setup("tally", None, 2, {"length": 9}, files))])
    owner.ask(Organise(plan, True))
    world.until(lambda: owner.news)
    world.restart()
    players = [world.connect(name) for name in ("Ada", "Bob")]
    for player in players:
        player.ask(asks.Enter(1))
    world.until(lambda: owner.online)
    owner.ask(asks.GoOn(1)), world.run(1), owner.ask(asks.GoOn(1))
    world.until(lambda: owner.news[1].listing.state == "finished")
    match = owner.news[1].rounds[0].heats[0].match
    assert world.replay(match).header.recipe.content == {"program": b"brought"}
    world.restart()
    another = world.connect("Cy")
    another.ask(Organise(owner.news[1].plan))
    world.until(lambda: another.news.keys() - {1}, seconds=2)


def test_a_corrected_score_moves_the_table_and_is_shown_as_corrected(night, world):
    cup = night(RACE, count=3)
    cup.finish()
    given = {"E0": Mark(points=500), "E1": None, "E2": Mark(points=1)}
    assert not cup.direct(asks.Correct, 0, 0, marks_for(cup, 0, given))
    world.restart()
    world.until(lambda: cup.organiser.online)
    cup.direct(asks.Follow)
    assert cup.table == [("E0", 3), ("E2", 2), ("E1", 0)]
    assert cup.news.rounds[0].heats[0].corrected and cup.news.listing.winners == ("E0",)
    assert "3 entrants, not 1" in cup.direct(asks.Correct, 0, 0, (None,))
    assert "no such heat" in cup.direct(asks.Correct, 0, 1, (None,))


def test_the_organiser_can_settle_a_heat_that_is_stuck(night, world):
    cup = night(WAR, count=2)
    cup.direct(asks.Correct, 0, 0, marks_for(cup, 0, {"E0": Mark(1), "E1": Mark(7)}))
    assert cup.finish(1) == [("E0", 2), ("E1", 1)] and not world.server.rooms()


def test_a_heat_is_replayed_until_the_next_round_has_begun(night):
    cup = night(WAR, WAR, count=2, fast=False)
    cup.until(lambda: len(cup.news.rounds) == 2)
    first = cup.news.rounds[0].heats[0].match
    assert not cup.direct(asks.Rerun, 0, 0)
    assert len(cup.news.rounds) == 1 and cup.table[0][1] == 0
    cup.until(lambda: len(cup.news.rounds) == 2 and cup.playing())
    assert cup.news.rounds[0].heats[0].match not in ("", first)
    assert "later round has begun" in cup.direct(asks.Rerun, 0, 0)
    assert cup.finish() == [("E1", 4), ("E0", 2)]


def test_a_knockouts_correction_changes_who_goes_on(night):
    cup = night(
        PlannedRound(Setup("bids", seats=2, options={"length": 1})),
        count=4,
        kind="knockout",
        fast=False,
    )
    cup.until(lambda: len(cup.news.rounds) == 2)
    pair = cup.news.rounds[0].heats[0].entrants
    cup.direct(asks.Correct, 0, 0, tuple(Mark(1 + (one == max(pair))) for one in pair))
    cup.finish()
    assert min(pair) in cup.news.rounds[1].drawn and max(pair) not in cup.news.rounds[1].drawn


def test_a_pause_stops_the_heats_and_their_clocks(night, world):
    cup = night(PlannedRound(Setup("tally"), minutes=1), count=2)
    cup.until(cup.playing)
    cup.direct(asks.Hold)
    tick = world.running(cup.entrants[0]).timeline.tick
    world.run(80)
    assert world.running(cup.entrants[0]).timeline.tick == tick
    cup.direct(asks.GoOn)
    assert not cup.news.open_heats[0].gathering and cup.news.open_heats[0].seconds_left > 55


def test_handing_over_striking_and_the_host(night, world):
    cup = night(WAR, WAR, count=3)
    heir = cup.entrants[0]
    assert not cup.direct(asks.Strike, 2)
    assert "taken you out" in cup.entrants[2].ask(asks.Enter(cup.id))
    assert not cup.direct(asks.HandOver, heir.me)
    assert "only the organiser, E0" in cup.direct(asks.Hold)
    assert not heir.ask(asks.Hold(cup.id))
    assert not Peer(world, "Host", ticket=HOST_KEY).ask("go", cup.id)


def test_ending_early_keeps_the_rounds_that_are_over(night):
    cup = night(WAR, RACE, count=2)
    cup.until(lambda: len(cup.news.rounds) == 2)
    cup.direct(asks.Finish)
    assert cup.finish(1) == [("E1", 2), ("E0", 1)] and not cup.entrants[0].room


def test_one_with_no_result_is_called_off_and_its_number_is_not_used_again(night, world):
    cup = night(WAR, count=2)
    cup.direct(asks.Finish)
    assert cup.entrants[0].tournaments == []
    world.restart()
    ada = world.connect("Ada")
    assert "no tournament 1" in ada.ask(asks.Follow(1))
    ada.ask(Organise(Plan("", "league", [WAR])))
    world.until(lambda: ada.news.keys() - {1}, seconds=1)


def test_one_person_cannot_take_all_the_tournaments(world):
    ada = world.connect("Ada")
    refusals = [ada.ask(Organise(Plan("", "league", [WAR]))) for _ in range(4)]
    assert [bool(one) for one in refusals] == [False, False, False, True]


def test_results_to_download_keep_a_name_as_text(night, world):
    cup = night(WAR, count=1, begin=False)
    cup.entrants.append(world.connect('=1+1,"é"'))
    cup.entrants[1].ask(asks.Enter(cup.id))
    cup.direct(asks.GoOn), cup.finish()
    visitor = Peer(world, "", "visitor")
    visitor.ask("export", cup.id, "csv")
    rows = list(csv.reader(io.StringIO(visitor.last("exported")[1].decode("utf-8-sig"))))
    assert rows == [
        ["Place", "Name", "Points", "Round 1: Bids", "Tie-break"],
        ["1", '\'=1+1,"é"', "2", "2", ""],
        ["2", "E0", "1", "1", ""],
    ]
    visitor.ask("export", cup.id, "json")
    results = json.loads(visitor.last("exported")[1])
    assert results["standings"][0]["name"] == '=1+1,"é"'
    assert world.verified(results["rounds"][0]["heats"][0]["match"])
