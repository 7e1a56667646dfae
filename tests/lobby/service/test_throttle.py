"""Work is charged to whoever asked for it, however much later it is done."""

import pytest

from shared.wire.links import PageLink
from shared.wire.records import Setup
from shared.wire.requests import Beat, Invite, Pair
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
