"""What both computers save and print on: a tape that needs no rewinding, and a printer's paper.

A tape is a row of blocks, each as it lies in the machine's usual tape file. It starts with the
blocks that the recipe brings, and only those recorded since are part of the state.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from shared.errors import BadData
from shared.simulation import Recording

TAPE = "tape"  # The role of a recipe's content.

# Of one match. Eight full lanes of a 128K must fit in a checkpoint.
TAPE_BYTES_MAX, TAPE_BLOCKS_MAX = 256 * 1024, 2048
PRINTOUT_BYTES_MAX = 128 * 1024
# Of what a recipe brings.
BROUGHT_BYTES_MAX, BROUGHT_BLOCKS_MAX = 4 * 1024 * 1024, 4096

Blocks = tuple[bytes, ...]


class Save(NamedTuple):
    """The blocks that one save made. A later save with the same key replaces it."""

    key: Hashable
    blocks: range


class TapeFormat(NamedTuple):
    suffix: str
    split: Callable[[bytes], Blocks]  # Raises BadData.
    is_block: Callable[[bytes], bool]
    saves: Callable[[Blocks], list[Save]]


class RecorderState(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    blocks: Annotated[Blocks, Meta(max_length=TAPE_BLOCKS_MAX)] = ()
    count: Annotated[int, Meta(ge=0, lt=2**48)] = 0
    position: Annotated[int, Meta(ge=0)] | None = None
    tape_full: bool = False
    printout: Annotated[bytes, Meta(max_length=PRINTOUT_BYTES_MAX)] = b""
    paper_out: bool = False


UNUSED = RecorderState()


def _fits(blocks: Blocks) -> bool:
    return len(blocks) <= TAPE_BLOCKS_MAX and sum(map(len, blocks)) <= TAPE_BYTES_MAX


def make_room(format_: TapeFormat, blocks: Blocks) -> Blocks:
    """Leave out saves that later ones replace, oldest first, until the rest fits on a tape."""
    if _fits(blocks):
        return blocks
    saves = format_.saves(blocks)
    left = Counter(save.key for save in saves)
    size, count = sum(map(len, blocks)), len(blocks)
    kept: list[bytes] = []
    for key, span in saves:
        left[key] -= 1
        part = blocks[span.start : span.stop]
        if left[key] and (size > TAPE_BYTES_MAX or count > TAPE_BLOCKS_MAX):
            size, count = size - sum(map(len, part)), count - len(part)
        else:
            kept += part
    return tuple(kept)


def to_bring(format_: TapeFormat, blocks: Blocks) -> bytes:
    """A recipe's tape, from one of any length. The newest saves count."""
    blocks = make_room(format_, blocks)
    size, start = 0, len(blocks)
    for _, span in reversed(format_.saves(blocks)):
        size += sum(map(len, blocks[span.start : span.stop]))
        if size > BROUGHT_BYTES_MAX or len(blocks) - span.start > BROUGHT_BLOCKS_MAX:
            break
        start = span.start
    return b"".join(blocks[start:])


class Recorder:
    def __init__(self, format_: TapeFormat, brought: bytes = b"") -> None:
        """Raises BadData."""
        if len(brought) > BROUGHT_BYTES_MAX:
            raise BadData(f"the tape is larger than the limit of {BROUGHT_BYTES_MAX:,} bytes")
        self._format = format_
        if len(blocks := format_.split(brought)) > BROUGHT_BLOCKS_MAX:
            raise BadData(f"the tape has more than {BROUGHT_BLOCKS_MAX:,} blocks")
        self._saves: list[Save] | None = None
        self._recorded: Blocks = ()
        self._bring(blocks)
        self._count = 0
        self.position: int | None = None  # The block last read, unless one was saved since.
        self._tape_full = self._paper_out = False
        self._printout = b""

    def _bring(self, blocks: Blocks) -> None:
        self._brought: Blocks = blocks
        self._brought_saves = self._format.saves(blocks)
        self._set_recorded(self._recorded)

    @property
    def saves(self) -> list[Save]:
        """Oldest first."""
        if self._saves is None:
            skip = len(self._brought)
            self._saves = self._brought_saves + [
                Save(key, range(span.start + skip, span.stop + skip))
                for key, span in self._format.saves(self._recorded)
            ]
        return self._saves

    def current_saves(self) -> list[Save]:
        """Those that no later one replaces, newest first."""
        newest: dict[Hashable, Save] = {}
        for save in reversed(self.saves):
            newest.setdefault(save.key, save)
        return list(newest.values())

    def next_or_newest(self, saves: Sequence[Save]) -> Save | None:
        """For a load with no name, of saves that suit it, newest first.

        A program in several parts goes on to the part that was saved after the one just loaded.
        """
        if self.position is not None:
            for save in reversed(saves):
                if save.blocks.start > self.position:
                    return save
        return saves[0] if saves else None

    def record(self, block: bytes) -> None:
        blocks = make_room(self._format, (*self._recorded, block))
        self._tape_full = not _fits(blocks)
        self.position = None
        if not self._tape_full:
            self._set_recorded(blocks)
            self._count += 1

    def _set_recorded(self, blocks: Blocks) -> None:
        self._recorded, self._saves = blocks, None
        self.blocks: Blocks = self._brought + blocks

    def print(self, text: str) -> None:
        printed = text.encode()
        self._paper_out |= len(self._printout) + len(printed) > PRINTOUT_BYTES_MAX
        if not self._paper_out:
            self._printout += printed

    def recording(self) -> Recording:
        return Recording(self._recorded, self._count, self._printout)

    def notice(self) -> str:
        if self._tape_full:
            return "The tape is full, so that was not saved: use a name that you have used before"
        return "The printer is out of paper, and prints no more" if self._paper_out else ""

    def state(self) -> RecorderState:
        return RecorderState(
            self._recorded,
            self._count,
            self.position,
            self._tape_full,
            self._printout,
            self._paper_out,
        )

    def check(self, state: RecorderState) -> None:
        blocks, position = state.blocks, state.position
        if blocks != self._recorded and not (
            _fits(blocks) and all(map(self._format.is_block, blocks))
        ):
            raise BadData("the snapshot's tape is malformed")
        if state.count < len(blocks) or (
            position is not None and position >= len(self._brought) + len(blocks)
        ):
            raise BadData("the snapshot's place on the recorder's tape is not on that tape")
        if not self._printout.startswith(state.printout):
            text = state.printout.decode(errors="replace")
            if text.encode() != state.printout or not text.replace("\n", "").isprintable():
                raise BadData("the snapshot's printout is not plain text")

    def restore(self, state: RecorderState) -> None:
        """It must have passed `check`."""
        if state.blocks != self._recorded:
            self._set_recorded(state.blocks)
        self._count, self.position, self._printout = state.count, state.position, state.printout
        self._tape_full, self._paper_out = state.tape_full, state.paper_out
