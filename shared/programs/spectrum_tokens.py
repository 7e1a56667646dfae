"""Spectrum BASIC's keywords, and cutting a line into the pieces that are stored for it."""

import re
from collections.abc import Collection, Iterator
from fractions import Fraction
from typing import NamedTuple

_WORDS = """
    SPECTRUM PLAY RND INKEY$ PI FN POINT SCREEN$ ATTR AT TAB VAL$ CODE
    VAL LEN SIN COS TAN ASN ACS ATN LN EXP INT SQR SGN ABS PEEK IN
    USR STR$ CHR$ NOT BIN OR AND <= >= <> LINE THEN TO STEP DEF_FN CAT
    FORMAT MOVE ERASE OPEN_# CLOSE_# MERGE VERIFY BEEP CIRCLE INK PAPER FLASH BRIGHT INVERSE
    OVER OUT LPRINT LLIST STOP READ DATA RESTORE NEW BORDER CONTINUE DIM REM FOR GO_TO GO_SUB
    INPUT LOAD LIST LET PAUSE NEXT POKE PRINT PLOT RUN SAVE RANDOMIZE IF CLS DRAW CLEAR RETURN COPY
""".split()  # noqa: SIM905

TOKENS = {word.replace("_", " "): token for token, word in enumerate(_WORDS, 0xA3)}
_BY_TOKEN = {token: word for word, token in TOKENS.items()}
_BY_SPELLING = {word.replace(" ", ""): word for word in TOKENS} | {"RANDOMISE": "RANDOMIZE"}

# An escape's byte travels through the text as a private character, so that it is never taken for
# a quote, a blank or part of a word.
ESCAPED = 0xE000

# Kinds of piece. A keyword or a sign is a kind of its own, named by its spelling.
NUMBER, STRING, NAME, STRING_NAME, UNSEEN = "number", "string", "name", "name$", "unseen"

HIDDEN_NUMBER = b"\x0e"


class Piece(NamedTuple):
    kind: str
    stored: bytes


_LONGEST_FIRST = sorted([*TOKENS, "RANDOMISE"], key=len, reverse=True)
_KEYWORDS = "|".join("[ ]*".join(map(re.escape, word.split())) for word in _LONGEST_FIRST)
_OTHERS = r"""
    | (?P<string> "(?:[^"]|"")*+" )
    | (?P<number> (?:[0-9]+\.?[0-9]*|\.[0-9]+) (?:E[-+]?[0-9]+)? )
    | (?P<unseen> [\ue010-\ue015]. | [\ue016\ue017].. | [\ue000-\ue00c\ue020] )
    | (?P<token> [\ue0a3-\ue0ff] )
    | (?P<name> [A-Z] (?:{}[A-Z0-9])* \$? )
    | \S
"""
_FLAGS = re.IGNORECASE | re.VERBOSE | re.ASCII | re.DOTALL
_SPACED = re.compile(
    rf"(?P<keyword> (?:{_KEYWORDS}) (?!(?<=[A-Z])[A-Z$]) )" + _OTHERS.format(""), _FLAGS
)
_CRUNCHED = re.compile(rf"(?P<keyword> {_KEYWORDS} )" + _OTHERS.format(f"(?!{_KEYWORDS})"), _FLAGS)
_NAME = re.compile(r"(?P<name>[A-Za-z][A-Za-z0-9]*)")
_BINARY = re.compile(r" *(?:0[xX]([0-9A-Fa-f]{1,4})|([01]*))")


def cut(text: str, names: Collection[str] = (), crunched: bool = False) -> Iterator[Piece]:
    """The pieces of a line whose escapes have been read.

    `names` are variables, though they may spell keywords. Other keywords are found as whole words,
    or anywhere if the line is `crunched`.
    """
    pattern = _CRUNCHED if crunched else _SPACED
    at = 0
    while found := pattern.search(text, at):
        if (name := _NAME.match(text, found.start())) and name[0] in names:
            found = name
        spelt, at = found[0], found.end()
        match found.lastgroup:
            case "keyword" | "token":
                word = _keyword(spelt)
                stored = bytes([TOKENS[word]])
                if word == "REM":
                    stored += _stored(text[at:].removeprefix(" "))
                    at = len(text)
                elif word == "BIN" and (digits := _BINARY.match(text, at)):
                    value = int(digits[1], 16) if digits[1] else int("0" + digits[2], 2)
                    stored += (digits[2] or f"{value:b}").encode() + hidden(Fraction(value))
                    at = digits.end()
                yield Piece(word, stored)
            case "number":
                yield Piece(NUMBER, _stored(spelt) + hidden(_value(spelt)))
            case "name":
                yield Piece(STRING_NAME if spelt.endswith("$") else NAME, _stored(spelt))
            case "string":
                yield Piece(STRING, _stored(spelt))
            case "unseen":
                yield Piece(UNSEEN, _stored(spelt))
            case _:
                yield Piece(chr(ord(spelt) & 0xFF), _stored(spelt))


def _keyword(spelt: str) -> str:
    if len(spelt) == 1:
        return _BY_TOKEN[ord(spelt) - ESCAPED]
    return _BY_SPELLING[spelt.upper().replace(" ", "")]


def _stored(text: str) -> bytes:
    return bytes(ord(letter) & 0xFF for letter in text)


def _value(spelt: str) -> Fraction:
    _, _, exponent = spelt.upper().partition("E")
    if len(spelt) > 80 or abs(int(exponent or 0)) > 200:
        raise OverflowError
    return Fraction(spelt)


def hidden(value: Fraction) -> bytes:
    """The form of a number that the interpreter reads. Raises OverflowError."""
    if value.denominator == 1 and value <= 0xFFFF:
        return HIDDEN_NUMBER + b"\0\0" + value.numerator.to_bytes(2, "little") + b"\0"
    exponent = value.numerator.bit_length() - value.denominator.bit_length()
    while (mantissa := round(value * Fraction(2) ** (32 - exponent))) >= 2**32:
        exponent += 1
    if exponent < -127:
        return hidden(Fraction(0))
    # The mantissa's top bit is always set, so the sign is kept there.
    return HIDDEN_NUMBER + (exponent + 128).to_bytes(1) + (mantissa - 2**31).to_bytes(4)
