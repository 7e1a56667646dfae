"""Invitations, knocks and pairing codes."""

import pytest

from client.window.online.join import JoinPage
from client.window.title import Title
from lobby.access.reach import Finding
from shared.wire.links import PageLink
from shared.wire.requests import Join, Pair
from tests.client.window.driver import scan
from tests.client.window.online.test_online import ARCADE, arrive, knock, make_room
from tests.world import HOST_KEY, Client


def phone(world, name, ticket="", **how):
    client = Client(world, name, **how)
    client.channel.ticket = ticket
    world.clients.append(client)
    world.until(lambda: client.listed or client.channel.failure)
    return client


def scanned(window, button="Invite…"):
    window.click(button)
    window.until(lambda: not window.sees("Asking the server"))
    return PageLink.parse(scan(window.screenshot()))


@pytest.fixture
def host(net):
    """Of a server with a password."""
    net.world.password = "sesame"
    net.world.restart()
    return arrive(net, "Ann", code=HOST_KEY)


@pytest.fixture
def owner(net):
    """Of a room that is locked, and has no password."""
    ann = arrive(net, "Ann")
    for text in "New room", "Name, lock…":
        ann.click(text)
    ann.step("Locked")
    for text in "Done", "Make the room":
        ann.click(text)
    ann.wait_for("locked")
    return ann


def knock_at_room(net, name):
    window = arrive(net, name)
    window.wait_for("locked")
    window.click("Join")
    window.click("Knock")
    return window


def test_a_hosts_code_lets_a_phone_in_until_it_is_withdrawn(net, host):
    old = scanned(host)
    assert phone(net.world, "Bob", old.invite).online
    host.click("Withdraw it")
    host.until(lambda: host.click("Copy the link") or host.clipboard != str(old))
    assert phone(net.world, "Cy", old.invite).channel.failure.code == "ticket"
    assert phone(net.world, "Di", PageLink.parse(host.clipboard).invite).online


def test_a_guest_of_a_locked_server_has_a_plain_code_and_cannot_withdraw(net, host):
    bob = arrive(net, "Bob", password="sesame")
    assert not scanned(bob).invite and not bob.sees("Withdraw")


def test_a_rooms_code_opens_its_lock(net, owner):
    link, bob = scanned(owner), phone(net.world, "Bob")
    assert owner.sees(link.address) and bob.ask(Join(link.room))
    assert not bob.ask(Join(link.room, ticket=link.key)) and bob.room


@pytest.mark.parametrize(("answer", "seen"), [("Let in", "No rooms"), ("Not now", "not let you")])
def test_a_window_knocks_at_a_server(net, host, answer, seen):
    bob = knock(net.user(), "Bob")
    bob.click("Knock")
    host.wait_for("Bob knocks at your server")
    assert bob.sees("Waiting for the host")
    host.click(answer)
    bob.wait_for(seen)
    assert not host.sees("knocks") and "Knocking" not in bob.seen()["screens"]


def test_several_knock_at_a_room_and_one_gives_up(net, owner):
    bob, cy, di = (knock_at_room(net, name) for name in ("Bob", "Cy", "Di"))
    owner.click("2 more…")
    owner.click("Not now", nth=1)
    cy.wait_for("has not let you in")
    owner.click("Let in")
    bob.wait_for_screen("RoomPage")
    di.click("Cancel")
    owner.wait_for_screen("RoomPage")
    assert di.screen == "Lobby" and not owner.sees("knocks")


def test_a_knock_is_answered_during_a_match(net, owner):
    owner.click("Add bot")
    owner.wait_for("Start whenever")
    owner.click("Start")
    owner.wait_for_screen("MatchScreen")
    bob = knock_at_room(net, "Bob")
    owner.wait_for("Bob knocks at your room: press Esc")
    owner.press("ESCAPE")
    owner.click("Let in")
    bob.wait_for_screen("MatchScreen")
    assert scanned(owner).key


def test_an_open_room_is_locked_later_without_a_password(net):
    make_room(ann := arrive(net, "Ann"))
    for text in "Name, lock…", "Save and lock":
        ann.click(text)
    ann.wait_for("locked")
    assert phone(net.world, "Bob").ask(Join(ann.app.top.room.id))


