"""Finds the numbered lines of BASIC in a text, whatever prose surrounds them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from shared.machines.vz200.basic.tokens import KEYWORDS
from shared.programs.spectrum_syntax import STATEMENTS
from shared.programs.spectrum_tokens import TOKENS

_VZ_STATEMENTS = """
    END FOR RESET SET CLS NEXT INPUT DIM READ LET RUN IF RESTORE RETURN STOP ELSE COPY COLOR VERIFY
    CRUN MODE SOUND OUT LPRINT POKE PRINT CONT LIST LLIST CLEAR CLOAD CSAVE NEW ON
""".split()  # noqa: SIM905


def _any_of(*words: str) -> str:
    longest_first = sorted(
        {word for word in words if word[0].isalpha()}, key=lambda w: (-len(w), w)
    )
    return "|".join(" *".join(map(re.escape, word.split())) for word in longest_first)


_KEYWORD = re.compile(_any_of(*KEYWORDS, *TOKENS, "RANDOMISE"), re.IGNORECASE)
_STATEMENT = re.compile(
    r"[ :]*+(?:$|\?|\{[0-9A-F]{2}\}|[\x80-\xff]|[A-Z][A-Z0-9 ]{0,20}[$%!#]? *(?:\([^=]*\) *)?=|"
    + _any_of(*_VZ_STATEMENTS, *STATEMENTS, "RANDOMISE")
    + ")",
    re.IGNORECASE,
)
_FREE_TEXT = re.compile(
    r"""("[^"]*"?)|(?:REM|(?<![a-z])[Rr]em(?![a-z])|').*|(?:DATA|data|Data(?=[^,]{0,40},))[^:"]*"""
)
_QUOTED_DATA = re.compile(r'^ *DATA(?:[^:"]*+"[^"]*+"?)++[^:"]*+', re.IGNORECASE)
_LONG_NAME = re.compile(r"LET [A-Z0-9 ]{1,40}=|\{[^{}]*\}", re.IGNORECASE)
# Two words in a row, or a full stop after one.
_SENTENCE = re.compile(r"[A-Z]{2},? +[A-Z]{3}|[A-Z]{3} +[A-Z]|[A-Z]{2}[.!?] *$", re.IGNORECASE)
_ONLY_WORDS = re.compile(r"(?=.*?[a-z]{3})[A-Za-z ]*+")

# A Markdown quote may come before the number, and a Spectrum's line cursor after it.
_NUMBERED = re.compile(r"[ >]*+([0-9]{1,9})(?![0-9])[ >]?(.*)")
_FENCE = re.compile(r" *(?:```|~~~|\[/?code\]|</?(?:pre|code)\b)", re.IGNORECASE)
# A forum's tags, where they share a row with the first line or the last.
_TAGS = re.compile(
    r"^(?:\[code\]|<pre>|<code>)++(?= *[0-9])|(?<=[^\n>\]])(?:\[/code\]|</code>|</pre>){1,3} *$",
    re.IGNORECASE | re.MULTILINE,
)
_COMMENT = re.compile(r" *(?:#|'|;|//|@\w+: *$|REM\b)", re.IGNORECASE)
_PROMPT = re.compile(r"[-=*_> ]*(?:RUN|READY|OK)?\.?", re.IGNORECASE)
_OPEN_END = re.compile(r"(?:[-+*/=<>(]|\b(?:THEN|ELSE|AND|OR|TO|STEP|LET|IF|GO))$", re.IGNORECASE)
_OPEN_START = re.compile(r"[:;,)]|(?:THEN|ELSE|AND|OR|TO|STEP)(?![a-z])")
_TYPOGRAPHY = str.maketrans(
    {"“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "−": "-", "—": "-", "…": "..."}
    | {"\ufeff": "", "\u200b": "", "\u202f": " ", "\u2028": "\n"}
)
_WINDOWS_QUOTES = re.compile('(?m)^[^"\n\x93]*+\x93[^"\n]*$')

_WRAPPING_WIDTHS = (32, 40, 64, 80)
_WRAPPED_LINE_MAX = 2000


@dataclass
class Listing:
    lines: dict[int, str]
    first_row: int  # In the file, from 1.
    last_row: int
    raw: bool = False  # Characters from 128 to 255 stand for the bytes of those values.
    notes: list[str] = field(default_factory=list)
    fault: str = ""  # Why it cannot be run as it stands.


class _Row(NamedTuple):
    place: int
    text: str
    number: int | None = None
    body: str = ""
    code: bool = False  # It is numbered, and reads as BASIC.


def skeleton(text: str) -> str:
    """A line without what its strings, remarks and DATA say."""
    return _FREE_TEXT.sub(lambda found: '""' if found[1] else ":", text)


def reads_as_basic(text: str) -> bool:
    bare = skeleton(_QUOTED_DATA.sub("DATA ", text)).strip()
    if not _STATEMENT.match(bare) or not text.strip(" :"):
        return False
    words = _KEYWORD.sub("#", _LONG_NAME.sub("#", bare))
    if _ONLY_WORDS.fullmatch(bare) and not re.fullmatch("[# ]*(?: [A-Za-z]{1,2})?", words):
        return False
    return not _SENTENCE.search(words)


def numbered(text: str, raw: bool = False) -> Iterator[str]:
    """What follows the number in each row that has one. Far quicker than `find`."""
    rows = map(_NUMBERED.fullmatch, _tidy(text, raw).split("\n"))
    return (row[2] for row in rows if row)


def find(text: str, raw: bool = False) -> list[Listing]:
    """The different programs in `text`, the longest first."""
    texts = enumerate(_tidy(text, raw).split("\n"), 1)
    rows = [_row(place, row) for place, row in texts if row.strip(" ")]
    listings: list[Listing] = []
    highest = 0  # Of the last listing's line numbers.
    for start, end in _blocks(rows):
        part = _read(rows[start:end])
        part.raw = raw
        for row in rows[max(start - 1, 0) : start] + rows[end : end + 1]:
            if row.number is not None and not row.code and not _SENTENCE.search(skeleton(row.body)):
                part.notes.append(f"row {row.place} was taken for prose, though it has a number")
        if listings and highest < min(part.lines):
            _extend(listings[-1], part)
        else:
            listings.append(part)
        highest = max(part.lines)
    listings.sort(key=lambda listing: -sum(map(len, listing.lines.values())))
    # A commentary may quote the program's lines again.
    quoted = {_gist(*line) for listing in listings[:1] for line in listing.lines.items()}
    return listings[:1] + [
        other for other in listings[1:] if {_gist(*line) for line in other.lines.items()} - quoted
    ]


def _gist(number: int, text: str) -> tuple[int, str]:
    return number, text.replace(" ", "").upper()


def _extend(listing: Listing, part: Listing) -> None:
    listing.notes.append(
        f"rows {listing.last_row + 1} to {part.first_row - 1} were taken for prose, and the"
        f" program goes on at line {min(part.lines)}"
    )
    listing.lines |= part.lines
    listing.notes += part.notes
    listing.fault = listing.fault or part.fault
    listing.last_row = part.last_row


def _tidy(text: str, raw: bool) -> str:
    text = _TAGS.sub("", re.sub("[\0\t\f\v]", " ", text))
    if not raw:
        return unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).replace("\xa0", " ")
    text = _WINDOWS_QUOTES.sub(lambda row: re.sub("[\x93\x94]", '"', row[0]), text)
    # Byte A0 is a graphic inside a string, and a Windows editor's blank outside one.
    return re.sub('("[^"\n]*"?)|\xa0', lambda found: found[1] or " ", text)


def _row(place: int, text: str) -> _Row:
    if text.count('"') % 2 == 0:  # Blanks at the end of an open string are part of it.
        text = text.rstrip(" ")
    if numbered := _NUMBERED.fullmatch(text):
        return _Row(place, text, int(numbered[1]), numbered[2], reads_as_basic(numbered[2]))
    return _Row(place, text)


def _blocks(rows: Sequence[_Row]) -> Iterator[tuple[int, int]]:
    """Runs of rows that each start with a line of BASIC and hold no paragraph of prose."""
    at = floor = 0
    while at < len(rows):
        if not rows[at].code:
            at += 1
            continue
        start, end = at, _end_of_block(rows, at)
        while start > floor and _in_order(rows[start - 1], rows[start], alone=start == 1):
            start -= 1
        # Numbered prose, of which a row or two happen to read as BASIC, is no program.
        numbered = [row for row in rows[start:end] if row.number is not None and row.body]
        if end - start == len(rows) or 3 * sum(row.code for row in numbered) > len(numbered):
            yield start, end
        at = floor = end


def _in_order(row: _Row, following: _Row, alone: bool) -> bool:
    """Whether two numbered rows belong together, though one of them does not read as BASIC."""
    if row.number is None or following.number is None or row.number >= following.number:
        return False
    return following.place == row.place + 1 or (alone and not _SENTENCE.search(row.body))


def _end_of_block(rows: Sequence[_Row], start: int) -> int:
    first = last = rows[start]  # Of the numbered lines.
    end = start + 1
    for at in range(end, len(rows)):
        row, before = rows[at], rows[at - 1]
        touching = row.place == before.place + 1
        if row.code:
            if not touching and row.number == first.number != last.number:
                break  # Another program starts.
            last, end = row, at + 1
        elif end == at and _in_order(last, row, alone=at == len(rows) - 1):
            last, end = row, at + 1
        elif _FENCE.match(row.text):
            break
        elif touching and end == at and _continues(before.text, row.text):
            end = at + 1
        elif not (touching or row.number is not None or _is_aside(row.text)):
            break
    # A row that touches the last line may be the rest of it, or a line that has lost its number.
    if end < len(rows) and rows[end].place == rows[end - 1].place + 1:
        end += not (_FENCE.match(rows[end].text) or _PROMPT.fullmatch(rows[end].text))
    return end


def _is_aside(text: str) -> bool:
    return bool(_COMMENT.match(text)) or _is_stray(text)


def _is_stray(text: str) -> bool:
    """BASIC with no line number, as against a command such as RUN, a sentence or a heading."""
    plain = re.fullmatch("[A-Za-z ]*", text) or re.search(
        "[a-z]{3} *=|^ *(?:[^ -~]|[A-Z][a-z])", text
    )
    return not plain and not _COMMENT.match(text) and reads_as_basic(text)


def _continues(before: str, text: str) -> bool:
    """Whether `text` can only be the rest of the row before it."""
    if before.endswith("\\"):
        return True
    if before.count('"') % 2:
        return text.count('"') % 2 == 1
    bare = skeleton(before)
    if before.endswith((":", ",", ";")) and not _COMMENT.match(text):
        return reads_as_basic(text) or bool(re.match(r' *[-"0-9]', text) and before[-1] != ":")
    return bool(_OPEN_END.search(bare) or _OPEN_START.match(text.lstrip())) and not re.fullmatch(
        r"[-=*_ ;]*|;.*", text
    )


def _read(block: Sequence[_Row]) -> Listing:
    listing = Listing({}, block[0].place, block[-1].place)
    lines, notes = listing.lines, listing.notes
    width = max(len(row.text) for row in block if row.number is not None)
    number, before = -1, block[0]
    for row in block:
        touching = row.place == before.place + 1
        # A screen or a printer breaks every long line at the same column.
        full = touching and len(before.text) == width and width in _WRAPPING_WIDTHS
        full = full and len(lines[number]) < _WRAPPED_LINE_MAX
        wrapped = full and not _COMMENT.match(row.text) and reads_as_basic(lines[number] + row.text)
        continues = touching and _continues(before.text, row.text)
        joins = wrapped or continues
        if row.number is not None and (row.code or (row.number > number and not continues)):
            number = row.number
            if lines.get(number, row.body) != row.body:
                notes.append(f"line {number} is there twice, and the later one counts")
            lines[number] = row.body
        elif joins and lines[number].endswith("\\"):
            lines[number] = lines[number][:-1] + row.text
        elif joins:
            lines[number] += row.text if wrapped else " " + row.text.lstrip()
            notes.append(f"row {row.place} was taken for the rest of line {number}")
        elif _is_stray(row.text):
            listing.fault = listing.fault or (
                f"row {row.place} has no line number: give it one, or join it to line {number}"
            )
        elif not _COMMENT.match(row.text):
            notes.append(f"row {row.place}, after line {number}, is not BASIC and was left out")
        before = row
    return listing
