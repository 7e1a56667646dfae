"""Failures that are somebody else's doing. Their text is shown to a person as it is."""


def cause(error: BaseException) -> str:
    """A system's or library's complaint, without its number or path."""
    return str(getattr(error, "strerror", None) or error)


class ZedcadeError(Exception):
    """One line that names the cause and, where it can, what to do."""


class BadData(ZedcadeError):
    """A message, snapshot or file does not hold what it should."""


class Refused(ZedcadeError):
    """A well-formed request that the rules do not allow."""

    def __init__(self, text: str, code: str = "refused") -> None:
        super().__init__(text)
        self.code = code  # For programs: docs/protocol.md lists them.


def code_of(error: ZedcadeError) -> str:
    if isinstance(error, Refused):
        return error.code
    return "malformed" if isinstance(error, BadData) else "refused"
