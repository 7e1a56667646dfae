"""People's names and words, made safe to show without changing what they say."""

import unicodedata

from shared.errors import Refused

NAME_MAX = 20
TITLE_MAX = 40
CHAT_MAX = 300

_JOINERS = "\u200c\u200d"  # Some scripts and emoji are spelled with these.
_UNSHOWABLE = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def one_line(text: str) -> str:
    """Text without the control characters that would forge a log line or drive a terminal."""
    shown = (
        " " if unicodedata.category(char) in _UNSHOWABLE and char not in _JOINERS else char
        for char in text
    )
    return unicodedata.normalize("NFC", "".join(shown)).strip()


def folded(name: str) -> str:
    """Names that fold alike are the same name."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return " ".join(plain.translate(dict.fromkeys(map(ord, _JOINERS))).split())


def checked(text: str, what: str, limit: int) -> str:
    """`one_line`, but raises Refused if that is empty or longer than `limit`."""
    # A far longer text is refused without the work of cleaning it.
    line = one_line(text) if len(text) <= 4 * limit else text
    if not line.strip(_JOINERS):
        raise Refused(f"{what} cannot be empty")
    if len(line) > limit:
        raise Refused(f"{what} can have at most {limit} characters, not {len(line)}")
    return line
