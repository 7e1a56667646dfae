"""The `.zcr` file: a recipe and its log. Replays, saved games and desync reports all use it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from msgspec import Struct

from shared import VERSION, files
from shared.codec import unpack
from shared.errors import BadData
from shared.pacing.follower import Follower
from shared.simulation import Outcome, Recipe
from shared.timeline import Checkpoint, Log, Timeline, playable
from shared.wire.framing import LENGTH_BYTES, Frames, frame

MAGIC = b"ZCR\x1a"
FORMAT = 1
HEADER_AT = len(MAGIC) + 2  # After the format's version.
FILE_BYTES_MAX = 256 * 1024 * 1024


class Header(Struct, frozen=True):
    recipe: Recipe
    engine: str
    title: str = ""
    names: tuple[str, ...] = ()
    bots: tuple[int, ...] = ()  # The seats that bots began in.
    version: str = VERSION  # Of the Zedcade that wrote the file.


class Saved(Struct, frozen=True, array_like=True, tag="checkpoint"):
    checkpoint: Checkpoint


class Ending(Struct, frozen=True, array_like=True, tag="ending"):
    outcome: Outcome


Record = Log | Saved | Ending


def opening(header: Header) -> bytes:
    """The start of a file. Records are appended to it with `frame`."""
    return MAGIC + FORMAT.to_bytes(2, "big") + frame(header)


@dataclass
class Replay:
    header: Header
    records: list[Record] = field(default_factory=list)
    size: int = 0  # In the file that it was read from, the bytes up to the last whole record.

    @property
    def checkpoints(self) -> list[Checkpoint]:
        return [record.checkpoint for record in self.records if isinstance(record, Saved)]

    def timeline(self) -> Timeline:
        """A new timeline, at the first step that the file holds."""
        recipe = self.header.recipe
        playable(recipe.game, recipe.rules, self.header.engine)
        timeline = Timeline(recipe)
        if self.records and isinstance(first := self.records[0], Saved):
            timeline.restore(first.checkpoint)
        return timeline

    def latest(self) -> Timeline:
        """A new timeline, at the last step that the file holds."""
        saved = [n for n, record in enumerate(self.records) if isinstance(record, Saved)]
        rest = self.records[max(saved, default=0) :]
        follower = Follower(Replay(self.header, rest).timeline())
        for record in rest:
            if isinstance(record, Log):
                follower.receive(record)
        while follower.behind:
            follower.step()
        if follower.differs_at is not None:
            raise BadData(f"the log does not lead to its own digest at step {follower.differs_at}")
        return follower.timeline

    def write(self, path: Path) -> None:
        files.write(path, opening(self.header) + b"".join(map(frame, self.records)))

    @classmethod
    def read(cls, path: Path) -> "Replay":
        """Raises ZedcadeError. A last record that a crash cut short is dropped."""
        return cls.parse(files.read(path, FILE_BYTES_MAX), path.name)

    @classmethod
    def parse(cls, data: bytes, name: str) -> "Replay":
        replay, records = cls.open(data, name)
        replay.records.extend(records)
        return replay

    @classmethod
    def open(cls, data: bytes, name: str) -> tuple["Replay", Iterator[Record]]:
        """With no records yet: they are read as they are asked for. Both raise ZedcadeError."""
        if not data.startswith(MAGIC):
            raise BadData(f"{name} is not a Zedcade replay or saved game")
        if (found := int.from_bytes(data[len(MAGIC) : HEADER_AT], "big")) > FORMAT:
            raise BadData(
                f"{name} is in format {found}, and this Zedcade reads up to {FORMAT}: upgrade"
            )
        # A power cut can also leave zeros, from the middle of a record on.
        bodies = takewhile(bool, Frames(2**32).feed(data[HEADER_AT:]))
        first = next(bodies, b"")
        header = unpack(first, Header, f"the start of {name}")
        replay = cls(header, size=HEADER_AT + LENGTH_BYTES + len(first))

        def records() -> Iterator[Record]:
            for body in bodies:
                end = replay.size + LENGTH_BYTES + len(body)
                try:
                    record = unpack(body, Record, name)
                except BadData:
                    if any(data[end - 1 :]):
                        raise
                    return
                replay.size = end
                yield record

        return replay, records()
