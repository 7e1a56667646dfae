"""A server dies, freezes or is drained, or the broker or the database goes down."""

from contextlib import closing

import pytest
from msgspec.structs import replace

from lobby.cluster.joining import check_same_broker
from lobby.storage.database import Unreachable
from shared.codec import pack
from shared.errors import Refused
from shared.wire import requests as asks
from shared.wire.records import Server
from shared.wire.replies import Refusal
from tests.cluster import SharedSqlite
from tests.lobby.cluster.test_one_lobby import BIDS
from tests.lobby.storage.conftest import database, pytest_generate_tests  # noqa: F401
from tests.lobby.storage.test_recovery import accepted
from tests.world import Wire

in_memory = pytest.mark.data_folder  # The simulated database is the one that can be down.


def followed(cluster, clients, node, seconds=15):
    def moved(client):
        there = client.wire.server
        return there is not node.server and there and client.wire.connection.person and client.room

    old = [client.wire for client in clients]
    cluster.until(lambda: all(one.wire not in old and moved(one) for one in clients), seconds)
    cluster.run(0.2)


@pytest.mark.parametrize("how", ["kill", "freeze"])
def test_another_takes_up_a_match_and_no_acknowledged_order_is_lost(cluster, how):
    players = cluster.match("bids", length=3)
    watcher, node = cluster.watch(players[0]), cluster.node_of(players[0])
    cluster.bid(players, b"1", b"2")
    cluster.bid(players[:1], b"7")
    assert accepted(players[0])[-1] == b"7"
    players[0].play.drafts.clear()
    getattr(node, how)()
    followed(cluster, [*players, watcher], node)
    node.freeze(False)
    players[1].play.order(1, b"1", sealed=True)
    cluster.run(1)
    assert watcher.totals == [8, 3]
    cluster.finish(players)
    digests = {client.play.timeline.digest() for client in (*players, watcher)}
    assert digests == {cluster.verified(watcher.play.match)}
    assert [one.note for one in cluster.server.boards()[0].leaders] == ["1 played"] * 2
    assert how == "kill" or node.server.given_up


@in_memory
@pytest.mark.parametrize("how", ["kill", "freeze"])
def test_a_player_is_told_that_the_room_is_moving_and_not_to_check_the_network(cluster, how):
    player, _ = cluster.match("tally", length=5000)
    getattr(cluster.node_of(player), how)()
    cluster.until(lambda: player.channel.state == "reconnecting")
    assert "this lobby has others" in player.lost_because
    cluster.until(lambda: "the room is moving" in player.lost_because)


@in_memory
def test_a_player_is_told_a_servers_own_reason_though_there_are_others(cluster):
    player, _ = cluster.match("tally", length=5000)
    cluster.run(1)
    player.wire.server.reject(player.wire.connection, Refused("you are slow", "slow"), cluster.now)
    cluster.until(lambda: player.channel.state == "reconnecting")
    assert player.lost_because == "you are slow"


@in_memory
def test_a_server_that_is_given_up_does_not_say_that_the_host_stopped_it(cluster):
    player, _ = cluster.match("tally", length=5000)
    node = cluster.node_of(player)
    node.freeze()
    followed(cluster, [player], node)
    heard = []
    late = Wire(cluster, heard.append, "127.0.0.1", at=node.address)
    node.freeze(False)
    cluster.until(lambda: node.server.given_up and not late.open)
    goodbye, _closed = heard[-2:]
    assert b"lost touch with the lobby's others" in goodbye.data


def test_a_server_that_was_only_frozen_can_write_nothing(cluster):
    players = cluster.match("tally", length=100)
    node, match = cluster.node_of(players[0]), players[0].play.match
    node.freeze()
    followed(cluster, players, node)
    cluster.finish(players)
    before = cluster.nodes[1].storage.replays.read(match)
    node.freeze(False)
    with pytest.raises(Unreachable):
        node.storage.replays.store.write(match, b"stale")
    cluster.run(3)
    assert cluster.replay_bytes(match) == before and not cluster.server.rooms()[0].series.match


