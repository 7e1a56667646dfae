"""Two servers are one lobby."""

import pytest

from shared.wire import requests as asks
from shared.wire import tournaments
from shared.wire.records import Setup
from shared.wire.replies import Administered, Chat
from tests.processes import eventually
from tests.world import HOST_KEY, Client

BIDS = Setup("bids", "shared", 2, {"length": 2})


def pair(cluster, **how):
    ada, bob = cluster.connect("Ada", 0, **how), cluster.connect("Bob", 1, **how)
    cluster.run(0.5)
    return ada, bob


def host(cluster, at=0):
    client = Client(cluster, "Host", at=cluster.nodes[at].address)
    client.channel.ticket = HOST_KEY
    cluster.clients.append(client)
    cluster.until(lambda: client.host)
    return client


def test_people_rooms_and_chat_are_shared(cluster):
    ada, bob = pair(cluster)
    assert not ada.ask(asks.Create(BIDS, "Den")) + bob.ask(asks.Say("hello"))
    cluster.run(0.5)
    for client in ada, bob:
        assert sorted(one.name for one in client.people.values()) == ["Ada", "Bob"]
        assert [room.name for room in client.rooms.values()] == ["Den"]
        assert [(line.name, line.text) for line in client.chat] == [("Bob", "hello")]
    ada.close()
    cluster.run(2)
    assert [one.name for one in bob.people.values()] == ["Bob"] and not bob.rooms


def test_what_is_relayed_keeps_its_order_and_its_repeats(cluster):
    _, bob = pair(cluster)
    (far_away,) = cluster.nodes[0].server.everyone.elsewhere
    for text in "ababb":
        far_away.send(Chat("", text))
    cluster.run(0.5)
    assert "".join(line.text for line in bob.chat) == "ababb"


def test_a_player_is_moved_to_their_room_unseen_and_as_the_same_person(make_cluster):
    cluster = make_cluster(password="secret")
    ada, bob = pair(cluster, password="secret")
    me, states, bob.channel.password = bob.me, set(), ""
    ada.send(asks.Create(BIDS))
    cluster.until(lambda: ada.room)
    bob.send(asks.Join(ada.room.id))  # Before his server can have heard of it.
    cluster.until(lambda: states.add(bob.channel.state) or bob.room)
    assert (states, bob.me, bob.seat) == ({"online"}, me, 1)
    assert cluster.node_of(bob) is cluster.node_of(ada)
    assert "no room 999" in ada.ask(asks.Join(999)) + later(cluster, ada)


def later(cluster, client):
    cluster.run(25)
    return " ".join(getattr(notice, "text", "") for notice in client.notices)


def test_a_pass_works_once_and_only_where_it_is_for(cluster):
    passes = [node.server._admission.passes for node in cluster.nodes]
    person = cluster.nodes[0].server.everyone.get(cluster.connect("Ada").me)
    ticket = passes[0].write(person, 2)
    assert not passes[0].redeem(ticket, 1)
    assert not passes[1].redeem(ticket.replace(b"Ada", b"Eve"), 2)
    assert passes[1].redeem(ticket, 2).name == "Ada" and not passes[1].redeem(ticket, 2)


@pytest.mark.parametrize("node", [0, 1])
def test_a_pass_that_was_kept_is_no_way_back_after_a_kick(cluster, node):
    passes, home = [one.server._admission.passes for one in cluster.nodes], cluster.nodes[0].server
    ada, bob = (home.everyone.get(cluster.connect(name).me) for name in ("Ada", "Bob"))
    kept = [passes[0].write(person, node + 1) for person in (ada, bob)]
    home.removals.expel(ada, "kicked", "go", cluster.now)
    cluster.run(0.5)
    assert [bool(passes[node].redeem(one, node + 1)) for one in kept] == [False, True]
    eventually(lambda: passes[node].redeem(passes[0].write(ada, node + 1), node + 1))


def test_new_rooms_go_where_there_is_most_room(make_cluster):
    cluster = make_cluster(servers=3)
    clients = [cluster.connect(f"P{n}") for n in range(9)]
    for client in clients:
        client.send(asks.Create(BIDS))
    cluster.run(1)
    assert [len(node.server.rooms()) for node in cluster.nodes] == [3, 3, 3]
    assert len({client.room.id for client in clients}) == len(clients[0].rooms) == 9


