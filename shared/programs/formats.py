"""Every kind of file that people bring: how it is known, and how it is read or why it is not.

Recognition, the file pickers and the refusals all come from this table, and a test holds
docs/programs.md to it. The first row that matches counts, so the surest signs come first.
"""

import re
from collections.abc import Callable
from functools import partial

from shared.files import unreadable
from shared.machines.spectrum import plus3dos, pzx, rzx, snapshots, tapes, tzx
from shared.machines.vz200 import casfile, dskfile, vzfile
from shared.programs import kept, spectrum_files, text_files, vz_disk, vz_files, zips
from shared.programs.program import SPECTRUM, VZ200, Program
from shared.programs.reading import File, Format
from shared.programs.recordings import csw, decoding, wav

Test = Callable[[File], object]


def _starts(pattern: bytes) -> Test:
    match = re.compile(pattern, re.DOTALL).match
    return lambda file: match(file.data)


def _binary(pattern: bytes) -> Test:
    """For a signature that a text could start with too."""
    starts = _starts(pattern)
    return lambda file: starts(file) and not file.decoded


def _bytes(test: Callable[[bytes], object]) -> Test:
    return lambda file: test(file.data)


def _spectrum(
    name: str, ending: str, matches: Test, parse: spectrum_files.Parser, sure: bool = True
) -> Format:
    read = partial(spectrum_files.read, parse)
    return Format(name, (ending,), matches, read, SPECTRUM, sure, two_sided=name.endswith("tape"))


def _recording(
    name: str, ending: str, start: bytes, read: Callable[[File], Program], bytes_max: int
) -> Format:
    return Format(name, (ending,), _starts(start), read, None, True, bytes_max, True, slow=True)


def _refused(name: str, matches: Test, why: str, *endings: str) -> Format:
    return Format(name, endings, matches, f"it is {why}")


def _foreign(what: str, pattern: bytes) -> Format:
    """Many of these share a Spectrum's endings."""
    why = f"{what}, not a VZ200 or Spectrum program"
    return _refused("another computer's file", _starts(pattern), why)


_DOCUMENT = "a document: save its listing as plain text"
_MARKUP = re.compile(r"\s*(?:%PDF|\{\\rtf|<!doctype html|<html|<\?xml)", re.IGNORECASE)
_NO_DRIVE = "and no Spectrum disk drive is emulated: look for the program's .tap or .tzx"

