"""The lobby's lists, chat, and the rules of a room."""

import pytest
from msgspec import structs

from lobby.rooms import views
from shared.simulation import END
from shared.wire.records import Setup
from shared.wire.requests import (
    Command,
    Configure,
    Create,
    Join,
    Keys,
    Leave,
    Order,
    Pause,
    Ready,
    Rematch,
    Remove,
    Say,
    SetBot,
    Sit,
    Stand,
    Start,
)
from tests.toys import CRASH


def names(room):
    return [place.name for place in room.seats]


def test_the_lists_are_live(world):
    onlooker = world.connect("Onlooker")
    owner, guest = world.room("bids", create={"name": "Den", "password": "pw"})
    watcher = world.watch(owner, password="pw")
    world.run(0.3)
    (room,) = onlooker.rooms.values()
    assert (room.name, room.setup.game, room.state) == ("Den", "bids", "waiting")
    assert (names(room), room.spectators, room.locked) == (["P0", "P1"], 1, True)
    assert [one.room for one in onlooker.people.values()] == [None, room.id, room.id, room.id]
    assert b"pw" not in onlooker.wire.down.carried
    for client in owner, guest, watcher:
        client.close()
    world.run(0.3)
    assert not onlooker.rooms and len(onlooker.people) == 1


def test_room_chat_stays_in_the_room(world):
    outsider = world.connect("Outsider")
    owner, guest = world.room("bids")
    owner.ask(Say("to all"))
    owner.ask(Say("to us", in_room=True))
    assert [line.text for line in guest.chat] == ["to all", "to us"]
    assert [line.text for line in outsider.chat] == ["to all"]
    assert "not in a room" in outsider.ask(Say("me too", in_room=True))


def test_chat_is_limited_in_length_and_rate_and_a_rejoin_does_not_clear_that(world):
    typist, reader = world.connect("Typist"), world.connect("Reader")
    assert "at most 300" in typist.ask(Say("x" * 301))
    assert not any(typist.ask(Say("x" * 300)) for _ in range(5))
    assert "5 lines in 5 seconds" in typist.ask(Say("sixth"))
    typist.close()
    again = world.connect("New name", secret="Typist")
    assert "5 lines in 5 seconds" in again.ask(Say("sixth"))
    assert len(reader.chat) == 5
    world.run(5)
    assert not again.ask(Say("sixth"))


def test_seat_hopping_is_limited(world):
    (owner,) = world.room("tally", players=1)
    owner.ask(Configure(Setup("tally", seats=2)))
    for hop in range(40):
        owner.send(Sit(hop % 2))
    assert "too many requests" in owner.ask(Sit(0))


@pytest.mark.parametrize(
    ("setup", "complaint"),
    [
        (Setup("chess"), "no game 'chess'"),
        (Setup("percy", seats=5), "2 to 4"),
        (Setup("percy", "race"), "no race mode"),
        (Setup("percy", options={"armour": 11}), "from 1 to 10"),
        (Setup("percy", options={"armor": 3}), "no option 'armor'"),
    ],
)
def test_a_bad_setup_is_refused_with_what_is_allowed(world, setup, complaint):
    assert complaint in world.connect("A").ask(Create(setup))


def test_the_room_limit(make_world):
    world = make_world(rooms=1)
    world.room("bids")
    assert "rooms in use" in world.connect("Late").ask(Create(Setup("bids")))


def test_a_locked_room_needs_its_password_even_to_watch(world):
    owner, _ = world.room("bids", create={"password": "pw"})
    stranger = world.connect("Stranger")
    assert "needs a password" in stranger.ask(Join(owner.room.id, watch=True))
    assert "not the password" in stranger.ask(Join(owner.room.id, "no"))
    assert stranger.room is None


def test_seats_readiness_bots_and_starting(world):
    owner, guest = world.room("bids")
    owner.ask(Configure(Setup("bids", seats=4)))
    assert "P0 has that seat" in guest.ask(Sit(0))
    assert "numbered 0 to 3" in guest.ask(Sit(4))
    guest.ask(Stand())
    assert "add a bot" in owner.ask(Start())
    guest.ask(Sit(3))
    owner.ask(SetBot(1))
    assert "waiting for P1" in owner.ask(Start())
    guest.ask(Ready())
    assert not owner.ask(Start())
    assert guest.room.state == "playing"
    assert guest.play.names == ("P0", "Bot 2", "P1") and guest.play.seats == (2,)


@pytest.mark.parametrize(
    "request_",
    [Start(), SetBot(0), Configure(Setup("tally")), Remove(1), Pause(), Command("reset")],
)
def test_only_the_owner_runs_the_room(world, request_):
    _, guest = world.match("tally")
    assert "only the room's owner" in guest.ask(request_)


