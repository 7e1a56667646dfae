"""Compiled expressions, and the conversions between their types."""

from collections.abc import Callable
from typing import Any, NamedTuple

from shared.machines.vz200.basic import costs, numbers
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.numbers import INTEGER, SINGLE, STRING, Number
from shared.machines.vz200.basic.reader import Reader

EITHER = 0  # The type of USR, which is known only when it returns.


class Term(NamedTuple):
    evaluate: Callable[[], Any]
    # Whether it is a string is certain. Which kind of number only sets the cost: an integer
    # may overflow into a single.
    kind: int
    constant: Number | bytes | None = None
    # Where a string already lies. With neither, it is a temporary one.
    literal_at: int = 0
    descriptor: Callable[[], int] | None = None

    @property
    def temporary(self) -> bool:
        return not self.literal_at and not self.descriptor


def constant(value: Number) -> Term:
    return Term(lambda: value, numbers.type_of(value), value)


def typed(term: Term, string: bool) -> Term:
    """Insist on a string, or on a number."""
    if term.kind != EITHER:
        if (term.kind == STRING) != string:
            raise BasicError(Fault.TYPE_MISMATCH)
        return term

    def checked() -> Any:
        value = term.evaluate()
        if isinstance(value, bytes) != string:
            raise BasicError(Fault.TYPE_MISMATCH)
        return value

    return Term(checked, STRING if string else SINGLE)


def whole(reader: Reader, term: Term, convert: Callable[[Number], int]) -> Callable[[], int]:
    """A number as `convert` makes an integer of it."""
    evaluate = typed(term, string=False).evaluate
    if term.kind != INTEGER:
        reader.cost += costs.TO_INTEGER
    if type(term.constant) is int and 0 <= term.constant <= 0xFF:
        return evaluate
    return lambda: convert(evaluate())
