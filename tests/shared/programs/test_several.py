"""Programs in several files, and files that are put in while a machine runs."""

import json
import random

import pytest

from client.headless.run import run_headless
from client.recipes import make_recipe
from shared import catalogue
from shared.errors import BadData, Refused
from shared.inserting import insertion
from shared.machines.vz200 import dskfile
from shared.programs import WhichMachine, recognise, recognise_together
from shared.simulation import INSERT, OWNER, Event
from shared.timeline import Timeline
from shared.wire.records import Setup
from shared.wire.requests import Configure, Insert, Ready, Start
from tests.shared.machines.spectrum import builders as b
from tests.shared.machines.spectrum.test_media import mutated
from tests.shared.machines.vz200 import rig
from tests.shared.machines.vz200.test_drive import disk_with
from tests.shared.programs import signals as s

SIDE_A = b.basic(b.line(10, "PRINT", '"turn"', ":", "LOAD", '""'))
SIDE_B = b.tap(b.basic(b.line(10, "PRINT", '"part two"')))


def cassette(*programs):
    return s.cas(*(s.vz_block(name, rig.basic(text).image) for name, text in programs))


PART_1, PART_2 = cassette((b"ONE", "10 CRUN")), cassette((b"TWO", '10 PRINT"PART TWO"'))
PARTS = {"spectrum": (b.tap(SIDE_A), SIDE_B), "vz200": (PART_1, PART_2)}


def started(program):
    game = catalogue.find(program.game)
    return game.create(game.recipe(content=program.content))


def shows(machine, text, ticks=40, events=()):
    machine.step([0], events)
    b.run(machine, ticks)
    return text in "\n".join(machine.report()["screen"]).upper()


def whole(file):
    return recognise_together([("later", file)], whole=True).content["program"]


def put_in(file):
    return [Event(INSERT, OWNER, whole(file))]


def test_a_cassette_starts_its_first_program_and_keeps_the_rest():
    parts = [(b"GAME", "10 CRUN"), (b"GAME", '10 CRUN"GAME"'), (b"GAME", '10 PRINT"THIRD"')]
    tape = cassette(*parts, (b"OTHER", '10 PRINT"FOURTH"'))
    found = recognise(tape, "a.cas")
    assert found.members == ("GAME", "GAME #2", "GAME #3", "OTHER")
    assert shows(started(found), "THIRD")
    assert shows(started(recognise(tape, "a.cas", member="other")), "FOURTH")
    assert "block 4 of the cassette is cut short" in recognise(tape[:-9], "a.cas").notes


def test_the_sides_of_a_tape_are_put_in_order():
    files = [("Game side B.tap", SIDE_B), ("notes", b"Hi\n"), ("Game side A.tap", b.tap(SIDE_A))]
    found = recognise_together(files)
    assert not found.members and "notes was left out" in found.notes[0]
    spectrum = started(found)
    assert not shows(spectrum, "PART TWO") and shows(spectrum, "PART TWO", events=[Event("turn")])


def test_vz_files_follow_each_other_on_one_cassette():
    files = [("p10.bas", b'10 PRINT"LAST"'), ("p2.cas", PART_1), ("p1.bas", b"10 CRUN")]
    found = recognise_together(files)
    assert found.members == ("p1.bas", "p2.cas", "p10.bas") and shows(started(found), "LAST")
    assert recognise_together(files, member="p2.cas").title == "p2"
    numbered = [("End (File 2 of 2).cas", PART_2), ("Start (File 1 of 2).cas", PART_1)]
    assert shows(started(found := recognise_together(numbered)), "TWO") and "Start" in found.title


@pytest.mark.parametrize("mode", ["shared", "race"])
def test_a_tapes_commands_are_offered_once_there_is_a_tape_to_use_them_on(mode):
    spectrum = Timeline(catalogue.find("spectrum").recipe(mode=mode)).simulation
    assert set(spectrum.idle_commands()) == {"rewind", "turn", "play"}
    spectrum.step([0], put_in(SIDE_B))
    assert spectrum.idle_commands() == ("turn",)


def test_what_came_in_several_files_is_offered_the_next():
    sides = [("Game side A.tap", b.tap(SIDE_A)), ("Game side B.tap", SIDE_B)]
    disks = [(f"{n}.dsk", dskfile.write(disk_with(A=f"10 PRINT {n}").sectors)) for n in (1, 2)]
    for files in sides, disks:
        assert started(recognise_together(files)).idle_commands() == ()


def test_disks_take_turns_in_the_drive():
    disks = disk_with(A='10 IF INKEY$="" THEN 10\n20 RUN"B"'), disk_with(B='10 PRINT"SECOND"')
    files = [(f"{n}.dsk", dskfile.write(disk.sectors)) for n, disk in enumerate(disks)]
    for brought, events in (files, [Event("disk")]), (files[:1], put_in(files[1][1])):
        machine = started(recognise_together(brought))
        machine.step([0], events)
        assert shows(rig.hold(machine, 5, "A"), "SECOND")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([SIDE_B, PART_1], "some are for the VZ200 and some for the ZX Spectrum"),
        ([SIDE_B, SIDE_B[:-3]], "1: the tape is cut short"),
        ([SIDE_B] * 33, "up to 32 files"),
    ],
)
def test_files_that_do_not_go_together_are_refused(files, cause):
    with pytest.raises(BadData, match=cause):
        recognise_together([(str(n), file) for n, file in enumerate(files)])


