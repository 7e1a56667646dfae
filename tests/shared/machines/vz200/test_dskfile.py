"""Disk images as different emulators write them."""

import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.errors import BadData
from shared.machines.vz200 import disk, drive, dskfile
from tests.shared.machines.vz200.rig import sectors_with

SECTORS = sectors_with(A='10 PRINT"HI"', B=(0x8000, b"\xfe\xe7\x18\xc3\0\0\0" * 60))


def image(sectors=SECTORS, first_gap=6, second_gap=5, track_gap=16):
    data = b""
    for track in range(40):
        for sector in (0, 11, 6, 1, 12, 7, 2, 13, 8, 3, 14, 9, 4, 15, 10, 5):
            held = sectors[16 * track + sector]
            data += b"\x80" * first_gap + b"\0\xfe\xe7\x18\xc3"
            data += bytes([track, sector, track + sector]) + b"\x80" * second_gap
            data += b"\0\xc3\x18\xe7\xfe" + held + sum(held).to_bytes(2, "little")
        data += bytes(track_gap)
    return data


@pytest.mark.parametrize(
    ("data", "size"),
    [
        (image(track_gap=0), 98560),
        (image(first_gap=5, second_gap=6, track_gap=0) + b"\x33", 98561),
        (image()[:-16], 99184),
        (image(first_gap=5, second_gap=6)[:-15], 99185),
    ],
    ids=lambda value: value if isinstance(value, int) else "",
)
def test_every_usual_size_is_read(data, size):
    assert len(data) == size and dskfile.is_image(data)
    assert dskfile.read(data) == SECTORS


def test_what_is_written_is_the_commonest_form():
    assert dskfile.write(SECTORS) == image()[:-16]


def test_damage_spoils_only_the_files_that_it_touches():
    sectors = dskfile.read(image().replace(b'"HI"', b'"HO"')[:90000])
    assert not drive.program(sectors, b"A       ")
    assert len(drive.program(sectors, b"B       ").image) == 420
    with pytest.raises(BadData, match="directory is damaged"):
        dskfile.read(image().replace(b"T:A", b"T:Z"))
    with pytest.raises(BadData, match="more than a VZ200's disk holds"):
        dskfile.read(image() * 2)


@given(st.dictionaries(st.integers(0, 639), st.binary(min_size=128, max_size=128), max_size=4))
def test_any_sectors_come_back_as_they_were(changes):
    sectors = disk.changed(SECTORS, changes)
    assert dskfile.read(dskfile.write(sectors)) == sectors


def test_a_mangled_image_is_read_or_refused():
    dice, sound = random.Random(3), image()
    for _ in range(100):
        data = bytearray(sound[: dice.choice([len(sound), dice.randrange(5000)])])
        for _ in range(dice.randrange(8)):
            at = dice.randrange(5000)
            data[at : at + dice.randrange(4)] = dice.randbytes(dice.randrange(4))
        with suppress(BadData):
            sectors = dskfile.read(bytes(data))
            assert drive.unpack(drive.pack(drive.Disk(sectors))).sectors == sectors
            for entry in disk.entries(sectors):
                drive.program(sectors, entry.name)
