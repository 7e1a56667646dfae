import random
import struct

import msgspec
import pytest

from shared.machines.spectrum.game import GAME
from shared.machines.spectrum.keyboard import CAPS, KEY
from shared.programs.spectrum_files import joined
from shared.simulation import Event
from tests.shared.machines.spectrum import builders as b
from tests.shared.machines.spectrum.builders import (
    basic,
    code,
    line,
    load,
    run,
    run_until,
    screen,
    standard,
    start,
    tap,
    tzx,
    video,
)

HELLO = basic(line(10, "PRINT", '"hello"'))
PAYLOAD = random.Random(5).randbytes(256)
LOADS_SCREEN = basic(line(10, "LOAD", '""', "CODE", ":", "PAUSE", 0))

# Ways to wait for an edge, which count in B and keep the last level in C. Each ends the same way.
LOOPS = {
    "published": "04 c8 dbfe a9 e640 28f7",
    "unknown": "04 c8 3eff dbfe a9 cb77 28f5",
    "masked by a register": "2640 04 c8 dbfe a9 a4 28f8",
}


def own_loader(loop):
    """Loads 256 bytes to 4000: a pilot of 1500 T, a short sync, and bits of 400 and 1000 T."""
    main = bytes.fromhex(
        "f3 0e00 1e40"  # DI; the pilot must last for 64 pulses.
        "0600 cd4080 78 fe12 38f4 1d 20f3"
        "0600 cd4080 78 fe12 30f6 0600 cd4080"  # Then the two sync pulses.
        "110040 2e01 0600 cd4080 cd4080 3e13 b8 cb15 30f1 7d 12 1c 20ea"
        "fb c9"
    )
    return main.ljust(0x40, b"\0") + bytes.fromhex(loop + "79 2f 4f c9")


def protected_tape(loop="published", payload=PAYLOAD):
    data = b.turbo(payload, 1500, 900, (400, 400), (400, 1000), pause=0)
    return tzx(standard(*b.machine_code(own_loader(LOOPS[loop]), 0x8000)), data)


def load_protected(spectrum):
    """Returns the notices given on the way."""
    notices = []
    while video(spectrum)[:256] != PAYLOAD:
        notices.append(run(spectrum, 1).notice())
        assert len(notices) < 100
    return [notice for notice in notices if notice]


@pytest.mark.parametrize("model", ["48", "128"])
@pytest.mark.parametrize("file", [tap(HELLO), tzx(standard(*HELLO))], ids=["tap", "tzx"])
def test_a_tape_starts_by_itself_at_once(file, model):
    assert run_until(start(file, model), "hello") <= 15


def test_a_program_saved_without_line_is_run_too():
    run_until(start(tap(basic(line(10, "PRINT", '"hello"'), start=0x8000))), "hello")


@pytest.mark.parametrize("model", ["48", "128"])
def test_a_tape_of_code_alone_is_loaded(model):
    spectrum = run(start(tap(code(PAYLOAD, 0x4800)), model), 30)
    assert video(spectrum)[0x800:0x900] == PAYLOAD


def outcome_of_rom_loader(chunk, flag, count, load=True):
    """The memory, IX, DE and carry that the ROM's loader leaves."""
    call = f"dd210048 11{count:02x}00 3e{flag:02x} {'37' if load else 'a7'} cd5605"
    report = "dd222048 ed532248 9f 322448 3e55 322548 18fe"
    spectrum = start(tzx(standard(*b.machine_code(bytes.fromhex(call + report))), chunk))
    for _ in range(150):
        if video(run(spectrum, 1))[0x825] == 0x55:
            result = video(spectrum)[0x800:0x825]
            return result[:6], *struct.unpack("<HHB", result[32:])
    raise AssertionError("the loader never returned")


GOOD = b.block(0xFF, b"abcd")


