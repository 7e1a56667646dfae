"""Finding what marks the end of a game: something that holds then, and never did in play."""

import re

import numpy as np
from numpy.typing import NDArray

from shared.profiles import reading
from shared.profiles.computer import Computer
from shared.profiles.profile import GameOver, Number, Profile
from shared.teaching.finder import State
from shared.teaching.search import Bytes, memory_of

STEADY_LOOKS = 3
PLAYED_LOOKS = 15
BYTES_USED = 4
LIVES_LOOKS = 50  # The lives must have changed as lately as this, or the last is still in play.

_PHRASE = re.compile(r"[A-Z]+(?: {1,2}[A-Z]+)*")
_TELLING = re.compile(r"OVER|AGAIN|ANOTHERG|THEEND|FINALSCORE|YOUSCORED|YOURSCORE|YOULOSE")


class _Game:
    """What one game has shown. It counts only once its end is marked, since that may be missed."""

    def __init__(self, computer: Computer, scored: bool) -> None:
        self.looks, self.memory = 0, memory_of(computer)
        self.seen = np.zeros((len(self.memory), 32), np.uint8)  # A bit for each value of a byte.
        self.since = np.zeros(len(self.memory), np.int64)  # The look at which it last changed.
        self._note_seen(np.arange(len(self.memory)))
        self.showing = _phrases(computer)
        self.phrases = set(self.showing)  # Seen in play.
        self.scored_at = 0 if scored else None
        self._lives: list[tuple[int, int | None]] = []  # A look, and the value that it first saw.

    def _note_seen(self, addresses: NDArray[np.intp]) -> None:
        values = self.memory[addresses]
        self.seen[addresses, values >> 3] |= np.uint8(1) << (values & 7)

    def look(self, computer: Computer, lives: Number | None, scored: bool) -> None:
        self.looks += 1
        memory, showing = memory_of(computer), _phrases(computer)
        changed = np.flatnonzero(memory != self.memory)
        self._note_seen(changed)
        self.since[changed], self.memory = self.looks, memory
        # A message that flashes goes away too, but is no less the end for that.
        self.phrases |= {one for one in self.showing - showing if not _is_telling(one[1])}
        if scored:
            self.phrases, self.scored_at = self.phrases | self.showing, self.looks
        self.showing = showing
        value = reading.stored_lives(lives, computer) if lives else None
        if not self._lives or self._lives[-1][1] != value:
            self._lives.append((self.looks, value))

    def last_lives(self, computer: Computer, lives: Number | None) -> int | None:
        """What they hold, if they ran out at the end. Some games stop counting at the last."""
        *earlier, (changed_at, last) = self._lives
        before = [one for _, one in earlier if one is not None]
        out = lives and reading.read(lives, computer) in (0, 255, None)
        played_on = (self.scored_at or 0) > changed_at + STEADY_LOOKS
        lately = self.looks - changed_at <= LIVES_LOOKS and not played_on
        return last if out and lately and before and last not in before else None


class EndFinder:
    def __init__(self) -> None:
        self.samples = 0
        self._game: _Game | None = None
        self._score: int | None = None
        self._cleared = False
        # Of the games whose ends were marked.
        self._seen = np.zeros((0, 32), np.uint8)
        self._since = np.zeros(0, np.int64)
        self._phrases: set[tuple[int, str]] = set()
        # What has held at every game over so far.
        self._texts: set[tuple[int, str]] | None = None
        self._bytes: dict[int, int] | None = None
        self._last_lives: set[int | None] = set()

    @property
    def under_way(self) -> bool:
        return self._game is not None

    def playing(self, computer: Computer) -> None:
        """A game is under way, from now until `over`."""
        if not self._game or self._cleared:
            self._game, self._cleared = _Game(computer, scored=False), False
        elif self._game.scored_at is None:  # A second sample shows that it is being played.
            self._game.scored_at = 0

    def abandon(self) -> None:
        self._game = self._score = None

    def watch(self, computer: Computer, profile: Profile) -> None:
        """Call about five times a second. A score that rises from 0 is a new game."""
        was, score = self._score, reading.read(profile.score, computer) if profile.score else None
        self._score = was if score is None else score
        scored = was is not None and score is not None and score > was
        fell = was is not None and score is not None and score < was
        self._cleared |= fell and (score == 0 or not self._game)  # It may be 0 only for a moment.
        if scored and self._cleared:
            self._game, self._cleared = _Game(computer, scored), False
        elif self._game:
            self._game.look(computer, profile.lives, scored)

    def over(self, computer: Computer, profile: Profile) -> bool:
        """The game has just ended. False, and nothing is learnt, if none was under way."""
        if not (game := self._game):
            return False
        game.look(computer, profile.lives, scored=False)
        self._game = None
        if game.scored_at is None and game.looks < PLAYED_LOOKS and game.phrases >= game.showing:
            return True  # The score was typed at the very end, as some games show it only then.
        self._seen = game.seen | self._seen if len(self._seen) else game.seen
        self._since, self._phrases = game.since, self._phrases | game.phrases
        memory, steady = game.memory, np.flatnonzero(game.since <= game.looks - STEADY_LOOKS)
        steady = steady[~self._was_seen(steady, memory[steady])]
        # Not what changed with the score, if it can be helped: two games may end on the same one.
        later = steady[game.since[steady] > (game.scored_at or 0)]
        new = {int(at): int(memory[at]) for at in (later if len(later) else steady)}
        self._bytes = new if self._bytes is None else dict(self._bytes.items() & new.items())
        self._texts = game.showing if self._texts is None else self._texts & game.showing
        self._last_lives.add(game.last_lives(computer, profile.lives))
        self.samples += 1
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
