"""SAVE, LOAD and the printer, on the real ROMs."""

import pytest
from msgspec import structs

from shared.machines import recorder
from shared.machines.spectrum.game import GAME
from shared.machines.spectrum.keyboard import CAPS, KEY
from shared.programs import recognise
from shared.simulation import Event
from shared.timeline import STATE_BYTES_MAX, Timeline
from tests.shared.machines.spectrum import builders as b
from tests.shared.machines.spectrum.builders import load, run, screen, tap

both_models = pytest.mark.parametrize("model", ["48", "128"])
SAVE_AND_LOAD = """
10 POKE 40000,42
20 SAVE "x" CODE 40000,1
30 POKE 40000,0
40 PRINT "saved"
50 LOAD "x" CODE
60 PRINT "got ";PEEK 40000
"""


def start(program, model="48", kept=()):
    """`program` is a listing, or the blocks of a tape."""
    if isinstance(program, str):
        content = dict(recognise(program.encode(), "test.bas", "spectrum").content)
    else:
        content = {"program": load(tap(program))}
    content |= {"tape": tap(kept)} if kept else {}
    return GAME.create(GAME.recipe(options={"model": model}, content=content))


def finish(spectrum, ticks=1500):
    """Answers each "press any key". Gives the screen once there is a report on it."""
    for _ in range(ticks // 10):
        shown = screen(run(spectrum, 10))
        if "any key" in shown:
            run(spectrum, 4, KEY["SPACE"])
        elif any(report in shown for report in ("0 OK", "error", "BREAK", "STOP")):
            break
    return screen(spectrum)


def saved(spectrum):
    return b"".join(spectrum.recording().blocks)


@both_models
def test_code_is_saved_as_a_tap_and_loaded_again(model):
    spectrum = start(SAVE_AND_LOAD, model)
    assert "got 42" in finish(spectrum)
    assert saved(spectrum) == tap(b.code(b"*", 40000, "x"))


@both_models
@pytest.mark.parametrize(
    ("listing", "shown"),
    [
        ('POKE 4e4,1: SAVE "x" CODE 4e4,1: POKE 4e4,2: SAVE "x" CODE 4e4,1: POKE 4e4,3: '
         'SAVE "y" CODE 4e4,1: LOAD "x" CODE: PRINT "=";PEEK 4e4: LOAD "" CODE: PRINT "=";PEEK 4e4',
         "=2\n\nBytes: y\n=3"),
        ('DIM a(1): DIM b(1): DIM c$(2): LET a(1)=5: LET b(1)=6: LET c$="hi": SAVE "g" DATA a(): '
         'SAVE "g" DATA b(): SAVE "g" DATA c$(): CLEAR: DIM c$(2): LOAD "" DATA a(): '
         'LOAD "g" DATA b(): LOAD "g" DATA c$(): PRINT a(1);b(1);c$', "56hi"),
        ('PRINT "drawn": SAVE "s" SCREEN$: CLS: LOAD "" SCREEN$', "drawn"),
        ('SAVE "p": VERIFY "p": VERIFY "": PRINT "same"', "same"),
        ('SAVE "c" CODE 4e4,9: POKE 40005,1: VERIFY "c" CODE', "Tape loading error"),
        ('LET a=7: SAVE "p" LINE 20: LET a=8: LOAD "p"\n20 PRINT "a=";a', "a=7"),
    ],
    ids=["newest", "arrays", "screen", "verify", "verify fails", "autostart"],
)  # fmt: skip
def test_every_kind_of_save_comes_back(listing, shown, model):
    assert shown in finish(start("10 " + listing, model))


@both_models
def test_merge_adds_the_lines_of_a_saved_program(model):
    kept = b.basic(b.line(20, "PRINT", '"merged"'), name="p")
    assert "merged" in finish(start('10 MERGE "p": GO TO 20', model, kept))


@both_models
def test_a_brought_tape_loads_its_own_parts_before_what_was_saved(model):
    load = ("LOAD", '""', "CODE", ":", "PRINT", "PEEK", 40000, ":")
    program = b.basic(b.line(10, *load, "LOAD", '"pos"', "CODE", ":", *load[4:], *load, *load))
    parts = b.code(b"\1", 40000, "one") + b.code(b"\2", 40000, "two")
    kept = (
        b.basic(b.line(10, "REM")) + b.code(b"\x08", 40000, "pos") + b.code(b"\x09", 40000, "pos")
    )
    rows = finish(start(program + parts, model, kept)).split("\n")
    assert [row for row in rows if row.isdigit()] == ["1", "9", "2", "9"]


def calling(*calls):
    """Machine code that calls the ROM with (routine, flag, address, length), noting each carry."""
    code = ""
    for number, (routine, flag, address, length) in enumerate(calls):
        words = (n.to_bytes(2, "little").hex() for n in (address, length, routine))
        code += "dd21{} 11{} 3e{flag:02x} 37 cd{} 9f 32{n:02x}41".format(
            *words, flag=flag, n=number
        )
    return b.machine_code(bytes.fromhex(code + "18fe"))


SAVE, LOAD = 0x04C2, 0x0556


@both_models
def test_machine_code_saves_and_loads_blocks_with_no_header(model):
    calls = [(SAVE, 255, 0, 3), (SAVE, 255, 1, 3), (SAVE, 7, 0, 2), (LOAD, 255, 0x4000, 3)]
    spectrum = run(start(calling(*calls, (LOAD, 7, 0x4004, 5)), model), 250)
    # The ROM starts F3 AF 11 FF.
    blocks = [b.block(255, b"\xf3\xaf\x11"), b.block(255, b"\xaf\x11\xff"), b.block(7, b"\xf3\xaf")]
    assert saved(spectrum) == tap(blocks)
    assert b.video(spectrum)[:7] == b"\xaf\x11\xff\0" + blocks[2][1:]
    assert b.video(spectrum)[0x103:0x105] == b"\xff\0"  # A short block is an error.


def test_machine_code_that_passes_over_a_header_is_offered_an_older_one():
    calls = [(LOAD, 0, 0x4000, 17), (LOAD, 0, 0x4000, 17), (LOAD, 255, 0x4020, 1)]
    spectrum = run(start(calling(*calls), kept=b.code(b"A", name="a") + b.code(b"B", name="b")), 40)
    assert b.video(spectrum)[1:2] + b.video(spectrum)[0x20:0x21] == b"aA"


@both_models
def test_what_is_nowhere_is_named_and_break_gets_out(model):
    spectrum = run(start('10 LOAD "lost" CODE', model, b.code(b"A")), 100)
    assert {run(spectrum, 1).notice() for _ in range(20)} == {
        '"lost" is not on the tape: press BREAK'
    }
    assert "BREAK" in finish(run(spectrum, 5, CAPS | KEY["SPACE"]))
    assert not spectrum.notice()


def test_a_bare_machine_says_that_its_tape_is_blank():
    spectrum = b.start(model="48")
    b.type_text(spectrum, 'j""\n')
    assert "not on the tape" in run(spectrum, 60).notice()


@both_models
def test_printing_and_copying_give_text(model):
    spectrum = start(
        '10 CLS: PRINT "top": PLOT 0,0: LPRINT "a £";1: LLIST 20: COPY\n20 STOP', model
    )
    assert "STOP" in finish(spectrum)
    printed = [line.strip() for line in spectrum.recording().printout.decode().splitlines()]
    assert printed == ["a £1", "20>STOP", "top", *[""] * 20, "▖"]


@both_models
def test_it_goes_the_same_shown_or_restored_at_every_tick(model):
    listing = '10 LPRINT "a": SAVE "x" CODE 0,9: LOAD "x" CODE 4e4: COPY'
    plain, shown, restored = (start(listing, model) for _ in range(3))
    for tick in range(260):
        keys = [KEY["A"] if 40 < tick < 44 else 0]
        restored.restore(plain.snapshot())
        plain.step(keys)
        restored.step(keys)
        shown.step(keys, shown=True)
        shown.sound()
        assert plain.snapshot() == shown.snapshot() == restored.snapshot()
    assert "0 OK" in screen(plain)
    recording = plain.recording()
    plain.step([0], [Event("reset")])
    assert plain.recording() == recording


def test_a_full_tape_drops_what_was_replaced_and_then_refuses_and_says_so():
    spectrum = b.start(model="48")
    deck = spectrum._recorder

    def save(name, byte):
        for block in b.code(bytes([byte]) * 40_000, name=name):
            deck.record(tap([block]))

    for name, byte in zip("abbbbbbbb", range(9), strict=True):
        save(name, byte)
    assert [block[3] for block in spectrum.recording().blocks[1::2]] == [0, 4, 5, 6, 7, 8]
    for name in "cdef":
        save(name, 9)
    assert not spectrum.notice()
    save("g", 10)
    assert [block[3] for block in spectrum.recording().blocks[1::2]] == [0, 8, 9, 9, 9, 9]
    assert "tape is full" in spectrum.notice()


def test_each_lane_has_its_own_and_eight_full_ones_fit_in_a_checkpoint():
    recipe = structs.replace(GAME.recipe(options={"model": "128"}), mode="race", seats=8)
    timeline, joiner = Timeline(recipe), Timeline(recipe)
    for seat, lane in enumerate(timeline.simulation.lanes):
        for flag in range(8):
            lane._recorder.record(tap([b.block(flag, bytes([seat]) * (2**15 - 4))]))
        lane._recorder.print("x" * recorder.PRINTOUT_BYTES_MAX)
        lane._recorder.print("y")
        assert sum(map(len, lane.recording().blocks)) == recorder.TAPE_BYTES_MAX
        assert "out of paper" in lane.notice()
    assert len(timeline.state()) < STATE_BYTES_MAX
    joiner.restore(timeline.checkpoint())
    assert [joiner.simulation.recording(seat).blocks[0][3] for seat in range(8)] == [*range(8)]
    assert not joiner.simulation.recording(None).blocks
