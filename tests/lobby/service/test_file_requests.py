"""Files from a client that cannot recognise one itself."""

import io
import zipfile

import pytest

from lobby.service.file_requests import RECORDING_BYTES_MAX
from shared.files import PROGRAM_BYTES_MAX
from shared.games.percy.level_store import shipped
from tests.lobby.peers import Peer

LISTING = b'10 PRINT "HI"\n'


@pytest.fixture
def ada(world):
    return Peer(world, "Ada")


def bring(peer, name, data, *choices):
    peer.wire.send("bring", name, len(data), *choices)
    peer.wire.send("part", data[:5])
    return peer.ask("part", data[5:])


def test_a_file_raises_its_questions_and_then_makes_a_room_with_no_second_upload(ada):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("one.bas", LISTING)
        archive.writestr("two.bas", LISTING + b"20 GOTO 10\n")
    assert not bring(ada, "both.zip", packed.getvalue())
    assert ada.last("question")[::2] == ["member", [["one.bas"] * 2, ["two.bas"] * 2]]
    assert not ada.ask("bring", "both.zip", 0, "spectrum", "two.bas")
    game, title, files, *_ = ada.last("program")
    assert (game, title) == ("spectrum", "two")
    assert not ada.ask("create", {"game": game, "files": files, "title": title})
    assert ada.room["setup"]["title"] == "two" and ada.last("fetch") is None


def test_a_file_of_the_library_is_recognised_in_the_same_way(world, ada):
    (world.folder / "library").mkdir(exist_ok=True)
    (world.folder / "library" / "hi.bas").write_bytes(LISTING)
    assert not ada.ask("open", "hi.bas")
    assert ada.last("question")[0] == "machine"
    assert ada.ask("open", "../zedcade.sqlite")


def test_what_is_no_program_is_refused_by_its_name(ada):
    assert bring(ada, "holiday.png", b"\x89PNG\r\n\x1a\n" + bytes(99))
    assert "holiday.png" in ada.text


def test_a_file_that_is_too_large_is_refused_before_it_is_sent(ada):
    assert ada.ask("bring", "huge.wav", RECORDING_BYTES_MAX + 1)
    assert "MiB" in ada.text
    assert not ada.ask("bring", "huge.tap", PROGRAM_BYTES_MAX + 1)
    assert ada.ask("part", b"\x13\0\0\0") and "at most 8 MiB" in ada.text


def test_more_than_was_announced_is_refused(ada):
    ada.ask("bring", "hi.bas", 4)
    assert ada.ask("part", LISTING)
    assert ada.ask("bring", "hi.bas", 0)


def test_uploads_share_one_bound_and_a_stalled_one_gives_way(make_world):
    world = make_world(content_mib=1, upload_s=1)
    ada, bob = Peer(world, "Ada"), Peer(world, "Bob")
    assert not ada.ask("bring", "a.tap", 700_000)
    assert bob.ask("bring", "b.tap", 700_000) == "full"
    world.run(2)
    assert ada.last("refused")[:2] == ["bring", "timeout"]
    assert not bob.ask("bring", "b.tap", 700_000)


def test_a_level_that_comes_with_the_game_need_only_be_named(ada):
    name = next(iter(shipped()))
    assert not ada.ask("create", {"game": "percy", "options": {"level": name.lower()}})
    assert list(ada.room["setup"]["files"]) == ["level"]
