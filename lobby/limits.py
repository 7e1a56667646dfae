"""What the server allows, and counting how often things happen."""

from collections import defaultdict, deque
from collections.abc import Hashable
from functools import lru_cache, partial
from typing import Annotated

from msgspec import Meta, Struct

from lobby.addresses import Networks, source_of

MIB = 1024 * 1024
REPLAYS_MIB = 1024

Count = Annotated[int, Meta(ge=1, le=1_000_000)]
Seconds = Annotated[float, Meta(gt=0, le=86_400)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    connections: Count = 2000
    connections_per_address: Count = 64
    rooms: Count = 200
    tournaments: Count = 20  # Unfinished.
    handshake_s: Seconds = 10
    silence_s: Annotated[float, Meta(ge=3, le=86_400)] = 15  # Without even a heartbeat.
    seat_hold_s: Seconds = 120
    chat_lines: Count = 5  # This and the next two are counts in RATE_WINDOW_S.
    actions: Count = 30
    messages: Count = 1500
    wrong_passwords: Count = 10  # In a minute, from one address.
    content_mib: Count = 128  # Of programs in rooms or on their way. As much again is cached.
    upload_s: Seconds = 120
    replays_mib: Count = REPLAYS_MIB
    exempt: tuple[str, ...] = ()  # Addresses and networks that no limit by address applies to.

    def __post_init__(self) -> None:
        Networks(self.exempt, "exempt")

    def source(self, address: str) -> str | None:
        """What an address is counted as, unless it is exempt."""
        return None if _is_in(self.exempt, address) else source_of(address)


@lru_cache(4096)
def _is_in(networks: tuple[str, ...], address: str) -> bool:
    return address in Networks(networks)


RATE_WINDOW_S = 5


class Effort:
    """Allows each key a share of the processor, with a little in hand for a burst."""

    SHARE, BURST_S = 0.02, 0.3

    def __init__(self) -> None:
        self._clear_at: dict[Hashable, float] = {}  # When its debt will have been worked off.

    def spent(self, key: Hashable, now: float) -> bool:
        return (self._clear_at.get(key, now) - now) * self.SHARE > self.BURST_S

    def charge(self, key: Hashable, cost_s: float, now: float) -> None:
        self._clear_at[key] = max(self._clear_at.get(key, now), now) + cost_s / self.SHARE

    def forget_old(self, now: float) -> None:
        self._clear_at = {key: at for key, at in self._clear_at.items() if at > now}


class Allowance(deque[float]):
    """Allows `count` events in any `seconds`. It is the times of the latest.

    Every message is counted, and a deque inside another object would cost it one more look-up.
    """

    __slots__ = ("_count", "_seconds")

    def __init__(self, count: int, seconds: float = RATE_WINDOW_S) -> None:
        super().__init__(maxlen=count)
        self._count, self._seconds = count, seconds  # `maxlen` is slower to read.

    def spent(self, now: float) -> bool:
        return len(self) == self._count and now < self[0] + self._seconds

    def allow(self, now: float) -> bool:
        """Count an event, unless it is one too many."""
        if len(self) == self._count and self.spent(now):  # The first test saves a call.
            return False
        self.append(now)
        return True


class Rate:
    """An allowance for each key."""

    def __init__(self, count: int, seconds: float = RATE_WINDOW_S) -> None:
        self._seconds = seconds
        self._by_key: dict[Hashable, Allowance] = defaultdict(partial(Allowance, count, seconds))

    def spent(self, key: Hashable, now: float) -> bool:
        return key in self._by_key and self._by_key[key].spent(now)

    def allow(self, key: Hashable, now: float) -> bool:
        return self._by_key[key].allow(now)

    def forget_old(self, now: float) -> None:
        for key in [key for key, times in self._by_key.items() if now - times[-1] >= self._seconds]:
            del self._by_key[key]
