"""Tells from a listing's own text which machine it was written for."""

import re
from collections.abc import Sequence

from shared.machines.vz200.basic.tokens import KEYWORDS
from shared.programs.listing import Listing, skeleton
from shared.programs.program import SPECTRUM, VZ200
from shared.programs.spectrum_listing import BRACES, LINE_NUMBER_MAX, Line
from shared.programs.spectrum_tokens import TOKENS

# To a VZ, PI is a variable like any other.
_SINCLAIR_WORDS = {word for word in TOKENS if word[0].isalpha()} - {
    *KEYWORDS, "GO TO", "GO SUB", "TAB", "PI"
}  # fmt: skip
_VZ_WORD = re.compile("|".join(word.lower() for word in KEYWORDS if word.isalpha()))
_GO_SUB = re.compile("GO +SUB", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:PEEK|POKE)[ (]*([0-9]{5})\b", re.IGNORECASE)
_VZ_ADDRESSES = range(0x6800, 0x7AE9)  # Keyboard, screen and system variables.
_SPECTRUM_ADDRESSES = range(0x4000, 0x5CCB)  # Screen and system variables.
_STRING = re.compile('"[^"]*"')
_BACKSLASH_ESCAPE = re.compile(r"\\(?:[a-u]|\{[0-9]|[':.]{2})")
_VZ_NAMED = re.compile(r"\b(?:VZ(?:[- ]?[23]00)?|LASER[- ]?[123]10)\b", re.IGNORECASE)
_SPECTRUM_NAMED = re.compile(r"\b(?:ZX|SINCLAIR|SPECCY|ZXSPECTRUM)\b|\bSpectrum\b")


def machine_for(listing: Listing, as_spectrum: Sequence[Line], text: str) -> str | None:
    """None if nothing tells. `text` is the whole file, with any prose."""
    # From the strongest evidence to the weakest. Each counts for the VZ and for the Spectrum.
    for vz, spectrum in (
        _syntax(listing, as_spectrum),
        _addresses(listing),
        _habits(listing, as_spectrum),
        (bool(_VZ_NAMED.search(text)), bool(_SPECTRUM_NAMED.search(text))),
    ):
        if vz != spectrum:
            return VZ200 if vz > spectrum else SPECTRUM
    return None


def _syntax(listing: Listing, lines: Sequence[Line]) -> tuple[int, int]:
    """The lines that only one of the machines can run. A count, so that a typo is outvoted."""
    vz = spectrum = 0
    for number, pieces, reading, crunched in lines:
        if reading is None or crunched or not 0 < number <= LINE_NUMBER_MAX:
            # What starts as only a Spectrum's line can is a typo, and no sign of a VZ.
            vz += not (len(pieces) > 1 and _starts_sinclair(pieces[0].kind, pieces[1].kind))
            continue
        kinds = {piece.kind for piece in pieces}
        # A VZ takes DATA as it comes, and finds keywords inside names.
        spectrum += "DATA" not in kinds and bool(
            reading.sinclair
            or kinds & _SINCLAIR_WORDS
            or any(_VZ_WORD.search(name) for name in reading.given)
            or _GO_SUB.search(skeleton(listing.lines[number]))
        )
    return vz, spectrum


def _starts_sinclair(first: str, second: str) -> bool:
    return first in ("BORDER", "PAPER", "INK", "BEEP", "PLOT", "PAUSE") and second == "number"


def _addresses(listing: Listing) -> tuple[int, int]:
    found = [int(a) for text in listing.lines.values() for a in _ADDRESS.findall(skeleton(text))]
    return sum(a in _VZ_ADDRESSES for a in found), sum(a in _SPECTRUM_ADDRESSES for a in found)


def _habits(listing: Listing, lines: Sequence[Line]) -> tuple[bool, bool]:
    """A Spectrum stops at a variable that was never set. Its listings have PI, and escapes."""
    readings = [line.reading for line in lines if line.reading]
    given = {name for reading in readings for name in reading.given}
    strings = "".join(part for text in listing.lines.values() for part in _STRING.findall(text))
    return any(reading.used - given for reading in readings), bool(
        any(piece.kind == "PI" for line in lines for piece in line.pieces)
        or BRACES.search(strings)
        or _BACKSLASH_ESCAPE.search(strings)
    )
