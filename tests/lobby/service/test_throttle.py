"""Messages are counted, and work is charged to whoever asked for it, however late it is done."""

import pytest

from lobby.limits import Allowance
from shared.wire.links import PageLink
from shared.wire.records import Setup
from shared.wire.requests import Beat, Invite, Pair, Ping
from shared.wire.tournaments import Organise, Plan, PlannedRound
from tests.toys import Toy

TOO_MANY = "too many requests"


@pytest.fixture
def costly(world, monkeypatch):
    """Makes each call of a method take the server half a second."""

    def patch(owner, name):
        real = getattr(owner, name)

        def slow(*arguments):
            world.work_s += 0.5
            return real(*arguments)

        monkeypatch.setattr(owner, name, slow)

    return patch


@pytest.mark.parametrize("asked", [Invite(), Pair()])
def test_qr_codes(world, costly, asked):
    ada = world.connect("Ada")
    costly(PageLink, "qr_rows")
    assert not ada.ask(asked) and TOO_MANY in ada.ask(asked)


def test_trying_a_plans_rounds(world, costly):
    ada, asked = (
        world.connect("Ada"),
        Organise(Plan("Cup", "league", [PlannedRound(Setup("tally"))])),
    )
    costly(Toy, "__init__")
    assert not ada.ask(asked) and TOO_MANY in ada.ask(asked)


def test_what_follows_a_read_from_the_disk(world, costly):
    (ada,) = world.match("tally", 1, length=50)
    world.finish([ada])
    asked = Beat(ada.play.match, 0)
    costly(Toy, "__init__")
    assert not ada.ask(asked) and TOO_MANY in ada.ask(asked)


@pytest.mark.parametrize(
    ("bursts", "gap_s", "dropped"),
    [
        ([1450], 0, False),
        ([1520], 0, True),
        ([1450, 1450, 1450], 5.1, False),
        ([1, 800, 800], 3, True),  # In any five seconds, and not only in those from the first.
    ],
)
def test_over_1500_messages_in_five_seconds_end_a_connection(world, bursts, gap_s, dropped):
    ada = world.connect("Ada")
    wire = ada.wire
    for count in bursts:
        world.run(gap_s)
        for _ in range(count):
            ada.send(Ping())
    world.run(0.2)
    assert (b"too many messages" in wire.down.carried) == dropped


def test_an_allowance_comes_back_as_each_event_leaves_its_window():
    allowance, times = Allowance(2, seconds=5), (0, 3, 4.9, 5, 7.9, 8, 9, 20, 20, 20)
    assert [at for at in times if allowance.allow(at)] == [0, 3, 5, 8, 20, 20]


def test_the_times_of_a_connections_messages_go_with_it(world):
    ada = world.connect("Ada")
    messages = ada.wire.connection.messages
    assert messages
    ada.close()
    world.run(0.2)
    assert not messages
