import json

import pytest

from shared.errors import BadData
from shared.programs import SeveralPrograms, WhichMachine, recognise
from shared.programs.listing import find
from tests.reference import REFERENCE, needs_reference

TEXT = '0 CLS:A=1\n20 PRINT "HI THERE";A\n30 GOTO 20\n'
LINES = {0: "CLS:A=1", 20: 'PRINT "HI THERE";A', 30: "GOTO 20"}
IMAGE = bytes.fromhex(
    "f37a 0000 84 3a 41 d5 31 00"
    "067b 1400 b2 20 22 4849205448455245 22 3b 41 00"
    "0f7b 1e00 8d 20 3230 00 0000"
)


def image(data):
    return recognise(data, "game.txt", "vz200").content["program"][24:]


SAVED = {
    "plain": TEXT.encode(),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "cr-cr-lf": TEXT.replace("\n", "\r\r\n").encode(),
    "no-last-newline": TEXT.strip().encode(),
    "ctrl-z": TEXT.encode() + b"\x1a",
    "bom": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16-be": ("\ufeff" + TEXT).encode("utf-16-be"),
    "utf-32": TEXT.encode("utf-32"),
    "lower-case": TEXT.lower().encode(),
    "nul": TEXT.replace(" ", "\0").encode(),
    "tabs": TEXT.replace("0 ", "0\t").encode(),
    "no-break-spaces": TEXT.replace(" ", "\xa0").encode(),
    "curly-quotes": TEXT.replace('"H', "“H").replace('"', "”").encode(),
    "windows-quotes": TEXT.replace('"H', "“H").replace('"', "”").encode("cp1252"),
    "indented": ("  \r\n  " + TEXT.replace("\n", " \n\n  ")).encode(),
    "quoted": ("> " + TEXT.replace("\n", "\n> ")).encode(),
    "markdown": f"# Game\n\n1. Load it\n2. Run it\n\n```basic\n{TEXT}```\n40 like it.".encode(),
    "forum": f"Try this:\n[code]{TEXT.strip()}[/code]\n\nHave fun.".encode(),
    "pre": f"<pre><code>{TEXT}</code></pre>".encode(),
    "prose": (
        "2020 Ten-liner contest\n10 lines of fun\n\n1 = easy\n2 players\nType this:\n"
        f"{TEXT}RUN\n\nLine 0 : clears\n0 clear the screen\n20 print the greeting\n30 go round"
    ).encode(),
    "backwards": "\n\n".join(reversed(TEXT.splitlines())).encode(),
    "commentary": f"{TEXT}\nThe loop is:\n\n30 GOTO 20\n".encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_however_it_was_saved(data):
    assert image(data) == IMAGE
    assert recognise(data, "game.txt").notes == ()


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", [TEXT, "1 A=1\n2 B=2\n"])
def test_utf_16_without_its_mark_is_refused_and_not_misread(encoding, text):
    with pytest.raises(BadData, match="UTF-16 without a byte-order mark"):
        image(text.encode(encoding))


@pytest.mark.parametrize("data", ['"A","B"', '1,"two words: more",3', '"A":PRINT 1', '"open'])
def test_data_in_quotes_is_basic_wherever_it_stands(data):
    text = f"Type this in.\n\n10 DATA {data}\n\n20 READ A$\n\n30 data {data}\n\nThat is all.\n"
    assert list(find(text)[0].lines) == [10, 20, 30]


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        (b'"\x81\x8f\xa0\xc1\\"', b'"\x81\x8f\xa0\xc1\\"'),
        (b'"\xcf\x8f"', b'"\xcf\x8f"'),  # Which happens to be UTF-8.
        ('"▗█·↑"'.encode(), b'"\x81\x8f\x80^"'),
        (b'{C4}(3,"{8F}")', b'\xc4(3,"\x8f")'),
    ],
)
def test_graphics_and_tokens(typed, stored):
    assert image(b"10 PRINT" + typed)[4:] == b"\xb2" + stored + bytes(3)


@pytest.mark.parametrize(
    ("data", "stored"),
    [
        (b"10 PRINT \x93HI\x94\n", b'\xb2 "HI"'),
        (b'10\0PRINT\0"HI"\n20\0GOTO\00010\n\n', b'\xb2 "HI"'),
    ],
)
def test_a_few_bytes_that_could_be_utf_16_are_not(data, stored):
    assert image(data)[4:].startswith(stored + b"\0")


