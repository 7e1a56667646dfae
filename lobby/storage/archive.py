"""Results, the leaderboards and past matches. It answers from memory."""

from collections.abc import Callable
from functools import partial

from lobby.results import MatchEnded
from lobby.storage.database import Database, Listed
from lobby.storage.disk import DiskWorker
from lobby.storage.replays import Replays
from shared import files
from shared.errors import Refused, ZedcadeError
from shared.wire.records import LOAN_BYTES_MAX, Board, File, Finished


class Archive:
    def __init__(self, database: Database, replays: Replays, disk: DiskWorker) -> None:
        self.boards: list[Board] = []
        self._database, self._replays, self._disk = database, replays, disk
        self._history: list[Listed] = []

    def record(self, ended: MatchEnded) -> None:
        self._replays.finished(ended.summary.id)
        self._disk.owe(partial(self._database.record, ended))
        self.settle()

    def settle(self) -> None:
        """Write whatever the disk refused, prune the replays, and read the lists anew."""
        self._disk.do(partial(self._settle, self._replays.running()), self._show)

    def _settle(self, running: frozenset[str]) -> tuple[list[Board], list[Listed]]:
        try:
            self._disk.pay()
        finally:
            kept = self._replays.prune(running)
        history = [listed for listed in self._database.history() if listed.summary.id in kept]
        return self._database.boards(), history

    def _show(self, lists: tuple[list[Board], list[Listed]] | None) -> None:
        if lists:
            self.boards, self._history = lists

    def finished(self, player_id: str) -> list[Finished]:
        """The matches whose replays a player may have. A locked room's are for its players."""
        return [one.summary for one in self._history if player_id in (one.only_for or {player_id})]

    def read_replay(
        self, match: str, player_id: str, then: Callable[[tuple[File, bytes] | None], None]
    ) -> None:
        if not any(summary.id == match for summary in self.finished(player_id)):
            raise Refused("the server has no such replay")

        def read() -> tuple[File, bytes] | None:
            try:
                data = files.read(self._replays.path(match), LOAN_BYTES_MAX)
            except ZedcadeError:
                return None
            return File.of(data), data

        self._disk.do(read, then)
