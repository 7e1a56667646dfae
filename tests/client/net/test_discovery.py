"""Announcing and finding servers, on a made-up LAN."""

import json
import threading

import pytest
from zeroconf import ServiceInfo

from client.headless.servers import list_servers
from client.net.discovery import Finder
from shared import VERSION
from shared.wire import discovery
from shared.wire.address import Address, local_only
from shared.wire.discovery import SERVICE, Advert
from tests.lan import ID, FakeLan
from tests.processes import eventually

HOME, HOME_6 = Address("192.0.2.5"), Address("2001:db8::5")


@pytest.fixture
def lan(monkeypatch):
    yield (made := FakeLan(monkeypatch))
    made.close()


def found(finder, condition=lambda server: server.answered):
    return eventually(lambda: [server for server in finder.servers if condition(server)])


def say(lan, label, hosts, **properties):
    """An announcement that is not our server's."""
    name = f"{label}.{SERVICE}"
    lan.records[name, None] = ServiceInfo(
        SERVICE, name, 8048, properties=properties, parsed_addresses=hosts
    )


def test_every_usable_adapter_is_used_and_a_dead_one_is_harmless(lan):
    lan.adapters = {
        "dead": ["169.254.9.9"],
        "vpn": ["198.51.100.2"],
        "bridge": ["203.0.113.1"],
        "down": [],
        **lan.adapters,
    }
    lan.dead = {"169.254.9.9"}
    lan.certificates[HOME] = ID
    lan.announce()
    (server,) = found(Finder())
    assert server.address == HOME
    usable = [["192.0.2.5", "198.51.100.2", "203.0.113.1"], ["2001:db8::5"]]
    eventually(lambda: sorted(lan.sockets) == sorted(2 * usable))  # The server's, the client's.


def test_announcements_with_one_id_make_one_row_and_each_address_is_tried(lan):
    say(lan, "by-lan", ["192.0.2.5", "198.51.100.2"], id=ID, name="Den")
    say(lan, "by-loopback", ["127.0.0.1", "2001:db8::5"], id=ID, name="Den")
    say(lan, "namesake", ["192.0.2.6"], id="b" * 64, name="Den")
    # The likeliest address is another server's, and the next is silent.
    lan.certificates = {HOME: "c" * 64, HOME_6: ID}
    finder = Finder()
    (server,) = found(finder, lambda server: server.answered and len(server.addresses) == 4)
    assert server.address == HOME_6
    eventually(lambda: {HOME, Address("198.51.100.2")} <= set(lan.tried))
    eventually(lambda: [one.advert.id for one in finder.servers] == [ID, "b" * 64])


def test_a_row_follows_its_server_until_it_stops(lan):
    announcer, finder = lan.announce(), Finder()
    found(finder, lambda server: server.tried and not server.answered)
    lan.certificates[HOME] = ID  # The firewall has been opened.
    announcer.advert = Advert(ID, "Den", players=3, locked=True)
    found(finder, lambda server: server.answered and server.advert == announcer.advert)
    announcer.lan.close()
    eventually(lambda: not finder.servers)


def test_a_network_that_comes_up_later_is_used(lan):
    adapters, lan.adapters = lan.adapters, {}
    lan.certificates[HOME] = ID
    lan.announce()
    finder = Finder()
    eventually(lambda: "no network" in finder.lan.trouble)
    lan.adapters = adapters
    assert found(finder) and not finder.lan.trouble


@pytest.mark.parametrize(
    ("bound", "hosts"),
    [
        ("::", ["192.0.2.5", "2001:db8::5"]),
        ("0.0.0.0", ["192.0.2.5"]),
        ("2001:db8::5", ["2001:db8::5"]),
        ("127.0.0.1", []),
    ],
)
def test_a_server_announces_only_where_it_listens(lan, bound, hosts):
    announcer = lan.announce(bound)
    eventually(lambda: announcer.lan.trouble or len(lan.records) == len(hosts) > 0)
    assert [info.parsed_addresses() for info in lan.records.values()] == [hosts] * len(hosts)


def test_the_command_lists_what_makes_sense_and_shows_it_as_text(lan, capsys):
    say(lan, "no-id", ["192.0.2.6"], name="Anon")
    say(lan, "bad-count", ["192.0.2.7"], id="b" * 64, name="Odd", players="-1")
    say(lan, "later", ["192.0.2.8"], id="c" * 64, name="\x1b[2JZed\n", protocol="2", new="x")
    lan.certificates[HOME] = ID
    lan.announce(name="Kim's. 名前", players=2, locked=True)

    def printed(as_json):
        list_servers(0.3, as_json)
        return capsys.readouterr().out

    later, ours = eventually(lambda: len(rows := json.loads(printed(True))) == 2 and rows)
    assert (later["name"], later["protocol"], later["reachable"]) == ("[2JZed", 2, False)
    assert ours == {
        "id": ID,
        "name": "Kim's. 名前",
        "address": "192.0.2.5:8048",
        "addresses": ["192.0.2.5:8048", "[2001:db8::5]:8048"],
        "reachable": True,
        "players": 2,
        "locked": True,
        "version": VERSION,
        "protocol": 1,
    }
    eventually(lambda: "another protocol, no answer" in printed(False))


def test_when_no_adapter_works_it_says_so_and_nothing_else_happens(lan):
    lan.dead = {"192.0.2.5", "2001:db8::5"}
    for each in lan.announce().lan, Finder().lan:
        eventually(lambda each=each: "UDP port 5353" in each.trouble)


def test_nothing_at_all_happens_under_zedcade_local(lan, monkeypatch, capsys):
    monkeypatch.setattr(discovery, "local_only", local_only)
    lan.announce()
    list_servers(60, as_json=True)
    out, err = capsys.readouterr()
    assert (out, lan.sockets) == ("[]\n", []) and "ZEDCADE_LOCAL" in err
    assert "discovery" not in [thread.name for thread in threading.enumerate()]
