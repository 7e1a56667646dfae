"""The codecs of docs/pictures.md, and that the page's decoder agrees with ours."""

import hashlib
import json
import shutil
import subprocess
import zlib

import numpy as np
import pytest

from shared.errors import BadData
from shared.picture import HEIGHT, WIDTH, Tiles
from shared.streams import (
    BLANK,
    Deflater,
    Inflater,
    Still,
    changed,
    changes,
    sound_from,
    sound_steps,
)
from tests.reference import ROOT

GREYS = bytes(level for level in range(256) for _ in range(3))

DECODE = """
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { Picture } from "./picture.js";

const picture = new Picture();
const canvas = new Uint8Array(picture.rgba.length);
for (const packet of JSON.parse(readFileSync(0))) {
  const [top, rows] = picture.change(Buffer.from(packet, "hex"));
  canvas.set(picture.rgba.subarray(1280 * top, 1280 * (top + rows)), 1280 * top);
  console.log(createHash("sha256").update(canvas).digest("hex"));
}
"""


def pictures():
    """Noise that cannot be compressed, patches of few colours, and new palettes."""
    dice = np.random.default_rng(1)
    pixels, palette = np.zeros((HEIGHT, WIDTH), np.uint8), GREYS
    for number in range(120):
        y, x, size = dice.integers(0, HEIGHT), dice.integers(0, WIDTH), dice.choice([1, 9, 60, 400])
        patch = pixels[y * (size < 400) : y + size, x * (size < 400) : x + size]
        patch[:] = dice.integers(0, dice.choice([1, 2, 5, 256]), patch.shape)
        if number % 17 == 16:
            palette = dice.bytes(768)
        yield Still(pixels.tobytes(), palette)


def tiled():
    dice = np.random.default_rng(2)
    bitmap, colours = bytearray(dice.bytes(9600)), bytearray(dice.bytes(1200))
    for _ in range(40):
        for part in bitmap, colours:
            for at in dice.integers(0, len(part), dice.integers(0, 9)):
                part[at] = dice.integers(0, 256)
        yield Tiles(bytes(bitmap), bytes(colours), GREYS[: 3 * 16])


def packets(stills):
    before = BLANK
    for number, still in enumerate(stills):
        if number % 50 == 0:
            deflater = Deflater()
        yield deflater.pack(changes(before, still))
        before = still


def test_a_change_is_laid_out_as_documented():
    pixels = np.zeros((HEIGHT, WIDTH), np.uint8)
    before = Still(pixels.tobytes(), b"abc")
    pixels[0, 8], pixels[8, 0:3] = 7, (1, 2, 3)
    assert changes(before, Still(pixels.tobytes(), b"xyz")) == b"".join(
        [
            b"\1\0\2\0xyz",
            bytes([1, 0, 39, 0]),
            bytes([0, 7, 1, 0]),
            b"\x80" + bytes(7),
            b"\1\2\3" + bytes(61),
        ]
    )


def test_a_set_bit_of_a_tile_has_its_high_colour():
    pixels = (
        Tiles(bytes(8) + b"\x40" + bytes(9591), b"\0\x25" + bytes(1198), GREYS).picture().pixels
    )
    assert pixels[0, 7:11].tolist() == [0, 5, 2, 5] and pixels[1, 9] == 5


@pytest.mark.parametrize("made", [pictures, tiled])
def test_every_picture_comes_out_as_it_went_in(made):
    inflater, still = Inflater(), BLANK
    for packet, expected in zip(packets(made()), made(), strict=True):
        still = changed(still, inflater.unpack(packet))
        assert still == Still.of(expected.picture())


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_page_paints_the_same_pictures(tmp_path):
    shutil.copytree(ROOT / "lobby/web/static/stream", tmp_path, dirs_exist_ok=True)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "decode.js").write_text(DECODE)
    stills = [*pictures(), *tiled()]
    sent = json.dumps([packet.hex() for packet in packets(stills)])
    painted = subprocess.check_output(["node", tmp_path / "decode.js"], input=sent, text=True)
    assert painted.split() == [
        hashlib.sha256(still.picture().image().convert("RGBA").tobytes()).hexdigest()
        for still in stills
    ]


@pytest.mark.parametrize("plain", [b"", b"\0\0\1\0", b"\0\0\1\0\xb0\4\0\0" + bytes(8)])
def test_a_damaged_picture_is_bad_data(plain):
    with pytest.raises(BadData):
        changed(BLANK, plain)


@pytest.mark.parametrize("packet", [b"\xff" * 9, zlib.compress(bytes(2**20), wbits=-15)])
def test_a_damaged_or_huge_packet_is_bad_data(packet):
    with pytest.raises(BadData):
        Inflater().unpack(packet)


def test_sound_keeps_its_shape_and_is_clipped():
    levels = np.resize([1, -1, 0.5, 3, -3, 0], 441)
    heard = sound_from(sound_steps(levels.repeat(2).astype(np.float32)))
    assert heard == pytest.approx(levels.clip(-1, 1), abs=1 / 250)
