"""Hosting from the window, with a real server."""

import socket

from client.net.hosting import HostedServer
from client.window.title import Title
from shared.wire.links import PageLink
from tests.client.window.driver import RealWindow, scan


def test_the_host_sees_the_address_and_can_leave_the_server_running(windows):
    first = windows()
    first.click("Host a server")
    first.press("TAB")
    first.type("sesame")
    first.press("RETURN")
    first.wait_for_screen("Lobby")
    server = HostedServer.find(first.home)
    first.wait_for("browse to 127.0.0.1:")
    assert first.sees(f"In Zedcade, join 127.0.0.1:{server.port}")
    assert first.sees(f"firewall must also let in TCP ports {server.port} and")
    link = PageLink.parse(scan(first.screenshot()))
    assert link.invite and first.sees(f"browse to {link.address}")
    first.ask_to_close()
    first.click("Cancel")
    first.ask_to_close()
    first.click("Leave it running")
    assert first.process.wait(60) == 0

    second = RealWindow(first.home.parent)
    try:
        second.click("Host a server")
        second.click("Go to its lobby")
        second.wait_for("browse to 127.0.0.1:")
        server.stop()
        second.click("Start it again")
        second.wait_for_screen("Lobby")
        second.until(lambda: not second.sees("Reconnecting"))
        server = HostedServer.find(first.home)
        second.click("Invite…")
        second.wait_for("Withdraw it")
        second.press("ESCAPE", "ESCAPE")
        second.click("Stop it")
        second.click("Host a server")
        second.click("Start")
        second.wait_for("browse to 127.0.0.1:")
        assert PageLink.parse(scan(second.screenshot())).invite  # It has its password again.
        server = HostedServer.find(first.home)
        second.ask_to_close()
        second.click("Stop it")
        assert second.process.wait(60) == 0
        assert not server.running
    finally:
        second.close()


def test_a_port_in_use_and_a_server_that_stops_are_explained_and_mended(window):
    window.app.push(Title(window.app))
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        taken = window.app.settings.port = squatter.getsockname()[1]
        window.click("Host a server")
        window.click("Start")
        window.wait_for(f"Port {taken} is in use")
    window.wait_for_screen("Lobby")
    server = HostedServer.find()
    window.click("Copy", nth=1)
    assert window.clipboard == str(server.address)
    window.click("Open to the internet")
    window.wait_for("ZEDCADE_LOCAL keeps the server")
    window.press("ESCAPE")
    window.click("New room")
    window.click("Make the room")
    window.click("Add bot")
    window.wait_for("Start whenever")
    window.click("Start")
    window.wait_for_screen("MatchScreen")
    server.stop()
    window.click("Start it again")
    try:
        window.wait_for_screen("MatchScreen")
        window.until(lambda: not window.sees("Reconnecting"), "the link to come back")
        assert "only the invited may come in" in HostedServer.find().log.read_text()
    finally:
        if again := HostedServer.find():
            again.stop()
    assert again.port == server.port and again.pid != server.pid
    window.wait_for("Your server has stopped")
    window.press("ESCAPE")
    assert window.screen == "Title"
