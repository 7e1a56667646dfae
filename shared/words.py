"""Wording that messages and screens have in common."""

from collections.abc import Sequence


def counted(count: int, thing: str, plural: str = "") -> str:
    """A number of things: "1 player", "2 players"."""
    return f"{count} {thing}" if count == 1 else f"{count} {plural or thing + 's'}"


def minutes_and_seconds(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def lasting(seconds: float) -> str:
    minutes = max(round(seconds / 60), 1)
    return counted(minutes, "minute") if minutes < 90 else counted(round(minutes / 60), "hour")


def ordinal(number: int) -> str:
    ending = (
        "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    )
    return f"{number}{ending}"


def few_of(names: Sequence[str], most: int = 3) -> str:
    """Such as "Ann, Bob and 5 more"."""
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[: most - 1])} and {len(names) - most + 1} more"
