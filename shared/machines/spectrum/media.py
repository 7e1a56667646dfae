"""Users' tapes and snapshots, recognised by their content."""


def load(data: bytes) -> bytes | None:
    """A TAP, TZX, Z80, SNA or SZX file as a recipe's "program", or None if it is none of them.

    Raises BadData for one that is cut short, is another computer's, or needs what we lack.
    """
    return None
