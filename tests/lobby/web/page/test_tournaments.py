"""Tournaments and ghosts, on a phone and on the television."""

import csv

from shared.wire.records import Setup
from shared.wire.requests import Ready
from shared.wire.tournaments import Enter, GoOn, Organise, Plan, PlannedRound
from tests.processes import eventually


def race(ticks):
    return PlannedRound(Setup("tally", "race", 2, {"length": ticks}))


def organise(friend, kind, *rounds):
    friend.send(Organise(Plan("Cup", kind, list(rounds)), fast=True))
    return eventually(lambda: friend.session.tournaments)[0].id


def get_ready(friend, name):
    eventually(lambda: friend.room and friend.room.name.startswith(name))
    friend.send(Ready())


def test_a_league_from_one_tap_to_its_results_page(party, tmp_path):
    server = party.host()
    wendy = party.friend("=Wendy")
    wendy.holds = 1
    number = organise(wendy, "league", race(100), race(25))
    wendy.send(Enter(number))
    television = party.device(browser="firefox").open(f"{server.web}#follow")
    ann = party.device().arrive(server.web, "Ann")
    ann.tap("Enter")
    ann.sees("You are in. =Wendy will begin it.")
    television.sees("2 entered", "Ann", "Scan to play")

    wendy.send(GoOn(number))
    ann.sees("Round 1, heat 1", "starts within")
    ann.reload()
    ann.tap("Ready")
    television.sees("Round 1: Tally", "Ann ✓")
    first_heat = ann.ask("location.href")
    get_ready(wendy, "Round 1")
    television.until(lambda: television.boxes(".screens canvas"), "the heat")

    # She wakes in the next heat, though her address is that of the last.
    ann.sees("Round 2, heat 1")
    ann.browser.execute_script("history.replaceState(null, '', arguments[0])", first_heat)
    ann.reload()
    ann.tap("Ready")
    get_ready(wendy, "Round 2")
    ann.tap("To the table")
    ann.until(lambda: ann.texts(".podium bdi") == ["=Wendy", "Ann"], "the podium")
    assert ann.texts(".table .line")[1:] == ["1 =Wendy 2 2 4", "2 Ann 1 1 2"]
    assert ann.texts(".heat .line")[1] == "2 Ann 0"

    visitor = party.device().open(f"{server.web}#tournament={number}")
    visitor.devtools("Page.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    visitor.tap("Download CSV")
    saved = tmp_path / f"tournament-{number}.csv"
    text = eventually(lambda: saved.exists() and saved.read_text(encoding="utf-8-sig"))
    assert [row[1] for row in csv.reader(text.splitlines())][1:] == ["'=Wendy", "Ann"]
    visitor.tap("▶ Replay")
    visitor.until(visitor.picture, "the replay")
    visitor.tap("◀ Back")
    visitor.sees("Round 2: Tally")
    television.until(lambda: television.texts(".podium bdi") == ["=Wendy", "Ann"], "the podium")


def test_a_phone_plans_a_knockout_and_runs_it(party):
    server = party.host()
    wendy, eve = party.friend(), party.friend("Eve")
    ann = party.device().arrive(server.web, "Ann")
    ann.tap("★ Tournaments", "New tournament")
    ann.sees("1. SPACER race", "2. Diamond Digger race", "3. Percy")
    ann.tap(*["Remove round 1"] * 3, "Format: next", "Add a round", "Tally")
    ann.tap("Time limit: previous", "Use this round")
    ann.fill("The tournament's name", "<b>Cup")
    ann.tap("Open for entries")
    ann.sees("<b>Cup", "A knockout, organised by Ann", "Tally 4 min")
    for friend in wendy, eve:
        friend.send(Enter(eventually(lambda: wendy.session.tournaments)[0].id))
    ann.tap("Begin", "Organise…", "Pause")
    ann.sees("Paused. Final: Tally")
    ann.tap("Go on")
    ann.sees("starts within")
    ann.tap("Organise…", "Correct a result…", "Final: Tally, heat 1")
    ann.enter("Points of Eve", "many")
    ann.sees("must be whole numbers")
    ann.enter("Points of Eve", "1,200")
    ann.sees("corrected", "1 Eve 1200")
    assert ann.texts(".podium bdi") == ["Eve", "Wendy"]

    ann.tap("Play this plan again", "Open for entries")
    ann.sees("Entrants (0)", "Tally 4 min")
    ann.tap("Organise…", "Call it off…", "Call it off")
    ann.sees("has been called off")


def test_a_past_race_is_raced_again_against_its_ghost(party):
    server = party.host()
    wendy = party.friend()
    wendy.holds = 1
    wendy.open_room(race(25).setup)
    wendy.start()
    points = eventually(lambda: wendy.room.outcome).scores[0].points
    ann = party.device().arrive(f"{server.web}#past", "Ann")
    ann.tap("Beat this")
    ann.until(lambda: ann.texts(".seat.ghost bdi") == ["Wendy's ghost"], "the ghost")
    assert not ann.boxes(".seat.ghost button")
    ann.tap("Start")
    ann.until(lambda: ann.texts(".verdict"), "the result")
    assert ann.texts(".roster .ghost .points") == [str(points)]
    assert not ann.ask("performance.getEntries().some((it) => it.name.endsWith('/planner.js'))")
