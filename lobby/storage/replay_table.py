"""Replays in the database, where any server can read them. Each is rows of its bytes, in order."""

from collections.abc import Collection
from itertools import chain

from lobby.storage.database import Database, marks
from lobby.storage.replay_writer import ReplayStore, ReplayWriter
from shared.replay import Header

PARTS_AT_ONCE = 200


class ReplayTable(ReplayStore):
    patience_s = 2.0  # The database can be down while this server is well.

    def __init__(self, database: Database) -> None:
        self._database = database
        # By match and offset. One transaction for all matches costs far less than one for each.
        self._gathered: dict[tuple[str, int], bytes] = {}

    def writer(self, match_id: str, header: Header) -> ReplayWriter:
        return _ReplayRows(self, match_id, header)

    def read(self, match_id: str, bytes_max: int) -> bytes | None:
        query = "SELECT data FROM replay_parts WHERE match = ? AND at < ? ORDER BY at"
        rows = self._database.rows(query, match_id, bytes_max)
        return b"".join(data for (data,) in rows)[:bytes_max] if rows else None

    def write(self, match_id: str, data: bytes) -> None:
        self.flush()
        with self._database.transaction(own_rows=True) as db:
            self.delete(db, match_id)
            db.execute("INSERT INTO replay_parts VALUES (?, 0, ?)", (match_id, data))

    def delete(self, db: Database, match_id: str) -> None:
        db.execute("DELETE FROM replay_parts WHERE match = ?", (match_id,))

    def existing(self, match_ids: Collection[str]) -> set[str]:
        query = f"SELECT match FROM replay_parts WHERE at = 0 AND match IN ({marks(match_ids)})"
        return {row[0] for row in self._database.rows(query, *match_ids)} if match_ids else set()

    def gather(self, match_id: str, at: int, data: bytes) -> None:
        self._gathered[match_id, at] = data

    def flush(self) -> None:
        if not (parts := [(*where, data) for where, data in self._gathered.items() if data]):
            return
        with self._database.transaction(own_rows=True) as db:
            for start in range(0, len(parts), PARTS_AT_ONCE):
                some = parts[start : start + PARTS_AT_ONCE]
                rows = ", ".join(["(?, ?, ?)"] * len(some))
                statement = f"INSERT INTO replay_parts VALUES {rows} ON CONFLICT DO NOTHING"
                db.execute(statement, list(chain(*some)))
        self._gathered.clear()


class _ReplayRows(ReplayWriter):
    _store: ReplayTable

    def append(self, data: bytes, firmly: bool, checkpoint: bool = False) -> None:
        self._store.gather(self._id, self.size, data)
        if firmly:
            self._store.flush()
        self.size += len(data)

    def close(self) -> None:
        self._replace(self._written())  # One row takes far less room than thousands.

    def _written(self) -> bytes:
        self._store.flush()
        return self._store.read(self._id, self.size) or b""

    def _replace(self, data: bytes) -> None:
        self._store.write(self._id, data)
        self.size = len(data)
