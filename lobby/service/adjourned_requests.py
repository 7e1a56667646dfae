"""Requests about adjourned matches."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import assert_never

from msgspec import structs

from lobby.people import Person
from lobby.rooms.recovery import resume
from lobby.rooms.room import Room
from lobby.rooms.room_service import RoomService
from lobby.service.directory import Directory
from lobby.service.moves import Moves
from lobby.service.pending import PendingRequests
from lobby.service.room_requests import RoomRequests
from lobby.storage.adjourned import AdjournedMatches, Opened
from shared.errors import Refused
from shared.wire import replies
from shared.wire import requests as asks
from shared.wire.records import Adjourned


class AdjournedRequests:
    def __init__(
        self,
        adjourned: AdjournedMatches,
        rooms: RoomService,
        room_requests: RoomRequests,
        pending: PendingRequests,
        directory: Directory,
        moves: Moves,
    ) -> None:
        self._adjourned, self._rooms = adjourned, rooms
        self._room_requests, self._pending = room_requests, pending
        self._directory, self._moves = directory, moves
        self._opening: Counter[str] = Counter()  # Matches whose replays are being read.

    def handle(self, person: Person, request: asks.AdjournedRequest, now: float) -> None:
        match request:
            case asks.ListAdjourned():
                self._list(person, request)
            case asks.Resume(match_id) if room := self._rooms.playing(match_id):
                self._take_seat(person, room, now)
            case asks.Resume():
                self._open(person, request)
            case asks.Discard(match_id):
                if self._rooms.playing(match_id) or match_id in self._opening:
                    raise Refused("that match is being played")
                self._adjourned.discard(match_id, person.player_id)
                self._list(person, request)
            case _:
                assert_never(request)

    def _list(self, person: Person, request: asks.Request) -> None:
        def send(matches: list[Adjourned]) -> None:
            rooms = ((one, self._rooms.playing(one.id)) for one in matches)
            listed = [
                structs.replace(one, room=room.id if room else self._elsewhere(one.room))
                for one, room in rooms
                if not (room and person in room.members)
            ]
            person.send(replies.AdjournedMatches(listed))

        self._adjourned.of_player(person.player_id, *self._pending.begin(person, request, send))

    def _elsewhere(self, room_id: int | None) -> int | None:
        there = room_id and not self._rooms.get(room_id) and self._directory.server_of(room_id)
        return room_id if there else None

    def _open(self, person: Person, request: asks.Resume) -> None:
        done, failed = self._pending.begin(person, request, partial(self._opened, person, request))
        self._opening[request.match] += 1

        def finish(call: Callable[..., None], *result: object) -> None:
            self._opening -= Counter([request.match])
            call(*result)
            if not (request.match in self._opening or self._rooms.playing(request.match)):
                self._adjourned.release(request.match)

        self._adjourned.open(
            request.match, person.player_id, partial(finish, done), partial(finish, failed)
        )

    def _opened(self, person: Person, request: asks.Resume, found: Opened) -> None:
        now = self._pending.now
        if isinstance(found, int):
            self._moves.serve(person, request, lambda: found, lambda now: None, now)
        elif person.connection:
            # Two of its players may have asked at once.
            room = self._rooms.playing(found[0].id) or resume(self._rooms, person, *found, now)
            self._take_seat(person, room, now)

    def _take_seat(self, person: Person, room: Room, now: float) -> None:
        if room.seating.awaiting(person, now) is None:
            raise Refused("that match has no seat waiting for you")
        self._room_requests.handle(person, asks.Join(room.id), now)
