"""Finding what marks the end of a game: something that holds then, and never did in play."""

import re

import numpy as np
from numpy.typing import NDArray

from shared.profiles import reading
from shared.profiles.computer import Computer
from shared.profiles.profile import GameOver, Number
from shared.teaching.finder import State
from shared.teaching.search import Bytes, memory_of

STEADY_LOOKS = 3
BYTES_USED = 4
LIVES_LOOKS = 50  # The lives must have changed as lately as this, or the last is still in play.

_PHRASE = re.compile(r"[A-Z]+(?: {1,2}[A-Z]+)*")
_TELLING = re.compile(r"OVER|AGAIN|ANOTHERG|THEEND|FINALSCORE|YOUSCORED|YOULOSE")


class EndFinder:
    def __init__(self) -> None:
        self.samples = 0
        self.under_way = False
        self._looks = 0
        self._memory: Bytes | None = None
        self._seen = np.zeros((0, 32), np.uint8)  # A bit for each value that a byte had in play.
        self._since = np.zeros(0, np.int64)
        self._phrases: set[tuple[int, str]] = set()  # Seen in play.
        self._showing: set[tuple[int, str]] = set()
        self._lives: list[
            tuple[int, int | None]
        ] = []  # Each value, and the look that first saw it.
        # What has held at every game over so far.
        self._texts: set[tuple[int, str]] | None = None
        self._bytes: dict[int, int] | None = None
        self._last_lives: set[int | None] = set()

    def playing(self, computer: Computer) -> None:
        """A game is under way, from now until `over`."""
        self.under_way, self._memory = True, memory_of(computer)
        if not len(self._seen):
            self._seen = np.zeros((len(self._memory), 32), np.uint8)
        self._since = np.full(len(self._memory), self._looks)
        self._note_seen(np.arange(len(self._memory)), self._memory)
        self._showing = _phrases(computer)
        self._phrases |= self._showing

    def abandon(self) -> None:
        self.under_way, self._lives = False, []

    def _note_seen(self, addresses: NDArray[np.intp], memory: Bytes) -> None:
        values = memory[addresses]
        self._seen[addresses, values >> 3] |= np.uint8(1) << (values & 7)

    def watch(self, computer: Computer, lives: Number | None) -> None:
        """Call about five times a second."""
        if not self.under_way or self._memory is None:
            return
        self._looks += 1
        memory, showing = memory_of(computer), _phrases(computer)
        changed = np.flatnonzero(memory != self._memory)
        self._note_seen(changed, self._memory)
        self._since[changed], self._memory = self._looks, memory
        # A message that flashes goes away too, but is no less the end for that.
        self._phrases |= {one for one in self._showing - showing if not _is_telling(one[1])}
        self._showing = showing
        value = reading.stored_lives(lives, computer) if lives else None
        if not self._lives or self._lives[-1][1] != value:
            self._lives.append((self._looks, value))

    def over(self, computer: Computer, lives: Number | None) -> bool:
        """The game has just ended. False, and nothing is learnt, if none was under way."""
        if not self.under_way:
            return False
        self.watch(computer, lives)
        memory, self.under_way = memory_of(computer), False
        steady = np.flatnonzero(self._since <= self._looks - STEADY_LOOKS)
        new = {int(at): int(memory[at]) for at in steady[~self._was_seen(steady, memory[steady])]}
        self._bytes = new if self._bytes is None else dict(self._bytes.items() & new.items())
        self._texts = self._showing if self._texts is None else self._texts & self._showing
        *earlier, (changed_at, last) = self._lives
        fresh = self._looks - changed_at <= LIVES_LOOKS and last not in (one for _, one in earlier)
        self._last_lives.add(last if fresh and earlier else None)
        self._lives, self.samples = [], self.samples + 1
        return True

    def _was_seen(self, addresses: NDArray[np.intp], values: Bytes) -> NDArray[np.bool_]:
        return np.asarray(self._seen[addresses, values >> 3] >> (values & 7) & 1, bool)

    @property
    def sign(self) -> GameOver | None:
        """One game is enough for plain words, or for the lives. Bytes alone need two."""
        texts = sorted((self._texts or set()) - self._phrases)
        if telling := [one for one in texts if _is_telling(one[1])]:
            return GameOver(text=telling[0][1][:40], row=telling[0][0])
        last = next(iter(self._last_lives), None)
        if len(self._last_lives) == 1 and last is not None and last < 256:
            return GameOver(lives=last)
        if self.samples < 2 or not self._bytes:
            return None
        at, values = np.array(list(self._bytes)), np.array(list(self._bytes.values()), np.uint8)
        at = at[~self._was_seen(at, values)]
        # Flags first: they take few values. Then whatever came last, so that none ends it early.
        variety = np.unpackbits(self._seen[at], axis=1).sum(axis=1)
        at = at[variety == variety.min(initial=256)]
        best = at[np.argsort(-self._since[at], kind="stable")][:BYTES_USED].tolist()
        return (
            GameOver(memory=tuple((one, self._bytes[one]) for one in sorted(best)))
            if best
            else None
        )

    @property
    def state(self) -> State:
        return "found" if self.sign else "nothing" if self.samples > 1 else "more"


def _phrases(computer: Computer) -> set[tuple[int, str]]:
    rows = range(computer.rows)
    return {(row, text) for row in rows for text in _PHRASE.findall(computer.text_row(row))}


def _is_telling(text: str) -> bool:
    return bool(_TELLING.search(text.replace(" ", "")))
