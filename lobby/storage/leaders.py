"""The leaderboards, in memory. Only one that has changed is read again."""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from msgspec import structs

from lobby.storage.boards import BOARD_ROWS, TOP, program_key
from lobby.storage.changes import Changes, note
from lobby.storage.database import Database
from lobby.storage.disk import Job
from lobby.storage.variants import Variant
from shared import catalogue
from shared.bot_names import ranked_as
from shared.game import Game
from shared.wire.records import Board, Leader

MEASURES = {"highest": "High score", "lowest": "Lowest score", "fastest": "Fewest seconds"}

_KIND = "board"
_RATINGS = ""  # In place of a variant.


class _Table(NamedTuple):
    board: Board  # With players' ids for their names, which may change.
    latest: float


def changed(db: Database, game: str, variant_key: str = _RATINGS) -> None:
    note(db, _KIND, f"{game} {variant_key}")


class Leaderboards:
    def __init__(self, changes: Changes, name_of: Callable[[str], str]) -> None:
        self._database, self._name_of = changes.database, name_of
        self._tables: dict[str, _Table] = {}
        self._named: list[Board] | None = None
        changes.follow(_KIND, self._read)

    def renamed(self) -> None:
        self._named = None

    def all(self) -> list[Board]:
        """By game, and within a game its ratings and then the table that changed last."""
        if self._named is None:
            order = {game.id: number for number, game in enumerate(catalogue.GAMES)}
            tables = sorted(self._tables.values(), key=lambda it: (order[it[0].game], -it.latest))
            self._named = [self._with_names(table.board) for table in tables]
        return self._named

    def _with_names(self, board: Board) -> Board:
        leaders = (structs.replace(one, name=self._name_of(one.name)) for one in board.leaders)
        return structs.replace(board, leaders=tuple(one for one in leaders if one.name))

    def _read(self, keys: Collection[str] | None) -> Job:
        games = {game.id: game for game in catalogue.GAMES}
        if keys is None:
            stored = self._database.rows("SELECT DISTINCT game, variant FROM bests")
            keys = [*(f"{one} {_RATINGS}" for one in games), *map(" ".join, stored)]
        tables = {}
        for key in sorted(keys):
            game, _, variant = key.partition(" ")
            if game in games:
                table = self._scores(games[game], variant) if variant else self._rated(games[game])
                if table.board.leaders:
                    tables[key] = table
        return partial(self._hold, tables)

    def _hold(self, tables: dict[str, _Table]) -> None:
        self._tables |= tables
        self._named = None

    def _rated(self, game: Game) -> _Table:
        rows = self._database.rows(
            "SELECT player, rating, played FROM ratings WHERE game = ? "
            f"ORDER BY rating DESC, at LIMIT {BOARD_ROWS}",
            game.id,
        )
        leaders = (Leader(one, round(rating), f"{played} played") for one, rating, played in rows)
        return _Table(Board(game.id, game.title, "Rating", tuple(leaders)), float("inf"))

    def _scores(self, game: Game, key: str) -> _Table:
        db, variant = self._database, Variant.parse(key)
        best = db.rows(f"SELECT player, points, note, match, at {TOP}", game.id, key)
        leaders = tuple(
            Leader(player, points, remark, *self._open_run(player, match))
            for player, points, remark, match, _ in best
        )
        title, measure = variant.title or game.title, MEASURES[variant.goal.wins]
        program = program_key(variant.content.get("program", ""))
        board = Board(game.id, title, measure, leaders, variant.described(game), program)
        return _Table(board, max((row[4] for row in best), default=0))

    def _open_run(self, player_id: str, match_id: str) -> tuple[str, int]:
        """The match and seat behind a row, unless its room was private."""
        rows = self._database.rows(
            "SELECT player, name, seat FROM results JOIN matches ON id = match "
            "WHERE match = ? AND locked = 0 ORDER BY place, points DESC",
            match_id,
        )
        seats = [seat for player, name, seat in rows if ranked_as(player, name) == player_id]
        return (match_id, seats[0]) if seats else ("", 0)
