"""The real `zedcade-server`, with real sockets, signals and disk."""

import os
import subprocess
import sys
import time
import zipfile
from contextlib import suppress

import msgpack
import pytest

from client.headless.connect import connect, wait
from lobby.config import Config, read_config
from shared.errors import ZedcadeError
from shared.replay import Replay
from shared.timeline import Log
from shared.wire.address import Address
from shared.wire.links import PageLink
from shared.wire.records import Setup
from shared.wire.requests import Create
from tests.processes import Server, Stranger, complaint, eventually, printed, start
from tests.reference import ROOT
from tests.siege import besiege


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "data") as running:
        yield running


def test_a_client_written_from_the_docs_plays_a_round(server):
    client = Stranger(server)
    client.send("create", {"game": "percy", "options": {"tanks": 1}})
    client.send("bot", 1)
    client.send("start", True)
    client.until("sync")
    client.send("order", 1, -1, b"Y", True)
    assert client.until("l")[1] == 1
    client.send("order", 2, 0, b"FFLRX", True)
    assert [0, 0, b"FFLRX"] in client.until("l")[2]


def test_a_peer_that_never_reads_is_dropped(server):
    (server.folder / "library").mkdir(exist_ok=True)
    (server.folder / "library" / "big").write_bytes(bytes(100_000))
    client = Stranger(server)
    client.send("borrow", "big")
    wanted = client.until("lent")[2]["hash"]
    with pytest.raises(OSError):
        for _ in range(1200):
            client.send("fetch", wanted, 0)
        eventually(lambda: client.send("p"), seconds=30)
    assert "stopped reading" in server.log


def test_a_port_or_data_folder_in_use_gets_one_plain_line(server, tmp_path):
    second = start("lobby", "--port", server.port, "--data-dir", tmp_path / "other")
    assert f"port {server.port} is in use" in complaint(second)
    assert "another server is using" in complaint(
        start("lobby", "--port", 0, "--data-dir", server.folder)
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
def test_sigterm_tells_the_players_and_stops_cleanly(server):
    client = Stranger(server)
    client.until("welcome")
    server.process.terminate()
    assert client.until("goodbye")[1] == "shutdown"
    assert server.process.wait(60) == 0


def test_matches_survive_kill_9(tmp_path):
    folder = tmp_path / "data"
    bot = ["client", "bot", "--spectators", 1, "--seats", 2, "--json"]

    def steps(game):
        replays = (Replay.read(path) for path in folder.glob("replays/*.zcr"))
        records = (
            one for replay in replays if replay.header.recipe.game == game for one in replay.records
        )
        return max((one.upto for one in records if isinstance(one, Log)), default=0)

    with Server(folder) as first:
        race = ["--mode=race", "--ticks=700", "--fast"]
        digger = start(*bot, first.address, "--game", "digger", *race)
        eventually(lambda: steps("digger") >= 50)
        duel = [f"--option={text}" for text in ("tanks=1", "armour=1", "battles=1")]
        percy = start(*bot, first.address, "--game", "percy", *duel)
        eventually(lambda: steps("percy") >= 1)
        first.kill()
    with Server(folder, port=first.port) as second:
        results = [printed(percy), printed(digger)]
        assert second.log.count("waits for its players") == 2
        eventually(lambda: "ends at step" in second.log and "adjourned at step" in second.log)
    assert results[0]["outcome"] and results[1]["ticks"] >= 700
    for result in results:
        assert result["repairs"] == 0
        assert len(result["digests"]) == 3 and len(set(result["digests"])) == 1
    replays = [
        start("client", "replay", p, "--verify", "--json") for p in folder.glob("replays/*.zcr")
    ]
    assert results[0]["digests"][0] in [printed(one)["digest"] for one in replays]


def test_admin(server, tmp_path):
    address = Address.parse(server.address)
    ada = connect(address, "Ada")
    ada.send(Create(Setup("percy"), "Den", "hush-hush"))
    wait([ada], lambda: ada.room)

    def admin(*arguments):
        process = server.admin(*arguments)
        eventually(lambda: [ada.poll(time.perf_counter())] and process.poll() is not None)
        return printed(process)

    assert "Ada  (127.0.0.1, room 1)" in admin("list")
    admin("announce", "Tea at four")
    admin("close", 1)
    eventually(lambda: [ada.poll(time.perf_counter())] and ada.room is None)
    assert ada.chat[0].text == "Tea at four"
    admin("ban", "ada")
    with pytest.raises(ZedcadeError, match="banned"):
        wait([ada], lambda: False)
    with pytest.raises(ZedcadeError, match="banned"):
        connect(address, "Another name")
    assert "nobody has used" in complaint(server.admin("kick", "Nobody"))
    admin("backup", tmp_path / "backup.zip")
    assert "hush-hush" not in server.log

    restored = tmp_path / "restored"
    zipfile.ZipFile(tmp_path / "backup.zip").extractall(restored)
    server.kill()
    assert "may come back" in printed(
        start("lobby", "admin", "unban", "Ada", "--data-dir", restored)
    )
    with Server(restored, port=server.port):
        connect(address, "Ada").close()  # The same certificate, and the name is still hers.


def test_a_host_with_only_a_terminal_invites_and_answers_knocks(tmp_path):
    def answer(name, ticket="", knock=False):
        peer = Stranger(server, hello=False)
        peer.send("hello", 1, "", name, name.encode() * 8, "", b"", [], ticket, knock)
        message = peer.receive()
        return message[0] if message[0] == "welcome" else message[1]

    with Server(tmp_path / "data", ZEDCADE_PASSWORD="sesame") as server:
        link = PageLink.parse(printed(server.admin("invite")))
        page, ticket = link.page, link.invite
        assert page == server.web and answer("Ada", ticket) == "welcome"
        printed(server.admin("withdraw"))
        assert (answer("Bob", ticket), answer("Bob", knock=True)) == ("ticket", "knock")
        assert printed(server.admin("admit", "bob")) == "Bob may come in.\n"
        assert answer("Bob", knock=True) == "welcome"
        key = server.folder / "host.key"
        assert answer("Host", key.read_text().strip()) == "welcome"
        assert os.name == "nt" or key.stat().st_mode & 0o077 == 0
        assert ticket not in server.log


@pytest.fixture
def small_disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder]
    if sys.platform != "linux" or subprocess.call(mount, stderr=subprocess.DEVNULL):
        pytest.skip("mounting a small disk needs Linux and root")
    yield folder
    subprocess.call(["umount", "--lazy", folder])


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as file:
        while file.write(bytes(4096)):
            pass


