"""Browsing the host's library as a shelf, and adding to it."""

from functools import partial

from msgspec import structs

from lobby.people import Person
from lobby.programs.jobs import Answer, Describe, Described
from lobby.programs.sandbox import Sandbox
from lobby.rooms.room_service import RoomService
from lobby.service.pending import PendingRequests
from lobby.storage.boards import program_key
from lobby.storage.folder import Storage
from lobby.storage.library import Library
from shared.errors import Refused
from shared.profiles.profile import profile_of
from shared.wire.records import File
from shared.wire.shelf import (
    AskProfile,
    Item,
    Search,
    Seen,
    Shelf,
    ShelfProfile,
    ShelfRequest,
    Shelved,
)


class ShelfRequests:
    def __init__(
        self,
        library: Library,
        sandbox: Sandbox,
        rooms: RoomService,
        storage: Storage,
        pending: PendingRequests,
    ) -> None:
        self._library, self._sandbox, self._rooms = library, sandbox, rooms
        self._storage, self._pending = storage, pending
        self._unseen: dict[Person, list[str]] = {}  # Of the page that each has open.
        self._looking = False

    def handle(self, person: Person, request: ShelfRequest, now: float) -> None:
        answer = partial(self._pending.begin, person, request)
        if isinstance(request, Search):
            self._library.search(request, now, *answer(partial(self._show, person)))
            return
        if isinstance(request, AskProfile):
            self._library.search(
                Search(count=1), now, *answer(partial(self._lend, person, request))
            )
            return
        if not self._storage.guests.is_host(person.player_id):
            raise Refused("only the host can add to the shelf", "owner")
        room = self._rooms.get(request.room)
        if not (room and "program" in room.series.setup.recipe.content):
            raise Refused("that room has no program")
        setup = room.series.setup
        kept = answer(lambda name: person.send(Shelved(name)))
        self._library.keep(setup.recipe, setup.title, profile_of(setup.recipe), *kept)

    def _lend(self, person: Person, request: AskProfile, _: Shelf) -> None:
        """After a search, since that waits until the folder has been read."""
        if profile := self._library.profile(request.program):
            person.send(ShelfProfile(profile.written()))

    def _show(self, person: Person, shelf: Shelf) -> None:
        self._unseen[person] = [item.name for item in shelf.items if not item.seen]
        person.send(structs.replace(shelf, items=list(map(self._completed, shelf.items))))

    def _completed(self, item: Item) -> Item:
        if profile := self._library.profile(item.program):
            title, players = profile.title or item.title, max(1, len(profile.player))
            keys, game = profile.keys_of(0), profile.machine
            item = structs.replace(
                item, title=title, game=game, scored=True, players=players, keys=keys
            )
        key = program_key(item.program)
        boards = self._storage.leaders.all() if key else ()
        if board := next((one for one in boards if one.program == key), None):
            item = structs.replace(item, measure=board.measure, record=board.leaders[0])
        return item

    def advance(self, now: float) -> None:
        """One file at a time, and for each person in turn, so that nobody waits long."""
        if self._looking or not self._unseen:
            return
        person = next(iter(self._unseen))
        if (names := self._unseen.pop(person)) and person.connection:
            self._unseen[person], self._looking = names, True
            failed = partial(self._failed, names[0])
            self._library.read(names[0], now, partial(self._describe, names[0]), failed)

    def _describe(self, name: str, found: tuple[File, bytes]) -> None:
        self._sandbox.run(Describe(found[1], name), self._described, partial(self._failed, name))

    def _described(self, answer: Answer) -> None:
        assert isinstance(answer, Described)
        self._library.note(answer.item)
        self._tell(answer.item)

    def _failed(self, name: str, why: str) -> None:
        """It is not remembered, since the server may only have been busy."""
        self._tell(Item(name, name.rpartition("/")[2], seen=True, fault=why))

    def _tell(self, item: Item) -> None:
        self._looking = False
        for person, names in self._unseen.items():
            if item.name in names:
                names.remove(item.name)
                person.send(Seen(self._completed(item)))
