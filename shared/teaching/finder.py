"""Finding one number: from the values that a player has seen, and from how each suspect behaves."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from msgspec import structs

from shared.errors import Refused
from shared.profiles import reading
from shared.profiles.computer import Computer
from shared.profiles.profile import POINTS_MAX, Number
from shared.teaching.search import Candidate, Sample, candidates

SAMPLES_MAX = 12
WATCHED_MAX = 80
PLACES_MAX = 6  # A program keeps a few copies. More, after two samples, is chance.
DISAGREE_LOOKS = 25
_BASES = {"binary": 256, "bcd": 100, "digits": 10}

State = Literal["more", "found", "nothing"]


@dataclass
class _Conduct:
    value: int | None = None
    peak: int = 0
    rises: int = 0
    falls: int = 0
    unreadable: int = 0
    cleared: bool = False  # What it does after that is another game's.
    too_long: bool = False
    moved: bool = False  # Since the last sample.
    steady: int = 0  # Looks since it changed. One alone may have caught it half written.
    seen: int | None = None
    at_odds: int = 0  # Looks for which it has differed from the best.

    def note(self, value: int | None, high_byte: int = 0) -> None:
        """No game gives points by the `high_byte`: that is a neighbour, such as player 2's."""
        was, self.steady, self.seen = (
            self.value,
            self.steady + 1 if value == self.seen else 0,
            value,
        )
        if self.cleared or value == was:
            return
        if value is None:
            self.unreadable += self.steady == 1 and was != 0  # The last life may go below 0.
        elif was is None or value > was:
            self.unreadable += bool(high_byte and was and (value - was) % high_byte == 0)
            self.value, self.rises, self.moved = value, self.rises + 1, True
            self.peak = max(self.peak, value)
        elif self.steady:
            self.cleared = value == 0
            self.value, self.falls, self.moved = value, self.falls + (value > 0), True

    def faults(self, rising: bool) -> int:
        wrong_way = self.falls if rising else min(self.rises, self.falls)
        return self.unreadable + self.too_long + wrong_way


def _addresses(number: Number) -> range:
    return (
        range(0)
        if number.address is None
        else range(number.address, number.address + number.length)
    )


def _is_alike(one: Number, other: Number) -> bool:
    return structs.replace(other, address=one.address, length=one.length) == one