@pytest.mark.parametrize("place", range(3))
def test_a_line_with_a_typo_is_kept(place):
    lines = LINES | {list(LINES)[place]: "PIRNT THE SCORE"}
    text = "".join(f"{number} {line}\n" for number, line in lines.items())
    assert find(f"My game\n\n{text}\nHave fun.")[0].lines == lines


def test_lines_are_sorted_and_the_later_of_two_counts():
    program = recognise(b'0 CLS:A=1\n30 END\n20 PRINT "HI THERE";A\n30 GOTO 20\n', "a")
    assert program.content["program"][24:] == IMAGE
    assert program.notes == ("line 30 is there twice, and the later one counts",)


def test_prose_between_the_parts_of_a_program():
    [listing] = find(TEXT.replace("30 ", "\nAnd then it goes round again:\n\n30 "))
    assert listing.lines == LINES
    assert "line 30" in listing.notes[0]


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ('PRINT "HI\nTHERE"', 'PRINT "HI THERE"'),
        ("IF A=1 THEN\n   PRINT A", "IF A=1 THEN PRINT A"),
        ("DATA 1,2,\n300,4", "DATA 1,2, 300,4"),
        ("A=1:\\\nB=2", "A=1:B=2"),
        ("A=12345678:B=12345678:C=1:PRI\nNT A", "A=12345678:B=12345678:C=1:PRINT A"),
    ],
)
@pytest.mark.parametrize("more", [{}, {20: "END"}])
def test_a_wrapped_line_is_joined(rows, line, more):
    assert find(f"10 {rows}\n" + "20 END" * len(more))[0].lines == {10: line} | more


@pytest.mark.parametrize("text", [b"10 A=1\nPRINT A+1\n30 END", b"10 A=1\nPRINT A+1\n"])
def test_basic_without_a_number_is_not_dropped(text):
    with pytest.raises(BadData, match="row 2 has no line number"):
        recognise(text, "a.bas")


@pytest.mark.parametrize("after", ["and so on", "Run it (press RETURN)", "\n40 PIRNT\n\nThe end."])
def test_a_doubtful_row_at_the_end_is_named(after):
    [listing] = find(TEXT + after)
    assert listing.lines == LINES
    assert len(listing.notes) == 1 and listing.notes[0].startswith("row ")


def test_a_character_that_the_machine_lacks_is_named():
    assert recognise('10 A$="CAFE\u0301"'.encode(), "a").notes == (
        "line 10 has É, which a VZ200 lacks",
    )


def test_two_programs_in_one_text_are_a_choice():
    data = f"10 B=1\n20 B=2\n30 B=3\n\nAnother one:\n\n{TEXT}".encode()
    with pytest.raises(SeveralPrograms) as asked:
        recognise(data, "two.txt")
    assert asked.value.members == ("row-1", "row-7")
    assert recognise(data, "two.txt", member="row-7").content["program"][24:] == IMAGE


def test_a_short_example_is_left_out_with_a_note():
    program = recognise(f"{TEXT}\nTo cheat, try this:\n\n5 A=99\n".encode(), "a")
    assert program.content["program"][24:] == IMAGE
    assert "another listing" in program.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("65530 A=1", "line 65530 is past"),
        ('10 A$="{00}"', "code 00"),
        ("".join(f'{n} A$="{"X" * 200}"\n' for n in range(200)), "more than a VZ200 has"),
    ],
    ids=["number", "nul", "size"],
)
def test_what_a_vz_cannot_hold(text, cause):
    with pytest.raises(BadData, match=cause):
        image(text.encode())


@needs_reference
def test_the_probes_are_tokenised_as_the_rom_does_and_never_taken_for_a_spectrums():
    folder = REFERENCE / "vz-probes"
    paths = [*folder.glob("*.bas"), *folder.glob("tok_*.txt")]
    told = 0
    for path in paths:
        recorded = json.loads(path.with_suffix(".json").read_bytes())
        assert image(path.read_bytes()).hex() == recorded["program_hex"], path.name
        try:
            assert recognise(path.read_bytes(), "probe").game == "vz200", path.name
            told += 1
        except WhichMachine:
            pass
    assert told >= 160
