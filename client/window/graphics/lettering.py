"""Measuring and breaking text. Words that the pixel font lacks are set in a system font."""

import contextlib
import itertools
import subprocess
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from shared import font

# Pillow finds these in the system's font folders: on Windows, on macOS, then elsewhere.
_SYSTEM_FONTS = (
    *("segoeui.ttf", "msyh.ttc", "YuGothM.ttc", "malgun.ttf", "Nirmala.ttf", "LeelawUI.ttf"),
    *("seguisym.ttf", "Arial Unicode.ttf", "Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc"),
    *("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc"),
)
_EM = 9  # A system font's size, in big pixels.
_MEASURED_AT = 4
_SEARCHES_MAX = 24  # Each takes a moment, and a stranger chooses what is in a chat line.
_found: dict[int, str] = {}


class Run(NamedTuple):
    text: str
    face: str  # A system font's file, or empty for the pixel font.
    width: int


@lru_cache(maxsize=64)
def _load(face: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(face, size)


@cache
def _installed() -> tuple[str, ...]:
    faces = []
    for name in _SYSTEM_FONTS:
        with contextlib.suppress(OSError):
            faces.append(str(ImageFont.truetype(name, _EM).path))
    return tuple(faces)


def _has(face: str, char: str) -> bool:
    """Pillow cannot be asked, but a missing letter is drawn just as a non-character is."""
    try:
        loaded = _load(face, _EM * 2)
        return bytes(loaded.getmask(char)) != bytes(loaded.getmask("\uffff"))
    except OSError:
        return False


def _ask_fontconfig(char: str) -> str:
    block = ord(char) >> 7
    if block not in _found and len(_found) < _SEARCHES_MAX:
        command = ["fc-match", "--format=%{file}", f":charset={ord(char):x}:color=false"]
        try:
            _found[block] = subprocess.run(command, capture_output=True, timeout=1).stdout.decode()
        except (OSError, subprocess.TimeoutExpired, UnicodeDecodeError):
            _found[block] = ""
    return _found.get(block, "")


@lru_cache(maxsize=4096)
def _face_of(char: str) -> str:
    for face in _installed():
        if _has(face, char):
            return face
    face = _ask_fontconfig(char)
    return face if face and _has(face, char) else ""


@lru_cache(maxsize=2048)
def runs(text: str) -> tuple[Run, ...]:
    """`text` in stretches of one font each, with a pixel between them."""
    text = "".join(
        " " if unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") else char
        for char in unicodedata.normalize("NFC", text)
    )
    faces: list[str] = []
    for char in text:
        last = faces[-1] if faces else ""
        # A space stays with its words, so that right-to-left ones keep their order.
        faces.append(last if char == " " else "" if font.covers(char) else _face_of(char))
    found = []
    for face, pairs in itertools.groupby(zip(faces, text, strict=True), lambda pair: pair[0]):
        part = "".join(char for _, char in pairs)
        if face:
            length = _load(face, _EM * _MEASURED_AT).getlength(part)
            found.append(Run(part, face, int(length / _MEASURED_AT) + 1))
        else:
            found.append(Run(part, "", font.width(part)))
    return tuple(found)


@lru_cache(maxsize=128)
def ink(run: Run, scale: int) -> NDArray[np.uint8]:
    """How much of each device pixel a system font's run covers, from 0 to 255."""
    image = Image.new("L", (run.width * scale, font.HEIGHT * scale))
    face = _load(run.face, _EM * scale)
    ImageDraw.Draw(image).text((0, font.BASELINE * scale), run.text, 255, face, anchor="ls")
    return np.asarray(image)


def width(text: str) -> int:
    return max(sum(run.width + 1 for run in runs(text)) - 1, 0)


def _fitting(text: str, room: int, tail: str = "") -> int:
    """How many characters of `text` fit in `room` with `tail` after them."""
    low, high = 0, min(len(text), max(room, 0))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if width(text[:middle] + tail) <= room else (low, middle - 1)
    return low


@lru_cache(maxsize=1024)
def fit(text: str, room: int) -> str:
    """`text`, cut short with an ellipsis if it is wider than `room`."""
    return text if width(text) <= room else text[: _fitting(text, room, "…")].rstrip() + "…"


@lru_cache(maxsize=1024)
def wrap(text: str, room: int) -> tuple[str, ...]:
    """Lines no wider than `room`, broken at spaces where there are any."""
    lines = []
    for rest in text.split("\n"):
        while len(rest) > 1 and width(rest[: max(room, 2)]) > room:
            end = max(_fitting(rest, room), 1)
            space = rest.rfind(" ", 1, end + 1)
            end = space if space > 0 else end
            lines.append(rest[:end])
            rest = rest[end:].lstrip(" ")
        lines.append(rest)
    return tuple(lines)


def sentence(text: str) -> str:
    """An error's line as it reads best on screen."""
    first_word = text.partition(" ")[0]
    start = text[:1].upper() if first_word.isalpha() else text[:1]  # A file's name stays as it is.
    return start + text[1:] + ("" if text.endswith((".", "!", "?", "…")) else ".")
