"""Putting a match away and taking it up again, and what walking out of a war costs."""

import pytest

from tests.client.window.online.test_online import arrive, end_match, enter, make_room


@pytest.fixture
def war(net):
    """Ann, who owns the room, and Bob have played a round of Percy."""
    ann, bob = arrive(net, "Ann"), arrive(net, "Bob")
    make_room(ann)
    enter(bob)
    bob.click("Ready")
    ann.wait_for("✓ ready")
    ann.click("Start")
    ann.wait_for("keep the arena")
    ann.press("Y")
    for window in ann, bob:
        window.wait_for("click a cell to drive there")
    for window in ann, bob:
        window.press("UP", "RETURN")
    ann.until(lambda: ann.app.top.session.room.rated and ann.app.top.play.awaited == (0,))
    return ann, bob


def menu(window, *clicks):
    window.press("ESCAPE")
    for text in clicks:
        window.click(text)


def adjourn(ann, bob):
    menu(bob, "Adjourn…", "Propose it")
    bob.wait_for("You propose to adjourn. Waiting for Ann.")
    ann.wait_for("Bob proposes to adjourn. F4 agrees.")
    ann.press("F4")
    for window in ann, bob:
        window.wait_for_screen("RoomPage")
        window.wait_for("The match is adjourned")
        window.press("ESCAPE")
        window.wait_for("Adjourned (1)")


def test_a_war_is_adjourned_by_agreement_and_waits_for_both_when_resumed(war):
    ann, bob = war
    digest = ann.app.top.play.timeline.digest()
    adjourn(ann, bob)
    bob.click("Adjourned (1)")
    bob.wait_for("Ann, Bob")
    bob.click("Resume")
    bob.wait_for("Waiting for Ann to come back")
    assert bob.app.top.play.seats == (1,) and bob.app.top.play.timeline.digest() == digest
    assert bob.sees("away") and not bob.sees("bot")
    bob.press("F2")
    assert bob.sees("Resume without Ann?")
    bob.click("Wait")
    ann.wait_for("your seat is waiting")
    ann.click("Adjourned (1)")
    ann.wait_for("waiting for you")
    ann.press("RETURN")
    ann.wait_for_screen("MatchScreen")
    bob.until(lambda: bob.app.top.play.status.phase == "running")


def test_an_adjourned_match_is_told_of_on_arriving_and_can_be_discarded(net, war):
    adjourn(*war)
    war[0].app.shut()
    ann = arrive(net, "Ann")
    ann.wait_for("You have 1 match to play on")
    ann.click("Adjourned (1)")
    ann.wait_for("Ann, Bob")
    ann.click("Discard")
    ann.click("Discard it")
    ann.wait_for("To put a match away")


def test_a_proposal_can_be_withdrawn_and_alt_f4_is_no_agreement(war):
    ann, bob = war
    menu(bob, "End the match…", "No result")
    ann.wait_for("Bob proposes to end with no result")
    ann.press("LALT+F4")
    menu(bob, "Withdraw my proposal")
    ann.until(lambda: not ann.sees("proposes"))
    assert ann.app.top.session.room.state == "playing"


def test_a_war_that_all_agree_to_end_rates_nobody(war):
    ann, bob = war
    menu(ann, "End the match…", "No result")
    bob.wait_for("Ann proposes")
    menu(bob, "Agree to end with no result")
    bob.click("Back to the room")
    bob.press("ESCAPE")
    bob.click("Leaders")
    bob.wait_for("Nobody is here yet")


@pytest.mark.parametrize("way", ["Leave", "Hand over my seat…", "End the match…"])
def test_every_way_out_of_a_war_names_the_loss_and_offers_to_adjourn(war, way):
    ann, bob = war
    menu(ann, way)
    assert ann.sees("counts as a loss")
    ann.click("Adjourn")
    bob.wait_for("Ann proposes to adjourn")


def test_closing_the_window_on_a_war_asks_once(war):
    ann, _ = war
    ann.ask_to_close()
    ann.ask_to_close()
    assert ann.sees("counts as a loss") and ann.seen()["screens"].count("Dialog") == 1
    ann.click("Close, and lose")
    assert not ann.app.screens


def test_whoever_leaves_all_the_same_is_rated_lower(war):
    ann, bob = war
    menu(ann, "Leave", "Leave, and lose")
    bob.until(lambda: bob.app.top.play.owner)
    end_match(bob, "Nobody")
    ann.click("Leaders")
    ann.wait_for("2  Ann")


def test_the_owner_adjourns_an_unrated_match_at_once(net):
    ann = arrive(net, "Ann")
    for text in "New room", "Diamond Digger", "Make the room", "Start":
        ann.click(text)
    ann.wait_for_screen("MatchScreen")
    menu(ann, "Adjourn…", "Adjourn")
    ann.wait_for_screen("RoomPage")
    ann.press("ESCAPE")
    ann.wait_for("Adjourned (1)")


def test_the_owner_renames_locks_and_unlocks_a_room(net):
    ann, bob = arrive(net, "Ann"), arrive(net, "Bob")
    make_room(ann)
    ann.click("Name, lock…")
    ann.type("Den")
    ann.press("TAB")
    ann.type("sesame")
    ann.press("RETURN")
    bob.wait_for("locked")
    assert bob.sees("Den")
    ann.click("Name, lock…")
    ann.type("Lair")
    ann.press("RETURN")
    bob.wait_for("Lair")
    assert bob.sees("locked")
    ann.click("Name, lock…")
    ann.click("Save and unlock")
    bob.until(lambda: not bob.sees("locked"))
