"""The rooms whose matches are running, and their secret orders, for after a restart."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from lobby.storage.database import Database
from lobby.storage.disk import DiskWorker
from shared.codec import pack, unpack
from shared.wire.replies import Accepted


class SavedMember(Struct):
    id: int
    name: str
    player: str
    token: bytes


class SavedSeat(Struct):
    person: int | None
    bot: bool
    name: str
    player: str


class SavedRoom(Struct):
    """Kept in the database, whose schema version covers it. New fields need defaults."""

    id: int
    name: str
    lock: bytes
    watchable: bool
    owner: int
    members: list[SavedMember]
    seats: list[SavedSeat]
    planned_seats: int
    banned: list[str]
    fast: bool
    paused: bool
    credits: dict[int, tuple[str, str]]


class SavedRooms:
    def __init__(self, database: Database, disk: DiskWorker) -> None:
        self._database, self._disk = database, disk

    def running(self) -> list[str]:
        return [match for match, _ in self._database.running()]

    def room(self, match: str) -> SavedRoom:
        return unpack(dict(self._database.running())[match], SavedRoom, "its room")

    def orders(self, match: str) -> list[Accepted]:
        return self._database.orders(match)

    def keep(self, match: str, room: SavedRoom) -> None:
        self._disk.do_latest(match, partial(self._database.keep_room, match, pack(room)))

    def keep_order(self, match: str, order: Accepted, then: Callable[[], None]) -> None:
        keep = partial(self._database.keep_order, match, order)
        self._disk.do_latest((match, order.seat), keep, lambda _: then())

    def give_up(self, match: str) -> None:
        """Stop trying to go on with a match. Its replay stays."""
        self._disk.do(partial(self._database.drop_running, match))
