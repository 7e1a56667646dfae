import json
import os
import re
import socket
import subprocess
import sys

import pytest

from client.net.hosting import HostedServer
from shared import ready_file
from shared.errors import ZedcadeError
from tests.processes import Stranger
from tests.reference import ROOT


@pytest.fixture(autouse=True)
def no_server_left():
    yield
    if server := HostedServer.find():
        server.stop()


def test_a_server_outlives_its_window_and_a_later_one_can_stop_it():
    window = "from client.net.hosting import *; print(HostedServer.start('-x', '', 0).port)"
    port = int(subprocess.check_output([sys.executable, "-c", window], cwd=ROOT, timeout=100))
    server = HostedServer.find()
    assert (server.address, server.started_here) == (("127.0.0.1", port), False)
    socket.create_connection(server.address).close()
    with pytest.raises(ZedcadeError, match="another window"):
        HostedServer.start("Second", "", 0)
    server.stop()
    assert HostedServer.find() is None


def test_a_port_in_use_is_passed_over():
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        taken = squatter.getsockname()[1]
        server = HostedServer.start("Ann's server", "", taken)
    assert server.port != taken
    socket.create_connection(server.address).close()
    server.stop()
    assert not server.running


def test_a_server_is_started_again_where_the_phones_are_looking_for_it():
    def page(server):
        return re.search("watch at (.*)", server.log.read_text())[1]

    server = HostedServer.start("Ann's server", "", 0)
    before = page(server)
    server.stop()
    again = server.start_again("Ann's server", "")
    assert (again.port, page(again)) == (server.port, before)


def test_a_server_that_cannot_start_says_why(home):
    home.mkdir()
    (home / "server").write_text("A file, where its data folder should be.")
    with pytest.raises(ZedcadeError, match=r"did not start: .*server"):
        HostedServer.start("Ann's server", "", 0)
    assert HostedServer.find() is None


def test_a_process_that_took_over_an_old_servers_number_is_not_ours(home):
    home.mkdir()
    ready_file.write(path := home / "hosted.json", "127.0.0.1:1", home, 2)
    assert HostedServer.find().pid == os.getpid()
    ready = json.loads(path.read_text())
    path.write_text(json.dumps(ready | {"started": ready["started"] - 3600}))
    assert HostedServer.find() is None


def test_a_long_old_log_is_no_hindrance_and_stopping_says_goodbye(home):
    home.mkdir()
    (home / "hosted.log").write_text("listening on 127.0.0.1:1\n" * 9000)
    for _ in range(int(os.environ.get("ZEDCADE_HOSTINGS", "1"))):
        server = HostedServer.start("Ann's server", "", 0)
        try:
            guest = Stranger(server)
            guest.until("welcome")
        finally:
            server.stop()
        assert guest.until("goodbye")[1] == "shutdown"
