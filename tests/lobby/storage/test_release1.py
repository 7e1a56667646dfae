"""What the first release stored opens whole. The values are those of release1/README.md."""

import shutil
from pathlib import Path

import pytest

from client.net import identity
from shared.simulation import END
from shared.wire.records import Setup
from shared.wire.requests import Command, Create, History, Join, Recall

pytestmark = pytest.mark.data_folder

RELEASE = Path(__file__).with_name("release1")


@pytest.fixture
def world(make_world, tmp_path):
    shutil.copytree(RELEASE / "server", tmp_path / "server-0")
    return make_world()


@pytest.fixture
def arrive(world, tmp_path, monkeypatch):
    """Connects with an identity's own settings folder."""
    shutil.copytree(RELEASE / "homes", tmp_path / "homes")

    def connect(who, name=None):
        monkeypatch.setenv("ZEDCADE_HOME", str(tmp_path / "homes" / who.lower()))
        client = world.connect(name or who, secret=who)
        assert client.channel._secret == identity.own_secret()
        return client

    return connect


def test_ratings_follow_players_and_records_are_sorted_by_their_options(world):
    world.step()
    assert world.leaders() == {
        ("percy", ""): [("Ada", 1042), ("Bob", 958)],  # Ada's 44, and Countess's -2.
        ("spacer", "race"): [("lan", 290), ("Ada", 250)],
        ("digger", "race, 1 level, earlier rules"): [("Bob", 1515), ("Ada", 1450)],
        ("digger", "race, 2 levels, earlier rules"): [("Bob", 3035), ("Ada", 2995)],
        ("digger", "2 together, 1 level, earlier rules"): [("Cy", 1290), ("Di", 1040)],
        ("digger", "race, first level 2, 1 level, earlier rules"): [("Ada", 1480)],
        ("digger", "race, options unknown, earlier rules"): [("Ian", 1550)],
    }


def test_everyone_keeps_their_names_and_bans(world, arrive):
    for who, name in ("Ada", "Ada"), ("Ada", "Countess"), ("Ian", "Ian"), ("lan", "lan"):
        assert arrive(who, name).channel.state == "online"
    assert arrive("Mallory", "Someone").channel.failure.code == "banned"
    for name in "Ada\ufe0f", "Bob":
        assert arrive("Stranger", name).channel.failure.code == "name"


def test_the_old_secret_works_until_its_owner_has_upgraded_and_never_after(world, arrive):
    def old_client():
        wire = world.raw()
        wire.send("hello", 1, "0.1.0", "Bob", identity.own_secret())
        world.run(0.1)
        return wire.down.messages()[0][0]

    arrive("Bob", "Ada")  # Refused, so nothing changes.
    assert old_client() == "welcome"
    arrive("Bob")
    for _ in range(2):
        assert old_client() == "goodbye"
        world.restart()


def test_past_matches_and_their_replays_are_there(world, arrive):
    ada, cy = arrive("Ada"), arrive("Cy")
    past = ada.answer(History()).matches
    assert [one.ticks for one in past] == [2658, 2826, 2032, 1660, 4795, 3414, 27, 39, 20, 29]
    assert [one.id for one in past if not one.replay] == ["20aaebf728dd37eb"]
    assert len(cy.answer(History()).matches) == 9 and "no such" in cy.ask(
        Recall("3259695e815a47c5")
    )
    assert not ada.ask(Recall("3259695e815a47c5")) and world.verified("3259695e815a47c5")


@pytest.mark.parametrize(
    ("room", "players", "step", "digest"),
    [
        (11, ("Ian", "lan"), 400, "c75a677d46b7b253"),
        (12, ("Cy", "Di"), 375, "0cd86f676c60e7ba"),
        (13, ("Ada", "Bob"), 4, "60814d422d1de4bc"),
    ],
)
def test_a_running_match_goes_on(world, arrive, room, players, step, digest):
    match = world.server.room(room).series.match
    assert (match.timeline.tick, match.timeline.digest().hex()) == (step, digest)
    owner, guest = clients = [arrive(who) for who in players]
    for seat, client in enumerate(clients):
        assert not client.ask(Join(room)) and client.seat == seat
    if room == 13:
        assert owner.play.draft(0).value == b"FFLXWRFXWW" and owner.room.locked
        guest.play.order(1, b"", sealed=True)
    world.run(5)
    assert match.timeline.tick > step and world.agree(clients)
    assert not owner.ask(Command(END))
    assert world.verified(match.id) == match.timeline.digest()
    assert not owner.ask(Create(Setup("percy"))) and owner.room.id == 14
