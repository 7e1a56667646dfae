"""Behind a proxy or a tunnel. The addresses are only labels: these connections have no sockets."""

import pytest

from lobby.access.reach import ASKING
from lobby.web import connections

PROXY, EVE, ADA = "127.0.0.1", "192.0.2.66", "192.0.2.7"
NAMED = {"proxies": (PROXY, "10.9.0.0/16")}


def guess(web, password, host=PROXY, **headers):
    return web.get("/api/rooms", host, Authorization=f"Bearer {password}", **headers).status


@pytest.mark.parametrize(
    "forwarded",
    [EVE, f"{ADA}, {EVE}", f"{ADA},{EVE}, 10.9.1.1", f"{EVE}:5000", f"[::ffff:{EVE}]:5000"],
)
def test_a_named_proxys_visitor_answers_for_their_own_guesses(make_web, forwarded):
    web = make_web(NAMED, password="right", wrong_passwords=1)
    assert guess(web, "wrong", X_Forwarded_For=forwarded) == 401
    assert guess(web, "right", EVE) == 429
    assert guess(web, "right", X_Forwarded_For=ADA) == guess(web, "right") == 200


@pytest.mark.parametrize(("config", "peer"), [({}, PROXY), (NAMED, EVE)])
@pytest.mark.parametrize("header", ["X_Forwarded_For", "X_Real_IP", "Forwarded"])
def test_a_header_from_anyone_else_is_ignored(make_web, config, peer, header):
    web = make_web(config, password="right", wrong_passwords=1)
    assert guess(web, "wrong", peer, **{header: ADA}) == 401
    assert guess(web, "right", peer, **{header: "192.0.2.8"}) == 429
    assert guess(web, "right", ADA) == 200


@pytest.mark.parametrize("forwarded", ["unknown", "", f"{ADA}, <b>", "[::1", "é"])
def test_a_header_that_is_no_address_leaves_the_proxy_to_answer(make_web, forwarded):
    web = make_web(NAMED, password="right", wrong_passwords=1)
    assert [guess(web, "wrong", X_Forwarded_For=forwarded), guess(web, "right")] == [401, 429]


def test_one_home_on_ipv6_is_one_address(make_web):
    web = make_web(NAMED, password="right", wrong_passwords=1)
    homes = "2001:db8:0:1::1", "2001:db8:0:1::2", "2001:db8:0:2::1"
    tries = zip(("wrong", "right", "right"), homes, strict=True)
    assert [guess(web, word, X_Forwarded_For=home) for word, home in tries] == [401, 429, 200]


def test_one_visitors_flood_does_not_use_up_the_proxys_share(make_web):
    web = make_web(NAMED, exempt=())
    statuses = [
        web.get("/", X_Forwarded_For=EVE).status for _ in range(connections.REQUESTS_MAX + 1)
    ]
    assert statuses[-2:] == [200, 429] and web.get("/", X_Forwarded_For=ADA).status == 200


def test_loopback_has_the_limits_of_any_address(make_web):
    web = make_web({}, exempt=(), connections_per_address=2)
    assert [web.call().closed for _ in range(connections.PER_ADDRESS_MAX + 1)][-2:] == [False, True]
    clients = [web.world.connect(name) for name in "ABC"]
    assert [client.online for client in clients] == [True, True, False]


@pytest.mark.parametrize(
    ("config", "peer", "headers", "status"),
    [
        ({}, PROXY, {}, 200),
        ({}, "192.168.1.9", {"Host": "192.168.1.5:8049"}, 200),
        ({}, EVE, {}, 403),
        ({}, PROXY, {"Host": "192.0.2.1:8049"}, 403),
        ({}, PROXY, {"X_Forwarded_For": "192.168.1.9"}, 403),
        ({"public_url": "https://games.example/"}, PROXY, {}, 403),
        (NAMED, PROXY, {}, 403),
        ({**NAMED, "metrics_from": (PROXY,)}, PROXY, {}, 200),
        ({**NAMED, "metrics_from": (PROXY,)}, PROXY, {"X_Forwarded_For": EVE}, 403),
        ({"metrics_from": (ADA,)}, EVE, {"X_Forwarded_For": ADA}, 403),
    ],
)
def test_metrics_stay_off_the_internet(make_web, config, peer, headers, status):
    assert make_web(config).get("/metrics", peer, **headers).status == status


def test_opening_to_the_internet_closes_the_metrics_and_the_lists(make_web):
    web = make_web({})
    access = web.world.server.access
    access.reach.found(ASKING)
    assert (web.get("/metrics").status, web.get("/api/rooms").status) == (403, 401)
    ticket = access.host_link().invite
    assert guess(web, ticket) == 200
    access.withdraw(None)
    assert guess(web, ticket) == guess(web, "invited") == 401


@pytest.mark.parametrize("prefix", ["/play/here", "/lobby"])
def test_a_proxy_may_keep_its_prefix_or_take_it_off(make_web, prefix):
    web = make_web({"public_url": f"https://games.example{prefix}"})
    for path in "/", "/lobby/gate.js", "/api/games", "/healthz":
        kept, cut = (web.get(it, Host="games.example") for it in (prefix + path, path))
        assert kept.status == cut.status == 200 and kept.body == cut.body
    assert f"Location: {prefix}/\r\n" in web.get(prefix).head + "\r\n"
    assert web.get(f"{prefix}x/").status == 404


def test_a_server_with_https_sends_plain_visitors_of_its_name_there(make_web):
    web = make_web({"public_url": "https://games.example:8049", "https_certificate": "site.pem"})
    assert "Location: https://games.example:8049/" in web.get("/", Host="games.example:8049").head
    assert web.get("/", Host="192.168.1.5:8049").status == 200