@pytest.mark.parametrize("as_pulses", [False, True])
@pytest.mark.parametrize(
    ("data", "flag", "count", "load", "expected"),
    [
        (GOOD, 0xFF, 4, True, (b"abcd\0\0", 0x4804, 0, 255)),
        (GOOD, 0x42, 4, True, (bytes(6), 0x4800, 4, 0)),
        (GOOD[:-1] + b"?", 0xFF, 4, True, (b"abcd\0\0", 0x4804, 0, 0)),
        (GOOD, 0xFF, 6, True, (GOOD[1:] + b"\0", 0x4805, 1, 0)),
        (GOOD, 0xFF, 2, True, (b"ab\0\0\0\0", 0x4802, 0, 0)),
        (GOOD, 0xFF, 4, False, (bytes(6), 0x4800, 4, 0)),
    ],
    ids=["good", "wrong flag", "bad checksum", "short", "long", "verify"],
)
def test_the_roms_loader_keeps_its_contract(data, flag, count, load, expected, as_pulses):
    chunk = standard(data)
    if as_pulses:
        chunk = b.tone(2168, 3223) + b.pulses(667, 735) + b.pure_data(data, pause=100)
    assert outcome_of_rom_loader(chunk, flag, count, load) == expected


def test_loading_wraps_past_the_top_of_memory_and_leaves_the_rom_alone():
    call = "dd21ffff 110240 3eff 37 cd5605 3a0000 320140 18fe"
    tape = [*b.machine_code(bytes.fromhex("310090" + call)), b.block(255, b"\x07" * 16386)]
    assert video(run(start(tap(tape)), 30))[:3] == b"\7\xf3\0"


def recordings():
    data = b.block(255, PAYLOAD[:16])
    lengths = b.rom_pulses(data)
    levels = "".join("01"[n % 2] * round(length / 79) for n, length in enumerate(lengths))
    pilot = [(0, 2168, 0), (0, 667, 735)]
    bits = [(0, 855, 855), (0, 1710, 1710)]
    return {
        "direct": b.sampled(levels, 79),
        "csw": b.csw([round(length / 100) for length in lengths], packed=True),
        "generalised": b.generalised(pilot, [(0, 3223), (1, 1)], bits, 8 * len(data), data),
    }


@pytest.mark.parametrize("form", ["direct", "csw", "generalised"])
def test_the_rom_loads_from_recorded_pulses(form):
    header = code(PAYLOAD[:16], 0x4800)[0]
    loader = basic(line(10, "LOAD", '""', "CODE", ":", "PRINT", '"done"'))
    spectrum = start(tzx(standard(*loader, header), recordings()[form]))
    run_until(spectrum, "done", limit=40)  # The recording lasts 105 frames.
    assert video(spectrum)[0x800:0x810] == PAYLOAD[:16]


@pytest.mark.parametrize("model", ["48", "128"])
@pytest.mark.parametrize("loop", LOOPS)
def test_a_tapes_own_loader_is_hurried_and_shows_progress(loop, model):
    spectrum = start(protected_tape(loop), model)
    notices = load_protected(spectrum)
    percents = [int(notice.removeprefix("Loading the tape: ")[:-1]) for notice in notices]
    assert percents == sorted(percents)
    assert percents[0] < percents[-1]
    assert len(notices) < 15  # The block lasts 60 frames.
    assert run(spectrum, 10).notice() == ""


def test_a_load_goes_the_same_shown_unshown_or_restored_at_every_tick():
    plain, shown, restored = (start(protected_tape("unknown")) for _ in range(3))
    for _ in range(40):
        restored.restore(plain.snapshot())
        plain.step([0])
        shown.step([0], shown=True)
        restored.step([0])
        assert plain.snapshot() == shown.snapshot() == restored.snapshot()
        restored.step([0], [Event("rewind")])
    assert video(plain)[:256] == PAYLOAD


def test_holding_space_does_not_break_a_load():
    spectrum = start(tap(LOADS_SCREEN + code(PAYLOAD, 0x4800)))
    assert video(run(spectrum, 20, KEY["SPACE"]))[0x800:0x900] == PAYLOAD


