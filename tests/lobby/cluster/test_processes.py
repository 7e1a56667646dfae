"""Real servers, bots, Redis and PostgreSQL, on loopback."""

import json
import os
import re
import shutil
import signal
from contextlib import ExitStack, closing
from urllib.request import urlopen

import pytest

from client.headless.replay import verify
from lobby.storage.replay_table import ReplayTable
from shared.replay import Replay
from shared.replay_index import ReplayIndex
from tests.lobby.storage.test_release1 import RELEASE
from tests.processes import Server, complaint, eventually, printed, start

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs SIGSTOP")

TICKS = 400


@pytest.fixture
def url(postgres):
    return postgres.fresh()


@pytest.fixture
def serve(url, redis, tmp_path):
    with ExitStack() as stack:
        flags = "--redis", redis.url, "--database", url
        yield lambda name: stack.enter_context(Server(tmp_path / name, *flags))


def api(server, path):
    with urlopen(f"{server.web}api/{path}") as answer:
        return json.load(answer)


def hears(server, count):
    with urlopen(f"{server.web}metrics") as answer:
        return f"zedcade_peers {count}.0" in answer.read().decode()


def bots(server, url):
    """Two in a match that has begun, and has been stored."""
    from lobby.storage.postgres import PostgresDatabase

    flags = "--game", "digger", "--seats", 2, "--ticks", TICKS, "--fast", "--json"
    process = start("client", "bot", server.address, *flags)
    started = eventually(lambda: re.search(r"match (\w+) of digger starts", server.log))
    with closing(PostgresDatabase(url)) as db:
        eventually(lambda: db.rows("SELECT 1 FROM seat_holders WHERE match = ?", started[1]))
    return process, started[1]


def check_whole(url, process, match):
    from lobby.storage.postgres import PostgresDatabase

    result = printed(process)
    with closing(PostgresDatabase(url)) as db:
        eventually(lambda: db.rows("SELECT 1 FROM replays WHERE match = ?", match))
        index = ReplayIndex(Replay.parse(ReplayTable(db).read(match, 2**30), match))
    timeline = index.timeline()
    assert timeline.tick == 0
    verify(index, timeline)
    assert timeline.tick >= result["ticks"] == TICKS and len(set(result["digests"])) == 1


def test_matches_outlast_a_restart_of_redis_a_kill_and_a_freeze(serve, redis, url):
    first, killed, frozen = map(serve, "abc")
    eventually(lambda: hears(first, 2))
    matches = [bots(first, url)]
    redis.stop(), redis.start()
    eventually(lambda: "Redis answers again" in first.log and hears(first, 2))
    matches.append(bots(killed, url))
    killed.kill()
    matches.append(bots(frozen, url))
    frozen.process.send_signal(signal.SIGSTOP)
    eventually(lambda: f"match {matches[2][1]} waits for its players" in first.log)
    frozen.process.send_signal(signal.SIGCONT)
    for process, match in matches:
        check_whole(url, process, match)
    eventually(lambda: "this is server 4" in frozen.log and hears(first, 1))


def test_a_folder_is_copied_in_and_its_rooms_are_drained_from_server_to_server(
    serve, url, tmp_path
):
    shutil.copytree(RELEASE / "server", folder := tmp_path / "lone")
    before = (folder / "zedcade.sqlite").read_bytes()
    command = "lobby", "admin", "import", folder, "--database", url
    assert "Copied" in printed(start(*command))
    assert "in use already" in complaint(start(*command))
    assert (folder / "zedcade.sqlite").read_bytes() == before
    first = serve("a")
    eventually(lambda: len(api(first, "rooms")) == 3)
    assert "no other server" in complaint(first.admin("drain"))
    second = serve("b")
    eventually(lambda: hears(first, 1) and hears(second, 1))
    assert "Handed 3 rooms" in printed(first.admin("drain"))
    assert first.process.wait() == 0
    eventually(lambda: second.log.count("waits for its players") == 3)
    assert sorted(room["id"] for room in api(second, "rooms")) == [11, 12, 13]
    assert api(second, "leaderboards")


def test_what_is_missing_or_mistyped_is_said_and_no_password_is(url, tmp_path):
    def refusal(*flags):
        return complaint(start("lobby", "--data-dir", tmp_path, "--port", 0, *flags))

    assert "--redis and --database" in refusal("--database", url)
    said = refusal("--database", url, "--redis", "rodis://:hunter2@host")
    assert "redis://HOST:PORT" in said and "hunter2" not in said
