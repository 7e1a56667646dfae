"""The one event with which every match ends."""

from collections.abc import Sequence
from dataclasses import dataclass

from shared.wire.records import Finished


@dataclass(frozen=True)
class MatchEnded:
    summary: Finished
    credits: Sequence[tuple[str, str]]  # Each seat's name and player id. Empty for a bot or nobody.
    private: bool  # Its replay is for its players alone.
