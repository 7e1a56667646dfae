"""Planning, entering, playing and running a tournament."""

import pytest

from client import plans
from shared.wire.tournaments import Finish, GoOn, Hold
from tests.client.test_plans import scoring_program
from tests.client.window.online.test_online import arrive
from tests.lobby.tournaments.conftest import RACE, WAR, Night


def organise(net, rounds, kind="league"):
    """Ann organises, and she and Bob have entered."""
    ann, bob = arrive(net, "Ann"), arrive(net, "Bob")
    ann.click("Tournaments")
    ann.app.top.rounds[:], ann.app.top.format = rounds, kind
    ann.click("Open for entries")
    ann.wait_for_screen("TournamentPage")
    for window in ann, bob:
        window.click("Enter")
    ann.wait_for("Entrants (2)")
    return ann, bob


def play_heat(winner, loser):
    for window in winner, loser:
        window.click("Ready")
    winner.wait_for_screen("MatchScreen")
    winner.until(lambda: winner.app.top.play.status.phase == "running")
    winner.key_down("A")
    winner.wait_for("Back to the tournament")
    winner.key_up("A")


@pytest.fixture
def league(net):
    ann, bob = organise(net, [plans.RoundFile("tally", options={"length": 100})] * 2)
    ann.click("Begin")
    return ann, bob


def run(window, *clicks):
    window.click("Organise…")
    for text in clicks:
        window.click(text)


def test_a_league_from_its_entries_to_its_podium(league, tmp_path, monkeypatch):
    ann, bob = league
    ann.wait_for("starts within")
    assert ann.screen == "HeatPage" and not {"Start", "Remove", "Stand"} & set(ann.texts)
    play_heat(bob, ann)
    bob.click("Back to the tournament")
    for window in ann, bob:
        window.wait_for("Next: Tally")
    assert bob.sees("draw in") and not bob.sees("Organise…")
    bob.click("Replay")
    bob.wait_for("Bob wins")
    play_heat(ann, bob)
    bob.wait_for("★ 1 ★")
    assert bob.sees("ahead by better finish")
    monkeypatch.setattr("platformdirs.user_downloads_path", lambda: tmp_path / "downloads")
    bob.click("Save…")
    bob.click("CSV")
    bob.wait_for("Saved as")
    (saved,) = (tmp_path / "downloads").glob("games-night-*.csv")
    assert saved.read_text("utf-8-sig").splitlines()[1] == '1,"Ann",3,1,2,"better finish"'


def test_the_organisers_controls(league):
    ann, bob = league
    play_heat(bob, ann)
    ann.wait_for("Next: Tally")
    run(ann, "Pause")
    bob.wait_for("Paused. Next: Tally")
    run(ann, "Correct a result…", "heat 1")
    ann.click_at(ann.place_of("Points")[0], ann.place_of("Ann")[1])
    ann.press("LCTRL+A")
    ann.type("5,000")
    ann.click("Correct it")
    bob.wait_for("corrected")
    assert bob.sees("5000") and bob.app.top.session.news[1].table[0].entrant == 0
    run(ann, "Play a heat again…", "heat 1", "Play it again")
    ann.click("Go on")
    play_heat(bob, ann)
    ann.wait_for("Next: Tally")
    run(ann, "Hand over…", "Bob")
    ann.until(lambda: not ann.sees("Organise…"))
    run(bob, "End it…", "End it")
    ann.wait_for("★ 1 ★")
    assert ann.app.top.session.tournaments[0].winners == ("Bob",)


def test_someone_is_taken_out_and_it_is_called_off(net):
    ann, bob = organise(net, [plans.RoundFile("bids")])
    run(ann, "Take someone out…", "Bob", "Take out")
    bob.wait_for("Entrants (1)")
    run(ann, "Call it off…", "Call it off")
    bob.wait_for("has been called off")
    assert bob.screen == ann.screen == "Lobby"


