"""Wording that messages and screens have in common."""


def counted(count: int, thing: str, plural: str = "") -> str:
    """A number of things: "1 player", "2 players"."""
    return f"{count} {thing}" if count == 1 else f"{count} {plural or thing + 's'}"


def minutes_and_seconds(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"
