"""The headless `zedcade` commands, as real processes."""

import json
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
import zipfile

import pytest
from PIL import Image

from client.headless.connect import connect, wait
from client.main import main
from client.net.session import Session
from shared.wire.address import Address
from shared.wire.records import Setup
from shared.wire.requests import Create, Settings, Stand, Start
from tests.processes import Server, complaint, eventually, printed, start
from tests.reference import ROOT


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "data") as running:
        yield running


def zedcade(*arguments, **how):
    return start("client", *arguments, **how)


def assert_agreed(result, connections):
    assert len(result["digests"]) == connections and len(set(result["digests"])) == 1
    assert result["repairs"] == 0


def test_bots_play_a_war_of_percy(server):
    flags = ["--seats", 4, "--spectators", 2, "--option", "battles=3", "--fast", "--json"]
    result = printed(zedcade("bot", server.address, "--game", "percy", *flags))
    assert_agreed(result, 6)
    assert sum(score["points"] for score in result["outcome"]["scores"]) <= 3 < result["ticks"]


@pytest.mark.parametrize(
    ("game", "mode", "seats"),
    [("spacer", "race", 8), ("digger", "shared", 4), ("digger", "race", 4)],
)
def test_bots_stay_in_step_on_the_clock(server, game, mode, seats):
    flags = [
        "--mode",
        mode,
        "--seats",
        seats,
        "--spectators",
        2,
        "--ticks",
        150,
        "--fast",
        "--json",
    ]
    result = printed(zedcade("bot", server.address, "--game", game, *flags))
    assert_agreed(result, seats + 2)
    assert result["ticks"] == 150


def test_a_race_that_bots_stop_is_adjourned_however_slowly_they_leave(tmp_path, monkeypatch):
    def close_slowly(session, close=Session.close):
        close(session)
        time.sleep(0.1)  # Several ticks.

    monkeypatch.setattr(Session, "close", close_slowly)
    flags = "--game digger --mode race --seats 2 --spectators 1 --ticks 40 --fast"
    with Server(tmp_path / "data") as own:
        monkeypatch.setattr("sys.argv", ["zedcade", "bot", own.address, *flags.split()])
        with pytest.raises(SystemExit, match=r"^0$"):
            main()
        eventually(lambda: " at step " in own.log)
    assert "adjourned at step" in own.log


@pytest.mark.parametrize(
    "listing", ["10 A$=INKEY$:PRINT@0,A$:GOTO 10", "10 LET a$=INKEY$: PRINT AT 0,0;a$: GO TO 10"]
)
def test_bots_bring_a_program_and_others_list_and_watch_it(server, tmp_path, listing):
    path = tmp_path / f"keys{len(listing)}.bas"
    path.write_text(listing)
    flags = ["--mode", "shared", "--seats", 2, "--ticks", 100_000]
    players = zedcade("bot", server.address, "--file", path, *flags, "--fast")
    try:

        def playing():
            rooms = printed(zedcade("rooms", server.address, "--json"))
            return [r for r in rooms if r["title"] == path.stem and r["state"] == "playing"]

        (room,) = eventually(playing)
        assert (room["players"], room["spectators"]) == (2, 0)
        flags = ["--seats", 0, "--spectators", 2, "--ticks", 100, "--json"]
        assert_agreed(printed(zedcade("bot", server.address, "--room", room["id"], *flags)), 2)
    finally:
        players.kill()
        players.communicate()


def test_passwords_and_changed_certificates(tmp_path):
    with Server(tmp_path / "first", ZEDCADE_PASSWORD="sésame") as first:
        assert "set ZEDCADE_PASSWORD" in complaint(zedcade("rooms", first.address))
        assert printed(zedcade("rooms", first.address, "--json", ZEDCADE_PASSWORD="sésame")) == []
    with Server(tmp_path / "second", port=first.port):
        assert "--trust-new-certificate" in complaint(zedcade("rooms", first.address))
        printed(zedcade("rooms", first.address, "--trust-new-certificate"))
        printed(zedcade("rooms", first.address))


