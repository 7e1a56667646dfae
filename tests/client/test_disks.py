"""What a VZ200 writes on a disk is kept in a copy, which is in the drive next time."""

import pytest

from client import programs, tapes
from client.headless.run import run_headless
from shared import catalogue, files
from shared.errors import ZedcadeError
from shared.machines.vz200 import disk, drive, dskfile
from shared.machines.vz200.drive import Disk
from shared.machines.vz200.game import CONTROLS
from shared.simulation import INSERT, Event
from shared.timeline import Timeline
from shared.wire.records import Setup
from shared.wire.requests import Configure, Ready, Start
from tests.shared.machines.vz200.rig import rows, sectors_with
from tests.shared.machines.vz200.test_drive import command

SECTORS = sectors_with(
    COUNT='10 OPEN"N",1:PR#"N",1:CLOSE"N":OPEN"N",0\n'
    '20 IN#"N",A:IF A THEN T=T+1:GOTO 20\n30 CLS:PRINT "RUN";T',
    IDLE="10 CLS",
    PART1='10 IF INKEY$<>"S" THEN 10\n20 OPEN"SCORE",1:PR#"SCORE",42:CLOSE"SCORE"\n'
    '30 IF INKEY$<>"N" THEN 30\n40 RUN"PART2"',
    PART2='10 CLS:BLOAD"MAP":OPEN"SCORE",0:IN#"SCORE",S:PRINT@32,"SCORE";S\n20 GOTO 20',
    MAP=(0x7000, b"MAP"),
)


def recipe_for(name):
    content = {"program": drive.pack(Disk(SECTORS, disk.padded(name)))}
    return catalogue.find("vz200").recipe(content=content)


class Visit:
    def __init__(self, name=b"IDLE"):
        self.recipe = tapes.with_kept_tape(recipe_for(name), "game")
        self.machine = Timeline(self.recipe).simulation
        self.arrive()
        for _ in range(20):
            self.machine.step([0])

    def arrive(self):
        self.keeper = tapes.Keeper(self.recipe, "game")
        return self.keep()

    def keep(self, typed=None):
        if typed:
            command(self.machine, typed)
        return self.keeper.keep(self.machine)


def added():
    """To each copy."""
    paths = sorted(tapes.folder().glob("*.dsk"), key=lambda path: len(path.name))
    listed = [disk.entries(dskfile.read(path.read_bytes())) for path in paths]
    return [sorted(entry.name.strip().decode() for entry in [*each][5:]) for each in listed]


def test_a_disk_that_is_put_in_later_comes_as_it_was_left():
    for name in "AB":
        recipe = catalogue.find("vz200").recipe()
        machine, keeper = Timeline(recipe).simulation, tapes.Keeper(recipe, "game")
        named = [("game.dsk", dskfile.write(SECTORS))]
        content = programs.to_insert(named, "vz200", None, tapes.folder()).content["program"]
        machine.step([0], [Event(INSERT, value=content)])
        keeper.keep(machine)
        command(machine, f'SAVE"{name}"')
        keeper.keep(machine)
    assert added() == [["A", "B"]]


def test_each_run_goes_on_from_the_last_whichever_program_it_was():
    for run in 1, 2:
        visit = Visit(b"COUNT")
        assert rows(visit.machine)[0] == f"RUN {run}"
        assert visit.keep() and not visit.keep()
    assert command(Visit().machine, 'RUN"COUNT"') == ["RUN 3"]
    assert added() == [["N"]]


def test_a_disk_that_is_only_read_leaves_no_file():
    assert not Visit().keep('LOAD"COUNT"') and not tapes.folder().exists()


def test_a_program_that_was_replaced_starts_as_it_is_now_and_an_erased_one_as_it_was():
    Visit().keep('ERA"COUNT":SAVE"COUNT"')
    assert rows(Visit(b"COUNT").machine) == ["READY"]
    Visit().keep('ERA"COUNT"')
    assert rows(Visit(b"COUNT").machine)[0] == "RUN 1"


def test_two_matches_at_once_lose_nothing():
    first, second = Visit(), Visit()
    first.keep('SAVE"A"')
    second.keep('SAVE"B"')
    second.keep('SAVE"C"')
    assert added() == [["A"], ["A", "B", "C"]]


def test_an_old_match_adds_only_new_names_and_undoes_nothing():
    old = Visit()
    old.keep('SAVE"A"')
    command(old.machine, 'SAVE"UNKEPT"')
    Visit().keep('ERA"A":BSAVE"A",7000,7001')
    old.arrive()
    assert command(Visit().machine, "DIR")[5:] == ["B:A", "T:UNKEPT"]
    assert not old.arrive()


def test_what_was_kept_stays_after_a_rewind():
    visit = Visit()
    before = visit.machine.snapshot()
    visit.keep('SAVE"A":SAVE"B"')
    visit.machine.restore(before)
    assert not visit.keep()
    visit.keep('SAVE"C"')
    assert added()[-1] == ["A", "B", "C"]


def test_a_damaged_copy_is_left_alone():
    (path,) = Visit().keep('SAVE"A"')
    path.write_bytes(b"not a disk")
    Visit().keep('SAVE"B"')
    assert path.read_bytes() == b"not a disk"
    assert command(Visit().machine, "DIR")[5:] == ["T:B"]


def test_a_write_that_fails_is_tried_again():
    visit = Visit()
    files.write(tapes.folder(), b"in the way")
    with pytest.raises(ZedcadeError):
        visit.keep('SAVE"A"')
    tapes.folder().unlink()
    assert visit.keep() and added() == [["A"]]


def test_a_headless_run_keeps_a_copy_only_beside_its_tape(capsys, tmp_path):
    for tape, run in (None, 1), (tmp_path / "saves.cas", 1), (tmp_path / "saves.cas", 2), (None, 1):
        run_headless(recipe_for(b"COUNT"), 50, True, None, None, False, tape)
        out, err = capsys.readouterr()
        assert f"RUN {run}" in out and ("wrote on its disk" in err) == (tape is None)
    assert len([*tmp_path.glob("saves-*.dsk")]) == 1


def test_a_game_in_two_parts_plays_in_a_room_with_a_late_joiner(make_world):
    world = make_world()
    owner, guest = world.room("vz200", network={"delay_s": 0.04})
    offered = owner.offer(recipe_for(b"PART1").content)
    assert not owner.ask(Configure(Setup("vz200", "shared", 2, {}, offered)))
    world.until(lambda: guest.room_content())
    assert not guest.ask(Ready()) and not owner.ask(Start(fast=True))
    world.until(lambda: owner.play and guest.play)
    match = world.running(owner)
    machine = match.timeline.simulation

    guest.play.press(guest.seat, CONTROLS.keys["S"])  # The owner has guessed otherwise.
    world.until(lambda: machine.recording().disks[0].writes == 2)
    guest.play.press(guest.seat, 0)
    watcher = world.watch(owner)
    world.until(lambda: watcher.play)
    owner.play.press(owner.seat, CONTROLS.keys["N"])
    world.run(2)
    assert world.agree([owner, guest, watcher])
    assert rows(watcher.play.timeline.simulation) == ["MAP", "SCORE 42"]
    world.restart(clean=True)
    assert world.verified(match.id) == match.timeline.digest()
