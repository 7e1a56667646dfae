import msgspec
import pytest

from shared.machines.spectrum import program
from shared.machines.spectrum.game import GAME
from shared.programs import recognise
from tests.shared.machines.spectrum import builders as b


def content(file):
    return recognise(file, "a", "spectrum").content


def paging(bank):
    """Machine code that no clue gives away: LD B and LD C apart."""
    return f"067f 0efd 3e{bank:02x} ed79"


PAGING = b"""10 CLEAR 32767
20 OUT 32765,17: POKE 49152,11
30 OUT 32765,19: POKE 49152,33
40 OUT 32765,17: PRINT PEEK 49152
50 OUT 32765,19: PRINT PEEK 49152"""
SOUND = b"10 BORDER 7: OUT 65533,2: OUT 49149,77: PRINT IN 65533"


@pytest.mark.parametrize(
    ("listing", "shown"),
    [
        (PAGING, ["11", "33", "0", "OK,", "50:2"]),
        (PAGING.replace(b"OUT 32765", b"OUT 32767-2"), ["11", "33", "0", "OK,", "50:2"]),
        (SOUND, ["77", "0", "OK,", "10:4"]),
        (b"10 LET p=65536-3: OUT p,2: OUT p-16384,77: PRINT IN p", ["77", "0", "OK,", "10:4"]),
        (b'10 PRINT "on": PLAY "1c"\n20 GO TO 20', ["on"]),
    ],
    ids=["paging", "computed paging", "sound", "computed sound", "no banner"],
)
def test_a_listing_gets_the_128k_that_it_needs(listing, shown):
    spectrum = GAME.create(GAME.recipe(content=content(listing)))
    assert b.screen(b.run(spectrum, 40)).split() == shown


@pytest.mark.parametrize(
    ("code", "model"),
    [
        ("c9", "48"),
        ("3e07 d3fd c9", "48"),  # Reaches the paging port by accident.
        (paging(0x10) + "c9", "48"),  # Only makes sure that a 128K is like a 48K.
        (paging(0x13) + paging(0x10) + "c9", "128"),
        ("fb 76 af dbfe 2f e61f 28f7" + paging(0x13) + "18fe", "128"),  # After a key.
        (paging(0x13) + "c9", "usr0"),
        ("21005b 11015b 01ff00 3600 edb0" + paging(0x13) + "18fe", "usr0"),
        ("21005b 11015b 01ff00 3600 edb0 c9", "48"),  # Only clears the printer's buffer.
    ],
)
def test_machine_code_is_judged_by_what_it_does(code, model):
    found = content(b.tap(b.machine_code(bytes.fromhex(code))))
    assert program.decode(found["program"]).model == model


@pytest.mark.parametrize(("model", "shown"), [("128", "33"), ("usr0", "11")])
def test_the_option_overrules_the_choice(model, shown):
    spectrum = GAME.create(GAME.recipe(options={"model": model}, content=content(PAGING)))
    assert b.screen(b.run(spectrum, 40)).split()[:2] == [shown, "33"]


def test_only_a_tape_in_the_first_format_keeps_the_banner():
    form = msgspec.msgpack.decode(content(b'10 PLAY "1c": PAUSE 0')["program"])
    for version, banner in (1, True), (2, False):
        tape = msgspec.msgpack.encode(form | {"version": version})
        spectrum = GAME.create(GAME.recipe(content={"program": tape}))
        assert ("Tape Loader" in b.screen(spectrum)) == banner


def test_a_tape_that_says_48k_is_believed():
    tape = b.basic(b.line(10, "OUT", 65533, ",", 7), name="game 48")
    assert program.decode(content(b.tap(tape))["program"]).model == "48"
