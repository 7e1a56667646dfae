"""Hosting from the window, with a real server."""

import socket

from client.hosting import HostedServer
from client.window.title import Title
from tests.client.window.driver import RealWindow


def test_the_host_sees_the_address_and_can_leave_the_server_running(windows):
    first = windows()
    first.click("Host a server")
    first.press("TAB")
    first.type("sesame")
    first.press("RETURN")
    first.wait_for_screen("Lobby")
    server = HostedServer.find(first.home)
    assert first.sees(f"Friends join at 127.0.0.1:{server.port}")
    assert first.sees(f"firewall must also let in TCP port {server.port}")
    assert first.sees("browser at http://127.0.0.1:")
    first.ask_to_close()
    first.click("Cancel")
    first.ask_to_close()
    first.click("Leave it running")
    assert first.process.wait(60) == 0

    second = RealWindow(first.home.parent)
    try:
        second.click("Host a server")
        second.click("Go to its lobby")
        second.wait_for("has a password")
        second.type("sesame")
        second.press("RETURN")
        second.wait_for_screen("Lobby")
        second.ask_to_close()
        second.click("Stop it")
        assert second.process.wait(60) == 0
        assert not server.running
    finally:
        second.close()


def test_a_port_in_use_and_a_server_that_stops_are_explained_and_mended(bench):
    bench.app.push(Title(bench.app))
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        taken = bench.app.settings.port = squatter.getsockname()[1]
        bench.click("Host a server")
        bench.click("Start")
        bench.wait_for(f"Port {taken} is in use")
    bench.wait_for_screen("Lobby")
    server = HostedServer.find()
    bench.click("Copy")
    assert bench.clipboard == str(server.address)
    bench.click("New room")
    bench.click("Make the room")
    bench.click("Add bot")
    bench.wait_for("Start whenever")
    bench.click("Start")
    bench.wait_for_screen("MatchScreen")
    server.stop()
    bench.click("Start it again")
    try:
        bench.wait_for_screen("MatchScreen")
        bench.until(lambda: not bench.sees("Reconnecting"), "the link to come back")
    finally:
        if again := HostedServer.find():
            again.stop()
    assert again.port == server.port and again.pid != server.pid
    bench.wait_for("Your server has stopped")
    bench.press("ESCAPE")
    assert bench.screen == "Title"
