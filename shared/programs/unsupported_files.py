"""Files that people take for programs, and what to tell them.

Those that share a Spectrum's extensions are named by its own `media`.
"""

import re

_DOCUMENT = "a document: save its listing as plain text"
_MARKUP = re.compile(r"\s*(?:%PDF|\{\\rtf|<!doctype html|<html|<\?xml)", re.IGNORECASE)

_KINDS = {
    "an archive other than a zip: unpack it first": (
        b"7z\xbc\xaf", b"Rar!\x1a", b"\x1f\x8b\x08", b"\xfd7zXZ", b"BZh91AY",
    ),
    "a picture, not a program": (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"),
    _DOCUMENT: (b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0"),
    "a recording: convert it to a .tzx, .tap or .vz file first": (
        b"RIFF", b"fLaC", b"OggS", b"ID3\x03", b"ID3\x04",
    ),
    "a disk image, and no disk drive is emulated": (
        b"\x80\x80\x80\x80\x80\x80\x00\xfe", b"\x80\x80\x80\x80\x80\x00\xfe",
    ),
    "a Commodore file, not one for a VZ200 or a Spectrum": (b"C64",),
    "an MSX tape, not one for a VZ200 or a Spectrum": (b"\x1f\xa6\xde\xba",),
    "a NES cartridge, not a VZ200 or Spectrum program": (b"NES\x1a",),
    "a program for a PC, not for a VZ200 or a Spectrum": (b"\x7fELF", b"MZ\x90\x00", b"MZP\x00"),
}  # fmt: skip

_SIZES = {
    6912: "it is the size of a Spectrum screen, which is only a picture",
    16384: "it is the size of a ROM: a VZ200's ROM goes after --rom",
}


def by_signature(data: bytes) -> str | None:
    """Why `data` cannot be played, if its first bytes say what it is."""
    return next(
        (f"it is {kind}" for kind, starts in _KINDS.items() if data.startswith(starts)), None
    )


def by_markup(text: str) -> str | None:
    """Read as plain text, a listing in one of these would lose lines or gain stray codes."""
    return f"it is {_DOCUMENT}" if _MARKUP.match(text) else None


def by_size(data: bytes) -> str | None:
    return _SIZES.get(len(data))
