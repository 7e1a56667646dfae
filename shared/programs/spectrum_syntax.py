"""The grammar of Spectrum BASIC, which the machine checks before it accepts a line.

It is strict where the VZ is lax, so it tells the two apart. It also notes what a line has that a
VZ cannot run.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from shared.programs.spectrum_tokens import NAME, NUMBER, STRING, STRING_NAME, UNSEEN, Piece

_END = "end"

# A function's argument type and result type.
_FUNCTIONS = {
    **dict.fromkeys(("SIN", "COS", "TAN", "ASN", "ACS", "ATN", "LN", "EXP"), (NUMBER, NUMBER)),
    **dict.fromkeys(("INT", "SQR", "SGN", "ABS", "PEEK", "IN"), (NUMBER, NUMBER)),
    **dict.fromkeys(("CODE", "VAL", "LEN"), (STRING, NUMBER)),
    **dict.fromkeys(("STR$", "CHR$"), (NUMBER, STRING)),
    "VAL$": (STRING, STRING),
    "USR": (None, NUMBER),
}
_CONSTANTS = {NUMBER: NUMBER, "BIN": NUMBER, "RND": NUMBER, "PI": NUMBER, "INKEY$": STRING}
_AT_A_PLACE = {"POINT": NUMBER, "ATTR": NUMBER, "SCREEN$": STRING}
_COMPARISONS = ("=", "<", ">", "<=", ">=", "<>")
_PRIORITIES = {"OR": 2, "AND": 3, "+": 6, "-": 6, "*": 8, "/": 8, "^": 10}
_PRIORITIES |= dict.fromkeys(_COMPARISONS, 5)
_NOT, _SIGN, _FUNCTION = 4, 9, 16

_COLOURS = ("INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER")
# Statements that take only numbers, and how many they may take.
_NUMBERS = {
    **dict.fromkeys(("STOP", "NEW", "CONTINUE", "CLS", "RETURN", "COPY", "SPECTRUM"), (0,)),
    **dict.fromkeys(("RUN", "LIST", "LLIST", "RESTORE", "RANDOMIZE", "CLEAR"), (0, 1)),
    **dict.fromkeys(("GO TO", "GO SUB", "BORDER", "PAUSE", *_COLOURS), (1,)),
    **dict.fromkeys(("POKE", "OUT", "BEEP", "PLOT"), (2,)),
    "DRAW": (2, 3),
    "CIRCLE": (3,),
}
# Disk and tape interfaces extend these, so whatever follows them passes.
_DEVICES = (
    "LOAD",
    "SAVE",
    "VERIFY",
    "MERGE",
    "CAT",
    "FORMAT",
    "MOVE",
    "ERASE",
    "OPEN #",
    "CLOSE #",
)
STATEMENTS = (
    *_NUMBERS, *_DEVICES, "REM", "LET", "IF", "FOR", "NEXT", "DIM", "READ", "DATA", "DEF FN",
    "PRINT", "LPRINT", "INPUT", "PLAY",
)  # fmt: skip


@dataclass
class Reading:
    """What a valid line holds. Names are in lower case, and an array's ends in a bracket."""

    given: set[str] = field(default_factory=set)  # The variables that it sets or declares,
    used: set[str] = field(default_factory=set)  # and those that it needs.
    sinclair: bool = False  # It has a form, keywords aside, that the VZ's BASIC lacks.


def check(pieces: Sequence[Piece]) -> Reading | None:
    """None if a Spectrum would not accept the line."""
    parser = _Parser(pieces)
    try:
        parser.line()
    except (_Nonsense, RecursionError):
        return None
    return parser.reading


class _Nonsense(Exception):
    pass


def _require(condition: bool) -> None:
    if not condition:
        raise _Nonsense


