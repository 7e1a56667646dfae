import random

import msgspec
import pytest

from shared.errors import BadData
from shared.machines.spectrum import text
from shared.machines.spectrum.game import GAME
from shared.simulation import Event, View
from tests.shared.machines.spectrum import builders as b
from tests.shared.machines.spectrum.builders import basic, line, run, start, tap
from tests.shared.machines.spectrum.test_media import HELLO, mutated


def wild(seed):
    """A machine whose memory is noise, rich in IN and OUT, and has no HALT to stop it."""
    dice = random.Random(seed)
    pieces = [bytes([n]) for n in range(256) if n != 0x76]
    pieces += [b"\xed\x78", b"\xed\x79", b"\xdb\xfe", b"\xd3\xfe", b"\xed\xa2", b"\xfb"] * 6
    pieces += [b"\x01\xfd\x7f", b"\x01\xfd\xff", b"\x01\xfd\xbf"] * 3
    ram = [b"".join(dice.choices(pieces, k=b.BANK))[: b.BANK] for _ in range(8)]
    return b.szx(ram, 1 + seed % 3, packed=False, im=seed % 3)


@pytest.mark.parametrize("seed", range(6))
def test_showing_and_restoring_never_change_the_state(seed):
    file, dice = wild(seed), random.Random(seed)
    plain, shown, restored = start(file), start(file), start(file)
    for _ in range(15):
        inputs = [dice.getrandbits(63), dice.getrandbits(8)]
        restored.restore(plain.snapshot())
        plain.step(inputs)
        shown.step(inputs, shown=True)
        restored.step(inputs)
        assert plain.snapshot() == shown.snapshot() == restored.snapshot()
        assert shown.picture(View()).pixels.shape == (240, 320)
        assert abs(shown.sound() - 0.5).max() < 0.501
        restored.step([0])


def test_typing_survives_a_restore_at_every_tick():
    plain, restored = start(model="128"), start(model="128")
    bot = GAME.bot(3)
    for _ in range(150):
        keys = bot(plain, 0) ^ bot(plain, 0) ^ bot(plain, 0)
        twin = start(model="128")
        twin.restore(restored.snapshot())
        restored = twin
        assert run(plain, 1, keys).snapshot() == run(restored, 1, keys).snapshot()


@pytest.mark.parametrize(
    "file", [None, tap(HELLO), b.sna(b.banks(b"\x3c\x18\xfd"))], ids=["bare", "tape", "snapshot"]
)
def test_reset_starts_the_program_afresh(file):
    fresh, used = start(file), run(start(file), 50)
    fresh.step([0])
    used.step([0], [Event("reset"), Event("unknown")])
    assert used.snapshot() == fresh.snapshot()


def test_tape_commands_do_nothing_without_a_tape():
    plain, commanded = run(start(), 1), start()
    commanded.step([0], [Event(kind) for kind in GAME.commands if kind != "reset"])
    assert commanded.snapshot() == plain.snapshot()


def test_a_snapshot_of_something_else_is_refused_and_changes_nothing():
    spectrum = run(start(tap(HELLO)), 1)
    before = spectrum.snapshot()
    state = msgspec.msgpack.decode(before)
    strangers = [
        b"",
        before[:-1],
        start(model="48").snapshot(),
        start(tap(HELLO), "128").snapshot(),
    ]
    for place in ([1, 0, 0], [0, 3, 0], [0, 2, 1], [0, 0, 10**6], [0, 2, 0, 0, 1], [0, 0, 0, -1]):
        strangers.append(msgspec.msgpack.encode([state[0], place, *state[2:]]))
    for stranger in strangers:
        with pytest.raises(BadData):
            spectrum.restore(stranger)
        assert spectrum.snapshot() == before


def test_a_damaged_snapshot_is_refused_or_runs():
    dice, accepted = random.Random(2), 0
    spectrum = run(start(tap(HELLO)), 1)
    good = spectrum.snapshot()
    for turn in range(300):
        damaged = mutated(good, dice) if turn % 2 else mutated(good[::-1], dice)[::-1]
        try:
            spectrum.restore(damaged)
        except BadData:
            continue
        accepted += 1
        spectrum.restore(run(spectrum, 1).snapshot())
    assert 0 < accepted < 300


def test_the_screen_is_read_as_24_rows_of_text():
    printed = '"Ab`\x7f\x14\x01inverse\x14\x00\x81\x8c\x8f"'
    spectrum = run(start(tap(basic(line(10, "PRINT", printed)))), 30)
    rows = spectrum.report()["screen"]
    assert [len(row) for row in rows] == [32] * 24
    assert (rows[2].rstrip(), rows[23].rstrip()) == ("Ab£©inverse▝▄█", "0 OK, 10:1")
    assert text.rows(b"\x55" + bytes(6911))[0].rstrip() == text.UNKNOWN


def test_the_engine_names_the_library_and_the_roms():
    assert GAME.engine == "skoolkit 10.1, ROMs ddee531f e76799d2 b96a36be 5d2e8c66 98b1320b"