def part(text, name="part"):
    """Prints, waits for a key, and loads the next program."""
    return basic(line(10, "PRINT", f'"{text}"', ":", "PAUSE", 0, ":", "LOAD", '""'), name=name)


def go_on(spectrum, *commands):
    spectrum.step([0], [Event(command) for command in commands])
    return screen(run(run(spectrum, 3, KEY["A"]), 30))


def test_later_parts_wait_until_they_are_wanted_and_the_tape_can_be_rewound():
    spectrum = run(start(tap(part("one") + part("two"))), 400)
    assert screen(spectrum).endswith("one")
    assert go_on(spectrum).endswith("two")
    go_on(spectrum)
    assert spectrum.notice() == "End of the tape: rewind it"
    spectrum.step([0], [Event("rewind")])
    assert screen(run(spectrum, 30)).endswith("one")
    assert spectrum.notice() == ""


def test_break_leaves_a_loader_that_has_run_out_of_tape():
    spectrum = run(start(tzx()), 20)
    run_until(run(spectrum, 5, CAPS | KEY["SPACE"]), "BREAK")


def test_waiting_for_a_key_does_not_start_the_tape():
    wait = bytes.fromhex("f3 03 af dbfe 2f e61f 28f7 fb c9")
    spectrum = run(start(tap(b.machine_code(wait) + HELLO)), 40)
    assert spectrum.notice() == ""


def two_sided(how):
    if how == "marked":
        side_b = b.text_block(0x30, b"Side B")
        content = load(tzx(standard(*part("front")), side_b, standard(*part("back"))))
    else:
        content = joined([*(load(tap(part(text))) for text in ("front", "back"))])
    return run(GAME.create(GAME.recipe(content={"program": content})), 30)


@pytest.mark.parametrize("how", ["marked", "joined"])
def test_a_tape_can_be_turned_over(how):
    spectrum = two_sided(how)
    go_on(spectrum)
    assert spectrum.notice() == "End of side A: rewind it or turn it over"
    spectrum.step([0], [Event("turn")])
    assert screen(run(spectrum, 30)).endswith("back")
    spectrum.step([0], [Event("reset")])
    assert screen(run(spectrum, 30)) == "Program: part\nback"
    assert go_on(spectrum, "turn").endswith("front")


def test_play_runs_the_tape_for_a_program_that_is_no_loader():
    # Shows port FE at 4000, and keeps at 4001 every bit that it has ever had.
    watch = bytes.fromhex("210140 76 3eff dbfe 320040 b6 77 18f4")
    spectrum = run(start(tzx(standard(*b.machine_code(watch)), b.tone(60_000, 999))), 30)
    assert video(spectrum)[1] == 0xBF
    spectrum.step([0], [Event("play")])
    assert video(run(spectrum, 100))[1] == 0xFF
    assert spectrum.notice().startswith("Playing the tape")
    spectrum.step([0], [Event("play")])
    assert spectrum.notice() == ""


@pytest.mark.parametrize(("version", "loads"), [(2, True), (1, False)])
@pytest.mark.parametrize("model", ["48", "128"])
def test_a_loader_with_no_time_to_spare_misses_no_pulse(model, version, loads):
    """Replays of release 0.1.0 have tapes of version 1, which must go on missing them."""
    # Counts 256 edges in memory that is contended, and is busy for 1,300 T after each.
    code = bytes.fromhex("f3 0e00 1e00 dbfe a9 e640 28f9 792f4f 0664 10fe 1c 20ef 3e55 320040 18fe")
    file = tzx(standard(*b.machine_code(code, 0x6000)), b.tone(1400, 270))
    form = msgspec.msgpack.decode(load(file)) | {"version": version}
    content = {"program": msgspec.msgpack.encode(form)}
    spectrum = GAME.create(GAME.recipe(options={"model": model}, content=content))
    assert (video(run(spectrum, 40))[0] == 0x55) == loads
