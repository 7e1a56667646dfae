"""What of a match belongs on the player's disk: an offline game, a program typed online, a tape."""

from abc import ABC, abstractmethod
from pathlib import Path

from msgspec import structs

from client import tapes
from client.play.base import Play
from client.play.journal import Change
from client.play.offline import OfflinePlay
from client.play.online import OnlinePlay
from client.play.recordings import Bookmark, RecordingFile
from shared.machines.spectrum.tapfile import HEADER, shape
from shared.race import lane_recipe, own_part
from shared.replay import Header, Saved, opening
from shared.simulation import TICKS_PER_SECOND, ClockSimulation
from shared.timeline import Timeline
from shared.wire.framing import frame

TYPED_EVERY_TICKS = 3 * TICKS_PER_SECOND


class Keeper(ABC):
    """`collect` and `write` are never called at the same time."""

    what = ""  # As a message names it.

    @abstractmethod
    def collect(self, leaving: bool) -> None:
        """On the match's thread: note what is new, without touching the disk."""

    @abstractmethod
    def write(self) -> list[str]:
        """On any thread. Gives news for the player. After a ZedcadeError, call it again."""

    def close(self) -> None:  # noqa: B027
        """After the last `collect`."""


class GameKeeper(Keeper):
    """Records an offline game, from when it is first touched."""

    what = "your game"

    def __init__(self, play: OfflinePlay) -> None:
        self._play = play
        self._file = RecordingFile(play.game.id, play.path, play.follows)

    def collect(self, leaving: bool) -> None:
        play = self._play
        over = play.timeline.outcome() is not None
        if play.touched or (over and play.tick > play.first_tick):
            if leaving:
                play.journal.checkpoint()
            wanted = play.touched and not (over or play.discarded)
            bookmark = Bookmark.of(play.tick, play.drafts) if wanted else None
            self._file.update(play.journal.take_change(), bookmark)

    def write(self) -> list[str]:
        self._file.write()
        return []


class TypedKeeper(Keeper):
    """Keeps a room's machine as an offline game, for a player who has typed at it."""

    what = "your program"

    def __init__(self, play: Play) -> None:
        self._play = play
        self._file = RecordingFile(play.game.id)
        self._alone: Timeline | None = None
        self._seat: int | None = None
        self._news: list[str] = []

    def collect(self, leaving: bool) -> None:
        play, alone = self._play, self._alone
        if not play.typed:
            return
        due = leaving or not alone or abs(play.tick - alone.tick) >= TYPED_EVERY_TICKS
        if play.seats:
            self._seat = play.seats[0]
            if due or (alone and play.status.phase != "running" and play.tick > alone.tick):
                self._copy(self._seat)
        elif self._seat is not None:  # What the seat's next player does is not ours to keep.
            self._copy(self._seat)
            self._seat = None
        if leaving and self._alone:
            self._news = ["What you typed is kept: choose Continue on the title screen."]

    def _copy(self, seat: int) -> None:
        play, machine = self._play, self._play.simulation  # With keys that are still on their way.
        assert isinstance(machine, ClockSimulation)
        if not self._alone:
            self._alone = Timeline(structs.replace(lane_recipe(play.recipe), mode="shared"))
        alone = self._alone
        alone.simulation.restore(own_part(machine, seat)[0].snapshot())
        alone.tick = play.tick
        header = Header(alone.recipe, play.game.engine, play.title, play.names[seat : seat + 1])
        data = opening(header) + frame(Saved(alone.checkpoint()))
        self._file.update(Change(0, data), Bookmark.of(0, {}))

    def write(self) -> list[str]:
        self._file.write()
        news, self._news = self._news, []
        return news

    def close(self) -> None:
        if self._alone:
            self._alone.close()


class TapeKeeper(Keeper):
    """Keeps what a machine saves and prints, for whoever has a seat at it."""

    what = "the tape, disk or printout"

    def __init__(self, play: Play) -> None:
        self._play = play
        self._tape = tapes.Keeper(play.recipe, play.title)
        self._machine = play.timeline.simulation
        self._printed_to: Path | None = None

    def collect(self, leaving: bool) -> None:
        play = self._play
        astray = isinstance(play, OnlinePlay) and play.follower.differs_at is not None
        if not play.seats or astray:
            return
        # A Spectrum pauses between a header and its data, and has saved nothing until then.
        last = self._machine.recording(play.seats[0]).blocks[-1:]
        if leaving or play.game.id != "spectrum" or [*map(shape, last)] != [HEADER]:
            self._tape.collect(self._machine, play.seats[0])

    def write(self) -> list[str]:
        news = []
        for path in self._tape.write():
            if path.suffix != ".txt":
                news.append(f"Saved to {path}")
            elif path != self._printed_to:  # A printer may run for minutes.
                self._printed_to = path
                news.append(f"Printing to {path}")
        return news


def keepers_of(play: Play) -> list[Keeper]:
    """For a match that is being played or watched, and not replayed."""
    machine = play.game.id in tapes.FORMATS
    if isinstance(play, OfflinePlay):
        return [TapeKeeper(play), GameKeeper(play)] if machine else [GameKeeper(play)]
    return [TapeKeeper(play), TypedKeeper(play)] if machine else []
