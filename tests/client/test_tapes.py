"""What a program saves reaches the disk, and is in the recorder again next time."""

import json

import pytest

from client import tapes
from client.headless.run import run_headless
from shared import catalogue, files
from shared.errors import Refused, ZedcadeError
from shared.machines.vz200 import vzfile
from shared.programs import recognise
from shared.simulation import Recording
from shared.timeline import Timeline
from shared.wire.records import Setup
from shared.wire.requests import Configure, Ready, Start
from tests.shared.machines.spectrum import builders as b
from tests.world import World

COUNTER = '10 INPUT#"N",N:N=N+1:PRINT#"N",N:PRINT "RUN";N:LPRINT N'
FIRST = b"\x80" * 255 + b"\xfe" * 5 + b"\xf2N\0 0 \r"
SPECTRUM = catalogue.find("spectrum").recipe()


def vz(listing):
    content = recognise(listing.encode(), "game.bas", "vz200").content
    return catalogue.find("vz200").recipe(content=content)


def played(recipe):
    timeline = Timeline(recipe)
    for _ in range(40):
        timeline.step()
    return timeline.simulation


class Machine:
    """Stands for a simulation that has saved these one-byte files."""

    def __init__(self, saves="", dropped=0, printout=b"", name="x"):
        saved = (b.code(byte.encode(), name=name) for byte in saves)
        blocks = tuple(b.tap([block]) for save in saved for block in save)
        self.recording = lambda seat: Recording(blocks, len(blocks) + 2 * dropped, printout)


def on_tape(path):
    return "".join(
        chr(block[3]) for block in tapes.FORMATS["spectrum"].split(path.read_bytes())[1::2]
    )


def test_a_saved_position_is_there_next_time_under_any_title():
    recipe = vz(COUNTER)
    path = tapes.tape_path(recipe, "../Aux: Quest?")
    assert path.parent == tapes.folder() and path.name.startswith("aux-quest-")
    files.write(path, FIRST)
    for run in 1, 2, 3:
        simulation = played(loaded := tapes.with_kept_tape(recipe, "Renamed"))
        assert f"RUN {run}" in map(str.strip, simulation.report()["screen"])
        tape, printer = tapes.Keeper(loaded, "Renamed").keep(simulation)
    assert (tape, printer.read_text()) == (path, " 1 \n 2 \n 3 \n")
    assert tapes.with_kept_tape(vz("10 REM"), "Aux Quest") == vz("10 REM")


def test_keeping_again_adds_only_what_is_new():
    keeper, path = tapes.Keeper(SPECTRUM, ""), tapes.folder() / "spectrum.tap"
    assert keeper.keep(Machine()) == [] and not tapes.folder().exists()
    assert keeper.keep(Machine("ab")) == [path]
    assert keeper.keep(Machine("ab")) == tapes.Keeper(SPECTRUM, "").keep(Machine("ab")) == []
    keeper.keep(Machine("aba"))
    assert keeper.keep(Machine("a")) == []  # Rewound,
    keeper.keep(Machine("ac"))  # and saved anew,
    keeper.keep(Machine("cd", dropped=1))  # until the tape is full.
    assert on_tape(path) == "abacd"
    assert follow(Machine(), Machine("z")) == "abacdz"  # As a guest in someone else's room.


def test_printing_is_not_repeated_after_joining_again():
    (path,) = tapes.Keeper(SPECTRUM, "").keep(Machine(printout=b"a\nb\n"))
    keeper = tapes.Keeper(SPECTRUM, "")
    for printout in b"a\nb\nc", b"a\nb\ncd\n", b"a\n", b"a\ne\n":
        keeper.keep(Machine(printout=printout))
    assert path.read_text() == "a\nb\ncd\ne\n"


@pytest.mark.parametrize("junk", [b"my notes", b.tap(b.code(b"abc"))[:-2], FIRST])
def test_a_damaged_or_foreign_file_is_left_alone(junk):
    files.write(path := tapes.folder() / "spectrum.tap", junk)
    (other,) = tapes.Keeper(SPECTRUM, "").keep(Machine("a"))
    assert tapes.Keeper(SPECTRUM, "").keep(Machine("ab")) == [other]
    assert (path.read_bytes(), on_tape(other)) == (junk, "ab")
    assert tapes.with_kept_tape(SPECTRUM, "").content["tape"] == other.read_bytes()


def test_a_failed_write_is_tried_again():
    files.write(tapes.folder(), b"in the way")
    keeper = tapes.Keeper(SPECTRUM, "")
    with pytest.raises(ZedcadeError, match="cannot write"):
        keeper.keep(Machine("a"))
    tapes.folder().unlink()
    assert on_tape(*keeper.keep(Machine("a"))) == "a"


