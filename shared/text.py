"""People's names and words, made safe to show without changing what they say."""

import re
from functools import cache
from unicodedata import category, normalize

import regex

from shared.errors import Refused

NAME_MAX = 20
TITLE_MAX = 40
CHAT_MAX = 300

_JOINERS = "\u200c\u200d"  # Some scripts and emoji are spelled with these.
_UNSHOWABLE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
# Braille's, music's and hieroglyphs' blanks, which no property of Unicode's tells from letters.
_BLANKS = "\u2800\U0001d159\U00013441\U00013442"
_UNSEEN = rf"\p{{Default_Ignorable_Code_Point}}\p{{White_Space}}\p{{Control}}{_BLANKS}"
_INVISIBLE = regex.compile(f"[{_UNSEEN}]+")
_VISIBLE = regex.compile(rf"[^{_UNSEEN}\p{{Mark}}]")  # A mark needs something to stand on.


def one_line(text: str) -> str:
    """Text without the control characters that would forge a log line or drive a terminal."""
    shown = (
        " " if category(char) in _UNSHOWABLE and char not in _JOINERS else char for char in text
    )
    return normalize("NFC", "".join(shown)).strip()


def folded(name: str) -> str:
    """Equal for names that differ only in case, compatibility forms, spacing or unseen characters.

    It follows the installed Unicode data, so work it out afresh from a stored name.
    """
    caseless = normalize("NFKD", normalize("NFKD", name).casefold())
    return normalize("NFKC", _INVISIBLE.sub("", caseless))


def lookalikes(name: str) -> frozenset[str]:
    """Two names look the same if these meet, as they do when the names fold alike.

    "Ian" passes for "lan" as it is written and for "ian" in another case, though those two differ.
    So there is a key for each reading. Like `folded`, they are not for storing.
    """
    # Folding can bring out a new likeness, as from "М" by way of "m" to "rn".
    return frozenset(map(_skeleton, {_skeleton(name), _skeleton(folded(name))}))


def _skeleton(text: str) -> str:
    """That of UTS #39, folded."""
    return folded(normalize("NFD", text).translate(_prototypes()))


@cache
def _prototypes() -> dict[int, str]:
    """What each character can be taken for, by Unicode's confusables.txt."""
    from confusable_homoglyphs.confusables import confusables_data  # A megabyte to load.

    # The library lists each pair both ways, a character before its prototype, and puts
    # left-to-right marks round right-to-left text.
    table: dict[str, str] = {}
    prototypes = set()
    for text, similar in confusables_data.items():
        if text not in prototypes:
            table[text.strip("\u200e")] = similar[0]["c"].strip("\u200e")
            prototypes.add(similar[0]["c"])
    return str.maketrans(table)


def checked(text: str, what: str, limit: int) -> str:
    """`one_line`, but raises Refused if that shows nothing or is longer than `limit`."""
    # A far longer text is refused without the work of cleaning it.
    line = one_line(text) if len(text) <= 4 * limit else text
    if not _VISIBLE.search(line):
        raise Refused(f"{what} cannot be empty")
    if len(line) > limit:
        raise Refused(f"{what} can have at most {limit} characters, not {len(line)}")
    return line


def file_stem(title: str) -> str:
    """Only letters, digits and hyphens. It may be empty, or a name that Windows reserves."""
    return "-".join(re.findall(r"[^\W_]+", title.lower()))[:40].rstrip("-")