def test_a_real_disk_that_fills(small_disk, tmp_path):
    folder, log = small_disk / "data", tmp_path / "server.log"
    with Server(folder, log=log) as server:
        for name in "Ada", "Bob":
            connect(Address.parse(server.address), name).close()
        eventually((folder / "reserve").exists)
        fill(small_disk)
        assert printed(server.admin("ban", "Ada")) == "Banned Ada.\n"  # Thanks to the reserve.
        fill(small_disk)
        assert "not saved yet" in complaint(server.admin("release", "Bob"))
        server.process.terminate()
        assert server.process.wait(60) == 1 and "could not be saved" in server.log
    fill(small_disk)
    refusal = complaint(start("lobby", "--port", 0, "--data-dir", folder))
    assert "is full" in refusal and "backup" not in refusal
    (small_disk / "filler").unlink()
    assert "Ada" in printed(server.admin("list"))
    subprocess.check_call(["mount", "-o", "remount,ro", small_disk])
    refusal = complaint(start("lobby", "--port", 0, "--data-dir", folder))
    assert "read-only" in refusal and "backup" not in refusal


def test_admin_needs_the_key_in_the_data_folder(server):
    path = eventually(lambda: next(server.folder.glob("admin.key"), None))
    path.write_bytes(msgpack.packb({**msgpack.unpackb(path.read_bytes()), "token": b"guess"}))
    assert "not this server's admin key" in complaint(server.admin("list"))


def test_the_example_configuration_shows_the_defaults():
    assert read_config(ROOT / "deploy" / "server.toml") == Config()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('port = "80"', "port: expected a whole number, got text"),
        ("port = 70000", "port: .* <= 65535"),
        ("prot = 1", "no key prot"),
        ("[limits]\nroom = 1", "no key limits.room"),
        ("[limits]\nrooms = 0", "limits.rooms: "),
        ('log_level = "loud"', "log_level: expected debug"),
        ("name = Den", "not valid TOML.*line 1"),
        ("version = 2", "version 2"),
        ('proxies = ["caddy"]', "proxies: 'caddy' is not an address"),
        ('[limits]\nexempt = ["10/8"]', "exempt: '10/8' is not an address"),
        ('public_url = "my den"', "public_url: 'my den' is not an address: write http://"),
        ('public_url = "ftp://den"', "public_url: .* is not an address"),
    ],
)
def test_a_configuration_error_names_the_key(tmp_path, text, expected):
    (tmp_path / "server.toml").write_text(text)
    with pytest.raises(ZedcadeError, match=expected):
        read_config(tmp_path / "server.toml")


def test_a_configuration_from_a_windows_editor(tmp_path):
    path = tmp_path / "server.toml"
    path.write_bytes('name = "Zoë"\r\nlibrary = "games"\r\n'.encode("utf-16"))
    assert read_config(path) == Config(name="Zoë", library=str(tmp_path / "games"))


def test_a_match_is_unharmed_by_bad_peers_beside_it(tmp_path):
    result, figures, rounds = besiege(tmp_path / "data", seconds=4)
    assert len(rounds) == 7
    assert (result["ticks"], result["repairs"], len(set(result["digests"]))) == (250, 0, 1)
    if sys.platform == "linux":  # Elsewhere the metrics do not give it.
        assert figures["process_resident_memory_bytes"] < 250e6
