"""Carrying an identity to another device."""

import pytest

from tests.lobby.peers import Peer, fragment


def code_of(peer):
    assert not peer.ask("pair")
    code, _, link, _ = peer.last("pairing")
    assert fragment(link) == {"pair": code}
    return code


@pytest.mark.parametrize("typed", [str, str.lower, lambda code: f" {code.replace('-', ' ')} "])
def test_both_devices_are_the_player_for_good_also_on_a_locked_server(make_world, typed):
    world = make_world(password="sesame")
    code = code_of(Peer(world, "Ada", password="sesame"))
    assert Peer(world, "", "phone", ticket=typed(code)).last("welcome")[-2] == "Ada"
    world.restart()
    assert [Peer(world, "Ada", secret).code for secret in ("phone", "Ada")] == ["", ""]
    assert len({person.player_id for person in world.server.people()}) == 1


def test_a_code_serves_one_device_for_five_minutes(world):
    ada = Peer(world, "Ada")
    used = code_of(ada)
    assert not Peer(world, "", "phone", ticket=used).code
    assert Peer(world, "", "stranger", ticket=used).code == "ticket"
    late = code_of(ada)
    world.now += 301
    assert Peer(world, "", "tablet", ticket=late).code == "ticket"


def test_codes_cannot_be_guessed_at_speed(world):
    code = code_of(Peer(world, "Ada"))
    for n in range(10):
        Peer(world, "", "eve", ticket=f"{n:08}", host="192.0.2.1")
    assert Peer(world, "", "eve", ticket=code, host="192.0.2.1").code == "rate"


def test_a_device_does_not_lose_the_player_that_it_is(world):
    Peer(world, "Bob")
    refused = Peer(world, "", "Bob", ticket=code_of(Peer(world, "Ada")))
    assert refused.code == "ticket" and "Bob" in refused.text
    assert not Peer(world, "Bob").code


def test_a_ban_reaches_every_device(world):
    Peer(world, "", "phone", ticket=code_of(Peer(world, "Eve")))
    world.storage.players.ban(world.storage.players.owner_of("Eve"), "Eve")
    assert Peer(world, "Another", "phone").code == "banned"
