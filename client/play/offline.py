"""A match on this computer alone, paced by the same code as on a server."""

from collections import deque
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from client.play import recordings
from client.play.base import Play
from client.play.journal import Journal
from shared.errors import BadData, Refused, ZedcadeError
from shared.input.orders import Draft
from shared.pacing.clock import CATCH_UP_TICKS_MAX, ClockMatch
from shared.pacing.match import Entropy, fresh_entropy
from shared.pacing.start import match_for
from shared.pacing.turns import TurnMatch
from shared.replay import Header, Record, Replay, Saved
from shared.simulation import OWNER, TICKS_PER_SECOND, ClockSimulation, Recipe, TurnSimulation
from shared.sound import SOUND_TICKS_MAX, Samples
from shared.timeline import Checkpoint, Timeline, playable

REWIND_TICKS = 25  # Between the moments that a clock game can go back to.
REWINDS_KEPT = 240


class OfflinePlay(Play):
    kept = True  # On the disk, to go on with or to watch again.

    def __init__(
        self,
        recipe: Recipe,
        now: float,
        title: str = "",
        names: Sequence[str] = (),
        bots: Sequence[int] = (),
        entropy: Entropy = fresh_entropy,
    ) -> None:
        """`bots` lists the seats that bots play. Raises ZedcadeError for a bad recipe."""
        super().__init__(Timeline(recipe), title, now)
        everyone = range(recipe.seats)
        self.seats = tuple(seat for seat in everyone if seat not in bots)
        unnamed = (f"{'Bot' if seat in bots else 'Player'} {seat + 1}" for seat in everyone)
        self.names = (*names, *list(unnamed)[len(names) :])
        self.owner = True
        self.speed = 1  # Raise it to fast-forward.
        self.touched = False  # A person has played, so it is worth keeping.
        self.discarded = False  # It is not to be offered again.
        self.path: Path | None = None  # The recording that it adds to, if it was continued.
        self.follows: Path | None = None  # One that it was continued from, and cannot add to.
        self._bots = tuple(bots)
        self._entropy = entropy
        self._clock = 0.0  # The match's own time, which fast-forwarding hurries.
        self._owed = 0.5
        self._held = dict.fromkeys(self.seats, 0)
        self._start(paused=False)
        if self.race and self.seats:
            self.race.focus = self.seats[0]

    @property
    def _header(self) -> Header:
        return Header(self.recipe, self.game.engine, self.title, self.names, self._bots)

    def _start(self, paused: bool, records: Sequence[Record] = ()) -> None:
        """Nothing before the timeline's step can be gone back to. `records` led up to it."""
        self.first_tick = self.timeline.tick
        self.journal = Journal(self.timeline, self._header, records)
        self._past: deque[Checkpoint] = deque([self.timeline.checkpoint()], REWINDS_KEPT)
        self._go_on(paused)

    def _go_on(self, paused: bool) -> None:
        """Pace the timeline from wherever it now is."""
        timeline, clock = self.timeline, self._clock
        # On the clock there is no countdown, but a turn's animation is waited for.
        self._match = match_for(timeline, self._entropy, timeline.on_clock, clock)
        for seat in range(self.recipe.seats):
            self._match.hold(seat, "bot" if seat in self._bots else "person", clock)
        self.journal.add(self._match.advance(clock))
        self._match.pause(paused, clock)
        self.drafts, self.frame = {}, None
        self._reset_keys()
        self._note_status()

    def _reset_keys(self) -> None:
        if isinstance(self._match, ClockMatch):
            for seat, bits in self._held.items():
                self._match.reset_keys(seat, bits)

    def _note_status(self) -> None:
        self.status, self._status_at = self._match.status(self._clock), self._now

    def advance(self, now: float) -> list[Samples]:
        elapsed = min(now - self._now, CATCH_UP_TICKS_MAX / TICKS_PER_SECOND) * self.speed
        self._now = now
        self._clock += elapsed
        for seat in self.seats:
            self._match.heard(seat, self._clock)
        if isinstance(self._match, ClockMatch):
            sounds = self._advance_clock(self._match, elapsed)
        else:
            if entries := self._match.advance(self._clock):
                self.journal.add(entries)
                self._begin_turn()
                self._remember_turn()
            sounds = self._animate(self._match.status(self._clock).speed * self.speed)
        self._note_status()
        return sounds

    def _remember_turn(self) -> None:
        """Going back to a turn that is only the bots' would take back nothing."""
        simulation = self.timeline.simulation
        assert isinstance(simulation, TurnSimulation)
        if not self.seats or set(simulation.awaited()) - set(self._bots):
            self._past.append(self.timeline.checkpoint())

    def _advance_clock(self, match: ClockMatch, elapsed: float) -> list[Samples]:
        simulation = self.timeline.simulation
        assert isinstance(simulation, ClockSimulation)
        if match.phase != "running":
            self.journal.add(match.advance(self._clock))
            return []
        sounds = []
        self._owed += elapsed * TICKS_PER_SECOND
        while self._owed >= 1 and match.phase == "running":
            self._owed -= 1
            # Fast-forwarding plays one tick in `speed`, so that the sound keeps up.
            shown = self.timeline.tick % self.speed == 0
            self._step(match, shown)
            if shown:
                sounds.append(simulation.sound())
            if self.timeline.tick % REWIND_TICKS == 0:
                self._past.append(self.timeline.checkpoint())
        self._owed %= 1
        return sounds[-SOUND_TICKS_MAX:]

    def _step(self, match: ClockMatch, shown: bool) -> None:
        self.journal.add(match.step(self._clock, shown))

    def press(self, seat: int, bits: int) -> None:
        if isinstance(self._match, ClockMatch) and bits != self._held[seat]:
            self._held[seat] = bits
            if self._match.phase in ("running", "countdown"):
                self._match.press(seat, 0, bits)
                self.touched = True

    def order(self, seat: int, value: bytes, sealed: bool = False) -> None:
        assert isinstance(self._match, TurnMatch)
        self._match.order(self.timeline.tick + 1, seat, value, sealed)
        self.drafts[seat] = Draft(value, sealed)
        self.touched |= bool(self.seats)
        self._note_status()

    def pause(self, paused: bool) -> None:
        if self._match.phase == "paused":
            self._reset_keys()
        elif paused:
            self.journal.flush()
        self._match.pause(paused, self._clock)
        self._note_status()

    def command(self, kind: str, seat: int = OWNER) -> None:
        self._match.command(kind, seat)

    def insert(self, content: bytes) -> None:
        """Another tape or disk. Raises Refused or BadData."""
        self._match.insert(content)
        self.touched = True

    def rewind(self) -> bool:
        """Go back about half a second, or one turn. False if there is nothing further back."""
        # A moment only just passed is skipped, or a held key would never get beyond it.
        recent = self.timeline.tick - (REWIND_TICKS // 2 if self.timeline.on_clock else 0)
        while len(self._past) > 1 and self._past[-1].tick >= recent:
            self._past.pop()
        if self._past[-1].tick == self.timeline.tick:
            return False
        self.timeline.restore(self._past[-1])
        self.journal.rewound()
        self._go_on(paused=self._match.phase == "paused")
        return True

    def save(self, path: Path) -> None:
        Replay(self._header, [Saved(self.timeline.checkpoint())]).write(path)

    @classmethod
    def load(cls, path: Path, now: float) -> "OfflinePlay":
        """A new game, paused, from a saved game or the last checkpoint of a replay."""
        return cls._at_last_checkpoint(Replay.read(path), path.name, now)

    @classmethod
    def _at_last_checkpoint(cls, replay: Replay, name: str, now: float) -> "OfflinePlay":
        if not replay.checkpoints:
            raise BadData(f"{name} holds no saved moment to go on from")
        header = replay.header
        try:
            play = cls(header.recipe, now, header.title, header.names, header.bots)
            play.timeline.restore(replay.checkpoints[-1])
        except ZedcadeError:
            # A state is good under later rules too. If it does not fit, they are the likely cause.
            playable(header.recipe.game, header.recipe.rules, header.engine)
            raise
        play._start(paused=True)
        return play

    @classmethod
    def resume(cls, path: Path, now: float) -> "OfflinePlay":
        """Go on with an unfinished game, and with its recording."""
        replay, bookmark = Replay.read(path), recordings.bookmark(path)
        play = cls._at_last_checkpoint(replay, path.name, now)
        try:
            with closing(replay.latest()) as latest:
                play.timeline.restore(latest.checkpoint())
        except ZedcadeError:  # Its log is for other rules, so a new recording starts here.
            play.follows = path
        else:
            play.path = path
            play._start(paused=True, records=replay.records)
        play.touched = True
        simulation = play.simulation
        if isinstance(simulation, ClockSimulation):
            play.pause(not simulation.wants_text())  # A prompt waits in any case, as a turn does.
        else:
            play.pause(False)
            for seat, draft in bookmark.drafts.items():
                if bookmark.tick == play.tick and seat in play.awaited:
                    with suppress(Refused):
                        play.order(seat, draft.value, draft.sealed)
        return play
