"""Dice, sound, options, addresses, frames and files."""

import zlib

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from shared import files
from shared.codec import inflate
from shared.dice import Dice
from shared.errors import ZedcadeError
from shared.options import Choice, Number, resolve
from shared.sound import speaker
from shared.wire.address import Address
from shared.wire.framing import Frames
from shared.words import counted


def test_dice_give_splitmix64s_published_sequence():
    dice = Dice(1234567)
    assert [dice.roll(2**64) for _ in range(2)] == [6457827717110365317, 3203168211198807973]


def test_only_one_thing_is_singular():
    assert [counted(count, "hit") for count in range(3)] == ["0 hits", "1 hit", "2 hits"]


def test_a_speakers_sample_is_the_mean_over_its_span():
    samples = speaker(0, [(10, 1), (25, -1)], 8820)
    assert np.allclose(samples[:4], [0, 1, 0, -1]) and np.allclose(samples[4:], -1)


OPTIONS = (
    Number("lives", "", 0, 9, 3, zero="off", offline=5),
    Choice("map", "", ("flat", "hilly")),
)


def test_options_are_read_as_people_type_them():
    assert resolve(OPTIONS, {}) == {"lives": 3, "map": "flat"}
    assert resolve(OPTIONS, {"map": " Hilly"}, offline=True) == {"lives": 5, "map": "hilly"}
    assert resolve(OPTIONS, {"lives": "OFF"})["lives"] == 0


@pytest.mark.parametrize("value", [10, "-1", "2.5", "", "²", "9" * 5000])
def test_a_bad_number_is_refused_with_the_range(value):
    with pytest.raises(ZedcadeError, match="from 0 to 9"):
        resolve(OPTIONS, {"lives": value})


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (" 192.168.1.20 ", "192.168.1.20:8048"),
        ("Den.local:99", "den.local:99"),
        ("::1", "[::1]:8048"),
        ("[FE80::1%eth0]:5", "[fe80::1%eth0]:5"),
    ],
)
def test_addresses(text, shown):
    assert str(Address.parse(text)) == shown


@pytest.mark.parametrize(
    "text", ["", "a b", "host:", "host:0", "host:x", "[::1", "http://h", "a" * 99]
)
def test_what_is_no_address_is_refused(text):
    with pytest.raises(ZedcadeError):
        Address.parse(text)


@given(st.lists(st.binary(max_size=20)), st.integers(1, 9))
def test_frames_come_out_whole_however_the_stream_is_split(bodies, size):
    stream, frames = b"".join(len(one).to_bytes(4, "big") + one for one in bodies), Frames(20)
    pieces = (stream[at : at + size] for at in range(0, len(stream), size))
    assert [body for piece in pieces for body in frames.feed(piece)] == bodies


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zlib.compress(bytes(101)), "more than 100"),
        (zlib.compress(b"abc")[:-3], "cut"),
        (b"no", "damaged"),
    ],
)
def test_inflation_is_bounded(data, cause):
    with pytest.raises(ZedcadeError, match=cause):
        inflate(data, 100, "it")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "latin-1"])
@pytest.mark.parametrize(
    "text", ["", "é", "[]", 'name = "ÉÈÀ"', "#.#." * 99, "# coding: latin-1 é"]
)
def test_text_as_editors_save_it_however_short_or_unlike_prose(encoding, text):
    assert files.decode_text(text.encode(encoding), "it") == text
    assert files.decode(f"{text}\r\n1\r2\n\x1a".encode(encoding)).text == f"{text}\n1\n2\n"


@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\x1a\ufeff")))
@example('name = "p£ss€wörd"')
def test_utf_8_is_never_taken_for_anything_else(text):
    assert files.decode(text.encode()) == (text, False)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["{ }", 'name = "Zoë €"\r\nport = 1\r\n'])
def test_utf_16_without_its_mark_is_refused_by_name(tmp_path, encoding, text):
    (tmp_path / "a.toml").write_bytes(text.encode(encoding))
    with pytest.raises(ZedcadeError, match=r"a\.toml: .* UTF-16 without a byte-order mark"):
        files.read_text(tmp_path / "a.toml")


@given(st.sampled_from([b"", b"\xef\xbb\xbf"]), st.lists(st.integers(32, 255)).map(bytes))
def test_bytes_that_are_not_utf_8_keep_their_values(mark, graphics):
    data = b'10 PRINT "\x8f' + graphics
    assert files.decode(mark + data) == ("".join(map(chr, data)), True)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(handle):
        raise OSError(28, "No space left on device")

    files.write(tmp_path / "kept", b"old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(ZedcadeError, match="no space left"):
        files.write(tmp_path / "kept", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