@pytest.mark.parametrize("game", PARTS)
def test_a_waiting_program_goes_on_with_a_tape_that_is_put_in(game):
    first, second = PARTS[game]
    machine, twin = (started(recognise(first, "a")) for _ in range(2))
    assert not shows(machine, "PART TWO") and machine.notice()
    before = machine.snapshot()
    machine.step([0], put_in(second))
    twin.restore(machine.snapshot())
    assert shows(machine, "PART TWO") and shows(twin, "PART TWO")
    assert machine.snapshot() == twin.snapshot()
    machine.restore(before)  # As a rollback does.
    assert machine.snapshot() == before and not shows(machine, "PART TWO")


def test_vz_machine_code_that_waits_goes_on_too():
    machine = rig.VZ200(rig.machine_code("210680 c32e37 00"))  # CRUN, with no name.
    assert "not on the tape" in rig.hold(machine, 9).notice()
    assert shows(machine, "PART TWO", events=put_in(PART_2))


def test_a_snapshot_takes_a_tape_and_no_other_snapshot():
    snapshot = b.sna(b.banks(bytes.fromhex("dd210090 111100 af 37 cd5605 18fe")))
    spectrum = b.start(snapshot)
    spectrum.step([0], put_in(SIDE_B))
    assert b.run(spectrum, 3).peek(0x9001, 4) == b"test"
    game = catalogue.find("spectrum")
    with pytest.raises(BadData, match="a snapshot cannot go in the tape deck"):
        insertion(game, game.recipe(), whole(snapshot))
    with pytest.raises(Refused, match="up to 128 KiB"):
        insertion(game, game.recipe(mode="race", seats=16), bytes(200_000))
    with pytest.raises(Refused, match="runs for a score"):
        insertion(game, game.recipe(content={"profile": b""}), whole(SIDE_B))


@pytest.mark.parametrize("game", PARTS)
def test_a_forged_insert_or_state_does_no_harm(game):
    dice, machine = random.Random(1), started(recognise(PARTS[game][0], "a"))
    content, refused = whole(PARTS[game][1]), 0
    for _ in range(60):
        machine.step([0], [Event(INSERT, OWNER, mutated(content, dice))])
        sound = machine.snapshot()
        try:
            machine.restore(sound[:-120] + mutated(sound[-120:], dice))
        except BadData:
            refused += 1
            assert machine.snapshot() == sound
    assert 0 < refused < 60


def test_a_command_takes_several_files_or_puts_one_in_later(tmp_path, capsys):
    first, second = tmp_path / "1.cas", tmp_path / "2.cas"
    first.write_bytes(PART_1)
    second.write_bytes(PART_2)
    for others, inserts in ([second], []), ([], [f"20={second}"]):
        recipe, _ = make_recipe(first, [], others=others)
        run_headless(recipe, 60, False, None, None, True, None, inserts)
        assert "PART TWO" in "".join(json.loads(capsys.readouterr().out)["screen"])


def test_the_machine_that_was_named_for_a_listing_is_remembered(tmp_path):
    listing, other = tmp_path / "a.bas", tmp_path / "b.bas"
    listing.write_text("10 PRINT 1")
    other.write_text("10 PRINT 2")
    for machine in ("spectrum", "vz200"):
        make_recipe(listing, [f"machine={machine}"])
        assert make_recipe(listing, [])[0].game == machine
    make_recipe(other, [], until_ready=True)  # That is no answer.
    with pytest.raises(WhichMachine):
        make_recipe(other, [])


@pytest.mark.parametrize("game", PARTS)
def test_recordings_play_in_a_room_with_late_joiners_and_after_a_crash(game, make_world):
    first = (
        s.spectrum(SIDE_A)
        if game == "spectrum"
        else s.vz([s.vz_block(b"A", rig.basic("10 CRUN").image)])
    )
    content = recognise(s.wav(s.sound(first, hiss=0.1)), "a.wav").content
    world = make_world()
    owner, guest = world.room(game, network={"delay_s": 0.04})
    assert not owner.ask(Configure(Setup(game, "shared", 2, {}, owner.offer(content))))
    world.until(guest.room_content)
    assert not guest.ask(Ready()) and not owner.ask(Start(fast=True))
    world.until(lambda: owner.play and guest.play and guest.play.tick > 20)
    early = world.watch(owner, "Early")
    request = Insert(owner.offer({INSERT: whole(PARTS[game][1])})[INSERT], "Side B")
    assert "only the room's owner" in guest.ask(request)
    assert not owner.ask(request)
    world.until(lambda: any("Side B" in line.text for line in guest.chat))
    late = world.watch(owner, "Late")
    world.run(1.2)
    everyone = [owner, guest, early, late]
    assert world.agree(everyone)
    assert "PART TWO" in "".join(late.play.timeline.simulation.report()["screen"]).upper()
    world.run(0.1)  # So that the pause in `agree` is stored as over.
    world.restart()
    world.until(lambda: owner.online and guest.online and world.running(owner).phase == "running")
    match = world.running(owner)
    assert "PART TWO" in "".join(match.timeline.simulation.report()["screen"]).upper()
    assert not any(client.play.repairs for client in everyone)
    world.restart(clean=True)
    assert world.verified(match.id) == match.timeline.digest()
