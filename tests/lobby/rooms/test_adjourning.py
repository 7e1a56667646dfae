"""Putting a match away, and taking it up again."""

import pytest

from shared.simulation import END
from shared.wire.records import Setup
from shared.wire.requests import (
    Command,
    Create,
    Discard,
    History,
    Join,
    Leave,
    ListAdjourned,
    Pause,
    Propose,
    Remove,
    Resume,
    Start,
)


def adjourned(client):
    return client.answer(ListAdjourned()).matches


def next_week(world, *names):
    world.clients.clear()
    world.restart()
    world.run(125)
    assert not world.server.rooms()
    return [world.connect(name) for name in names]


def adjourned_war(world, *bids, **how):
    players = world.match("bids", length=3, **how)
    world.bid(players, *bids)
    match = players[0].play.match
    for client in players:
        assert client.room.state == "playing"
        client.ask(Propose("adjourn"))
    return match, players


def test_an_adjourned_war_goes_on_next_week_and_its_replay_is_one_whole(world):
    match, (ada, bob) = adjourned_war(world, b"1", b"2", create={"name": "Den", "password": "pw"})
    assert bob.room.state == "waiting" and "is adjourned" in bob.chat[-1].text
    first_room = ada.room.id
    ada, bob, stranger = next_week(world, "P0", "P1", "Stranger")
    (listed,) = adjourned(bob)
    assert (listed.id, listed.names, listed.ticks, listed.room) == (match, ("P0", "P1"), 1, None)
    assert adjourned(stranger) == [] and "no such adjourned" in stranger.ask(Resume(match))
    assert not bob.ask(Resume(match))
    assert (bob.seat, bob.owner, bob.room.name, bob.room.locked) == (1, True, "Den", True)
    assert bob.room.id > first_room and adjourned(ada)[0].room == bob.room.id
    assert "no seat waiting" in stranger.ask(Resume(match))
    world.run(200)
    assert bob.room.paused and bob.play.tick == 1
    assert not ada.ask(Resume(match))
    for _ in range(2):
        world.bid([ada, bob], b"9", b"1")
    world.run(0.2)
    assert ada.room.outcome.winners == (0,) and adjourned(ada) == []
    assert world.verified(match) == bob.play.timeline.digest()
    assert world.leaders() == {("bids", ""): [("P0", 1016), ("P1", 984)]}


def test_a_sealed_order_is_put_away_with_its_match_and_shown_only_to_its_seat(world):
    ada, bob = world.match("bids")
    match = ada.play.match
    world.bid([bob], b"987")
    ada.ask(Propose("adjourn"))
    ada, bob = next_week(world, "P0", "P1")
    assert not ada.ask(Resume(match)) + bob.ask(Resume(match))
    assert bob.play.draft(1).value == b"987" and b"987" not in ada.wire.down.carried


@pytest.mark.parametrize("mode", ["shared", "race"])
def test_the_owner_alone_adjourns_a_match_on_the_clock(world, mode):
    players = world.match("tally", mode=mode, length=300)
    match = players[0].play.match
    players[1].play.press(1, 1)
    world.run(2)
    players[1].ask(Propose("adjourn"))
    assert players[0].room.state == "playing"
    players[1].ask(Propose(""))
    players[0].ask(Propose("adjourn"))
    players = next_week(world, "P0", "P1")
    for client in players:  # At the same moment.
        client.send(Resume(match))
    world.until(lambda: all(client.play and client.play.outcome for client in players))
    world.run(0.2)
    assert len(world.server.rooms()) == 1
    assert world.verified(match) == players[0].play.timeline.digest()
    (board,) = world.leaders().values()
    assert board == [("P1", players[0].play.outcome.scores[1].points)]


