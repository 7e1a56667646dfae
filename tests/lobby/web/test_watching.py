"""What viewers are sent, and what that costs the server."""

import numpy as np

from lobby.web import connections
from shared.simulation import View
from shared.wire.requests import Leave, Ready, Rematch, Settings, Start
from tests.toys import Tally


def test_a_match_is_drawn_once_however_many_watch_and_only_while_they_do(web, drawn):
    owner, _ = web.world.match("tally")
    web.world.run(1)
    assert not drawn
    calls = [web.watch(owner) for _ in range(5)]
    drawn.clear()
    encoded = web.streams.pictures
    web.world.run(2)
    assert len(drawn) == web.streams.pictures - encoded == 50
    (seen,) = {tuple(call.parts(0)[-50:]) for call in calls}
    assert len(seen) == 50
    assert calls[0].standings[-1]["viewers"] == 5
    for call in calls:
        call.abortConnection()
    web.world.run(1)
    assert len(drawn) == 50 and web.streams.viewers == 0


def test_a_still_picture_is_sent_once_and_the_link_still_shows_life(web):
    call = web.watch(web.world.match("tally")[0])
    web.world.run(11)
    assert (len(call.parts(0)), len(call.standings)) == (1, 3)


def test_a_slow_viewer_skips_to_the_newest_picture(web, drawn):
    owner, _ = web.world.match("tally")
    slow, quick = web.watch(owner), web.watch(owner)
    slow.producer.pauseProducing()
    sent, count = len(slow.value()), len(slow.parts(0))
    web.world.run(3)
    assert len(slow.value()) == sent
    slow.producer.resumeProducing()
    web.world.run(0.04)
    assert len(slow.parts(0)) <= count + 2 and slow.parts(0)[-1] == quick.parts(0)[-1]


def test_one_who_stops_reading_costs_nothing_and_is_dropped(web, drawn):
    owner, _ = web.world.match("tally")
    stuck = web.watch(owner)
    web.clock.advance(10 * connections.STALLED_S)
    assert not stuck.closed
    stuck.producer.pauseProducing()
    drawn.clear()
    web.world.run(1)
    web.clock.advance(connections.STALLED_S)
    assert not drawn and stuck.closed and web.streams.viewers == 0


def test_a_picture_that_fails_does_not_stop_the_match(web, make_world, monkeypatch, caplog):
    make_world.faults_expected = True
    monkeypatch.setattr(Tally, "picture", lambda self, view: 1 / 0)
    owner, _ = web.world.match("tally")
    call = web.watch(owner)
    web.world.run(1)
    assert owner.room.state == "playing" and "cannot draw" in call.standings[-1]["notice"]
    assert caplog.text.count("cannot be drawn") == 1


def test_a_viewer_stays_from_the_wait_through_a_rematch_until_the_room_closes(web):
    owner, guest = web.world.room("tally", length=60)
    call = web.watch(owner)
    guest.ask(Ready())
    owner.ask(Start())
    guest.play.press(1, 1)
    web.world.run(5)
    last = call.standings[-1]
    assert last["outcome"]["winners"] == [1]
    assert [(seat["name"], seat["place"]) for seat in last["seats"]] == [("P0", 2), ("P1", 1)]
    phases = [one.get("phase", one["room"]["state"]) for one in call.standings]
    assert list(dict.fromkeys(phases)) == ["waiting", "countdown", "running", "finished"]
    for client in guest, owner:
        client.ask(Rematch())
    web.world.run(0.5)
    assert call.standings[-1]["match"] not in (None, last["match"])
    for client in guest, owner:
        client.ask(Leave())
    assert call.disconnecting and web.streams.viewers == 0


def percy_round(web, orders):
    """A watched match, in its first round, in which the owner has sealed `orders`."""
    owner, guest = web.world.match("percy", fast=False)
    owner.play.order(-1, b"Y", sealed=True)
    web.world.until(lambda: owner.play.awaited == (0,))
    call = web.watch(owner)
    owner.play.order(0, orders, sealed=True)
    web.world.run(1)
    return call, owner, guest


def test_sealed_orders_make_no_difference_to_what_is_sent(make_web):
    one, other = (percy_round(make_web(), orders)[0] for orders in (b"FFFFF", b"XLXRB"))
    assert one.body == other.body
    assert [seat["ready"] for seat in one.standings[-1]["seats"]] == [True, False]
    assert 55 <= one.standings[-1]["seconds_left"] <= 60


def test_percy_is_animated_and_comes_to_rest_on_a_spectators_picture(web):
    call, owner, guest = percy_round(web, b"LFRFX")
    before = len(call.parts(0))
    guest.play.order(1, b"RFLFX", sealed=True)
    web.world.until(lambda: owner.play.frame is not None)
    web.world.until(lambda: owner.play.frame is None)
    web.world.run(0.5)
    assert len(set(call.parts(0)[before:])) > 20
    expected = owner.play.timeline.simulation.picture(View(None, ("P0", "P1")))
    assert np.array_equal(np.asarray(call.picture()), expected.rgb())


def test_scores_wait_for_the_animation(web):
    owner, guest = web.world.match("bids", fast=False)
    call = web.watch(owner)
    owner.play.order(0, b"9", sealed=True)
    guest.play.order(1, b"1", sealed=True)
    points = []
    for _ in range(2):
        web.world.run(1.5)
        points.append([seat["score"]["points"] for seat in call.standings[-1]["seats"]])
    assert points == [[0, 0], [9, 1]]


def test_a_new_password_ends_the_streams_that_were_opened_without_it(web):
    owner, _ = web.world.match("tally")
    call = web.watch(owner)
    assert not owner.ask(Settings(name="Ours")) and web.streams.viewers == 1
    assert not owner.ask(Settings(password="hush"))
    assert call.disconnecting and web.streams.viewers == 0