def test_it_is_called_off_during_a_heat(league):
    ann, bob = league
    ann.wait_for_screen("HeatPage")
    ann.press("ESCAPE")
    run(ann, "Call it off…", "Call it off")
    bob.wait_for_screen("Lobby")
    bob.idle()
    assert bob.screen == "Lobby" and not bob.app.top.session.room


def test_it_is_called_off_while_someone_is_cut_off(net):
    night = Night(net.world, [RACE], 0, begin=False)
    ann = arrive(net, "Ann")
    ann.click("Enter")
    ann.wait_for("You are in")
    net.cut_off()
    net.world.until(lambda: night.organiser.reconnecting)
    net.world.until(lambda: night.organiser.online)
    assert not night.direct(Finish)
    net.reachable = True
    ann.wait_for("has been called off")


def test_an_organiser_who_plays_can_pause_without_leaving(league):
    ann, bob = league
    for window in ann, bob:
        window.click("Ready")
    ann.wait_for_screen("MatchScreen")
    ann.press("ESCAPE")
    ann.click("Pause the tournament")
    bob.wait_for("The tournament is paused")
    bob.press("ESCAPE")
    assert not {"Go on", "Resume", "Adjourn…", "End the match…"} & set(bob.texts)
    ann.press("ESCAPE")
    ann.click("Go on")
    bob.wait_for("Back to the tournament")


def test_a_seat_is_kept_and_a_restart_or_a_new_window_leads_back(net, league):
    ann, bob = league
    bob.wait_for_screen("HeatPage")
    bob.press("ESCAPE")
    bob.click("Take my seat")
    bob.wait_for_screen("HeatPage")
    net.world.restart()
    ann.until(lambda: ann.app.top.session.reconnecting)
    for window in ann, bob:
        window.until(lambda w=window: w.app.top.session.online)
    play_heat(bob, ann)
    ann.wait_for("Next: Tally")
    net.users.remove(bob)
    bob.app.shut()
    bob = arrive(net, "Bob")
    bob.wait_for("You will be brought to your seat")
    bob.wait_for_screen("HeatPage")


def test_a_knockout_is_watched_from_its_bracket(net):
    night = Night(net.world, [WAR, RACE], 6, "knockout", fast=False)
    ann = arrive(net, "Ann")
    ann.wait_for("round 1")
    assert "Enter" not in ann.texts
    ann.click("Open")
    ann.wait_for("Round 1: Bids")
    night.direct(GoOn)
    ann.until(lambda: night.news.closest or night.act())
    ann.click("Watch a heat")
    ann.wait_for("The heat ends within")
    night.direct(Hold)
    ann.wait_for("The tournament is paused")
    night.direct(GoOn)
    ann.until(lambda: night.act() or ann.sees("★ 1 ★"))
    assert ann.sees("Final: Tally") and ann.sees("▶") and ann.texts.count("E5") == 3


def test_a_plan_with_a_program_is_saved_and_used_again(net, tmp_path):
    program, profile = scoring_program(tmp_path / "tapes")
    program.with_suffix(".toml").write_bytes(profile.written())
    ann = arrive(net, "Ann")
    ann.click("Tournaments")
    for _ in range(2):
        ann.click("Remove")
    ann.click("Change…")
    ann.step("Battles")
    ann.click("Use this")
    ann.drop(program)
    ann.wait_for("A program for the")
    ann.step("Time limit")
    ann.click("Use this")
    ann.click("Save")
    ann.press("ESCAPE")
    ann.click("Tournaments")
    ann.click("Load…")
    ann.click("games-night")
    ann.click("Open for entries")
    ann.wait_for("Entrants (0)")
    news = ann.app.top.session.news[1]
    war, race = news.plan.rounds
    assert (war.minutes, war.setup.options["battles"], war.setup.options["tanks"]) == (12, 3, 1)
    assert (race.minutes, race.setup.mode, news.by_score) == (1, "race", (False, True))