@pytest.mark.parametrize("paused", [True, False])
@pytest.mark.parametrize("apart_s", [0, 30])
def test_a_war_whose_players_close_their_laptops_is_adjourned_where_it_stood(
    world, paused, apart_s
):
    players = world.match("bids")
    world.bid(players, b"1", b"2")
    players[0].ask(Pause(paused))
    for client in players:
        world.clients.remove(client)
        world.run(apart_s)
    world.run(200)
    (listed,) = adjourned(world.connect("P0"))
    assert listed.ticks == 1 and not world.server.rooms() and world.leaders() == {}


def test_a_match_is_adjourned_when_only_spectators_are_left_or_the_host_closes_it(world):
    (left,), (closed,) = world.match("tally", 1), world.match("tally", 1)
    watcher = world.watch(left)
    left.ask(Leave())
    world.server.removals.close_room(closed.room.id, "closed", world.now)
    world.run(0.2)
    assert watcher.room.state == "waiting" and len(adjourned(left)) == 2


def test_a_program_is_put_away_with_its_match_and_a_new_name_finds_its_seat(world):
    owner = world.connect("Ada")
    owner.ask(Create(Setup("tally", files=owner.offer({"program": b"mine"}), title="Mine")))
    owner.ask(Start(fast=True))
    match = owner.play.match
    owner.close()
    world.run(0.2)
    next_week(world)
    again = world.connect("Countess", secret="Ada")
    assert not again.ask(Resume(match))
    world.run(1)
    assert (again.seat, again.play.title) == (0, "Mine")
    assert again.play.recipe.content == {"program": b"mine"} and not again.room.paused


@pytest.mark.parametrize("request_", [Pause(False), Command(END)])
@pytest.mark.parametrize(("bids", "ratings"), [((b"9", b"1"), []), ((b"1", b"9"), [("P0", 984)])])
def test_going_on_without_a_rival_costs_them_nothing_and_dodges_no_loss(
    world, request_, bids, ratings
):
    match, (ada, _) = adjourned_war(world, *bids)
    ada.ask(Resume(match))
    ada.ask(request_)
    while ada.room.state == "playing":
        world.bid([ada], b"999")
    world.run(0.2)
    assert world.leaders().get(("bids", ""), []) == ratings


def test_a_walk_out_is_charged_once_however_often_the_war_is_put_away(world):
    stayer, walker = world.match("bids", length=3)
    world.bid([stayer, walker], b"1", b"1")
    match = stayer.play.match
    walker.ask(Leave())
    for _ in range(2):
        assert not stayer.ask(Leave()) + stayer.ask(Resume(match))
    world.finish([stayer])
    assert world.leaders() == {("bids", ""): [("P0", 1016), ("P1", 984)]}


def test_whoever_was_removed_cannot_take_the_match_up(world):
    owner, pest = world.match("tally")
    match = owner.play.match
    owner.ask(Remove(pest.me))
    owner.ask(Leave())
    assert adjourned(pest) == [] and "no such adjourned" in pest.ask(Resume(match))
    owner.ask(Resume(match))
    assert not owner.room.paused and "removed you" in pest.ask(Join(owner.room.id))


def test_a_match_ends_only_when_all_its_players_have_discarded_it(world):
    match, (ada, bob) = adjourned_war(world, b"1", b"2")
    assert ada.answer(Discard(match)).matches == [] and len(adjourned(bob)) == 1
    assert bob.answer(History()).matches == []
    bob.answer(Discard(match))
    (past,) = bob.answer(History()).matches
    assert (past.id, past.outcome, past.replay) == (match, None, True) and world.leaders() == {}


def test_adjourning_is_not_announced_or_undone_before_it_is_stored(world):
    ada, bob = world.match("tally")
    match = ada.play.match
    world.disk_full = True
    ada.ask(Propose("adjourn"))
    assert not any("is adjourned" in line.text for line in bob.chat)
    assert "cannot save" in ada.ask(Resume(match))
    world.disk_full = False
    world.run(1.5)
    assert any("is adjourned" in line.text for line in bob.chat) and not ada.ask(Resume(match))
