"""Opening to the internet, with a real miniupnpd."""

import asyncio
import socket

import pytest

from lobby.net import lease, router
from lobby.net.lease import Lease
from shared.wire.address import Address
from shared.wire.links import PageLink
from tests.client.net.namespaces import ip
from tests.client.window.driver import scan
from tests.processes import complaint, eventually, printed

# miniupnpd forwards nothing from the addresses that are set aside for examples.
HOST, GUEST = "11.0.0.1", "11.0.0.2"


def test_a_host_presses_the_button_and_a_guest_behind_another_nat_plays(internet, windows):
    internet.home("host", f"{HOST}/24")
    internet.home("guest", f"{GUEST}/24")
    host = windows(env={"ZEDCADE_LOCAL": "0"}, under=internet.runner("host"))
    for button in "Host a server", "Start", "Open to the internet":
        host.click(button)
    host.wait_for("its UPnP is probably switched off")
    host.click("Use a tunnel…")
    host.wait_for("tailscale funnel")
    host.press("ESCAPE")

    internet.switch_on_upnp("host")
    host.click("Ask again")
    host.wait_for(f"reach it at http://{HOST}:")
    host.click("Invite…")
    host.wait_for("Withdraw it")
    link = PageLink.parse(scan(host.screenshot()))
    assert link.page.startswith(f"http://{HOST}:") and link.invite and link.cert
    match = "--game=percy", "--option=tanks=1", "--option=armour=1", "--fast", "--json"
    played = printed(internet.start("guest", "client", "bot", str(link), *match))
    assert played["outcome"] and len(set(played["digests"])) == 1
    host.click("Withdraw it")
    host.until(lambda: scan(host.screenshot()) != str(link))
    internet.computer("stranger", "11.0.0.3/24")
    assert "withdrawn" in complaint(internet.start("stranger", "client", "rooms", str(link)))
    log = (host.home / "hosted.log").read_text()
    assert f"is here, from {GUEST}" in log and link.invite not in log

    host.press("ESCAPE", "ESCAPE", "ESCAPE")
    assert internet.lets_in("host")
    host.click("Stop it")
    eventually(lambda: not internet.lets_in("host"))


@pytest.fixture
def ask(internet, tmp_path, monkeypatch):
    """Runs a step of a lease in the home."""
    monkeypatch.setattr(router, "SEARCH_S", 0.05)
    monkeypatch.setattr(router, "SEARCHES", 400)  # As patient as need be, but never idle.

    def run(step):
        with internet.inside("host"):
            return asyncio.run(step)

    return run


def test_a_lease_is_renewed_and_given_back_even_after_a_crash(internet, ask, tmp_path, monkeypatch):
    async def seconds_left(port):
        found = await router.Router.find("192.168.1.2")
        return (await found._mapping("GetSpecificPortMappingEntry", port))["NewLeaseDuration"]

    internet.home("host", f"{HOST}/24")
    internet.switch_on_upnp("host", "deny 8049 0.0.0.0/0 0-65535\n")
    held = Lease(Address("::", 8049), tmp_path / "note")
    assert ask(held.renew(any_port=False)).state == "refused"
    assert ask(held.renew(any_port=True)).ways[0].page == f"http://{HOST}:8050/"
    assert ask(seconds_left(8050)) <= 600
    monkeypatch.setattr(lease, "LEASE_S", 3000)
    assert ask(held.renew(any_port=True)).state == "open" and ask(seconds_left(8050)) > 600
    ask(Lease(Address("::", 8049), tmp_path / "note").give_back())
    assert not internet.lets_in("host") and not (tmp_path / "note").exists()


def test_a_second_nat_is_named_and_ipv6_gets_round_it(internet, ask, tmp_path):
    internet.home("host", "100.64.0.7/24", ipv6="2001:db8:1")
    ip(f"-n {internet.space('host-box')} address add 2001:db8::1/64 dev eth0 nodad")
    internet.computer("guest", "2001:db8::2/64")
    ip(f"-n {internet.space('guest')} route add default via 2001:db8::1")
    internet.switch_on_upnp("host")
    held = Lease(Address("::", 8049), tmp_path / "note")
    state, text, (way,) = ask(held.renew(any_port=True))
    assert (state, way.page) == ("nat", "http://[2001:db8:1::2]:8049/")
    assert "is a second NAT" in text and "friends with IPv6 can reach it" in text
    with internet.inside("host"):
        listener = socket.create_server(("::", 8049), family=socket.AF_INET6)
    with listener, internet.inside("guest"):
        socket.create_connection(("2001:db8:1::2", 8049), 30).close()
    ask(held.give_back())
    assert not internet.lets_in("host")