def test_a_surplus_joiner_watches_and_cannot_act(world):
    owner, guest = world.room("tally")
    surplus = world.connect("Surplus")
    surplus.ask(Join(owner.room.id))
    guest.ask(Ready())
    owner.ask(Start(fast=True))
    assert surplus.seat is None and surplus.play
    surplus.ask(Keys(0, 1))
    assert ["refused", "k", "spectator", "a spectator cannot play"] in surplus.wire.down.messages()
    assert "a spectator cannot play" in surplus.ask(Order(1, 0, b"1"))
    assert "only the room's owner" in surplus.ask(Pause())
    assert "only the room's owner" in surplus.ask(Command("reset"))
    assert "during a match" in surplus.ask(Ready())
    assert "P0 has that seat" in surplus.ask(Sit(0))
    assert world.running(owner).phase == "running"
    assert world.running(owner).timeline.simulation.totals == [0, 0]


def test_rematch_starts_once_everyone_has_asked(world):
    owner, guest = world.match("tally", length=20)
    first = owner.play
    world.until(lambda: owner.room.state == "finished")
    assert owner.room.outcome.reason == "most points"
    owner.ask(Rematch())
    assert owner.room.state == "finished"
    guest.ask(Rematch())
    assert owner.room.state == "playing"
    assert owner.play is not first and owner.play.recipe.seed != first.recipe.seed


def test_changing_the_game_keeps_everyone(world):
    players = world.match("tally", players=3)
    owner = players[0]
    assert "during a match" in owner.ask(Configure(Setup("bids")))
    owner.ask(Command(END, 2))
    assert owner.room.outcome.winners == (2,)
    owner.ask(Configure(Setup("bids", seats=2, options={"length": "7"})))
    for client in players:
        assert client.room.setup.options == {"length": 7, "deadline": 60} and client.play is None
    assert names(owner.room) == ["P0", "P1"] and owner.room.spectators == 1


def test_removal_is_by_identity_and_also_works_after_leaving(world):
    owner, pest, fled = world.room("bids", players=3)
    pest_tv = world.watch(owner, "TV", secret="P1")
    fled.ask(Leave())
    owner.ask(Remove(pest.me))
    owner.ask(Remove(fled.me))
    assert pest.room is None and pest_tv.room is None
    assert "P0 has removed you" in pest.notices[-1].text
    for client in pest, fled, world.connect("Disguise", secret="P1"):
        assert "removed you" in client.ask(Join(owner.room.id))


def test_ownership_passes_on_and_an_empty_room_closes(world):
    owner, second, third = world.room("bids", players=3)
    owner.ask(Leave())
    assert second.owner and not third.owner
    second.ask(Leave())
    third.ask(Leave())
    assert not world.server.rooms()


def test_an_exception_ends_only_its_own_match(make_world):
    make_world.faults_expected = True
    world = make_world()
    doomed, healthy = world.match("tally"), world.match("tally")
    doomed[0].ask(Keys(0, CRASH))
    assert doomed[1].room.state == "waiting" and "fault" in doomed[1].chat[-1].text
    assert world.agree(healthy)
    doomed[1].ask(Ready())
    assert not doomed[0].ask(Start())


@pytest.mark.parametrize(
    ("change", "both"), [({"rules": 9}, ("'9'", "'1'")), ({"engine": "rom 1234"}, ("1234", "''"))]
)
def test_another_rules_version_or_engine_shows_both_values(world, monkeypatch, change, both):
    owner, _ = world.room("tally")
    room = world.server.room(owner.room.id)
    other = structs.replace(views.record(room), **change)
    monkeypatch.setattr(views, "record", lambda room: other)
    joiner = world.connect("Joiner")
    text = joiner.ask(Join(room.id))
    assert all(value in text for value in both) and joiner.room is None


def test_news_told_over_several_ticks_reaches_everyone(world, monkeypatch):
    monkeypatch.setattr("lobby.service.directory.TOLD_PER_TICK", 1)
    clients = [world.connect(f"Guest {number}") for number in range(15)]
    for client in clients[:3]:
        assert not client.ask(Create(Setup("tally")))
    clients[0].close()
    clients[5].wire.cut()
    world.run(2)
    rooms = {room.id: views.listing(room) for room in world.server.rooms()}
    people = {person.id: person.record() for person in world.server.people()}
    assert len(rooms) == 2 and len(people) == 14
    for client in clients[1:]:
        assert (client.rooms, client.people) == (rooms, people)


def test_a_visitor_watches_but_neither_owns_a_room_nor_keeps_it_open(world):
    (owner,) = world.room("tally", players=1)
    visitor = world.connect("", secret="television")
    assert "with a name" in visitor.ask(Join(owner.room.id))
    assert not visitor.ask(Join(owner.room.id, watch=True))
    assert owner.room.spectators == 1
    owner.ask(Leave())
    assert visitor.room is None and not world.server.rooms()


def test_a_room_that_everyone_leaves_stays_until_its_result_has_been_shown(world):
    players = world.match("bids", fast=False, length=1)
    visitor = world.watch(players[0], "", secret="television")
    world.bid(players, b"1", b"2")
    players[0].ask(Pause())
    for client in players:
        client.close()
    world.until(lambda: visitor.room.state == "finished", seconds=3)
    assert visitor.play.outcome.winners == (1,)
    world.run(1.1)
    assert visitor.room is None and not world.server.rooms()
