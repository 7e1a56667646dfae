"""Real mDNS, between network namespaces."""

from tests.client.net.namespaces import Network
from tests.processes import eventually, finish, printed


def test_clients_find_a_server_unaided_and_play_on_it(tmp_path):
    with Network(tmp_path) as lan:
        lan.computer("host", "192.0.2.10/24", "fe80::10/64", unplugged="198.51.100.1/24")
        lan.computer("four", "192.0.2.4/24")
        lan.computer("six", "fe80::6/64")
        server = lan.start("host", "lobby", "--name", "Kim's den")
        assert server.stdout.readline().startswith("listening on")

        def listed(name):
            rows = printed(lan.start(name, "client", "servers", "--json"))
            return rows if rows and rows[0]["reachable"] else None

        for name, expected in ("four", "192.0.2.10:8048"), ("six", "[fe80::10%"):
            (row,) = eventually(lambda name=name: listed(name))
            assert (row["name"], row["locked"]) == ("Kim's den", False)
            assert row["address"].startswith(expected) and len(row["addresses"]) > 1
            match = ("--game", "digger", "--seats", "2", "--ticks", "50", "--fast", "--json")
            played = printed(lan.start(name, "client", "bot", row["address"], *match))
            assert played["ticks"] == 50 and len(set(played["digests"])) == 1
        server.terminate()
        status, _, log = finish(server)
        assert status == 0 and "Traceback" not in log, log
