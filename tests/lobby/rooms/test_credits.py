"""Whose result a match is. A duel between equals is worth 16 points of rating."""

import pytest

from shared.simulation import END
from shared.wire.records import Setup
from shared.wire.requests import (
    Command,
    Configure,
    Create,
    Join,
    Leave,
    Pause,
    Propose,
    Ready,
    Remove,
    SetBot,
    Sit,
    Stand,
    Start,
)


def ratings(world):
    world.run(0.3)
    return dict(world.leaders().get(("bids", ""), ()))


def war(world, *first_bids):
    """A war that is under way. The bots that stand in bid 11, which counts 2."""
    players = world.match("bids", players=len(first_bids), length=3)
    world.bid(players, *first_bids)
    assert all(client.room.rated for client in players)
    return players


def play_out(world, clients, value=b"999"):
    while clients[0].room.state == "playing":
        world.bid(clients, *[value] * len(clients))


def hold_fire(world, client, seconds):
    """Returns the points that it scores."""
    before = world.running(client).timeline.simulation.totals[client.seat]
    client.play.press(client.seat, 1)
    world.run(seconds)
    client.play.press(client.seat, 0)
    world.run(0.2)
    return world.running(client).timeline.simulation.totals[client.seat] - before


def test_points_count_for_whoever_scored_them(world):
    stayer, first = world.match("tally", length=500)
    second = world.watch(stayer, "Second")
    few = hold_fire(world, first, 0.4)
    first.ask(Leave())
    second.ask(Sit(1))
    many = hold_fire(world, second, 4)
    second.ask(Stand())
    world.watch(stayer, "Latecomer").ask(Sit(1))
    world.until(lambda: stayer.room.state == "finished")
    world.run(0.1)
    (board,) = world.leaders().values()
    assert board == [("Second", many), ("P1", few)]
    assert stayer.room.played_by == ("P0", "Second")


def test_a_bots_points_are_nobodys_and_a_restart_does_not_change_that(world):
    (owner,) = world.room("tally", 1)
    owner.ask(Configure(Setup("tally", seats=2, options={"length": 900})))
    owner.ask(SetBot(1))
    owner.ask(Start(fast=True))
    world.until(lambda: owner.totals[1] > 30)
    heir = world.watch(owner, "Heir")
    heir.ask(Sit(1))
    own = hold_fire(world, heir, 1)
    world.run(1)
    world.restart()
    world.until(lambda: owner.room.state == "finished")
    world.run(0.1)
    (board,) = world.leaders().values()
    assert board == [("Heir", own)]


def test_nobody_is_rated_on_play_that_they_were_put_out_of(world):
    owner, rival = war(world, b"1", b"1")
    owner.ask(Remove(rival.me))
    play_out(world, [owner])
    assert owner.room.outcome.winners == (0,) and ratings(world) == {}


def test_an_owner_who_is_behind_loses_by_removing_the_rival(world):
    owner, rival = war(world, b"1", b"9")
    owner.ask(Remove(rival.me))
    play_out(world, [owner])
    assert ratings(world) == {"P0": 984}


def test_whoever_the_host_puts_out_is_not_rated_and_the_rest_are(world):
    first, second, kicked = war(world, b"9", b"1", b"1")
    person = next(one for one in world.server.people() if one.id == kicked.me)
    world.server.removals.expel(person, "kicked", "out", world.now)
    play_out(world, [first, second])
    assert ratings(world) == {"P0": 1008, "P1": 992}


@pytest.mark.parametrize("named", [-1, 0])
@pytest.mark.parametrize("bids", [(b"1", b"9"), (b"9", b"1")])
def test_whoever_ends_a_war_takes_the_loss(world, bids, named):
    owner, _ = war(world, *bids)
    owner.ask(Command(END, named))
    assert ratings(world) == {"P1": 1016, "P0": 984}


def test_an_owner_who_does_not_play_ends_it_unrated(world):
    owner, *players = world.room("bids", 3)
    owner.ask(Stand())
    for client in players:
        client.ask(Ready())
    owner.ask(Start(fast=True))
    world.bid(players, b"1", b"9")
    owner.ask(Command(END, 0))
    assert owner.room.state == "finished" and ratings(world) == {}


@pytest.mark.parametrize("last_word", [Propose("end"), Command(END), Leave()])
def test_nobody_loses_if_everyone_agrees_to_stop(world, last_word):
    owner, rival = war(world, b"1", b"9")
    rival.ask(Propose("end"))
    assert [place.proposal for place in owner.room.seats] == ["", "end"]
    owner.ask(last_word)
    assert rival.room.state == "finished" and ratings(world) == {}


