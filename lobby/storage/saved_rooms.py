"""Every open room and its match, stored as it changes, for after a restart."""

import time
from functools import partial
from typing import NamedTuple, Protocol

from lobby.storage import content, unfinished
from lobby.storage.database import ORPHANED, Database
from lobby.storage.disk import DiskWorker, Job
from lobby.storage.numbers import Numbers
from lobby.storage.saved import SavedMatch, SavedRoom
from shared.codec import pack, unpack

GATHER_S = 0.25  # Between writes that nobody is held up by. Each waits for the drive.


class RoomState(NamedTuple):
    room: SavedRoom
    match: SavedMatch | None
    content: content.Content


class OpenRooms(Protocol):
    def state_of(self, room_id: int) -> RoomState | None: ...

    def match_of(self, room_id: int) -> SavedMatch | None: ...


class SavedRooms:
    def __init__(self, database: Database, disk: DiskWorker) -> None:
        self._database, self._disk = database, disk
        self.numbers = Numbers(database, disk, "room")
        self._changed: set[int] = set()
        self._changed_matches: set[int] = set()  # By room.
        self._waiting: list[Job] = []
        self._writing = self._urgent = False
        self._gather_until = float("-inf")

    def all(self) -> list[int]:
        """At the start, before anything is given to the disk worker."""
        return [row[0] for row in self._database.rows("SELECT id FROM rooms ORDER BY id")]

    def read(self, room_id: int) -> RoomState:
        """Likewise, or on the disk worker's thread. Raises ZedcadeError."""
        db = self._database
        ((data,),) = db.rows("SELECT room FROM rooms WHERE id = ?", room_id)
        room = unpack(data, SavedRoom, "the stored room")
        query = f"SELECT state FROM unfinished WHERE room = ? AND (server = ? OR {ORPHANED})"
        rows = db.rows(query, room_id, db.server)
        match = unpack(rows[0][0], SavedMatch, "the stored match") if rows else None
        return RoomState(room, match, content.stored(db, room.setup.files))

    def changed(self, room_id: int) -> None:
        self._changed.add(room_id)
        self._urgent = True

    def match_changed(self, room_id: int, then: Job, urgent: bool = True) -> None:
        """Its orders or credits have. `then` is called once they and all before are stored."""
        self._changed_matches.add(room_id)
        self._urgent |= urgent
        self._waiting.append(then)

    def advance(self, rooms: OpenRooms, now: float) -> None:
        """While some changes are being stored, the next are gathered."""
        if (self._urgent or (self._waiting and now >= self._gather_until)) and not self._writing:
            self._gather_until = now + GATHER_S
            self.flush(rooms)

    def flush(self, rooms: OpenRooms) -> None:
        """Store all changes as one."""
        states = {room_id: rooms.state_of(room_id) for room_id in self._changed}
        matches = [rooms.match_of(one) for one in self._changed_matches - self._changed]
        written = partial(self._written, self._waiting)
        self._changed, self._changed_matches, self._waiting = set(), set(), []
        self._writing, self._urgent = True, False
        self._disk.write(partial(self._write, states, matches), written)

    def _write(self, states: dict[int, RoomState | None], matches: list[SavedMatch | None]) -> None:
        with self._database.transaction(own_rows=True) as db:
            for match in filter(None, matches):
                unfinished.keep_state(db, match, time.time())
            for room_id, state in states.items():
                if not state:
                    db.execute("DELETE FROM rooms WHERE id = ?", (room_id,))
                    content.use(db, f"room {room_id}", {}, {})
                    continue
                row = {"room": pack(state.room), "tournament": state.room.settings.tournament}
                db.put("rooms", "id", id=room_id, server=db.server, **row)
                content.use(db, f"room {room_id}", state.room.setup.files, state.content)
                if state.match:
                    unfinished.keep(db, state.match, room_id, state.content, time.time())

    def _written(self, waiting: list[Job]) -> None:
        self._writing = False
        for then in waiting:
            then()