@in_memory
def test_a_short_freeze_moves_nothing(cluster):
    players = cluster.match("tally", length=2000)
    node = cluster.node_of(players[0])
    node.freeze(), cluster.run(7), node.freeze(False), cluster.run(10)
    assert cluster.node_of(players[0]) is node and cluster.agree(players)


def test_a_drained_servers_people_are_elsewhere_within_seconds(cluster):
    idler, players = cluster.connect("Idler"), cluster.match("tally", length=600)
    node, me = cluster.node_of(players[0]), idler.me
    cluster.run(4)
    reached = cluster.running(players[0]).timeline.tick
    node.server.drain(cluster.now)
    followed(cluster, players, node, seconds=2)
    assert cluster.running(players[0]).timeline.tick >= reached and node.server.handed_over
    assert idler.online and idler.me == me
    cluster.finish(players)
    assert cluster.verified(players[0].play.match) == players[1].play.timeline.digest()
    with pytest.raises(Refused, match="no other server"):
        cluster.server.drain(cluster.now)


@in_memory
def test_rooms_outlast_all_their_servers(cluster):
    players = cluster.match("bids")
    cluster.bid(players, b"1", b"2")
    for node in cluster.nodes:
        node.kill()
    cluster.run(2)
    cluster.nodes[1].start()
    followed(cluster, players, cluster.nodes[0])
    cluster.bid(players, b"1", b"1")
    assert players[0].totals == [2, 3]


@in_memory
def test_matches_go_on_and_people_are_moved_while_the_broker_is_down(cluster):
    players, guest = cluster.match("bids", length=30), cluster.connect("Guest", 1)
    cluster.run(0.5)
    cluster.broker_down = True
    cluster.run(30)
    assert not guest.ask(asks.Join(players[0].room.id))
    cluster.finish(players)
    late = cluster.connect("Late", 1)
    cluster.restart_broker()
    cluster.broker_down = False
    cluster.run(10)
    assert len(cluster.running_nodes) == 2 and guest.room.state == "finished"
    assert late.people == guest.people and late.rooms == guest.rooms and len(late.people) == 4


@in_memory
def test_turns_go_on_and_the_result_waits_while_the_database_is_down(cluster):
    players = cluster.match("bids", length=4)
    cluster.database_down = True
    for client in players:
        client.pilot_on = True
    cluster.run(20)
    assert players[0].play.tick == 3 and not accepted(players[0])
    assert "results wait" in players[0].chat[-1].text
    cluster.database_down = False
    cluster.finish(players)
    assert cluster.verified(players[0].play.match) == players[0].play.timeline.digest()
    assert [one.note for one in cluster.server.boards()[0].leaders] == ["1 played"] * 2


@in_memory
def test_no_server_is_given_up_while_the_broker_can_store_nothing(cluster):
    cluster.broker_full = True
    cluster.run(15)
    assert cluster.enrolled() == {1, 2}


@in_memory
def test_a_match_that_is_resumed_as_its_room_changes_hands_goes_on_once(cluster):
    cluster.match("bids")[0].frozen = True
    match, again = cluster.clients[0].play.match, cluster.connect("P0", 1)
    cluster.nodes[0].kill()
    cluster.until(lambda: cluster.enrolled() == {2})
    again.send(asks.Resume(match))
    cluster.run(0.5)
    assert [(room.id, room.series.match.id) for room in cluster.server.rooms()] == [(1, match)]


@in_memory
def test_a_full_servers_rooms_are_all_taken_up_within_15_s(cluster):
    dead, heir = cluster.nodes
    cluster.connect("Ada").ask(asks.Create(BIDS))
    room = dead.storage.rooms.read(1).room
    with dead.storage.changes.database.transaction() as db:
        for number in range(1000, 999 + cluster.limits.rooms):
            db.add("rooms", number, pack(replace(room, id=number)), dead.server.peers.id, None)
    heir.disk._submit = heir.disk.waiting.append  # As on a thread, each job takes a tick.
    dead.kill()
    cluster.until(lambda: len(heir.server.rooms()) == cluster.limits.rooms, 15)


