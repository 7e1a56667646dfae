import pytest

from shared.errors import BadData
from shared.machines.spectrum.game import GAME
from shared.programs import recognise, spectrum_listing
from shared.programs.listing import find


def tape(text, raw=False):
    return spectrum_listing.tape(spectrum_listing.read(find(text, raw)[0]))


def stored(line, raw=False):
    return tape(f"10 {line}", raw)[28:-2]


def number(value):
    return b"%d\x0e\0\0%c\0\0" % (value, value)


def screen(text, name="game.bas"):
    """The rows that are not blank, once the listing has run."""
    spectrum = GAME.create(GAME.recipe(content=recognise(text.encode(), name, "spectrum").content))
    for _ in range(30):
        spectrum.step([0])
    return {y: row.rstrip() for y, row in enumerate(spectrum.report()["screen"]) if row.strip()}


def test_a_listing_starts_on_a_clear_screen_as_after_run():
    assert screen('10 PRINT "a";AT 1,1;"b"') == {0: "a", 1: " b", 23: "0 OK, 10:1"}
    assert screen('10 PRINT "a": PLAY "1c"')[0] == "a"  # On a 128K.


@pytest.mark.parametrize("heading", ["Check 1A2B3C4D\nAuto 20\n", "#autostart 20"])
def test_an_editors_heading_names_the_first_line(heading):
    assert screen(f'{heading}\n10 PRINT "no"\n20 PRINT "yes"')[0] == "yes"


def test_the_files_name_does_not_choose_the_model():
    assert screen('10 PRINT "{A3}"', "level128.bas")[0] == "T"


def test_the_whole_tape():
    assert tape("10 PRINT 10") == bytes.fromhex(
        "1300 00 00 1500 160100 06 160000 08 0e00 0a00 0e00 10"
        "1000 ff 000a 0a00 f5 3130 0e00000a0000 0d 02"
    )


@pytest.mark.parametrize(
    ("spelt", "hidden"),
    [
        ("65535", "0000ffff00"),
        ("1e3", "0000e80300"),
        ("1.5", "8140000000"),
        (".25", "7f00000000"),
        ("65536", "9100000000"),
        ("1e10", "a21502f900"),
        ("0.99999999999", "8100000000"),
        ("1e-60", "0000000000"),
    ],
)
def test_hidden_numbers(spelt, hidden):
    assert stored(f"PRINT {spelt}") == b"\xf5" + spelt.encode() + b"\x0e" + bytes.fromhex(hidden)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("goto 5", b"\xec" + number(5)),
        ("GO  SUB5", b"\xed" + number(5)),
        ("randomise", b"\xf9"),
        ("PRINT BIN 101", b"\xf5\xc4101\x0e\0\0\x05\0\0"),
        ("LET a1=total", b"\xf1a1=total"),
        ("LET line=a<>line", b"\xf1line=a\xc9line"),
        ('PRINT "TO ""1""": REM  AT 1', b'\xf5"TO ""1""":\xea AT 1'),
        ("PRINT VAL$ a$;VAL a$", b"\xf5\xaea$;\xb0a$"),
        ("FORi=xTOy", b"\xebi=x\xccy"),
        ("DEF FN f(x,a$)=(x)", b"\xcef(x\x0e\0\0\0\0\0,a$\x0e\0\0\0\0\0)=(x)"),
        ("{F5}{10}{02}a", b"\xf5\x10\x02a"),
    ],
)
def test_tokens(line, expected):
    assert stored(line) == expected


@pytest.mark.parametrize(
    ("typed", "codes"),
    [
        ("{90}{8f}{F5}{22}", b"\x90\x8f\xf5\x22"),
        ("{A}{u}{(C)}{-1}{+1}{-8}{+8}", b"\x90\xa4\x7f\x81\x8e\x80\x8f"),
        ("{INK 2}{PAPER 1}{AT 1,10}", b"\x10\x02\x11\x01\x16\x01\x0a"),
        ("\\a{41}{hello}", b"\\aA{hello}"),
        (r"\a\U\*\\\{65}\{0x41}\{16}", b"\x90\xa4\x7f\\AA\x10"),
        (r"\' \ '\. \:.\::", b"\x82\x81\x88\x8e\x8f"),
        ("£©↑▝▖█", b"\x60\x7f\x5e\x81\x88\x8f"),
    ],
)
def test_escapes(typed, codes):
    assert stored(f'PRINT "{typed}"') == b'\xf5"' + codes + b'"'


def test_byte_a3_is_a_pound_sign_unless_it_is_among_raw_graphics():
    assert stored('PRINT "\xa3"', raw=True) == b'\xf5"\x60"'
    assert stored('PRINT "\x90\xa3"', raw=True) == b'\xf5"\x90\xa3"'


def test_an_invalid_line_is_kept_and_named():
    assert stored("PRINT (a") == b"\xf5(a"
    program = recognise(b"10 CLS\n20 PRINT (a", "a", "spectrum")
    assert program.notes == ("line 20 is not valid Spectrum BASIC",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("10000 CLS", "line 10000 is past"),
        ("10 PRINT 1e39", "too big"),
        ("10 PRINT 1e999999999", "too big"),
        ("10 DATA " + "1," * 9000 + "1", "more memory"),
        ("".join(f"{n} REM {'x' * 200}\n" for n in range(1, 220)), "more than a Spectrum has"),
    ],
    ids=["line", "number", "exponent", "long line", "size"],
)
def test_what_a_spectrum_cannot_hold(text, cause):
    with pytest.raises(BadData, match=cause):
        recognise(text.encode(), "a", "spectrum")
