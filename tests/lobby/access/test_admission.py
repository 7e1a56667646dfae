"""The handshake, and what bad peers cost."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lobby.rooms.log_feed import LogFeed
from shared import VERSION
from shared.wire.requests import AnyRequest, Repair, Say

SECRET = b"s" * 32


def hello(world, name="Raw", protocol=1, password="", **network):
    wire = world.raw(**network)
    wire.send("hello", protocol, "9.9", name, SECRET, password)
    world.run(0.1)
    return wire


def last(wire, tag):
    return [message for message in wire.down.messages() if message[0] == tag][-1]


def test_a_version_mismatch_shows_both_versions_whatever_else_the_hello_holds(world):
    wire = world.raw()
    wire.send("hello", 7, "9.9", {"a later": "layout"})
    world.run(0.1)
    _, code, text = last(wire, "goodbye")
    assert code == "version"
    assert all(part in text for part in ("protocol 1", VERSION, "protocol 7", "9.9"))


def test_the_handshake_survives_byte_by_byte_delivery(world):
    assert world.connect("Slow", piece_bytes=1).channel.state == "online"


def test_the_server_password(make_world):
    world = make_world(password="sésame")
    assert world.connect("A").channel.failure.code == "password"
    assert "not the password" in str(world.connect("A", password="sesame").channel.failure)
    assert world.connect("A", password="sésame").channel.state == "online"


def test_guessing_locks_out_that_address_for_a_minute(make_world):
    world = make_world(password="right")
    for guess in range(10):
        hello(world, password=str(guess), host="192.0.2.1")
    assert last(hello(world, password="right", host="192.0.2.1"), "goodbye")[1] == "rate"
    assert last(hello(world, password="right", host="192.0.2.2"), "welcome")
    world.run(60)
    assert last(hello(world, password="right", host="192.0.2.1"), "welcome")


def test_a_changed_certificate_is_explained_before_any_secret_is_sent(world):
    world.connect("A").close()
    world.replace_certificate("b" * 64)
    client = world.connect("A", password="hush")
    failure = client.channel.failure
    assert failure.code == "certificate"
    assert "a" * 16 in str(failure) and "b" * 16 in str(failure)
    assert not client.wire.up.carried
    client.channel.trust()
    client.channel.connect(world.now)
    world.until(lambda: client.channel.state == "online")


@pytest.mark.parametrize(
    ("name", "complaint"), [("x" * 21, "at most 20"), ("\u200d", "empty"), (" \t", "empty")]
)
def test_bad_names_are_refused_with_the_reason(world, name, complaint):
    _, code, text = last(hello(world, name), "goodbye")
    assert code == "name" and complaint in text


def test_control_characters_never_reach_other_people(world):
    other = world.connect("Other")
    hello(world, "Eve\n\x1b[2J").send("say", "hi\r\u202e\x07there")
    world.run(0.3)
    assert [(line.name, line.text) for line in other.chat] == [("Eve  [2J", "hi   there")]


def test_one_player_may_have_two_windows_but_nobody_else_their_name(world):
    first, second = world.connect("Ada"), world.connect("Ada")
    assert first.channel.state == second.channel.state == "online"
    for lookalike in "ADA", "Ａda", "A\u200dda":
        assert world.connect(lookalike, secret="other").channel.failure.code == "name"


def test_a_visitor_sees_the_lists_but_is_not_on_them_and_cannot_act(world):
    ada, visitor = world.connect("Ada"), world.connect("", secret="v")
    world.run(0.3)
    assert [one.name for one in visitor.people.values()] == ["Ada"] and ada.people == visitor.people
    assert "with a name" in visitor.ask(Say("boo"))


def test_silence_before_the_hello_ends_after_ten_seconds(world):
    wire = world.raw()
    world.run(9.5)
    assert wire.open
    world.run(1.1)
    assert last(wire, "goodbye")[1] == "timeout" and not wire.open


def test_connection_limits_spare_an_exempt_address(make_world):
    world = make_world(connections=6, connections_per_address=2)
    remote = [hello(world, host="192.0.2.1") for _ in range(3)]
    local = [hello(world) for _ in range(5)]
    assert [wire.open for wire in remote] == [True, True, False]
    assert [wire.open for wire in local] == [True] * 4 + [False]
    assert "full" in last(local[-1], "goodbye")[2]


def test_an_oversized_message_ends_only_its_connection(world):
    other, wire = world.connect("Other"), hello(world)
    wire.up.write((64 * 1024 + 1).to_bytes(4, "big"))
    world.run(0.1)
    assert "over the limit of 65,536" in last(wire, "goodbye")[2]
    assert not other.ask(Say("still here"))


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xc1",
        b"\x91\xa4nope",
        b"\x92\xa3say\x01",
        b"\x92\xa3say\xa1\xff",
        b"\xdd\xff\xff\xff\xff",
        b"\x94\xa3say\xa1a\xc2" + b"\x91" * 50_000 + b"\x00",
        b"\x92\xa3sit\xc3",
        b"\x91\xa5leave\x00",
    ],
    ids=range(9),
)
def test_a_malformed_message_is_refused_and_the_connection_goes_on(world, body):
    wire = hello(world)
    wire.up.write(len(body).to_bytes(4, "big") + body)
    wire.send("p", 77)
    world.run(0.1)
    assert last(wire, "refused")[2] == "malformed"
    assert last(wire, "P") == ["P", 77]


def test_a_flood_ends_only_its_connection(world):
    other, wire = world.connect("Other"), hello(world)
    for _ in range(2000):
        wire.send("p")
    world.run(0.1)
    assert last(wire, "goodbye")[1] == "rate"
    assert other.channel.state == "online"


TAGS = sorted(kind.__struct_config__.tag for kind in AnyRequest.__args__)
FIELDS = st.one_of(
    st.integers(-2, 9),
    st.sampled_from(
        [2**63, -(2**63), None, True, False, "", "end", b"", b"12", b"h" * 32, [], 0.5]
    ),
    st.fixed_dictionaries({"game": st.sampled_from(["tally", "bids", "?"])}),
)


@pytest.mark.parametrize("game", ["tally", "bids"])
def test_no_request_from_a_member_faults_the_server_or_disturbs_the_match(world, game):
    players = world.match(game, length=100 if game == "bids" else 10**6, fast=False)

    @settings(suppress_health_check=list(HealthCheck))
    @given(st.lists(st.tuples(st.sampled_from(TAGS), st.lists(FIELDS, max_size=4)), min_size=5))
    def pester(requests):
        wire = hello(world)
        wire.send("join", players[0].room.id)
        for tag, fields in requests:
            wire.send(tag, *fields)
        wire.send("bye")
        world.run(0.06)

    pester()
    assert world.agree(players)


def test_new_names_are_rationed_by_address(make_world):
    world = make_world(connections_per_address=2)
    for name in "A", "B", "A":
        wire = hello(world, name, host="192.0.2.1")
        assert last(wire, "welcome")
        wire.cut()
    assert last(hello(world, "C", host="192.0.2.1"), "goodbye")[1] == "rate"


def test_costly_requests_are_charged_to_their_address(world, monkeypatch):
    owner, _ = world.match("tally")
    greedy, twin, other = (
        world.watch(owner, name, host=f"192.0.2.{name[-1]}") for name in ("A1", "B1", "C2")
    )
    real = LogFeed.sync

    def costly_sync(*arguments):
        world.work_s += 0.2
        real(*arguments)

    monkeypatch.setattr(LogFeed, "sync", costly_sync)

    def refused(client):
        client.wire.down.carried.clear()
        client.ask(Repair())
        return "refused" in [message[0] for message in client.wire.down.messages()]

    assert list(map(refused, (greedy, greedy, twin, other))) == [False, False, True, False]
    world.run(6)
    assert not refused(twin)


@pytest.mark.parametrize(
    "copy", ["Ada\ufe0f", "Ada\u034f", "A\u00adda", "\u0410d\u0430", "A d a", "Ada\u2800"]
)
def test_a_name_that_looks_the_same_is_the_same(world, copy):
    world.connect("Ada")
    for _ in range(2):
        assert world.connect(copy, secret="stranger").channel.failure.code == "name"
        world.restart()
    assert world.connect(copy, secret="Ada").channel.state == "online"


@pytest.mark.parametrize("blank", ["\u3164", "\u2800", "\ufe0f"])
def test_a_name_must_show(world, blank):
    assert "empty" in last(hello(world, blank), "goodbye")[2]


def test_nothing_that_one_server_is_sent_opens_another(make_world):
    honest, sly = make_world(), make_world()
    sly.replace_certificate("b" * 64)
    honest.connect("Ada").close()
    guest = sly.connect("Ada")
    guest.channel.trust()
    guest.channel.connect(sly.now)
    sly.run(0.2)
    _, _, _, _, secret, _, token, proofs, *_ = guest.wire.up.messages()[0]
    for sent in secret, *proofs:
        wire = honest.raw()
        wire.send("hello", 1, "sly", "Ada", sent, "", token, [secret, *proofs])
        honest.run(0.1)
        assert last(wire, "goodbye")[1] == "name"


def test_players_keep_names_ratings_and_bans_through_new_certificates(world):
    for client in world.duel(b"9", b"1"):
        client.close()
    world.storage.players.ban(world.storage.players.owner_of("P1"), "P1")
    for fingerprint in "b" * 64, "c" * 64, "a" * 64:
        world.fingerprint = fingerprint
        world.restart()
        asked = world.connect("P0")
        asked.channel.trust()
        assert world.connect("P0").channel.state == "online"
        assert world.connect("Disguise", secret="P1").channel.failure.code == "banned"
        assert world.connect("P0", secret="stranger").channel.failure.code == "name"
    assert world.leaders() == {("bids", ""): [("P0", 1016), ("P1", 984)]}