class _Parser:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.left = [Piece(_END, b""), *(p for p in reversed(pieces) if p.kind != UNSEEN)]
        self.reading = Reading()

    def sees(self, *kinds: str) -> bool:
        return self.left[-1].kind in kinds

    def takes(self, *kinds: str) -> bool:
        return self.sees(*kinds) and bool(self.left.pop())

    def take(self, *kinds: str) -> Piece:
        _require(self.sees(*kinds))
        return self.left.pop()

    def line(self) -> None:
        while not self.sees(_END):
            if not self.takes(":"):
                word = self.take(*STATEMENTS).kind
                self.statement(word)
                _require(word == "IF" or self.sees(":", _END))

    def statement(self, word: str) -> None:
        match word:
            case "LET":
                kind = self.target()
                self.take("=")
                self.expression(kind)
            case "IF":
                self.expression(NUMBER)
                self.take("THEN")
            case "FOR":
                self.reading.given.add(self.letter(NAME))
                self.take("=")
                self.expression(NUMBER)
                self.take("TO")
                self.expression(NUMBER)
                if self.takes("STEP"):
                    self.expression(NUMBER)
            case "NEXT":
                self.letter(NAME)
            case "DIM":
                name = self.letter(NAME, STRING_NAME)
                self.reading.given.add(name if name.endswith("$") else name + "(")
                self.take("(")
                self.expressions(NUMBER)
                self.take(")")
            case "READ":
                self.target()
                while self.takes(","):
                    self.target()
            case "DATA" | "PLAY":
                self.expressions()
            case "DEF FN":
                self.definition()
            case "PRINT" | "LPRINT" | "INPUT":
                self.items(asking=word == "INPUT")
            case _ if word in _NUMBERS:
                self.numbers(word)
            case _ if word in _DEVICES:
                _require(word == "CAT" or not self.sees("=", ":", _END))
                while not self.sees(":", _END):
                    self.left.pop()

    def numbers(self, word: str) -> None:
        if word in ("GO TO", "GO SUB"):
            self.reading.sinclair |= not (self.sees(NUMBER) and self.left[-2].kind in (":", _END))
        while word in ("PLOT", "DRAW", "CIRCLE") and self.takes(*_COLOURS):
            self.expression(NUMBER)
            self.take(";", ",")
        if word in ("LIST", "LLIST") and self.takes("#"):
            self.expressions(NUMBER)
        else:
            count = 0 if self.sees(":", _END) else self.expressions(NUMBER)
            _require(count in _NUMBERS[word])

    def definition(self) -> None:
        kind = STRING if self.letter(NAME, STRING_NAME).endswith("$") else NUMBER
        self.take("(")
        while not self.takes(")"):
            self.reading.given.add(self.letter(NAME, STRING_NAME))
            _require(self.takes(",") or self.sees(")"))
        self.take("=")
        self.expression(kind)

    def items(self, asking: bool) -> None:
        while not self.sees(":", ")", _END):
            if self.takes(";", ",", "'"):
                continue
            if self.takes("AT"):
                self.place()
            elif self.takes("TAB", "#", *_COLOURS):
                self.reading.sinclair |= not self.sees("(")
                self.expression(NUMBER)
            elif asking and self.takes("("):
                self.reading.sinclair = True
                self.items(asking=False)
                self.take(")")
            elif asking and (self.takes("LINE") or self.sees(NAME, STRING_NAME)):
                self.target()
            else:
                self.expression()
            _require(self.sees(";", ",", "'", ":", ")", _END))

    def place(self) -> None:
        self.expression(NUMBER)
        self.take(",")
        self.expression(NUMBER)

    def letter(self, *kinds: str) -> str:
        """Only a plain number may have a name of more than one letter."""
        name = self.take(*kinds).stored.decode().lower()
        _require(len(name.rstrip("$")) == 1)
        return name

    def target(self) -> str:
        return self.variable(self.reading.given)

    def variable(self, names: set[str]) -> str:
        if self.sees(STRING_NAME):
            name = self.letter(STRING_NAME)
            (self.reading.used if self.sees("(") else names).add(name)
            self.slices()
            return STRING
        name = self.take(NAME).stored.decode().lower()
        while self.sees(NAME):  # Blanks in a name count for nothing.
            name += self.take(NAME).stored.decode().lower()
        if self.takes("("):
            _require(len(name) == 1)
            self.reading.used.add(name + "(")
            self.expressions(NUMBER)
            self.take(")")
        else:
            names.add(name)
        return NUMBER

    def slices(self) -> None:
        while self.takes("("):
            if not self.sees("TO", ")"):
                self.expressions(NUMBER)
            if self.takes(",", "TO"):
                self.reading.sinclair = True
                self.takes("TO")
                if not self.sees(")"):
                    self.expression(NUMBER)
            self.take(")")

    def expressions(self, kind: str | None = None) -> int:
        count = 1
        self.expression(kind)
        while self.sees(",") and self.left[-2].kind != "TO":
            self.take(",")
            self.expression(kind)
            count += 1
        return count

    def expression(self, wanted: str | None = None, above: int = 0) -> str:
        kind = self.operand()
        while (priority := _PRIORITIES.get(sign := self.left[-1].kind, 0)) > above:
            self.left.pop()
            if sign == "AND":
                self.reading.sinclair |= kind == STRING
                self.expression(NUMBER, priority)
            else:
                _require(kind == NUMBER or sign == "+" or sign in _COMPARISONS)
                self.expression(kind, priority)
                kind = NUMBER if sign in _COMPARISONS else kind
        _require(wanted in (None, kind))
        return kind

    def operand(self) -> str:
        if self.sees(NAME, STRING_NAME):
            return self.variable(self.reading.used)
        _require(not self.sees(_END))
        word = self.left.pop().kind
        if word == "+":
            return self.operand()
        if word in ("-", "NOT"):
            return self.expression(NUMBER, _SIGN if word == "-" else _NOT)
        if word in _FUNCTIONS:
            argument, kind = _FUNCTIONS[word]
            self.reading.sinclair |= not self.sees("(")
            self.expression(argument, _FUNCTION)
            return kind
        kind = self.value(word)
        if kind == STRING:
            self.reading.sinclair |= self.sees("(")
            self.slices()
        return kind

    def value(self, word: str) -> str:
        if word == STRING:
            return STRING
        if word in _CONSTANTS:
            if word == "INKEY$" and self.takes("#"):
                self.expression(NUMBER, _FUNCTION)
            self.reading.sinclair |= word == "RND"  # The VZ's takes an argument.
            return _CONSTANTS[word]
        if word in _AT_A_PLACE:
            kind = _AT_A_PLACE[word]
            self.take("(")
            self.place()
        elif word == "FN":
            kind = STRING if self.letter(NAME, STRING_NAME).endswith("$") else NUMBER
            self.take("(")
            if not self.sees(")"):
                self.expressions()
        else:
            _require(word == "(")
            kind = self.expression()
        self.take(")")
        return kind
