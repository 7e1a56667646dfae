import pytest

from shared import catalogue
from shared.errors import BadData
from shared.machines.vz200 import disk, dskfile
from shared.programs import SeveralPrograms, kept, recognise
from shared.timeline import Timeline
from tests.shared.machines.vz200.rig import hold, needs_z80, rows, sectors_with
from tests.shared.machines.vz200.test_drive import command
from tests.shared.programs.test_recognition import zipped

SECTORS = sectors_with(
    MENU='10 CLS:PRINT"MENU":BLOAD"LEVEL"',
    CODE=(0x8000, bytes.fromhex("cd c9 01 3e 43 cd 3a 03 c9")),
    LEVEL=(0x9000, b"\xc9"),
    TITLE=(0x7000, bytes(2048)),
    **{"A/B": '10 CLS:PRINT"SLASH"'},
)
IMAGE = dskfile.write(disk.save(SECTORS, disk.File(disk.DATA, b"SCORES  ", 0, b"1\r")))


def started(program):
    recipe = catalogue.find(program.game).recipe(content=program.content)
    return hold(Timeline(recipe).simulation, 20)


def test_it_lists_programs_and_not_their_parts_pictures_or_data():
    with pytest.raises(SeveralPrograms) as asked:
        recognise(IMAGE, "games.dsk")
    assert asked.value.members == ("A/B", "CODE", "MENU")
    assert recognise(IMAGE, "games.dsk", member="level").member == "LEVEL"
    with pytest.raises(BadData, match="SCORES on the disk is damaged, or is not a program"):
        recognise(IMAGE, "games.dsk", member="SCORES")
    with pytest.raises(SeveralPrograms):
        recognise(IMAGE, "games.dsk", member="OTHER")


def test_the_frames_of_an_animation_are_not_offered():
    frames = {f"F{number}": (0xC000, bytes([number]) * 6145) for number in range(3)}
    image = dskfile.write(sectors_with(SHOW="10 END", PLAYER=(0xC000, bytes(3000)), **frames))
    with pytest.raises(SeveralPrograms) as asked:
        recognise(image, "film.dsk")
    assert asked.value.members == ("PLAYER", "SHOW")
    with pytest.raises(SeveralPrograms) as asked:
        recognise(dskfile.write(sectors_with(**frames)), "three.dsk")
    assert asked.value.members == ("F0", "F1", "F2")


@pytest.mark.parametrize(
    ("member", "shown"),
    [("menu", "MENU"), ("A/B", "SLASH"), pytest.param("CODE", "C", marks=needs_z80)],
)
def test_a_member_runs_with_the_disk_in_the_drive(member, shown):
    program = recognise(IMAGE, "games.dvz", member=member)
    assert program.title == f"games: {member.upper()}"
    assert rows(machine := started(program)) == [shown, "READY"]
    assert len(command(machine, "DIR")) == 6


def test_it_opens_from_a_zip_and_from_the_shelf():
    program = recognise(zipped({"games.dsk": IMAGE}), "a.zip", member="games.dsk/MENU")
    shelved = recognise(kept.write(program.game, program.title, program.content["program"]), "a")
    assert rows(started(shelved)) == ["MENU", "READY"]


def test_the_only_program_starts_by_itself_and_with_none_there_is_a_prompt():
    only = recognise(dskfile.write(sectors_with(GAME='10 CLS:PRINT"GO"')), "game.dsk")
    assert (only.title, rows(started(only))[0]) == ("game", "GO")
    blank = recognise(dskfile.write(disk.BLANK), "blank.dsk")
    assert "no program" in blank.notes[0]
    assert command(started(blank), 'SAVE"A":DIR') == ["T:A"]
