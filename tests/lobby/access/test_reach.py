"""A server beyond its LAN: who may come in, and where its links lead."""

import pytest

from lobby.access.reach import ASKING, CLOSED, Finding
from shared.wire.links import PageLink, Site
from shared.wire.pinning import short_form
from shared.wire.records import Way
from tests.lobby.peers import Peer
from tests.world import HOST_KEY

OPEN = Finding("open", "It is open", (Way("From anywhere", "http://192.0.2.1:8049/"),))


@pytest.fixture
def host(world):
    return Peer(world, "Host", ticket=HOST_KEY)


def test_opening_shuts_out_the_uninvited_but_not_those_who_are_here(world, host):
    Peer(world, "Ada")
    world.server.access.reach.found(OPEN)
    assert Peer(world, "Eve").code == Peer(world, "Eve", password="invited").code == "uninvited"
    assert Peer(world, "Eve", knock=True).code == "knock"
    ticket = host.link()["invite"]
    link = PageLink.parse(host.last("invitation")[1])
    assert (link.page, link.cert) == (OPEN.ways[0].page, short_form(world.fingerprint))
    world.restart()
    world.server.access.reach.found(OPEN)
    assert not Peer(world, "Ada").code + Peer(world, "Bob", ticket=ticket).code


def test_the_host_alone_is_told_and_can_let_anyone_in(world, host):
    ada = Peer(world, "Ada")
    assert ada.ask("admin", "internet", "https://eve.example") == "owner"
    assert not host.ask("admin", "allow", "anyone")  # That was for the LAN.
    assert not host.ask("admin", "internet", "abc.tunnel.example")
    state, _, page, _, invited_only, _ = host.last("internet")
    assert (state, page, invited_only) == ("proxy", "https://abc.tunnel.example/", True)
    assert ada.last("internet") is None
    assert not host.ask("admin", "allow", "anyone") + Peer(world, "Bob").code


@pytest.mark.parametrize(("finding", "code"), [(OPEN, "uninvited"), (ASKING, "")])
def test_closing_keeps_the_lock_if_an_address_was_given_out(world, finding, code):
    world.server.access.reach.found(finding)
    world.server.access.reach.found(CLOSED)
    assert Peer(world, "Eve").code == code


@pytest.mark.parametrize(
    ("url", "code"), [("https://games.example/", "uninvited"), ("http://den.lan/", "")]
)
def test_a_public_url_on_the_internet_needs_an_invitation(world, url, code):
    world.server.access.reach.configured = Site.parse(url)
    assert Peer(world, "Eve").code == code


@pytest.mark.parametrize("locked", [True, False])
@pytest.mark.parametrize("withdrawn", ["room", "server"])
def test_a_rooms_link_opens_the_server_until_either_is_withdrawn(world, host, locked, withdrawn):
    world.server.access.reach.found(OPEN)
    general = host.link()["invite"]
    ada = Peer(world, "Ada", ticket=general)
    ada.ask("create", {"game": "bids"}, "", "", True, locked)
    room = ada.room["id"]
    ticket = ada.link(room)["invite"]
    bob = Peer(world, "Bob", ticket=ticket)
    assert not bob.code and bob.link() == {"invite": ticket} and general not in ticket
    host.ask("admin", "invitations")
    assert host.last("administered")[1].splitlines() == [
        "server: The whole server, for 12 hours",
        f"{room}: Ada's room, for 12 hours",
    ]
    assert not (ada.ask("withdraw", room) if withdrawn == "room" else host.ask("admin", "withdraw"))
    assert Peer(world, "Eve", ticket=ticket).code == "ticket" and bob.link() == {}
    assert Peer(world, "Cy", ticket=general).code == ("" if withdrawn == "room" else "ticket")


@pytest.mark.parametrize(("address", "code"), [("192.0.2.66", "banned"), ("192.168.1.9", "")])
def test_a_ban_keeps_out_new_players_from_its_address_on_the_internet(world, host, address, code):
    Peer(world, "Sister", host=address), Peer(world, "Eve", host=address)
    assert not host.ask("admin", "ban", "Eve")
    assert Peer(world, "Eve again", host=address).code == code
    assert not Peer(world, "Sister", host=address).code + Peer(world, "Bob", host="192.0.2.7").code
    assert not host.ask("admin", "unban", "Eve") + Peer(world, "Cousin", host=address).code
