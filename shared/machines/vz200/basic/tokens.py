"""BASIC's keywords, and a program's text as it lies in memory."""

import re
from collections.abc import Mapping
from enum import IntEnum

FIRST_TOKEN = 0x80
PROGRAM_START = 0x7AE9
LINE_NUMBER_MAX = 65529

# In token order. Those in lower case cannot be typed, though most of their tokens execute.
_WORDS = """
    END FOR RESET SET CLS cmd random NEXT
    DATA INPUT DIM READ LET GOTO RUN IF
    RESTORE GOSUB RETURN REM STOP ELSE COPY COLOR
    VERIFY defint defsng defdbl CRUN MODE SOUND resume
    OUT on open field get put close load
    merge name kill lset rset save system LPRINT
    def POKE PRINT CONT LIST LLIST delete auto
    CLEAR CLOAD CSAVE NEW TAB( TO fn USING
    varptr USR erl err string$ instr POINT time$
    mem INKEY$ THEN NOT STEP + - *
    / ^ AND OR > = < SGN
    INT ABS fre INP pos SQR RND LOG
    EXP COS SIN TAN ATN PEEK cvi cvs
    cvd eof loc lof mki$ mks$ mkd$ cint
    csng cdbl fix LEN STR$ VAL ASC CHR$
    LEFT$ RIGHT$ MID$ '
""".split()  # noqa: SIM905

TOKENS = {word.upper(): token for token, word in enumerate(_WORDS, FIRST_TOKEN)}
KEYWORDS = {word: TOKENS[word] for word in _WORDS if not word.islower()}  # Those one can type.

_SPELLINGS = {token: word.encode() for word, token in KEYWORDS.items()}
# A keyword is found even inside a name, and the first in token order wins.
_KEYWORD = re.compile(
    b"|".join(b"G *O *T *O" if word == "GOTO" else re.escape(word.encode()) for word in KEYWORDS),
    re.IGNORECASE,
)
_DATA = re.compile(rb'(?:[^":]|"[^"]*"?)*')
_QUOTED = re.compile(rb'"[^"]*"?')


class Token(IntEnum):
    """The tokens that the grammar names."""

    FOR = 0x81
    DATA = 0x88
    GOTO = 0x8D
    IF = 0x8F
    GOSUB = 0x91
    NEXT = 0x87
    REM = 0x93
    ELSE = 0x95
    ERROR = 0x9E  # After ON. Elsewhere it is SOUND.
    PRINT = 0xB2
    TAB = 0xBC
    TO = 0xBD
    USING = 0xBF
    THEN = 0xCA
    NOT = 0xCB
    STEP = 0xCC
    PLUS = 0xCD
    MINUS = 0xCE
    TIMES = 0xCF
    DIVIDE = 0xD0
    POWER = 0xD1
    AND = 0xD2
    OR = 0xD3
    GREATER = 0xD4
    EQUAL = 0xD5
    LESS = 0xD6
    APOSTROPHE = 0xFB


def tokenise(text: bytes) -> bytes:
    """A line as it is stored, from its text without the number and the one blank after that."""
    stored = bytearray()
    at = 0
    while at < len(text):
        if quoted := _QUOTED.match(text, at):
            stored += quoted[0]
            at = quoted.end()
        elif keyword := _KEYWORD.match(text, at):
            token = KEYWORDS[keyword[0].upper().replace(b" ", b"").decode()]
            at = keyword.end()
            if token == Token.ELSE:
                stored += b":"
            elif token == Token.APOSTROPHE:
                stored += bytes((ord(":"), Token.REM))
            stored.append(token)
            if token in (Token.REM, Token.APOSTROPHE):
                return bytes(stored) + text[at:]
            if token == Token.DATA and (items := _DATA.match(text, at)):
                stored += items[0]
                at = items.end()
        else:
            character = text[at : at + 1]
            stored += bytes((Token.PRINT,)) if character == b"?" else character.upper()
            at += 1
    return bytes(stored)


def spell(stored: bytes) -> bytes:
    """A stored line as LIST shows it. A token that cannot be typed shows as nothing."""
    text = bytearray()
    quoted = False
    for code in stored:
        quoted ^= code == ord('"')
        if code < FIRST_TOKEN or quoted:
            text.append(code)
            continue
        if code == Token.ELSE:
            del text[-1:]
        elif code == Token.APOSTROPHE:
            del text[-len(":REM") :]
        text += _SPELLINGS.get(code, b"")
    return bytes(text)


def link(lines: Mapping[int, bytes], address: int = PROGRAM_START) -> bytes:
    """The memory image of tokenised lines, in order of number, for loading at `address`."""
    image = bytearray()
    for number, stored in sorted(lines.items()):
        following = (address + len(image) + len(stored) + 5) & 0xFFFF
        image += following.to_bytes(2, "little") + number.to_bytes(2, "little") + stored + b"\0"
    return bytes(image) + b"\0\0"
