"""A proportional pixel font, for the window and for games' own pictures."""

import unicodedata
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from shared import glyphs
from shared.picture import CLEAR, Pixels, blit

HEIGHT = 10  # Of every mask, and so the least distance between lines.
CAP_TOP = 1  # The row above it is for accents.
CAP_HEIGHT = 7
BASELINE = CAP_TOP + CAP_HEIGHT  # The first row of descenders.

Mask = NDArray[np.bool_]


def _dots(rows: list[str]) -> Mask:
    return np.array([[dot == "#" for dot in row] for row in rows])


def _read_letters() -> dict[str, Mask]:
    letters: dict[str, Mask] = {" ": np.zeros((HEIGHT, 2), dtype=np.bool_)}
    for block in glyphs.LETTERS.strip().split("\n\n"):
        for char, *rows in zip(*(line.split() for line in block.splitlines()), strict=True):
            letters[char] = np.pad(_dots(rows), ((CAP_TOP, HEIGHT - CAP_TOP - len(rows)), (0, 0)))
    return letters


_LETTERS = _read_letters()
_BOX = _LETTERS["□"]
_GAP = np.zeros((HEIGHT, 1), dtype=np.bool_)


@lru_cache(maxsize=1024)
def _glyph(char: str) -> Mask | None:
    char = glyphs.LOOK_ALIKES.get(char, char)
    if char in _LETTERS:
        return _LETTERS[char]
    base, *marks = list(unicodedata.normalize("NFD", char))
    if base not in _LETTERS or not base.isalpha() or len(marks) != 1:
        return None
    name = unicodedata.name(marks[0], "").removeprefix("COMBINING ")
    if name in glyphs.MARKS_BELOW:
        return _marked(_LETTERS[base], glyphs.MARKS_BELOW[name], BASELINE)
    if name not in glyphs.MARKS_ABOVE:
        return None
    letter = _LETTERS["ı" if base == "i" else base]
    if letter[:3].any():  # A tall letter gives up two rows to its accent.
        letter = letter[[0, 0, 0, 1, 3, 4, 6, 7, 8, 9]]
    return _marked(letter, glyphs.MARKS_ABOVE[name], 0)


def _marked(letter: Mask, drawing: str, row: int) -> Mask:
    mark = _dots(drawing.split())
    spare = max(mark.shape[1] - letter.shape[1], 0)
    letter = np.pad(letter, ((0, 0), (spare // 2, spare - spare // 2)))
    left = (letter.shape[1] - mark.shape[1] + 1) // 2
    letter[row : row + 2, left : left + mark.shape[1]] |= mark
    return letter


def covers(char: str) -> bool:
    """Whether `char` is drawn as itself rather than as a box."""
    return _glyph(char) is not None


@lru_cache(maxsize=64)
def legible(name: str) -> str:
    """Without the symbols and words that would have boxes. Empty if that leaves no letter."""
    name = unicodedata.normalize("NFC", name)
    if all(map(covers, name)):
        return name.strip()
    words = "".join(char for char in name if char.isalnum() or covers(char)).split()
    kept = " ".join(word for word in words if all(map(covers, word)))
    return kept if any(map(str.isalpha, kept)) else ""


@lru_cache(maxsize=512)
def mask(text: str) -> Mask:
    """One line of text: HEIGHT rows, true where there is ink. Read-only."""
    parts = [_GAP]
    for char in unicodedata.normalize("NFC", text):
        glyph = _glyph(char)
        parts += [_BOX if glyph is None else glyph, _GAP]
    line = np.hstack(parts)[:, 1:-1]
    line.flags.writeable = False
    return line


def width(text: str) -> int:
    """In pixels. Text that follows it starts one pixel further on."""
    return int(mask(text).shape[1])


def fit(text: str, room: int) -> str:
    """`text`, cut short with an ellipsis if it is wider than `room`."""
    if width(text) <= room:
        return text
    text = text[:room]
    while text and width(text + "…") > room:
        text = text[:-1]
    return text.rstrip() + "…"


def draw(pixels: Pixels, text: str, x: int, y: int, colour: int) -> None:
    """Draw in a palette index, with the mask's top left corner at (x, y), clipped."""
    blit(pixels, np.where(mask(text), np.uint8(colour), np.uint8(CLEAR)), x, y)
