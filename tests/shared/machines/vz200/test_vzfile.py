import pytest

from shared.errors import BadData
from shared.machines.vz200.vzfile import VzFile, read, write


def vz(magic=b"VZF0", name=b"GAME", kind=0xF0, address=0x7AE9, image=b"\0\0"):
    return magic + name.ljust(17, b"\0") + bytes([kind]) + address.to_bytes(2, "little") + image


CASSETTE = b"\x80" * 128 + b"\xfe" * 5 + b"\xf1GAME\0" + b"\x00\x80\x03\x80" + b"abc" + b"\x29\x02"


@pytest.mark.parametrize("magic", [b"VZF0", b"VZFO", b"VCF0", b"  \0\0", bytes(4), b"what"])
def test_the_type_byte_counts_and_not_the_magic(magic):
    assert read(vz(magic)) == VzFile("GAME", True, 0x7AE9, b"\0\0")
    assert not read(vz(magic, kind=0xF1)).basic


@pytest.mark.parametrize(
    ("field", "name"), [(b"AB\0\xffrubbish", "AB"), (b"", ""), (b"X" * 17, "X" * 17)]
)
def test_names(field, name):
    assert read(vz(name=field)).name == name


@pytest.mark.parametrize("address", [0x7200, 0x88FC, 0xFFFC])
def test_the_image_is_kept_as_it_is(address):
    file = VzFile("A", True, address, b"\x01\x02\x03\xff")
    assert write(file) == vz(name=b"A", address=address, image=file.image)
    assert read(write(file)) == file


def test_a_cassette_image():
    assert read(CASSETTE) == VzFile("GAME", False, 0x8000, b"abc")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (vz()[:24], "cut short"),
        (CASSETTE[:-3], "cut short"),
        (vz(b"  \r\n"), "copied as text"),
        (vz(kind=0x52), "type 52"),
        (vz(address=0x4000), "no RAM"),
        (vz(address=0xFFFF), "does not fit"),
    ],
)
def test_refusals(data, cause):
    with pytest.raises(BadData, match=cause):
        read(data)
