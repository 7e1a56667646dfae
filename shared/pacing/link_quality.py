"""How good a player's link is, as bars like a phone's."""

from shared.wire.replies import Status

BARS = 3
QUICK_MS, FAIR_MS = 80, 150


def bars(status: Status, seat: int) -> int:
    """0 for a seat that has no link."""
    if seat >= len(status.pings_ms) or status.presence[seat] not in ("here", "lagging"):
        return 0
    if status.presence[seat] == "lagging" or status.pings_ms[seat] > FAIR_MS:
        return 1
    return BARS if status.pings_ms[seat] <= QUICK_MS else 2
