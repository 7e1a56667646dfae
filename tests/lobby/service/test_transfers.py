"""Programs that people bring, and the host's library."""

import random
from contextlib import suppress

from client.net.session import Borrowed
from shared.wire.content import Fetch
from shared.wire.records import File, Setup
from shared.wire.requests import Borrow, Browse, Create, Join, Ready, Say, Start
from shared.wire.tournaments import Organise, Plan, PlannedRound

PROGRAM = random.Random(0).randbytes(200_000)


def bring(client, data=PROGRAM, game="tally", password=""):
    client.notices.clear()
    setup = Setup(game, seats=2, files=client.offer({"program": data}), title="Mine")
    client.send(Create(setup, password=password))
    client.world.until(lambda: client.room or client.notices)
    return "".join(notice.text for notice in client.notices)


def chunks(stream):
    return sum(message[0] == "chunk" for message in stream.messages())


def test_content_goes_up_once_with_progress_and_down_to_whoever_joins(world):
    owner, guest = world.connect("Owner"), world.connect("Guest")
    owner.send(Create(Setup("tally", seats=2, files=owner.offer({"program": PROGRAM}))))
    progress = set()
    world.until(lambda: progress.add(owner.progress) or owner.room)
    assert progress == {None, 0.3, 0.6, 0.9}
    guest.ask(Join(owner.room.id))
    guest.ask(Ready())
    owner.ask(Start(fast=True))
    late = world.watch(owner)
    world.run(1)
    assert late.play.recipe.content == {"program": PROGRAM}
    assert world.agree([owner, guest, late])
    second = world.connect("Second")
    assert not bring(second)
    assert (chunks(owner.wire.up), chunks(owner.wire.down), chunks(second.wire.up)) == (4, 0, 0)


def test_a_stalled_download_holds_up_nobody_and_times_out(world):
    owner = world.connect("Owner")
    bring(owner)
    owner.ask(Start(fast=True))
    stalled = world.connect("Stalled")
    stalled.send(Join(owner.room.id))
    world.run(0.04)
    stalled.frozen = True
    watcher = world.watch(owner)
    world.run(16)
    assert not stalled.play and stalled.wire.down.messages()[-1][:2] == ["goodbye", "timeout"]
    assert owner.play.tick > 800 and world.agree([owner, watcher])


def test_an_upload_that_is_not_as_announced_is_refused(world):
    liar = world.connect("Liar")
    files = liar.offer({"program": b"one"})
    liar._offered[files["program"].hash] = b"two"
    assert "hash differs" in liar.ask(Create(Setup("tally", files=files)))
    assert "at most 8 MiB" in liar.ask(
        Create(Setup("tally", files={"program": File(b"h" * 32, 10**7)}))
    )
    assert "takes no 'rom'" in liar.ask(Create(Setup("tally", files={"rom": files["program"]})))
    assert not world.server.rooms()


def test_a_machine_checks_the_program_before_a_room_is_made(world):
    assert "program is malformed" in bring(world.connect("Owner"), b"not a tape", "spectrum")
    assert not world.server.rooms()


def test_the_quota_counts_rooms_and_stalled_uploads_until_they_expire(make_world):
    world = make_world(content_mib=1, upload_s=5)
    assert not bring(world.connect("A"), bytes(400_000))
    world.connect("B").ask(Create(Setup("tally", files={"program": File(b"h" * 32, 400_000)})))
    third = world.connect("C")
    assert "as many programs" in bring(third, b"c" * 400_000)
    world.run(6)
    assert not bring(third, b"c" * 400_000)


def test_a_locked_rooms_program_is_not_served_to_outsiders(world):
    assert not bring(world.connect("Owner"), password="pw")
    assert "no longer on offer" in world.connect("Outsider").ask(Fetch(File.of(PROGRAM).hash))


def test_the_library_lends_its_own_files_and_nothing_else(world):
    library = world.folder / "library"
    (library / "Maze games").mkdir(parents=True)
    (library / "Maze games" / "é.tap").write_bytes(PROGRAM)
    (library / ".hidden").write_bytes(b"x")
    with suppress(OSError):  # Windows lets few users make links.
        (library / "link").symlink_to(world.folder / "zedcade.sqlite")
    reader = world.connect("Reader")
    reader.ask(Browse())
    assert reader.notices[0].names == ["Maze games/é.tap"]
    for name in "../zedcade.sqlite", "link", ".hidden", str(world.folder / "zedcade.sqlite"):
        assert "library has no" in reader.ask(Borrow(name))
    reader.ask(Borrow("Maze games/é.tap"))
    world.run(0.2)
    assert reader.notices == [Borrowed("Maze games/é.tap", PROGRAM)]
    assert not reader.ask(Say("thanks"))


def test_a_private_rooms_hashes_are_not_listed(world):
    owner, outsider = world.connect("Owner"), world.connect("Outsider")
    owner.send(Create(Setup("tally", files=owner.offer({"program": b"mine"})), password="pw"))
    world.run(0.5)
    assert outsider.rooms and File.of(b"mine").hash not in outsider.wire.down.carried


def test_running_matches_programs_count_towards_the_replay_quota(make_world):
    world = make_world(replays_mib=1)
    first, second = world.connect("A"), world.connect("B")
    for client in first, second:
        bring(client, bytes(600_000))
    assert not first.ask(Start()) and "no room to record" in second.ask(Start())


def test_a_late_joiner_asks_again_if_its_first_request_for_the_match_is_refused(world):
    owner = world.connect("Owner")
    bring(owner)
    owner.ask(Start(fast=True))
    late = world.watch(owner)
    world.server._throttle._effort.charge(late.me, 0.32, world.now)
    world.until(lambda: late.play, seconds=5)
    assert any(message[0] == "refused" for message in late.wire.down.messages())


def test_every_file_of_a_large_library_can_be_reached(world, monkeypatch):
    monkeypatch.setattr("lobby.storage.library.PAGE_NAMES", 7)
    (library := world.folder / "library").mkdir()
    names = [f"{'gG'[n % 2]}ame {n:02}.tap" for n in range(20)]
    for name in names:
        (library / name).write_text(name)
    reader = world.connect("Reader")
    pages = [reader.answer(Browse())]
    while pages[-1].more:
        pages.append(reader.answer(Browse(pages[-1].names[-1])))
    assert [name for page in pages for name in page.names] == names and len(pages) == 3
    reader.ask(Borrow(names[-1]))
    assert reader.notices[-1] == Borrowed(names[-1], names[-1].encode())


def test_the_programs_of_a_plan_that_is_still_arriving_count_against_the_quota(make_world):
    world = make_world(content_mib=1)
    ada, bob = world.connect("Ada"), world.connect("Bob")
    files = ada.offer({"1": b"1" * 450_000, "2": b"2" * 450_000, "3": b"3" * 130_000})
    rounds = [PlannedRound(Setup("tally", files={"program": file})) for file in files.values()]
    ada.send(Organise(Plan("Cup", "league", rounds)))
    world.until(lambda: chunks(ada.wire.up) > 16)
    ada.frozen = True
    assert "as many programs" in bring(bob)
    ada.wire.cut()
    assert not bring(bob)