def test_a_long_tape_brings_the_newest_of_every_name():
    old = b.code(b"old", name="first")
    later = [block for n in range(30) for block in b.code(bytes([n]) * 40_000)]
    files.write(tapes.folder() / "spectrum.tap", b.tap(old + later))
    assert tapes.with_kept_tape(SPECTRUM, "").content["tape"] == b.tap(old + later[-12:])


def test_a_saved_vz_program_is_also_a_vz_file():
    recipe = vz('10 CSAVE"A/B"')
    cas, exported = tapes.Keeper(recipe, "game").keep(played(recipe))
    expected = vzfile.read(recipe.content["program"])._replace(name="A/B")
    assert vzfile.read(exported.read_bytes()) == vzfile.read(cas.read_bytes()) == expected
    assert exported.name == f"{cas.stem}-a-b.vz"
    cas.unlink()
    exported.write_bytes(b"mine")
    assert exported not in tapes.Keeper(recipe, "game").keep(played(recipe))
    assert exported.read_bytes() == b"mine"


def headless(capsys, recipe, tape=None):
    run_headless(recipe, 60, False, None, None, True, tape)
    return json.loads(capsys.readouterr().out)


def test_a_headless_run_reads_and_extends_its_tape_and_no_other(tmp_path, capsys):
    recipe, tape = vz(COUNTER), tmp_path / "saves.cas"
    files.write(tapes.tape_path(recipe, "game"), FIRST)
    assert "not on the tape" in headless(capsys, recipe)["notice"]
    tape.write_bytes(FIRST)
    assert [headless(capsys, recipe, tape)["printout"] for _ in range(2)] == [" 1 \n", " 2 \n"]
    assert tape.read_bytes().startswith(FIRST)
    assert (tmp_path / "saves-printer.txt").read_text() == " 1 \n 2 \n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b.tap(b.code(b"a")), "not a VZ200"), (FIRST[:260] + b"\xf0A\0\0\x80\0\x90", "cut short")],
)
def test_a_headless_run_refuses_a_tape_that_it_could_not_extend(tmp_path, capsys, data, cause):
    (tape := tmp_path / "saves.cas").write_bytes(data)
    with pytest.raises(ZedcadeError, match=cause):
        headless(capsys, vz('10 CSAVE"A"'), tape)
    assert tape.read_bytes() == data
    with pytest.raises(Refused, match="tape recorder"):
        headless(capsys, catalogue.find("digger").recipe(), tape)


def test_a_tape_travels_to_a_room_and_a_late_joiner_agrees(tmp_path):
    world, recipe = World(tmp_path / "server"), vz(COUNTER)
    files.write(tapes.tape_path(recipe, "game"), FIRST)
    owner, guest = world.room("vz200")
    offered = owner.offer(tapes.with_kept_tape(recipe, "game").content)
    assert not owner.ask(Configure(Setup("vz200", "shared", 2, {}, offered)))
    world.run(1)
    assert not guest.ask(Ready()) and not owner.ask(Start(fast=True))
    world.run(2)
    watcher = world.watch(owner)
    world.run(2)
    world.agree([owner, guest, watcher])
    assert watcher.play.simulation.recording().printout == b" 1 \n"
    world.close()


def follow(*machines, recipe=SPECTRUM):
    """One visit to a match, which already holds what the first machine does."""
    keeper = tapes.Keeper(recipe, "")
    for machine in machines:
        keeper.keep(machine)
    return on_tape(tapes.folder() / "spectrum.tap")


@pytest.mark.parametrize("elsewhere", ["n", "a"])
def test_a_resumed_match_does_not_undo_newer_saves(elsewhere):
    follow(Machine(), Machine("ab", printout=b"old\n"))
    follow(Machine(), Machine(elsewhere, printout=b"new\n"))
    assert follow(Machine("ab", printout=b"old\n")) == f"ab{elsewhere}"
    assert (tapes.folder() / "spectrum-printer.txt").read_text() == "old\nnew\n"
    assert follow(Machine("ab"), Machine("abc")) == f"ab{elsewhere}c"


def test_saves_made_in_a_players_absence_are_kept_unless_they_would_replace_others():
    follow(Machine(), Machine("a"))
    assert follow(Machine("ab")) == "ab"
    assert follow(Machine("c"), recipe=tapes.with_kept_tape(SPECTRUM, "")) == "abc"
    assert follow(Machine("z")) == "abc"  # Someone else's, under the same name.
    assert follow(Machine("y", name="other")) == "abcy"