FORMATS: tuple[Format, ...] = (
    _refused("empty file", lambda file: not file.data, "empty"),
    Format("kept program", (kept.SUFFIX,), _starts(kept.MAGIC), lambda f: kept.read(f.data)),
    Format("zip", (".zip",), zips.is_zip, lambda file: zips.read(FORMATS, file)),
    _recording("WAV recording", ".wav", wav.SIGNATURE, decoding.read_wav, decoding.BYTES_MAX),
    _recording("CSW recording", ".csw", csw.SIGNATURE, decoding.read_csw, csw.BYTES_MAX),
    Format(
        "VZ cassette",
        (".cas", ".cvz"),
        _bytes(casfile.starts_block),
        vz_files.read_cassette,
        VZ200,
        two_sided=True,
    ),
    Format("VZ file", (".vz",), vz_files.has_magic, vz_files.read_vz, VZ200),
    Format("VZ disk", (".dsk", ".dvz"), _bytes(dskfile.is_image), vz_disk.read, VZ200),
    _spectrum("TZX tape", ".tzx", _starts(tzx.SIGNATURE[:7]), tzx.read),
    _spectrum("SZX snapshot", ".szx", _starts(snapshots.SZX_SIGNATURE), snapshots.read_szx),
    _spectrum("PZX tape", ".pzx", _starts(pzx.SIGNATURE + rb"..\0\0"), pzx.read),
    _spectrum("RZX recording", ".rzx", _starts(rzx.SIGNATURE + rb"\0"), rzx.read),
    _spectrum("PLUS3DOS file", ".bas", _starts(plus3dos.SIGNATURE), plus3dos.read),
    _refused(
        "other recording",
        _starts(rb"fLaC[\0\x80]|OggS\0|ID3[\2-\4]\0|FORM.{4}AIF|.{4}ftypM4A|Creative Voice File"),
        "sound in another format than WAV: convert it to a WAV file",
        ".mp3",
        ".flac",
        ".ogg",
    ),
    _refused(
        "TR-DOS disk",
        _starts(rb"SINCLAIR[\0-\x80].{8}[BCD#]"),
        f"a TR-DOS disk, {_NO_DRIVE}",
        ".scl",
    ),
    _refused("TR-DOS disk", spectrum_files.is_trd, f"a TR-DOS disk, {_NO_DRIVE}", ".trd"),
    _refused(
        "+3 disk",
        _starts(rb"MV - CPC|EXTENDED CPC DSK"),
        f"a disk for a Spectrum +3 or an Amstrad, {_NO_DRIVE}",
        ".dsk",
    ),
    _refused(
        "archive",
        _binary(rb"7z\xbc\xaf|Rar!\x1a|\x1f\x8b\x08|\xfd7zXZ|BZh91AY"),
        "an archive other than a zip: unpack it first",
    ),
    _refused("picture", _binary(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a"), "a picture, not a program"),
    # Read as plain text, a listing in one of these would lose lines or gain stray codes.
    _refused("document", _starts(rb"%PDF|\{\\rtf|\xd0\xcf\x11\xe0"), _DOCUMENT),
    _refused("document", lambda file: _MARKUP.match(file.text), _DOCUMENT),
    _foreign("a Commodore file", rb"C(64|16)(-TAPE-RAW|S? tape|File\0| CARTRIDGE)"),
    _foreign("an MSX tape", rb"\x1f\xa6\xde\xba"),
    _foreign("a Spectravideo tape", rb"U{16}\x7f"),
    _foreign("a TRS-80 tape", rb"\0{32,300}\xa5[\x55\xd3]"),
    _foreign("a NES cartridge", rb"NES\x1a"),
    _foreign("a program for a PC", rb"\x7fELF|MZ[\x90P]\0"),
    _foreign("an Amstrad CPC snapshot", rb"MV - SNA"),
    _foreign("an Amstrad CPC tape", rb"\x1d\0\x2c[\0 -~]{16}"),
    _foreign("an Oric tape", rb"\x16{3,}\x24"),
    _foreign("a KC 85 tape", rb"\xc3KC-TAPE"),
    _foreign("a Jupiter Ace tape", rb"\x1a\0[\0 ][ -~]{10}"),
    _foreign("a Robotron Z1013 program", rb".{12}[A-Za-z]\xd3\xd3\xd3[ -~]{4}"),
    # These have no signature, and a snapshot's registers can look like the start of any of them.
    _spectrum("TAP tape", ".tap", _bytes(tapes.starts_as_tap), tapes.read_tap, sure=False),
    _spectrum(
        "Z80 snapshot", ".z80", _bytes(snapshots.has_z80_extension), snapshots.read_z80, sure=False
    ),
    _spectrum(
        "Z80 snapshot", ".z80", _bytes(snapshots.is_whole_z80_v1), snapshots.read_z80_v1, sure=False
    ),
    _spectrum(
        "SNA snapshot", ".sna", _bytes(snapshots.starts_as_sna), snapshots.read_sna, sure=False
    ),
    _spectrum(
        "Z80 snapshot",
        ".z80",
        _bytes(snapshots.starts_as_z80_v1),
        snapshots.read_z80_v1,
        sure=False,
    ),
    Format("VZ file", (".vz",), _bytes(vzfile.is_plausible), vz_files.read_vz, VZ200),
    Format(
        "listing",
        (".bas", ".txt"),
        text_files.has_basic,
        text_files.read,
        slow=True,
        minor=text_files.is_mostly_prose,
    ),
    Format("VZ file", (".vz",), _starts(vzfile.BLANK_MAGIC), vz_files.read_vz, VZ200),
    _refused(
        "text",
        lambda file: unreadable(file.text),
        "probably UTF-16 without a byte-order mark: save it as UTF-8",
    ),
    _refused("text", lambda file: "\n" in file.text, text_files.NO_BASIC),
    _refused(
        "picture",
        lambda file: len(file.data) == 6912,
        "the size of a Spectrum screen, which is only a picture",
    ),
    _refused(
        "VZ disk",
        lambda file: len(file.data) in (98_560, 98_561, 99_184, 99_185),
        "the size of a VZ200's disk, but damaged at its start: find another copy",
    ),
    _refused(
        "ROM",
        lambda file: len(file.data) == 16384,
        "the size of a ROM: a VZ200's ROM goes after --rom",
    ),
)

ENDINGS = tuple(dict.fromkeys(end for one in FORMATS if one.playable for end in one.endings))
