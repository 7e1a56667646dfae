"""Beat this: a race against the ghost of a past run."""

from functools import partial

from lobby.people import Person
from lobby.rooms.room_service import RoomService
from lobby.service.pending import PendingRequests
from lobby.service.room_requests import RoomRequests
from lobby.service.transfers import ContentTransfers
from lobby.storage.archive import Archive, Challenge
from shared.simulation import SEATS_MAX
from shared.wire import requests as asks
from shared.wire.records import Setup

SEATS = 4  # With the ghost's. Those that stay free are dropped at the start.


class Challenges:
    def __init__(
        self,
        archive: Archive,
        rooms: RoomService,
        room_requests: RoomRequests,
        transfers: ContentTransfers,
        pending: PendingRequests,
    ) -> None:
        self._archive, self._rooms, self._room_requests = archive, rooms, room_requests
        self._transfers, self._pending = transfers, pending

    def handle(self, person: Person, request: asks.Beat, now: float) -> None:
        found = self._pending.begin(person, request, partial(self._set_up, person))
        self._archive.read_challenge(request.match, request.seat, person.player_id, *found)

    def _set_up(self, person: Person, found: Challenge) -> None:
        """In their own room if that is between matches and as private as the run, or a new one."""
        if not person.connection:
            return
        (recipe, title, private), room = found, self._rooms.room_of(person)
        files = {role: self._transfers.hold(data) for role, data in recipe.content.items()}
        own = room if room and room.members.owner is person and not room.series.match else None
        if own and private and not own.settings.private:
            own = None
        seats = min(SEATS_MAX, max(SEATS, len(own.members) + 1 if own else 0))
        setup = Setup(recipe.game, "race", seats, recipe.options, files, title)
        request = asks.Configure(setup) if own else asks.Create(setup, locked=private)
        self._room_requests.handle(person, request, self._pending.now)
