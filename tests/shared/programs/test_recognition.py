import io
import pickle
import random
import zipfile

import pytest

from shared.errors import BadData
from shared.programs import SeveralPrograms, WhichMachine, recognise
from shared.programs.spectrum_files import joined
from tests.shared.machines.spectrum.builders import load
from tests.shared.machines.vz200.test_vzfile import CASSETTE, vz
from tests.shared.programs.test_listing import SAVED
from tests.shared.programs.test_spectrum_listing import tape

VZ = vz(image=bytes(range(1, 40)))
TAP = tape("10 BORDER 1")
MANUAL = b"To load it, switch the computer on, find the tape and type in this line.\n\n10 RUN 5\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return buffer.getvalue()


def patched(archive, offset, value):
    """A zip with a field of its directory's first entry changed."""
    at = archive.index(b"PK\x01\x02") + offset
    return archive[:at] + value + archive[at + len(value) :]


@pytest.mark.parametrize("magic", [b"VZF0", b"VZFO", b"  \0\0", bytes(4), b"what"])
def test_a_vz_file_is_known_by_content_and_normalised(magic):
    program = recognise(magic + VZ[4:], "C:\\games\\My_Game.TAP")
    assert (program.game, program.title, program.content) == ("vz200", "My Game", {"program": VZ})


def test_a_tape_is_known_by_content():
    program = recognise(TAP, "game.vz")
    assert (program.game, program.content) == ("spectrum", {"program": load(TAP)})
    assert b"\xe71\x0e" in program.content["program"]  # BORDER 1, as the tape has it.


def test_the_one_program_in_a_zip():
    files = {"a/": b"", "a/Game.X": VZ, "__MACOSX/a/._Game.X": VZ, "README": MANUAL, "b": b"\1\2"}
    program = recognise(zipped(files), "download")
    assert (program.title, program.content, program.notes) == ("Game", {"program": VZ}, ())


def test_a_damaged_program_beside_a_good_one_is_named():
    program = recognise(zipped({"good": VZ, "bad": VZ[:20]}), "a.zip")
    assert program.notes[0].startswith("bad: the .vz file is cut short")


def test_a_zip_may_raise_both_questions():
    data = zipped({"dir/b.bas": b"10 CLS", "A.vz": VZ, "c.tap": TAP})
    with pytest.raises(
        SeveralPrograms, match=r"a\.zip .*A\.vz, c\.tap, dir/b\.bas.*member"
    ) as asked:
        recognise(data, "a.zip")
    assert pickle.loads(pickle.dumps(asked.value)).members == ("A.vz", "c.tap", "dir/b.bas")
    assert recognise(data, "a.zip", member="a.VZ").content == {"program": VZ}
    with pytest.raises(WhichMachine):
        recognise(data, "a.zip", member="b.bas")
    assert recognise(data, "a.zip", "spectrum", "dir/b.bas").game == "spectrum"
    with pytest.raises(SeveralPrograms):
        recognise(data, "a.zip", member="missing")


@pytest.mark.parametrize("member", [None, "Game (Side A).tap"])
def test_the_sides_of_a_tape_are_one_program(member):
    other = tape("10 BORDER 2")
    data = zipped({"Game (Side B).tap": other, "Game (Side A).tap": TAP})
    content = recognise(data, "a", member=member).content["program"]
    assert content == joined([load(TAP), load(other)])


BOMB = zipped({"game": VZ, **{f"big {n}": bytes(7 << 20) for n in range(5)}})
REFUSED = {
    "empty": b"",
    "larger than the limit": bytes(9 << 20),
    "no numbered lines": b"Dear diary,\n10 things happened.\n2 for the price of one.\n",
    "not a VZ200 or Spectrum program": bytes(range(1, 200)),
    "picture": b"\x89PNG\r\n\x1a\n" + bytes(range(40)),
    "document": b"<!DOCTYPE html>\n<body><pre>\n10 IF A&lt;3 THEN 10\n</pre></body>",
    "plain text": b"{\\rtf1\\ansi\n10 CLS\\par\n}",
    "Commodore": b"C64-TAPE-RAW\x01\0\0\0" + b"0" * 900,
    "Amstrad": b"MV - SNA" + bytes(900),
    "copied as text": b"  \r\n" + VZ[4:],
    "cut short": TAP[:-3],
    "expands past the limit": BOMB,
    "zip is cut short or damaged": zipped({"a": VZ})[:-30],
    "damaged: find": patched(zipped({"a": bytes(9 << 20)}), 24, (99).to_bytes(4, "little")),
    "encrypted": patched(zipped({"a": VZ}), 8, b"\x01"),
    "other than deflate": zipped({"a": VZ}, zipfile.ZIP_BZIP2),
    "holds no VZ200": zipped({"a": b"hello\n", "b": b""}),
    "zip inside a zip": zipped({"a": zipped({"b": VZ})}),
    "more than 1,000 files": zipped({str(n): b"" for n in range(1001)}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_file_and_the_cause_on_one_line(cause):
    with pytest.raises(BadData, match=rf"^my\?file: .*{cause}"):
        recognise(REFUSED[cause], "my\nfile")


def test_the_machine_chooses_between_a_zips_programs():
    assert recognise(zipped({"a": VZ, "b": TAP}), "a", "vz200").content == {"program": VZ}


def test_naming_a_member_leaves_the_others_packed():
    assert recognise(BOMB, "a", member="game").content == {"program": VZ}


@pytest.mark.parametrize(("machine", "cause"), [("spectrum", "for the VZ200"), ("c64", "must be")])
def test_a_wrong_machine(machine, cause):
    with pytest.raises(BadData, match=cause):
        recognise(VZ, "a", machine)


SAMPLES = [
    VZ,
    CASSETTE,
    zipped({"a.vz": VZ, "b.txt": MANUAL}),
    zipped({"é.bas": b"10 A=1"}, zipfile.ZIP_STORED),
    *(SAVED[form] for form in ("prose", "markdown", "utf-16", "nul", "curly-quotes")),
    b'10 DEF FN a(x)=x*1.5e3: PRINT AT 1,BIN 101;"{90}{INK 2}\\a";a$(1 TO ):\\\n{E7}1\n20 REM',
]
WORDS = [
    *(bytes([c]) for c in b'"\n\\{}():,9e\0\xff'),
    b"{0D}",
    b"{24}",
    b"\n5 ",
    "\ue010".encode(),
]


def mutated(dice):
    data = bytearray(dice.choice(SAMPLES))
    for _ in range(dice.randint(1, 4)):
        at = dice.randrange(len(data) + 1)
        new = dice.choice([b"", dice.randbytes(1), dice.choice(WORDS)])
        data[at : at + dice.choice([len(new), len(new), 0, 9])] = new
    return bytes(data)


def test_damaged_files_give_a_program_or_a_message():
    dice = random.Random(1)
    played = 0
    for _ in range(1500):
        try:
            program = recognise(mutated(dice), "a", dice.choice([None, "vz200", "spectrum"]))
        except BadData as error:
            assert str(error).isprintable()
        else:
            played += bool(program.content["program"])
    assert 250 < played < 1450