def test_a_client_that_cannot_be_moved_is_told_where_to_go(cluster):
    bob = cluster.connect("Bob", 1)
    bob.ask(asks.Create(BIDS))
    cluster.run(0.5)
    wire = cluster.raw(at=cluster.nodes[0].address)
    wire.send("hello", 1, "old", "Old", bytes(16))
    wire.send("join", bob.room.id)
    cluster.run(0.2)
    ((_, request, code, text),) = [one for one in wire.down.messages() if one[0] == "refused"]
    assert (request, code) == ("join", "moved") and text.endswith("connect to b.test:8048")


def test_names_leaders_history_and_replays_are_shared(cluster):
    reader = cluster.connect("Reader", 1)
    players = cluster.duel(b"9", b"1")
    cluster.run(0.2)
    assert cluster.node_of(players[0]) is not cluster.node_of(reader)
    (board,) = reader.answer(asks.Leaders()).boards
    assert [(one.name, one.value) for one in board.leaders] == [("P0", 1016), ("P1", 984)]
    (past,) = reader.answer(asks.History()).matches
    assert not reader.ask(asks.Recall(past.id))
    assert reader.notices[0].data == cluster.replay_bytes(past.id)
    assert cluster.connect("P0", 1, secret="impostor").channel.failure.code == "name"


def test_of_two_who_take_a_name_at_once_one_keeps_it(cluster):
    twins = [Client(cluster, "Ada", str(n), at=cluster.nodes[n].address) for n in (0, 1)]
    cluster.clients += twins
    cluster.run(2)
    assert twins[0].online and twins[1].channel.failure.code == "name"


@pytest.mark.parametrize(("action", "code"), [("kick", "kicked"), ("ban", "banned")])
def test_the_host_removes_someone_from_any_server(cluster, action, code):
    boss, pest = host(cluster), cluster.connect("Pest", 1)
    cluster.run(0.2)
    assert not boss.ask(asks.Administer(action, "Pest"))
    cluster.run(0.2)
    assert pest.channel.failure.code == code
    assert cluster.connect("Pest", 1).online == (action == "kick")


@pytest.mark.parametrize("at", [0, 1])
def test_a_ban_keeps_new_players_from_its_address_off_every_server(cluster, at):
    boss, _ = host(cluster), cluster.connect("Pest", at, host="203.0.113.9")
    cluster.run(0.2)
    assert not boss.ask(asks.Administer("ban", "Pest"))
    cluster.run(0.2)
    for server in 0, 1:
        assert cluster.connect("Mask", server, host="203.0.113.9").channel.failure.code == "banned"


def test_a_kick_ends_a_pairing_code_at_every_server(make_cluster):
    cluster = make_cluster(password="secret")
    boss, pest = host(cluster), cluster.connect("Pest", 1, password="secret")
    pest.ask(asks.Pair())
    assert not boss.ask(asks.Administer("kick", "Pest"))
    for node in cluster.nodes:
        phone = Client(cluster, "Phone", at=node.address)
        phone.channel.ticket = pest.pairing.code
        cluster.clients.append(phone)
        cluster.run(0.2)
        assert phone.channel.failure.code == "ticket"


def test_a_connection_that_is_being_held_cannot_become_two_people(cluster):
    ada = cluster.connect("Ada")
    here, there = (node.server for node in cluster.nodes)
    ticket = here._admission.passes.write(here.everyone.get(ada.me), there.peers.id)
    wire = cluster.raw(at=cluster.nodes[1].address)
    for shown in b"", ticket:
        wire.send("hello", 1, "", "Eve", bytes(16), "", b"old", [], "", False, False, True, shown)
    cluster.run(4)
    wire.cut()
    assert not list(there.everyone.here)


