"""Wording that messages and screens have in common."""

from shared.simulation import TICKS_PER_SECOND


def counted(count: int, thing: str, plural: str = "") -> str:
    """A number of things: "1 player", "2 players"."""
    return f"{count} {thing}" if count == 1 else f"{count} {plural or thing + 's'}"


def stopwatch(ticks: int) -> str:
    """Such as "1:03.40"."""
    minutes, hundredths = divmod(ticks * 100 // TICKS_PER_SECOND, 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def minutes_and_seconds(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"