def test_a_phone_becomes_the_windows_player(net):
    ann = arrive(net, "Ann")
    code = scanned(ann, "My phone…").pair
    other = phone(net.world, "", code, secret="a phone")
    assert ann.sees(code) and other.people[other.me].name == "Ann"


def code_of(client):
    assert not client.ask(Pair())
    return client.pairing.code


def my_name(window):
    window.wait_for_screen("Lobby")
    session = window.app.top.session
    return session.people[session.me].name


def test_a_window_becomes_the_phones_player_on_that_server_alone_and_stays_so(net):
    code, window = code_of(phone(net.world, "Zoe")), net.user()
    window.app.settings.name = "Laptop"
    window.app.push(Title(window.app))
    window.app.push(JoinPage(window.app))
    window.type(str(ARCADE))
    window.click("only to be who")
    window.type(code.lower())
    window.press("RETURN")
    assert (my_name(window), window.app.settings.name) == ("Zoe", "Laptop")
    net.world.restart()  # Which forgets the code.
    window.wait_for("Reconnecting")
    window.until(lambda: not window.sees("Reconnecting"))
    assert my_name(window) == "Zoe"
    window.press("ESCAPE")
    assert my_name(knock(window, "Laptop")) == "Zoe"
    window.press("ESCAPE")
    net.world.kill_server()
    net.world.folder, net.world.fingerprint = net.world.folder.with_name("other"), "b" * 64
    net.world.start_server()
    assert my_name(knock(window, "Laptop", "127.0.0.1:9000")) == "Laptop"


def test_a_name_that_is_ones_own_on_a_phone_is_claimed_by_its_code(net):
    code = code_of(phone(net.world, "Zoe", secret="a phone"))
    window = knock(net.user(), "Zoe")
    window.click("It is mine…")
    for typed, seen in ("x", "8 letters"), ("AAAA-AAAA", "code is wrong"), (code, "No rooms"):
        window.press("LCTRL+A")
        window.type(typed)
        window.press("RETURN")
        window.wait_for(seen)
    assert my_name(window) == "Zoe"


def test_a_code_never_takes_the_place_of_the_windows_own_player(net):
    code = code_of(phone(net.world, "Zoe"))
    ann = arrive(net, "Ann")
    ann.press("ESCAPE")
    ann.app.push(page := JoinPage(ann.app))
    page.player.set("Ann"), page.code.set(code)
    ann.type(str(ARCADE))
    ann.press("RETURN")
    ann.wait_for("already plays here as Ann")
    ann.click("Cancel")
    assert my_name(knock(ann, "Ann")) == "Ann"


def paste_link(net, name, link):
    window = net.user()
    window.app.settings.name = name
    window.app.push(Title(window.app))
    window.app.push(JoinPage(window.app))
    window.clipboard = link
    window.press("LCTRL+V", "RETURN")
    return window


def test_a_link_through_a_tunnel_leads_to_its_room_until_the_host_withdraws_it(net):
    ann = arrive(net, "Ann", code=HOST_KEY)
    ann.click("Host…")
    net.world.server.access.reach.found(Finding("nat", "There is a second NAT"))
    for text in "Internet: blocked", "Use a tunnel…":
        ann.click(text)
    ann.type("https://abc.tunnel.example")
    ann.press("RETURN")
    ann.wait_for("Links lead to https://abc.tunnel.example/")
    ann.press("ESCAPE", "ESCAPE")
    for text in "New room", "Make the room":
        ann.click(text)
    link = scanned(ann, "Invite")
    assert link.page == "https://abc.tunnel.example/"
    paste_link(net, "Bob", str(link)).until(
        lambda: len(net.world.server.room(link.room).members) == 2
    )
    ann.click("Withdraw it")
    ann.until(lambda: ann.click("Copy the link") or ann.clipboard != str(link))
    paste_link(net, "Cy", str(link)).wait_for("expired or been withdrawn")
    paste_link(net, "Di", link.page).wait_for("admits only the invited")
    paste_link(net, "Ed", ann.clipboard[:-1]).wait_for("not the one that made this link")
