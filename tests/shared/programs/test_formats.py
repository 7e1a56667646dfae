import re
from pathlib import Path

import pytest

from shared.errors import BadData
from shared.programs import ENDINGS, SeveralPrograms, listing, recognise
from shared.programs.formats import FORMATS
from tests.shared.programs.test_recognition import TAP, VZ, zipped

DOC = (Path(__file__).parents[3] / "docs/programs.md").read_text(encoding="utf-8")


def documented(heading):
    """Each ending in the table under `heading`, with its row's second cell."""
    rows = DOC.split(f"| {heading} |")[1].split("\n\n")[0].splitlines()[2:]
    cells = [row.split(" | ") for row in rows]
    return {(end, row[1]) for row in cells for end in re.findall(r"`(\.\w+)`", row[0])}


def test_the_docs_list_what_the_table_does():
    names = {"vz200": "VZ200", "spectrum": "Spectrum", None: "either"}
    played = {(end, names[one.machine]) for one in FORMATS if one.playable for end in one.endings}
    refused = {end for one in FORMATS if not one.playable for end in one.endings}
    assert documented("File") == played
    assert {end for end, _ in documented("Refused")} == refused


def test_an_unknown_file_is_told_every_ending():
    with pytest.raises(BadData, match=re.escape(" ".join(ENDINGS))):
        recognise(bytes(range(1, 200)), "a")


def trd(first_sectors):
    info = bytearray(256)
    info[0xE3], info[0xE7] = 0x16, 0x10
    return (first_sectors.ljust(2048, b"\0") + info).ljust(655_360, b"\0")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (trd(b"boot    B\x10\0\x10\0\1\0\1"), "TR-DOS disk"),
        (trd(b"10 CLS\nA=A+1:PRINT A\n20 CLS\n"), "TR-DOS disk"),
        (b"SINCLAIR\x21boot    B\x10\0\x10\0\1" + bytes(260), "TR-DOS disk"),
        (b"EXTENDED CPC DSK File\r\nDisk-Info\r\n" + bytes(900), r"Spectrum \+3"),
        (b"MV - CPCEMU Disk-File\r\nDisk-Info\r\n" + bytes(900), r"Spectrum \+3"),
    ],
    ids=["trd", "trd-like-text", "scl", "extended-dsk", "dsk"],
)
def test_a_spectrum_disk_is_named_with_what_to_look_for(data, cause):
    for file in (data, zipped({"game": data, "readme": b"Hello\nthere\n"})):
        with pytest.raises(BadData, match=rf"{cause}.*\.tap or \.tzx"):
            recognise(file, "a")


def test_a_zip_reads_only_the_listing_that_is_chosen(monkeypatch):
    read, find = [], listing.find
    monkeypatch.setattr(listing, "find", lambda text, raw: read.append(text) or find(text, raw))
    data = zipped({f"{n}.bas": b"10 A=%d\n" % n for n in range(3)})
    with pytest.raises(SeveralPrograms):
        recognise(data, "a.zip")
    recognise(data, "a.zip", member="2.bas")
    assert read == ["10 A=2\n"]


def test_a_file_in_a_zip_may_hold_several_programs_itself():
    data = zipped({"dir/two.txt": b"10 A=1\n20 A=2\n\n10 B=1\n20 B=2\n"})
    with pytest.raises(SeveralPrograms) as asked:
        recognise(data, "a.zip")
    assert asked.value.members == ("dir/two.txt/row-1", "dir/two.txt/row-4")
    for member in (asked.value.members[1], "TWO.txt/row-4", "row-4"):
        assert b"B\xd52" in recognise(data, "a.zip", member=member).content["program"]


@pytest.mark.parametrize("data", [VZ, TAP])
def test_a_member_that_a_zip_lacks_is_refused(data):
    with pytest.raises(BadData, match="has no 'other': its program is game"):
        recognise(zipped({"game": data}), "a.zip", member="other")


def test_a_zip_of_zips_is_not_blamed_on_its_instructions():
    tips = b"What to do, in words that outweigh the BASIC:\n1 POKE 1,2\nPOKE 3,4\n3 END\n"
    with pytest.raises(BadData, match="a zip inside a zip"):
        recognise(zipped({"tips.txt": tips, "game.zip": zipped({"game": VZ})}), "a.zip")
