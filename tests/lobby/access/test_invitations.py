"""Coming into a locked server or room without its password."""

import time
from types import SimpleNamespace

import pytest

from lobby.storage import invitations
from tests.lobby.peers import Peer
from tests.world import HOST_KEY

LOCKED_ROOM = ("create", {"game": "bids"}, "", "", True, True)


@pytest.fixture
def world(make_world):
    return make_world(password="sesame")


@pytest.fixture
def host(world):
    return Peer(world, "Host", ticket=HOST_KEY)


def guest(world, name, **how):
    return Peer(world, name, password="sesame", **how)


def test_only_the_key_of_the_host_makes_a_host(world, host):
    assert host.last("welcome")[-1] is True
    assert guest(world, "Ada").last("welcome")[-1] is False
    assert Peer(world, "Eve", ticket=HOST_KEY + "x").code == "ticket"
    assert Peer(world, "Eve").code == "password"


def test_an_invitation_lets_in_and_its_guest_can_come_back_after_a_restart(world, host):
    ticket = host.link()["invite"]
    assert len(ticket) >= 16
    assert not Peer(world, "Ada", ticket=ticket).code
    world.restart()
    assert not Peer(world, "Ada").code
    assert not Peer(world, "Bob", ticket=ticket).code


def test_a_withdrawn_invitation_lets_nobody_new_in_even_after_a_kill(world, host):
    old = host.link()["invite"]
    Peer(world, "Ada", ticket=old)
    assert not host.ask("withdraw")
    new = host.link()["invite"]
    world.restart()
    assert Peer(world, "Bob", ticket=old).code == "ticket"
    assert not Peer(world, "Bob", ticket=new).code
    assert not Peer(world, "Ada", ticket=old).code


@pytest.mark.parametrize(("hours", "code"), [(11.9, ""), (12.1, "ticket")])
def test_an_invitation_lasts_twelve_hours(world, host, monkeypatch, hours, code):
    ticket = host.link()["invite"]
    later = time.time() + hours * 3600
    monkeypatch.setattr(invitations, "time", SimpleNamespace(time=lambda: later))
    assert Peer(world, "Ada", ticket=ticket).code == code


def test_an_invitation_that_is_near_its_end_outlives_the_next(world, host, monkeypatch):
    old = host.link()["invite"]
    later = time.time() + 11.5 * 3600
    monkeypatch.setattr(invitations, "time", SimpleNamespace(time=lambda: later))
    new = host.link()["invite"]
    assert new != old
    assert not Peer(world, "Ada", ticket=old).code
    assert not Peer(world, "Bob", ticket=new).code
    host.ask("withdraw")
    assert [Peer(world, "Eve", ticket=one).code for one in (old, new)] == ["ticket"] * 2


def test_a_new_password_shuts_out_invitations_and_guests(world, host):
    ticket = host.link()["invite"]
    Peer(world, "Ada", ticket=ticket)
    world.password = "another"
    world.restart()
    assert Peer(world, "Ada", ticket=ticket).code == "ticket"
    assert not Peer(world, "Host").code


def test_only_the_host_makes_or_withdraws_one_and_a_guest_can_pass_on_their_own(world, host):
    ticket = host.link()["invite"]
    ada, television = guest(world, "Ada"), Peer(world, "", "tv", ticket=ticket)
    assert ada.link() == {}
    assert ada.ask("withdraw") == "owner"
    assert television.link() == {"invite": ticket}
    host.ask("withdraw")
    assert television.link() == {}


def test_an_invitation_does_not_lift_a_ban(world, host):
    ticket = host.link()["invite"]
    Peer(world, "Eve", ticket=ticket)
    world.storage.players.ban(world.storage.players.owner_of("Eve"), "Eve")
    assert Peer(world, "Eve", ticket=ticket).code == "banned"


def test_wrong_guesses_do_not_shut_out_a_neighbour_who_was_let_in(world, host):
    Peer(world, "", "tv", ticket=host.link()["invite"], host="192.0.2.1")
    codes = [Peer(world, "Eve", password=str(n), host="192.0.2.1").code for n in range(11)]
    assert codes[-1] == "rate"
    assert not Peer(world, "", "tv", host="192.0.2.1").code


def test_a_rooms_key_opens_that_room_alone(world):
    ada, bob, cy = (guest(world, name) for name in ("Ada", "Bob", "Cy"))
    ada.ask(*LOCKED_ROOM), bob.ask(*LOCKED_ROOM)
    link = ada.link(ada.room["id"])
    assert link["room"] == str(ada.room["id"])
    assert "key" not in cy.link(ada.room["id"])
    assert cy.ask("join", ada.room["id"]) == "password"
    assert cy.ask("join", bob.room["id"], "", False, link["key"]) == "ticket"
    assert not cy.ask("join", ada.room["id"], "", False, link["key"])
    assert cy.ask("withdraw", ada.room["id"]) == "owner"


@pytest.mark.parametrize(("admitted", "code"), [(True, ""), (False, "declined")])
def test_the_host_answers_a_knock(world, host, admitted, code):
    bystander = guest(world, "Bob")
    assert Peer(world, "Ada", knock=True).code == "knock"
    world.run(0.6)
    (knock,) = host.last("knocks")[0]
    assert (knock["name"], knock["room"], bystander.last("knocks")) == ("Ada", None, None)
    assert bystander.ask("admit", knock["id"]) == "owner"
    assert not host.ask("admit", knock["id"], admitted)
    assert host.last("knocks") == [[]]
    assert Peer(world, "Ada", "another secret", knock=True).code == "knock"
    assert Peer(world, "Ada", knock=True).code == code


def test_a_yes_is_for_the_name_that_knocked_and_nobody_knocks_as_a_friend(world, host):
    assert Peer(world, "Host", "eve", knock=True).code == "name"
    Peer(world, "Ada", "eve", knock=True)
    world.run(0.6)
    host.ask("admit", host.last("knocks")[0][0]["id"])
    assert Peer(world, "Eve", "eve", knock=True).code == "knock"


def test_a_knock_that_is_not_repeated_goes_away(world, host):
    Peer(world, "Ada", knock=True)
    for _ in range(4):
        world.run(4)
        host.ask("p")
    assert host.last("knocks") == [[]]


def test_one_address_cannot_fill_the_list_of_knocks(world):
    codes = [Peer(world, f"Eve {n}", knock=True, host="192.0.2.1").code for n in range(11)]
    assert codes == ["knock"] * 10 + ["rate"]
    assert Peer(world, "Ada", knock=True, host="192.0.2.2").code == "knock"


def test_the_owner_answers_a_knock_at_a_room(world, host):
    ada, bob = guest(world, "Ada"), guest(world, "Bob")
    ada.ask(*LOCKED_ROOM)
    knock = ("join", ada.room["id"], "", False, "", True)
    assert bob.ask(*knock) == "knock"
    world.run(0.6)
    assert host.last("knocks") is None
    ada.ask("admit", ada.last("knocks")[0][0]["id"])
    assert not bob.ask(*knock)
    assert bob.room["seats"][1]["name"] == "Bob"