@in_memory
def test_new_rooms_avoid_a_server_that_cannot_save(cluster):
    clients = [cluster.connect(f"P{n}") for n in range(2)]
    cluster.nodes[1].disk_full = True
    cluster.nodes[1].storage.when_stored(lambda: None)
    cluster.run(1.2)
    for client in clients:
        client.ask(asks.Create(BIDS))
    assert len(cluster.nodes[0].server.rooms()) == 2


@in_memory
def test_retries_do_not_pile_up_behind_a_database_that_is_slow_to_fail(cluster):
    node = cluster.nodes[0]
    cluster.database_down = True
    node.storage.players.ban("eve", "Eve")
    node.disk_stalled = True
    cluster.run(10)
    assert len(node.disk.waiting) == 1
    cluster.database_down = node.disk_stalled = False
    cluster.until(lambda: cluster.nodes[1].storage.players.is_banned("eve"), 3)


@in_memory
def test_someone_who_is_sent_to_a_server_beyond_their_reach_is_told(cluster):
    ada, bob = cluster.connect("Ada"), cluster.connect("Bob", 1)
    cluster.nodes[1].server.reached = Server("behind-a-firewall.test:8048", "")
    bob.ask(asks.Create(BIDS))
    cluster.run(1.2)
    ada.ask(asks.Join(bob.room.id))
    cluster.run(5)
    (told,) = [one for one in ada.notices if isinstance(one, Refusal)]
    assert told.request == "join" and "behind-a-firewall.test:8048 does not answer" in told.text
    wire = ada.wire
    cluster.run(2)
    assert ada.online and ada.wire is wire


@in_memory
def test_a_request_outlasts_the_death_of_the_server_that_it_was_sent_to(cluster):
    ada, bob = cluster.connect("Ada"), cluster.connect("Bob")
    ada.ask(asks.Create(BIDS))
    cluster.run(1)
    cluster.nodes[1].kill()
    bob.send(asks.Create(BIDS))
    cluster.until(lambda: bob.room, 6)


@in_memory
def test_a_name_that_was_taken_twice_is_lost_even_after_a_move(cluster):
    owner = cluster.connect("Owner")
    owner.ask(asks.Create(BIDS))
    cluster.run(0.5)
    cluster.database_down = True
    first, second = cluster.connect("Ada", 0), cluster.connect("Ada", 1, secret="another")
    second.ask(asks.Join(owner.room.id))
    cluster.run(0.5)
    cluster.database_down = False
    cluster.run(3)
    assert sorted(one.channel.state for one in (first, second)) == ["closed", "online"]


@in_memory
def test_a_server_that_is_given_up_while_it_drains_stops_all_the_same(cluster):
    node = cluster.nodes[0]
    cluster.run(1.2)
    node.disk_stalled = True
    node.server.drain(cluster.now)
    cluster.until(lambda: cluster.enrolled() == {2})
    node.disk_stalled = False
    cluster.until(lambda: node.server.handed_over, 2)


@in_memory
def test_players_are_not_told_where_a_failing_database_is(cluster):
    (node, _), told = cluster.nodes, []

    def read():
        raise Unreachable('connection to server at "10.0.0.7", port 5432 failed')

    node.disk.read(read, told.append, told.append)
    cluster.until(lambda: told)
    assert told == ["the server cannot reach its database just now"]


@in_memory
def test_a_server_on_another_broker_is_refused_unless_the_rest_are_dead(cluster):
    def check(has_any):
        check_same_broker(lambda: dict(shared.rows(query)), has_any, cluster.run)

    query = "SELECT id, writes FROM servers"
    with closing(SharedSqlite(cluster)) as shared:
        check(lambda servers: True)
        with pytest.raises(Refused, match="same --redis"):
            check(lambda servers: False)
        for node in cluster.nodes:
            node.freeze()
        check(lambda servers: False)


@in_memory
def test_two_servers_that_give_out_one_address_say_so_once(cluster, caplog):
    first, second = cluster.nodes
    cluster.run(2)
    assert "its own --advertise" not in caplog.text
    second.server.reached = first.server.reached
    cluster.run(4)
    assert caplog.text.count("its own --advertise") == 2
    caplog.clear()
