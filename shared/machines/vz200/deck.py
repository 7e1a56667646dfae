"""The VZ200's recorder, with a cassette that someone has brought lying before the saves."""

from collections.abc import Callable

from msgspec import structs

from shared.errors import BadData
from shared.machines.recorder import (
    BROUGHT_BLOCKS_MAX,
    BROUGHT_BYTES_MAX,
    Blocks,
    Recorder,
    RecorderState,
    Save,
)
from shared.machines.vz200 import casfile


def cassette_blocks(cassette: bytes) -> Blocks:
    """Raises BadData."""
    if len(cassette) > BROUGHT_BYTES_MAX:
        raise BadData(f"the cassette is larger than the limit of {BROUGHT_BYTES_MAX:,} bytes")
    if len(blocks := casfile.FORMAT.split(cassette)) > BROUGHT_BLOCKS_MAX:
        raise BadData(f"the cassette has more than {BROUGHT_BLOCKS_MAX:,} blocks")
    return blocks


class Deck(Recorder):
    def __init__(self, earlier_saves: bytes = b"") -> None:
        """Raises BadData."""
        super().__init__(casfile.FORMAT, earlier_saves)
        self._earlier = self._brought
        self._files: list[Save] = []  # Of the cassette.
        self.cassette: Blocks = ()
        self.played = 0  # Of its blocks.

    def put_in(self, cassette: Blocks, played: int) -> None:
        self.played = played
        if cassette is not self.cassette:
            self.cassette, self._files, self.position = cassette, self._format.saves(cassette), None
            self._bring(cassette + self._earlier)

    def ahead(self, suits: Callable[[Save], bool]) -> Save | None:
        """The next such file on the cassette."""
        return next((f for f in self._files if f.blocks.start >= self.played and suits(f)), None)

    def is_on_cassette(self, save: Save) -> bool:
        return save.blocks.start < len(self.cassette)

    def go_to(self, block: int) -> None:
        self.position = block
        if block < len(self.cassette):
            self.played = block + 1

    def check_with(self, cassette: Blocks, state: RecorderState) -> None:
        """As `check` would with that cassette in."""
        self.check(structs.replace(state, position=None))
        count = len(cassette) + len(self._earlier) + len(state.blocks)
        if state.position is not None and state.position >= count:
            raise BadData("the snapshot's place on the recorder's tape is not on that tape")
