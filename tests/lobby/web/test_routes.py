"""What the web port answers, and to whom."""

import json
import logging
import re
from urllib.parse import quote

import pytest
from fontTools.ttLib import TTFont
from prometheus_client.parser import text_string_to_metric_families

from lobby.web import connections, png_stream
from shared.errors import Refused
from shared.wire.requests import Repair
from tests.lobby.tournaments.conftest import WAR, Night
from tests.lobby.web import artwork
from tests.reference import ROOT

SECRET = "sésame 100%"
STRANGER = "192.0.2.7"  # Only ever a label: these connections have no sockets.


def test_rooms_are_listed_as_the_rooms_command_lists_them(web):
    web.world.match("tally", length=900)
    (room,) = web.get("/api/rooms").json
    assert room == {  # The keys that docs/commands.md gives.
        "id": 1, "name": "P0's room", "game": "tally", "title": "Tally", "mode": "shared",
        "options": {"length": 900}, "state": "playing", "seats": 2, "players": 2, "spectators": 0,
        "names": ["P0", "P1"], "locked": False, "watchable": True, "paused": False,
    }  # fmt: skip


def test_a_finished_match_reaches_the_leaderboards(web):
    owner, _ = web.world.match("tally", length=50)
    owner.play.press(0, 1)
    web.world.run(2)
    (board,) = web.get("/api/leaderboards").json
    assert (board["title"], [leader["name"] for leader in board["leaders"]]) == ("Tally", ["P0"])


def test_the_dashboard_asks_only_for_figures_that_are_served(make_web):
    served = make_web({}).get("/metrics").body.decode()
    panels = json.loads((ROOT / "deploy/grafana.json").read_text())["panels"]
    asked = [re.findall(r"zedcade_\w+", panel["targets"][0]["expr"]) for panel in panels]
    assert all(names and all(f"\n{name}" in served for name in names) for names in asked)


def test_metrics_count_what_happens(make_web):
    web = make_web({})
    owner, _ = web.world.match("tally")
    web.watch(owner)
    owner.ask(Repair(5))
    web.world.now += 0.3
    web.world.step()
    families = text_string_to_metric_families(web.get("/metrics").body.decode())
    seen = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    assert (seen["zedcade_rooms", "playing"], seen["zedcade_rooms", "waiting"]) == (1, 0)
    assert seen["zedcade_connections",] == 2
    assert seen["zedcade_repairs_total",] == seen["zedcade_web_viewers",] == 1
    assert seen["zedcade_tick_lateness_seconds_sum",] == pytest.approx(0.3)


def test_health_fails_when_the_ticks_stop(web):
    web.world.step()
    assert web.get("/healthz").body == b"ok\n"
    web.world.now += 6
    assert web.get("/healthz").status == 503


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/", 200),
        ("HEAD", "/api/rooms", 200),
        ("GET", "/../routes.py", 404),
        ("GET", "/%3Cscript%3E", 404),
        ("GET", "/api/rooms/9/watch", 404),
        ("GET", f"/api/rooms/{'9' * 5000}/watch", 404),
        ("HEAD", "/api/rooms/1/watch", 405),
        ("POST", "/api/rooms", 405),
    ],
    ids=lambda value: str(value)[:20],
)
def test_every_answer_has_the_policy_and_echoes_nothing(web, method, path, status):
    call = web.get(path, method=method)
    assert call.status == status and call.closed
    assert "default-src 'none'" in call.head and "unsafe" not in call.head
    assert status == 200 or b"script" not in call.body


def test_a_password_closes_all_that_names_anyone(make_web, caplog):
    caplog.set_level(logging.DEBUG)
    web = make_web(password=SECRET)
    for path in "/api/server", "/api/rooms", "/api/leaderboards", "/api/rooms/1/watch":
        assert web.get(path).status == 401
        assert web.get(path, Authorization="Bearer wrong").status == 401
    assert web.get(f"/api/rooms?password={quote(SECRET)}").status == 401
    assert web.get("/api/server", Authorization=f"Bearer {quote(SECRET)}").json["name"] == "Test"
    assert web.get("/").status == web.get("/healthz").status == 200
    assert "same" not in caplog.text


def test_guesses_here_and_on_the_game_port_are_counted_together(make_web):
    web = make_web(password="right", wrong_passwords=3)
    assert isinstance(
        web.world.connect("Eve", password="a", host=STRANGER).channel.failure, Refused
    )
    guesses = [web.get("/api/rooms", STRANGER, Authorization=f"Bearer {g}") for g in "bcd"]
    assert [guess.status for guess in guesses] == [401, 401, 429]
    assert web.get("/api/rooms", STRANGER, Authorization="Bearer right").status == 429
    assert web.get("/api/rooms", Authorization="Bearer right").status == 200
    web.world.now += 61
    assert web.get("/api/rooms", STRANGER, Authorization="Bearer right").status == 200


