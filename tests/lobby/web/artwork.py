"""Makes the web page's font and pictures from the window's own.

After a change to those: python -m tests.lobby.web.artwork
"""

import itertools
from importlib import resources

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image

from client.window.graphics import look
from client.window.graphics.canvas import Canvas, Rect
from client.window.shell.logo import Logo, icon
from shared import font
from shared.dice import Dice

STATIC = resources.files("lobby.web") / "static"
DOT = 100  # Font units. The em is ten dots, so the font is sharp at multiples of 10 px.


def _outline(mask):
    pen = TTGlyphPen(None)
    for y, row in enumerate(mask):
        top, x = (font.BASELINE - y) * DOT, 0
        for inked, dots in itertools.groupby(row):
            left, x = x, x + len(list(dots)) * DOT
            if inked:
                pen.moveTo((left, top - DOT))
                for corner in (left, top), (x, top), (x, top - DOT):
                    pen.lineTo(corner)
                pen.closePath()
    return pen.glyph()


def typeface():
    names = {code: f"u{code:04X}" for code in range(0x20, 0x2800) if font.covers(chr(code))}
    masks = {".notdef": font.mask("□")} | {name: font.mask(chr(c)) for c, name in names.items()}
    above, below = font.BASELINE * DOT, (font.HEIGHT - font.BASELINE) * DOT
    builder = FontBuilder(font.HEIGHT * DOT, isTTF=True)
    builder.updateHead(created=0x80000000, modified=0x80000000)
    builder.setupGlyphOrder(list(masks))
    builder.setupCharacterMap(names)
    builder.setupGlyf({name: _outline(mask) for name, mask in masks.items()})
    builder.setupHorizontalMetrics(
        {
            name: ((mask.shape[1] + 1) * DOT, int(mask.any(axis=0).argmax()) * DOT)
            for name, mask in masks.items()
        }
    )
    builder.setupHorizontalHeader(ascent=above, descent=-below)
    builder.setupNameTable({"familyName": "Zedcade", "styleName": "Regular"})
    builder.setupOS2(
        sTypoAscender=above, sTypoDescender=-below, usWinAscent=above, usWinDescent=below
    )
    builder.setupPost(keepGlyphNames=False)
    builder.font.flavor = "woff"
    return builder.font


def _image(dots):
    return Image.fromarray(np.roll(dots.astype(">u4")[..., None].view(np.uint8), -1, axis=2))


def logo():
    widget, canvas = Logo(2), Canvas(look.WIDTH_MIN, look.HEIGHT_MIN)
    width, height = widget.natural(0)
    widget.place(Rect(0, 0, width, height))
    widget.draw(canvas)
    return _image(canvas.dots[:height, :width])


def stars():
    dots, dice = np.zeros((240, 320), np.uint32), Dice(8)
    for _ in range(70):
        star = dice.pick((look.RAISED, look.RAISED, look.EDGE, look.EDGE, look.FAINT, look.DIM))
        dots[dice.roll(240), dice.roll(320)] = 0xFF000000 | star
    return _image(dots)


if __name__ == "__main__":
    typeface().save(STATIC / "zedcade.woff")
    for name, image in ("logo", logo()), ("stars", stars()), ("icon", Image.fromarray(icon())):
        image.save(STATIC / f"{name}.png", optimize=True)
