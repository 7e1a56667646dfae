"""The host's powers, without a terminal."""

from tests.lobby.peers import Peer
from tests.world import HOST_KEY


def test_an_announcement_reaches_a_match_and_a_television_marked_as_the_hosts(world):
    host, television = Peer(world, "Host", ticket=HOST_KEY), Peer(world, "", "tv")
    player = world.match("bids")[0]
    assert not host.ask("admin", "announce", "Pizza is here")
    assert television.last("chat") == ["", "Pizza is here", False, True]
    assert (player.chat[-1].text, player.chat[-1].by_host) == ("Pizza is here", True)


def test_only_the_host_kicks_bans_and_closes_and_not_themselves(world):
    host, eve = Peer(world, "Host", ticket=HOST_KEY), Peer(world, "Eve")
    eve.ask("create", {"game": "bids"})
    assert eve.ask("admin", "ban", "Host") == "owner"
    assert host.ask("admin", "ban", "host") and host.ask("admin", "backup", "x.zip")
    assert not host.ask("admin", "close", str(eve.room["id"])) and eve.room is None
    assert not host.ask("admin", "ban", "Eve") and Peer(world, "Eve").code == "banned"
    host.ask("admin", "bans")
    assert host.last("administered") == ["bans", "Eve"]
    host.ask("admin", "unban", "Eve"), host.ask("admin", "host", "Eve")
    assert Peer(world, "Eve").last("welcome")[-1] is True
    host.ask("admin", "kick", "Eve")
    assert Peer(world, "Eve").last("welcome")[-1] is False
