"""The host's shelf, and lessons on the server."""

import os

import pytest
from msgspec import structs

from lobby.programs import child
from shared.profiles.profile import read_profile
from shared.wire.records import Setup
from shared.wire.requests import Create, Join, Start
from shared.wire.shelf import Learn, Teach
from tests.lobby.peers import Peer
from tests.lobby.rooms.test_profiles import PROFILE, RECIPE, VZ200, race, tap
from tests.shared.profiles.programs import BASIC
from tests.world import HOST_KEY

LISTING = BASIC["vz200"].encode()


@pytest.fixture
def jobs(monkeypatch):
    done, answer = [], child.answer
    monkeypatch.setattr(child, "answer", lambda job: done.append(job) or answer(job))
    return done


@pytest.fixture
def library(world):
    (folder := world.folder / "library" / "More").mkdir(parents=True)
    return folder.parent


def shelf(peer, *asked):
    """Each item as it was last sent."""
    peer.wire.down.carried.clear()
    peer.ask("search", *asked), peer.world.run(0.3)
    later = {one[1]["name"]: one[1] for one in peer.wire.down.messages() if one[0] == "item"}
    return [later.get(item["name"], item) for item in peer.last("shelf")[-1]]


def test_only_the_page_that_is_shown_is_looked_into_and_only_once(world, library, jobs):
    for number in range(5000):
        (library / "More" / f"Game_{number:04}.bas").write_bytes(LISTING)
    ada = Peer(world, "Ada")
    items = shelf(ada, "42 GAME", 1, 2)
    assert [item["title"] for item in items] == ["Game 0142", "Game 0242"]
    assert ada.last("shelf")[2] == sum("42" in f"{number:04}" for number in range(5000))
    assert all(item["picture"].startswith(b"\x89PNG") and item["game"] == "vz200" for item in items)
    world.restart()
    assert shelf(Peer(world, "Ada"), "42 GAME", 1, 2) == items and len(jobs) == 2


def test_a_profile_and_a_record_are_found_by_content_and_a_stray_file_says_what_it_is(
    world, library
):
    (library / "keys.bas").write_bytes(LISTING)
    (library / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(99))
    (library / "broken.toml").write_text("[")
    (older := library / "older.toml").write_bytes(structs.replace(PROFILE, title="Old").written())
    os.utime(older, (0, 0))
    (library / "More" / "any name.toml").write_bytes(PROFILE.written())
    race(world, "QWWW")
    game, photo = shelf(ada := Peer(world, "Ada"))
    assert (game["title"], game["scored"], game["record"]["value"]) == ("Keys", True, 70)
    assert "photo.png" in photo["fault"]
    ada.ask("open", "keys.bas")
    setup = ada.last("program")[-1]
    assert not ada.ask("create", setup) and ada.last("fetch") is None
    assert setup["files"] == {
        role: {"hash": f.hash, "size": f.size}
        for role, f in world.clients[0].room.setup.files.items()
    }


def test_the_host_keeps_a_guests_program_with_its_profile(world):
    race(world, "QWWW")
    room, host = world.clients[0].room, Peer(world, "Host", ticket=HOST_KEY)
    assert Peer(world, "Ada").ask("shelve", room.id) == "owner"
    assert not host.ask("shelve", room.id)
    (name,) = host.last("shelved")
    (item,) = shelf(host)
    assert item["name"] == name and item["scored"] and item["record"]


def test_a_phone_brings_a_profile_after_its_program(world):
    ada, text = Peer(world, "Ada"), PROFILE.written()
    ada.ask("bring", "keys.toml", len(text), None, None, "profile")
    assert ada.ask("part", text) and "program first" in ada.text
    ada.ask("bring", "keys.bas", len(LISTING)), ada.ask("part", LISTING)
    assert ada.last("program")[-1] is None
    ada.ask("bring", "keys.toml", len(text), None, None, "profile"), ada.ask("part", text)
    assert set(ada.last("program")[-1]["files"]) == {"program", "profile", "start"}


def teach(world):
    """Up to where the score has been found."""
    ada, bob = world.connect("Ada"), world.connect("Bob")
    ada.ask(Create(Setup("vz200", "race", 2, files=ada.offer(RECIPE.content), title="Keys")))
    world.until(lambda: ada.room)
    bob.ask(Join(ada.room.id))
    assert "begin one" in ada.ask(Teach("score", 5)) and "owner" in bob.ask(Teach("begin"))
    assert not ada.ask(Teach("begin"))
    world.run(1)
    assert not ada.ask(Teach("start")) and "not been found" in ada.ask(Learn())
    for score in 35, 70:
        for bits in VZ200.controls.keys["Q"], 0:
            ada.play.press(0, bits), world.run(0.4)
        ada.ask(Teach("score", score))
    return ada


def test_a_lessons_program_does_not_follow_its_teacher_into_another_room(world):
    ada = teach(world)
    ada.send(Learn()), ada.ask(Create(Setup("tally")))
    assert ada.room.setup.game == "tally"
    assert any(one[0] == "learnt" for one in ada.wire.down.messages())


def test_a_lesson_on_the_server_ends_in_a_race(world):
    ada = teach(world)
    messages = ada.wire.down.messages
    assert [one for one in messages() if one[0] == "lesson"][-1][2]["value"] == 70
    assert not ada.ask(Learn(keys=(("Joystick 1",),)))
    name, text = next(one[1:] for one in messages() if one[0] == "learnt")
    assert (name, read_profile(text).keys_of(0)) == ("keys.toml", ("Joystick 1",))
    world.until(lambda: ada.progress is None)
    assert ada.room.setup.mode == "race" and not ada.ask(Start(True))
    assert tap(world, [ada], ["QQQWWW"]).scores[0].points == 105


def test_a_board_does_not_give_the_hash_by_which_its_program_could_be_fetched(world):
    race(world, "QWWW")
    (board,) = world.server.boards()
    assert world.clients[0].room.setup.files["program"].hash.hex() not in str(board)