def test_a_locked_room_shows_only_with_its_password(make_web):
    web = make_web(wrong_passwords=2)
    owner, _ = web.world.match("tally", create={"password": SECRET})
    assert web.watch(owner).json["code"] == "room-password"
    assert web.watch(owner, Zedcade_Room_Password="%ff").status == 403
    assert web.streams.pictures == 0
    assert web.watch(owner, Zedcade_Room_Password=quote(SECRET)).parts(0)
    assert [web.watch(owner, Zedcade_Room_Password=g).status for g in "ab"] == [403, 429]


def test_a_room_without_spectators_has_none_here_either(web):
    owner, _ = web.world.match("tally", create={"watchable": False})
    assert web.watch(owner).json["code"] == "private"


def test_connections_are_bounded_in_all_and_by_address(web):
    mine = [web.call(STRANGER) for _ in range(connections.PER_ADDRESS_MAX + 1)]
    assert [call.closed for call in mine[-2:]] == [False, True]
    rest = [web.call() for _ in range(connections.CONNECTIONS_MAX)]
    assert sum(not call.closed for call in mine + rest) == connections.CONNECTIONS_MAX
    web.clock.advance(connections.REQUEST_S)
    assert all(call.closed for call in mine + rest)
    assert web.get("/healthz", STRANGER).status == 200


def test_a_few_addresses_cannot_shut_the_rest_out(web):
    most, greedy = connections.CONNECTIONS_MAX, [f"198.51.100.{number}" for number in range(4)]
    held = [web.call(greedy[number % 4]) for number in range(most)]
    assert not any(call.closed for call in held)
    browser = [web.call(STRANGER) for _ in range(6)]
    held += [web.call(address) for address in greedy]
    assert not any(call.closed for call in browser)
    assert sum(not call.closed for call in held + browser) == most


def test_one_address_cannot_ask_without_end(web):
    for _ in range(connections.REQUESTS_MAX):
        web.get("/healthz", STRANGER)
    assert web.call(STRANGER).closed
    web.clock.advance(6)
    assert not web.call(STRANGER).closed


def test_a_trickle_or_a_flood_of_bytes_is_cut_off(web):
    trickle, flood = web.call(), web.call()
    flood.protocol.dataReceived(b"POST / HTTP/1.1\r\nContent-Length: 99999\r\n\r\n")
    flood.protocol.dataReceived(bytes(connections.REQUEST_BYTES_MAX))
    assert flood.closed
    for byte in b"GET / HTTP":
        assert not trickle.closed
        trickle.protocol.dataReceived(bytes([byte]))
        web.clock.advance(connections.REQUEST_S / 10)
    assert trickle.closed


def test_requests_sent_in_a_row_get_one_answer(web):
    call = web.call()
    call.protocol.dataReceived(b"GET /healthz HTTP/1.1\r\n\r\n" * 50)
    assert call.value().count(b"200 OK") == 1 and call.disconnecting


def test_viewers_leave_connections_for_everyone_else(web):
    owner, _ = web.world.room("tally")
    for _ in range(png_stream.VIEWERS_MAX):
        web.get(f"/api/rooms/{owner.room.id}/watch")
    assert web.watch(owner).json["code"] == "full"
    assert web.get("/healthz").status == 200


def test_the_pages_font_is_the_windows():
    stored, made = TTFont(artwork.STATIC / "zedcade.woff"), artwork.typeface()

    def outlines(font):
        glyphs = font["glyf"]
        return {c: list(glyphs[n].getCoordinates(glyphs)[0]) for c, n in font.getBestCmap().items()}

    assert outlines(stored) == outlines(made), "run: python -m tests.lobby.web.artwork"


def test_the_games_are_described_with_a_picture_of_each(web):
    percy = next(game for game in web.get("/api/games").json if game["id"] == "percy")
    assert (percy["in_turns"], percy["modes"][0]["least"], percy["modes"][0]["most"]) == (
        True,
        2,
        4,
    )
    first, impatient = web.get("/api/games/percy.png"), web.get("/api/games/percy.png")
    impatient.abortConnection()
    web.world.step()
    assert first.body.startswith(b"\x89PNG") and not impatient.value()
    assert web.get("/api/games/percy.png").body == first.body


def test_tournaments_are_listed_and_their_results_served(web):
    cup = Night(web.world, [WAR], 2)
    cup.finish()
    (listed,) = web.get("/api/tournaments").json
    assert (listed["name"], listed["state"], listed["winners"]) == ("Cup", "finished", ["E1"])
    assert web.get("/api/tournaments/1").json["standings"][0]["points"] == 2
    assert b'1,"E1",2' in web.get("/api/tournaments/1.csv").body
    assert web.get("/api/tournaments/2").status == 404
