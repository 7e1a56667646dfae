"""Requests that let others in: invitations, answers to knocks, and pairing codes."""

import time
from functools import partial
from typing import assert_never

from lobby.access import pairing
from lobby.access.admission import Admission
from lobby.people import Connection, People, Person
from lobby.rooms.room import Room
from lobby.rooms.room_service import RoomService
from lobby.storage.folder import Storage
from lobby.storage.invitations import Invitation
from shared.errors import Refused
from shared.wire import replies
from shared.wire import requests as asks
from shared.wire.links import PageLink
from shared.wire.records import Knock


class AccessRequests:
    def __init__(
        self, people: People, rooms: RoomService, admission: Admission, storage: Storage
    ) -> None:
        self.page = "http://localhost/"  # Where friends find the web port.
        self._people, self._rooms, self._admission = people, rooms, admission
        self._storage, self._guests = storage, storage.guests
        self._invitations = storage.invitations
        self._told: dict[Connection, list[Knock]] = {}

    def handle(self, person: Person, request: asks.AccessRequest, now: float) -> None:
        match request:
            case asks.Invite(room_id):
                self._invite(person, room_id)
            case asks.Withdraw(room_id):
                self._check_in_charge(person, room_id)
                self._invitations.withdraw(room_id)
                self._storage.when_stored(partial(self._invite, person, room_id))
            case asks.Admit(knock_id, admitted):
                self._answer(person, knock_id, admitted, now)
            case asks.Pair():
                code = self._admission.pairings.offer(person.player_id, person.name, now)
                link = PageLink(self._page_for(person), pair=code)
                person.send(replies.Pairing(code, pairing.LASTS_S, str(link), link.qr_rows()))
            case _:
                assert_never(request)

    def is_host(self, person: Person) -> bool:
        return bool(person.name) and self._guests.is_host(person.player_id)

    def host_link(self) -> PageLink:
        lock = self._admission.lock
        return PageLink(self.page, self._invitations.current(None, lock).token if lock else "")

    def withdraw_host_link(self) -> None:
        self._invitations.withdraw(None)

    def knocking(self) -> list[Knock]:
        """At the server itself."""
        return self._admission.knocks.waiting(None)

    def let_in(self, knock: Knock, now: float) -> None:
        self._admission.knocks.answer(knock.id, True, now)

    def tell_of_knocks(self) -> None:
        """Tell whoever can answer them, whenever their list changes."""
        knocks = self._admission.knocks.unanswered()
        if not (knocks or self._told):
            return
        before, self._told = self._told, {}
        for person in self._people:
            if connection := person.connection:
                theirs = [knock for knock in knocks if self._in_charge(person, knock.room)]
                if theirs != before.get(connection, []):
                    person.send(replies.Knocks(theirs))
                if theirs:
                    self._told[connection] = theirs

    def _answer(self, person: Person, knock_id: int, admitted: bool, now: float) -> None:
        knocks = self._admission.knocks
        if not (knock := next((k for k in knocks.unanswered() if k.id == knock_id), None)):
            raise Refused("they are no longer waiting")
        self._check_in_charge(person, knock.room)
        knocks.answer(knock_id, admitted, now)
        self.tell_of_knocks()

    def _invite(self, person: Person, room_id: int | None) -> None:
        """Whoever has no token to give gets a plain link, which leads to a knock."""
        room = None if room_id is None else self._room(room_id)
        to_server, to_room = self._server_invitation(person), None
        if room and room.settings.lock and self._in_charge(person, room.id):
            to_room = self._invitations.current(room.id, room.settings.lock)
        tokens = [one.token if one else "" for one in (to_server, to_room)]
        link = PageLink(self._page_for(person), tokens[0], room_id, tokens[1])
        left = [round(one.expires - time.time()) for one in (to_server, to_room) if one]
        seconds = min(left, default=None)
        person.send(replies.Invitation(room_id, str(link), link.address, link.qr_rows(), seconds))

    def _server_invitation(self, person: Person) -> Invitation | None:
        if not (lock := self._admission.lock):
            return None
        if self._in_charge(person, None):
            return self._invitations.current(None, lock)
        return self._invitations.find(None, lock, self._guests.ticket_of(person.player_id))

    def _page_for(self, person: Person) -> str:
        return (person.connection and person.connection.page) or self.page

    def _room(self, room_id: int) -> Room:
        if not (room := self._rooms.get(room_id)):
            raise Refused(f"there is no room {room_id}: it may have closed")
        return room

    def _in_charge(self, person: Person, room_id: int | None) -> bool:
        if room_id is None:
            return self.is_host(person)
        room = self._rooms.get(room_id)
        return room is not None and room.members.owner is person and room.members.owned

    def _check_in_charge(self, person: Person, room_id: int | None) -> None:
        if not self._in_charge(person, room_id):
            who = "the host" if room_id is None else "the room's owner"
            raise Refused(f"only {who} can do that", "owner")