def test_a_proposal_binds_nobody_else_and_can_be_withdrawn(world):
    owner, rival = war(world, b"1", b"9")
    assert "only the players" in world.watch(owner).ask(Propose("end"))
    for client, what in (owner, "end"), (owner, ""), (rival, "end"), (owner, "adjourn"):
        assert not client.ask(Propose(what))
    assert owner.room.state == "playing"


@pytest.mark.parametrize("then", ["plays on", "ends it", "leaves too"])
@pytest.mark.parametrize("how", ["leaves", "stands", "pauses and leaves", "pulls the plug"])
def test_whoever_walks_out_takes_the_loss_even_if_their_bot_wins(world, how, then):
    walker, stayer = world.match("bids", length=3, deadline="off")
    world.bid([walker, stayer], b"999", b"1")
    if how == "pulls the plug":
        world.clients.remove(walker)
        walker.wire.cut()
        world.run(122)
    else:
        if how == "pauses and leaves":
            walker.ask(Pause())
        walker.ask(Leave() if "leaves" in how else Stand())
    if how == "stands":
        walker.ask(Leave())
    stayer.ask(Pause(False))
    world.bid([stayer], b"1")
    if then == "plays on":
        play_out(world, [stayer], b"1")
    else:
        stayer.ask(Command(END) if then == "ends it" else Leave())
    assert ratings(world) == {"P1": 1016, "P0": 984}


def test_whoever_comes_back_is_rated_on_the_result(world):
    owner, rival = war(world, b"1", b"9")
    rival.ask(Leave())
    world.bid([owner], b"1")
    rival.ask(Join(owner.room.id))
    play_out(world, [owner, rival], b"1")
    assert ratings(world) == {"P1": 1016, "P0": 984}


@pytest.mark.parametrize("request_", [Leave(), Command(END)])
def test_nothing_is_at_stake_before_the_first_turn(world, request_):
    owner, rival = world.match("bids", length=2)
    assert not owner.room.rated
    owner.ask(request_)
    play_out(world, [rival])
    assert ratings(world) == {}


def test_a_loss_cannot_be_handed_over_and_neither_can_sealed_orders(world):
    winner, loser = war(world, b"9", b"1")
    heir = world.watch(winner)
    loser.play.order(1, b"111", sealed=True)
    loser.ask(Stand(heir.me))
    world.restart()
    world.run(4)
    assert heir.play.view(1).draft == b""
    while winner.room.state == "playing":
        world.bid([winner, heir], b"1", b"999")
    assert ratings(world) == {"P0": 1016, "P1": 984}


def test_bots_move_no_rating(world):
    players = [world.connect(name) for name in ("P0", "P1")]
    for people in players[:1], players:
        players[0].ask(Create(Setup("bids", seats=3, options={"length": 1})))
        players[0].ask(SetBot(2))
        for guest in people[1:]:
            assert not guest.ask(Join(players[0].room.id)) + guest.ask(Ready())
        players[0].ask(Start(fast=True))
        world.bid(people, b"9", b"8")
        assert ratings(world) == ({"P0": 1016, "P1": 984} if people[1:] else {})


def test_nobody_is_rated_against_themselves(world):
    seats = [world.connect("Ada"), world.connect("Twin", secret="Ada"), world.connect("Bob")]
    for players in seats[:2], seats:
        players[0].ask(Create(Setup("bids", seats=len(players), options={"length": 1})))
        for guest in players[1:]:
            assert not guest.ask(Join(players[0].room.id)) + guest.ask(Ready())
        players[0].ask(Start(fast=True))
        world.bid(players, b"9", b"1", b"5")
        # Bob beats one of her seats, and loses to the other.
        assert ratings(world) == ({"Twin": 1000, "Bob": 1000} if players[2:] else {})


def test_no_bot_takes_over_a_racers_lane(world):
    owner, _ = world.match("tally", mode="race", length=200)
    assert not owner.ask(Stand())
    refusal = owner.ask(SetBot(0))
    world.until(lambda: owner.room.state == "finished")
    world.run(0.1)
    assert not any(points for board in world.leaders().values() for _, points in board)
    assert "kept for P0" in refusal


def test_a_seat_is_not_handed_to_a_television(world):
    owner, _ = world.match("tally")
    television = world.watch(owner, "")
    assert "spectator" in owner.ask(Stand(television.me))
