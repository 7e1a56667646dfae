"""Every open room and its match, stored as it changes, for after a restart."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from lobby.storage import content, unfinished
from lobby.storage.database import Database
from lobby.storage.disk import DiskWorker, Job
from lobby.storage.saved import SavedMatch, SavedRoom
from shared.codec import pack, unpack
from shared.errors import Refused

# Room numbers are stored this far ahead, so that none is used twice even after a crash.
NUMBERS_AHEAD = 100


class RoomState(NamedTuple):
    room: SavedRoom
    match: SavedMatch | None
    content: content.Content


class SavedRooms:
    def __init__(self, database: Database, disk: DiskWorker) -> None:
        self._database, self._disk = database, disk
        self._last_number: int = database.rows("SELECT last FROM room_numbers")[0][0]
        self._numbers_stored = self._last_number
        self._changed: set[int] = set()
        self._waiting: list[Job] = []
        self._writing = False

    def open(self) -> list[int]:
        """The stored rooms. Call it at the start, before anything is given to the disk worker."""
        self._numbers_stored = self._last_number + NUMBERS_AHEAD
        self._database.change("UPDATE room_numbers SET last = ?", self._numbers_stored)
        return [row[0] for row in self._database.rows("SELECT id FROM rooms ORDER BY id")]

    def read(self, room_id: int) -> RoomState:
        """Likewise. Raises ZedcadeError."""
        ((data,),) = self._database.rows("SELECT room FROM rooms WHERE id = ?", room_id)
        room = unpack(data, SavedRoom, "the stored room")
        rows = self._database.rows("SELECT state FROM unfinished WHERE room = ?", room_id)
        match = unpack(rows[0][0], SavedMatch, "the stored match") if rows else None
        return RoomState(room, match, content.stored(self._database, room.setup.files))

    def next_number(self) -> int:
        if self._last_number >= self._numbers_stored:
            raise Refused("the server cannot save another room just now", "full")
        self._last_number += 1
        return self._last_number

    def changed(self, room_id: int, then: Job | None = None) -> None:
        """`then` is called once the change, and every write asked for so far, is stored."""
        self._changed.add(room_id)
        if then:
            self._waiting.append(then)

    def flush(self, state_of: Callable[[int], RoomState | None], last: bool = False) -> None:
        """Store all changes as one. While that is under way, the next are gathered."""
        if not last and (self._writing or not self._changed):
            return
        states = {room_id: state_of(room_id) for room_id in self._changed}
        numbers = self._last_number + (0 if last else NUMBERS_AHEAD)
        written = partial(self._written, numbers, self._waiting)
        self._changed, self._waiting, self._writing = set(), [], True
        self._disk.write(partial(self._write, states, numbers), written)

    def _write(self, states: dict[int, RoomState | None], numbers: int) -> None:
        with self._database.transaction() as db:
            db.execute("UPDATE room_numbers SET last = ?1 WHERE last != ?1", (numbers,))
            for room_id, state in states.items():
                if not state:
                    db.execute("DELETE FROM rooms WHERE id = ?", (room_id,))
                    content.use(db, room_id, {}, {})
                    continue
                db.execute(
                    "INSERT OR REPLACE INTO rooms VALUES (?, ?)", (room_id, pack(state.room))
                )
                content.use(db, room_id, state.room.setup.files, state.content)
                if state.match:
                    unfinished.keep(db, state.match, room_id, state.content)

    def _written(self, numbers: int, waiting: list[Job]) -> None:
        self._numbers_stored, self._writing = numbers, False
        for then in waiting:
            then()
