"""Another site cannot use a visitor's browser against the server."""

import pytest

OURS = [
    "192.168.1.5:8049",
    "[fe80::1]:8049",
    "localhost",
    "den:8049",
    "Den.local.",
    "games.example",
]
PATHS = ["/", "/ws", "/api/rooms", "/api/games", "/metrics"]


@pytest.mark.parametrize("host", OURS)
def test_the_page_is_served_by_number_by_a_private_name_and_by_a_configured_one(web, host):
    assert web.get("/api/rooms", Host=host, Origin=f"http://{host}").status == 200


@pytest.mark.parametrize(
    "host", ["rebound.example", "192.168.1.5.rebound.example", "games.example.rebound.example", "["]
)
def test_a_public_name_that_has_been_pointed_at_the_lan_gets_nothing(web, host):
    assert {web.get(path, Host=host).json["code"] for path in PATHS} == {"host"}


@pytest.mark.parametrize(
    "origin", ["http://other.example", "http://192.168.1.5:80", "null", "http://den.local"]
)
def test_a_request_from_another_sites_page_gets_nothing(web, origin):
    codes = {web.get(path, Host="192.168.1.5:8049", Origin=origin).json["code"] for path in PATHS}
    assert codes == {"origin"}


def test_a_proxy_may_hide_the_public_name(web):
    assert web.get("/", Host="127.0.0.1:8049", Origin="https://games.example").status == 200