class Finder:
    def __init__(self, small: bool = False) -> None:
        self._small = small
        self._samples: list[Sample] = []
        self._watched: list[Candidate] = []  # Likeliest first.
        self._conduct: dict[Number, _Conduct] = {}

    @property
    def values(self) -> list[int]:
        return [sample.value for sample in self._samples]

    def add(self, computer: Computer, value: int) -> None:
        """The player sees `value` now."""
        if not 0 <= value <= POINTS_MAX:
            raise Refused(f"a score is a whole number from 0 to {POINTS_MAX:,}")
        self._samples = [*self._samples[1 - SAMPLES_MAX :], Sample.of(computer, value)]
        self._search()

    def undo(self) -> None:
        del self._samples[-1:]
        self._search()

    def _search(self) -> None:
        found = candidates(self._samples, self._small) if any(self.values) else []
        found = found or self._but_for_a_slip()
        self._watched = sorted(found, key=lambda one: one.doubt)[:WATCHED_MAX]
        numbers = (one.number for one in self._watched)
        self._conduct = {number: self._conduct.get(number, _Conduct()) for number in numbers}
        for conduct in self._conduct.values():
            conduct.value, conduct.at_odds = self.values[-1], 0
            conduct.moved = conduct.cleared = False
        self._rank()

    def _but_for_a_slip(self) -> list[Candidate]:
        """The picture can be a frame behind the memory, so a careful player may be wrong once."""
        for slip in range(len(self._samples) - 1):
            rest = self._samples[:slip] + self._samples[slip + 1 :]
            if len({sample.value for sample in rest}) >= 3 and (
                found := candidates(rest, self._small)
            ):
                return found
        return []

    def watch(self, computer: Computer) -> None:
        """Call every tick or few, as play goes on."""
        self.watch_for_copy(computer)
        for number, conduct in self._conduct.items():
            high_byte = 256 * 10**number.zeros if number.kind == "binary" else 0
            conduct.note(reading.read(number, computer), high_byte)
        if any(conduct.steady < 2 for conduct in self._conduct.values()):
            self._rank()
        for conduct in self._conduct.values():
            best = self._conduct[self._watched[0].number]
            if not (best.cleared or conduct.cleared):
                conduct.at_odds = conduct.at_odds + 1 if conduct.value != best.value else 0

    def next_game(self, computer: Computer) -> None:
        """One has begun, and whatever was cleared for it may already have risen again."""
        for number, conduct in self._conduct.items():
            lower = (reading.read(number, computer) or 0) < (conduct.value or 0)
            conduct.cleared |= lower or self._small
        self._rank()

    def watch_for_copy(self, computer: Computer) -> None:
        """A copy of the score that appears above it is the high score, and no part of it."""
        if not self._watched or (best := self._watched[0]).number.kind not in _BASES:
            return
        final, alike = self._conduct[best.number].value, partial(_is_alike, best.number)
        numbers = [one.number for one in self._watched if one.place == best.place]
        readings = {one: reading.read(one, computer) for one in filter(alike, numbers)}
        if not final or final not in readings.values():
            return
        for length in range(1, max(one.length for one in readings)):
            shift = _BASES[best.number.kind] ** length
            if shift >= 1000 and final + final * shift in readings.values():
                for one in readings:
                    self._conduct[one].too_long |= one.length > length
                self._rank()

    def _standing(self, candidate: Candidate) -> tuple[int, ...]:
        conduct, values = self._conduct[candidate.number], self.values
        faults = conduct.faults(rising=not self._small and values == sorted(values))
        return faults, not conduct.moved

    def _rank(self) -> None:
        """Of a score and the high score that shadows it, only the score is ever cleared."""
        by_place: dict[object, list[Candidate]] = {}
        for one in self._watched:
            by_place.setdefault(one.place, []).append(one)

        def order(one: Candidate) -> tuple[object, ...]:
            part = any(self._is_part_of(one, other) for other in by_place[one.place])
            part = part or self._has_carried(one)
            return self._standing(one), part, not self._conduct[one.number].cleared, one.doubt

        self._watched.sort(key=order)

    def _has_carried(self, one: Candidate) -> bool:
        """It seemed to be cleared, but a sound number that includes it went on rising."""
        own = self._conduct[one.number]
        return own.cleared and any(
            set(_addresses(one.number)) & set(_addresses(number))
            and not (theirs.cleared or theirs.faults(rising=True))
            and theirs.peak > max(own.peak, self.values[-1])
            for number, theirs in self._conduct.items()
        )

    def _is_part_of(self, one: Candidate, other: Candidate) -> bool:
        """The other has risen higher: along with it, or after it had seemed to be cleared."""
        own, theirs = self._conduct[one.number], self._conduct[other.number]
        along = theirs.rises == own.rises or (own.cleared and theirs.rises > own.rises)
        sound = self._standing(other) <= self._standing(one)
        return along and sound and _is_alike(one.number, other.number) and theirs.peak > own.peak

    @property
    def state(self) -> State:
        distinct = len(set(self.values))
        if not self._watched:
            return "nothing" if any(self.values) else "more"
        if distinct < 2:
            return "more"
        best, *others = self._watched
        rivals = [one for one in others if self._standing(one) == self._standing(best)]
        rivals = [one for one in rivals if one.place != best.place]
        if any(self._conduct[one.number].at_odds >= DISAGREE_LOOKS for one in rivals):
            return "more"
        return (
            "more" if distinct < 3 and len({one.place for one in rivals}) >= PLACES_MAX else "found"
        )

    @property
    def number(self) -> Number | None:
        return self._watched[0].number if self.state == "found" else None
