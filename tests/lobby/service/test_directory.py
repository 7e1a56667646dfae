"""Lists that are too long to send to everyone."""

import pytest

from lobby.service import directory
from shared.wire.records import Setup
from shared.wire.requests import Create, Join, Leave, Say


@pytest.fixture
def world(make_world, monkeypatch):
    monkeypatch.setattr(directory, "PEOPLE_IN_FRONT", 3)
    monkeypatch.setattr(directory, "ROOMS_IN_FRONT", 2)
    return make_world()


@pytest.fixture
def crowd(world):
    clients = [world.connect(f"P{n}") for n in range(8)]
    for number, client in enumerate(clients[:5]):
        assert not client.ask(Create(Setup("bids", seats=3), f"Den {number}"))
    return clients


def names(world, records):
    world.run(0.5)
    return sorted(record.name for record in records.values())


def test_a_reader_has_the_front_page_themselves_and_the_counts(world, crowd):
    reader = world.connect("Reader", find="")
    assert names(world, reader.people) == ["P0", "P1", "P2", "Reader"]
    assert names(world, reader.rooms) == ["Den 0", "Den 1"] and reader.counts == (9, 5)
    assert len(crowd[0].people) == 9 and len(crowd[0].rooms) == 5
    crowd[0].close()
    world.run(2)
    assert names(world, reader.people) == ["P1", "P2", "Reader"] and reader.counts == (8, 4)
    assert names(world, reader.rooms) == ["Den 1", "Den 4"]


def test_what_happens_beyond_the_front_page_costs_a_reader_nothing(world, crowd):
    reader = world.connect("Reader", find="")
    world.run(4)
    reader.wire.down.carried.clear()
    crowd[6].ask(Join(crowd[4].room.id)), crowd[6].ask(Leave()), world.run(1)
    assert {message[0] for message in reader.wire.down.messages()} == {"P"}


def test_what_is_found_stays_up_to_date_until_the_next_search(world, crowd):
    reader = world.connect("Reader", find="3 DEN")
    assert names(world, reader.rooms) == ["Den 0", "Den 1", "Den 3"]
    reader.find(str(crowd[4].room.id))
    assert names(world, reader.rooms) == ["Den 0", "Den 1", "Den 4"]
    reader.find("p4")
    assert names(world, reader.rooms) == ["Den 0", "Den 1", "Den 4"]
    crowd[7].ask(Join(room := crowd[4].room.id))
    assert "P4" in names(world, reader.people) and reader.rooms[room].players == 2
    reader.find("")
    assert names(world, reader.people) == ["P0", "P1", "P2", "Reader"]


def test_ones_own_room_and_its_people_are_always_listed(world, crowd):
    reader = world.connect("Reader", find="")
    reader.ask(Join(room := crowd[4].room.id)), crowd[7].ask(Join(room, watch=True))
    assert {"P4", "P7"} < set(names(world, reader.people)) and room in reader.rooms
    assert [one.name for one in reader.watchers()] == ["P7"]
    crowd[7].ask(Leave())
    assert "P7" not in names(world, reader.people)
    reader.ask(Leave())
    assert "P4" not in names(world, reader.people) and room not in reader.rooms


def test_a_crowd_shares_one_allowance_of_chat_but_a_room_does_not(world, crowd):
    refusals = [client.ask(Say("hello")) for client in crowd[2:]]
    assert [bool(one) for one in refusals] == [False] * 5 + [True]
    assert "many are talking" in refusals[-1] and not crowd[0].ask(Say("hello", in_room=True))


def test_nothing_is_kept_of_a_visitor_to_a_quiet_lobby(world):
    world.connect("", secret="television", find="").close()
    world.run(0.1)
    assert not world.server.directory._readers