def test_the_host_announces_lists_and_closes_everywhere(cluster):
    boss, bob = host(cluster), cluster.connect("Bob", 1)
    bob.ask(asks.Create(BIDS, "Den"))
    cluster.run(0.2)
    boss.ask(asks.Administer("list"))
    (listed,) = [one.text for one in boss.notices if isinstance(one, Administered)]
    assert "Bob  (127.0.0.1, room 101)" in listed and "b.test:8048  (1 room)" in listed
    assert not boss.ask(asks.Administer("announce", "Pizza"))
    assert not boss.ask(asks.Administer("close", "101"))
    assert bob.chat[-1].text == "Pizza" and bob.room is None


def test_invitations_knocks_and_pairing_codes_work_at_any_server(make_cluster):
    cluster = make_cluster(password="secret")
    boss, there = host(cluster), cluster.nodes[1].address

    def arrive(name, **how):
        client = Client(cluster, name, at=there)
        vars(client.channel).update(how)
        cluster.clients.append(client)
        cluster.run(1)
        return client

    boss.ask(asks.Invite()), boss.ask(asks.Pair())
    token = boss.invitations[None].link.partition("invite=")[2].partition("&")[0]
    assert arrive("Invited", ticket=token).online
    phone = arrive("Phone", ticket=boss.pairing.code)
    assert phone.people[phone.me].name == "Host"
    knocker = arrive("Knocker", knock=True)
    assert not boss.ask(asks.Admit(boss.knocks[0].id, True))
    knocker.retry(cluster.now)
    boss.ask(asks.Withdraw())
    assert arrive("Late", ticket=token).channel.failure.code == "ticket" and knocker.online


def test_an_adjourned_match_is_resumed_once_whichever_servers_are_asked(cluster):
    players = cluster.match("bids")
    cluster.bid(players, b"1", b"2")
    match = players[0].play.match
    for client in players:
        client.ask(asks.Propose("adjourn"))
    for client in players:
        client.close()
    cluster.run(2)
    players = [cluster.connect(f"P{n}", n) for n in (0, 1)]
    for client in players:
        client.send(asks.Resume(match))
    cluster.run(1)
    cluster.bid(players, b"1", b"1")
    assert players[0].room.id == players[1].room.id and players[1].totals == [2, 3]


def tournament(cluster, count):
    clients = [cluster.connect(f"P{n}", n % len(cluster.nodes)) for n in range(count)]
    plan = tournaments.Plan("Cup", "knockout", [tournaments.PlannedRound(BIDS)])
    clients[0].ask(tournaments.Organise(plan, True))
    cluster.until(lambda: clients[-1].tournaments)
    number = clients[-1].tournaments[0].id
    for client in clients:
        assert not client.ask(tournaments.Enter(number))
    return clients, number


def play_out(cluster, clients, number):
    def over():
        for client in clients:
            client.pilot_on = True
            if client.room and client.room.state == "waiting" and cluster.dice.random() < 0.1:
                client.send(asks.Ready())
        return all(client.news[number].listing.state == "finished" for client in clients)

    cluster.until(over, 200)
    return clients[0].news[number]


def test_a_tournament_takes_entrants_from_every_server(cluster):
    clients, number = tournament(cluster, 4)
    viewer = cluster.connect("Viewer", 1)
    viewer.follow(number)
    assert "only the organiser" in clients[1].ask(tournaments.GoOn(number))
    clients[0].ask(tournaments.GoOn(number))
    news = play_out(cluster, clients, number)
    cluster.run(0.5)
    assert [len(played.heats) for played in news.rounds] == [2, 1] and news.listing.winners
    assert all(None not in heat.marks for played in news.rounds for heat in played.heats)
    assert viewer.news[number].listing == viewer.tournaments[0] == news.listing
    assert cluster.node_of(viewer) is cluster.nodes[1]


def test_a_tournament_goes_on_when_its_server_dies(make_cluster):
    cluster = make_cluster(servers=3)
    clients, number = tournament(cluster, 4)
    viewer = cluster.connect("Viewer", 1)
    viewer.follow(number)
    clients[0].ask(tournaments.GoOn(number))
    cluster.until(lambda: all(client.room for client in clients))
    cluster.nodes[0].kill()
    news = play_out(cluster, clients, number)
    cluster.run(0.5)
    assert news.listing.winners and viewer.news[number].listing == news.listing
    assert not viewer.called_off(number)