def test_a_closed_port_and_another_kind_of_server_get_advice():
    with socket.create_server(("127.0.0.1", 0)) as other:
        address = f"127.0.0.1:{other.getsockname()[1]}"
        process = zedcade("rooms", address)
        with other.accept()[0] as visitor:
            visitor.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            assert "not as a Zedcade server" in complaint(process)
    assert "has started the server" in complaint(zedcade("rooms", address))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("bot localhost --game percy --option obstacles=51", "from 0 to 50"),
        ("bot localhost --game percy --option tanks", "KEY=VALUE"),
        ("rooms localhost:99999", "1 to 65535"),
        ("run tetris --headless", "neither a file nor a game"),
        ("run vz200 --headless --frames many", "--frames"),
        ("run vz200 --json", "needs --headless"),
        ("run digger", "display"),
    ],
)
def test_a_failure_is_one_line(arguments, expected):
    if expected == "display" and sys.platform != "linux":
        pytest.skip("only X11 can be without a display")
    assert expected in complaint(zedcade(*arguments.split()))


def test_run_types_keys_and_stops_at_ready(tmp_path):
    program, keys, picture = tmp_path / "echo.bas", tmp_path / "keys.json", tmp_path / "shot.png"
    program.write_text('10 A$=INKEY$:IF A$="" THEN 10\n20 PRINT@64,"GOT ";A$')
    keys.write_text(json.dumps([[20, 25, "q"]]), encoding="utf-16")
    flags = ["--until-ready", "--keys", keys, "--screenshot", picture, "--json"]
    result = printed(zedcade("run", program, "--headless", *flags))
    assert result["stopped"] == "ready" and 20 < result["frames"] < 40
    assert [row.strip() for row in result["screen"][2:4]] == ["GOT Q", "READY"]
    assert Image.open(picture).size == (320, 240)


def test_a_listing_for_either_machine_needs_something_to_tell_which(tmp_path):
    program = tmp_path / "both.bas"
    program.write_text('10 PRINT "HI"')
    assert "machine=vz200|spectrum" in complaint(zedcade("run", program, "--headless"))
    assert "READY" in printed(zedcade("run", program, "--headless", "--until-ready"))


def test_the_wheel_holds_every_file_and_runs_outside_the_checkout(tmp_path):
    pytest.importorskip("hatchling", reason="building a wheel needs hatchling")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    ours = {
        path.relative_to(ROOT).as_posix()
        for package in ("client", "lobby", "shared")
        for path in (ROOT / package).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    assert ours <= set(zipfile.ZipFile(wheel).namelist())
    shutil.unpack_archive(wheel, tmp_path / "site", "zip")
    libraries = {sysconfig.get_path("purelib"), sysconfig.get_path("platlib")}
    for game in "percy", "spacer", "digger":
        # Without `site`, the checkout's own editable install is out of reach.
        code = f"import sys; sys.path += {list(libraries)}; import client.__main__"
        command = [sys.executable, "-S", "-c", code, "run", game, "--headless", "--frames", "2"]
        subprocess.run(command, cwd=tmp_path / "site", check=True, capture_output=True)


def test_bots_queue_and_take_turns_in_a_room_that_rotates(server):
    owner = connect(Address.parse(server.address), "Rota")
    options = {"battles": 1, "tanks": 1, "armour": 1, "obstacles": 0}
    for request in (
        Create(Setup("percy", None, 2, options), "rota"),
        Settings(rotation="in turn"),
        Stand(),
    ):
        owner.send(request)
    flags = ["--room", "rota", "--seats", 4, "--matches", 2, "--fast", "--json"]
    wait([owner], lambda: owner.room)
    bots, line_ups = zedcade("bot", server.address, *flags), set()
    wait([owner], lambda: len(owner.room.queue) == 2 and all(it.ready for it in owner.room.seats))
    owner.send(Start(True))

    def watch():
        line_ups.add(owner.room.played_by if owner.room.outcome else ())
        return bots.poll() is not None

    wait([owner], watch, patience_s=120)
    owner.close()
    results = [json.loads(line) for line in bots.communicate()[0].splitlines()]
    assert [bool(result["outcome"]) for result in results] == [True, True]
    assert len({name for names in line_ups for name in names}) == 4
