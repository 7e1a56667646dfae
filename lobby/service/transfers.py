"""Content coming in for rooms and going out to their members. None of it touches the disk."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, replace

from msgspec import structs

from lobby.limits import MIB, Limits
from lobby.people import Person
from lobby.rooms.room_service import RoomService
from lobby.rooms.setup import CheckedSetup
from shared import catalogue
from shared.errors import Refused
from shared.files import PROGRAM_BYTES_MAX
from shared.options import FileName
from shared.race import lane_recipe
from shared.wire.content import Cache, Chunk, Fetch, Transfer
from shared.wire.records import File, Setup
from shared.wire.replies import Lent, Refusal

# What a client makes of a file at the limit may be a little larger than the file.
CONTENT_BYTES_MAX = PROGRAM_BYTES_MAX + MIB


@dataclass
class _Upload:
    files: dict[str, File]
    transfer: Transfer
    then: Callable[[dict[str, bytes], float], None]
    started_at: float


class ContentTransfers:
    def __init__(
        self, rooms: RoomService, planned: Callable[[], Iterable[File]], limits: Limits
    ) -> None:
        """`planned` gives the files that are held for rounds still to come."""
        self._rooms, self._planned, self._limits = rooms, planned, limits
        self._cache = Cache(limits.content_mib * MIB)
        self._uploads: dict[Person, _Upload] = {}
        self._loans: dict[Person, File] = {}

    def gather(
        self, person: Person, setup: Setup, then: Callable[[CheckedSetup, float], None], now: float
    ) -> None:
        """Check a Setup, fetch from `person` the files that it needs, and call `then`."""
        self._uploads.pop(person, None)
        setup = self._with_shipped_files(setup)
        if any(file.size > CONTENT_BYTES_MAX for file in setup.files.values()):
            raise Refused(f"a program can be at most {PROGRAM_BYTES_MAX // MIB} MiB")
        CheckedSetup.of(setup, dict.fromkeys(setup.files, b""))

        def check(content: dict[str, bytes], now: float) -> None:
            checked = CheckedSetup.of(setup, content)
            recipe = checked.recipe
            trial = lane_recipe(recipe) if recipe.mode == "race" else recipe
            with closing(checked.game.create(trial)) as simulation:
                scored = bool(simulation.scores())
            then(replace(checked, scored=scored), now)

        self.fetch(person, setup.files, check, now)

    def fetch(
        self,
        person: Person,
        files: dict[str, File],
        then: Callable[[dict[str, bytes], float], None],
        now: float,
    ) -> None:
        """Call `then` with the content by role, once `person` has sent what the server lacks."""
        self._uploads.pop(person, None)
        wanted = [files, *(upload.files for upload in self._uploads.values())]
        in_rooms = {file for room in self._rooms for file in room.series.setup.files.values()}
        in_rooms.update(self._planned())
        # Uploads count one by one, since each has its own buffer.
        coming = [file for one in wanted for file in one.values() if file not in in_rooms]
        if sum(file.size for file in (*in_rooms, *coming)) > self._limits.content_mib * MIB:
            raise Refused("the server holds as many programs as it may: try again later", "full")
        self._go_on(person, _Upload(files, Transfer(files.values(), self._cache), then, now), now)

    def _with_shipped_files(self, setup: Setup) -> Setup:
        """A browser has none of the files that come with a game, and so only names them."""
        files = dict(setup.files)
        for option in catalogue.find(setup.game).options:
            if isinstance(option, FileName) and option.key not in files:
                name = str(setup.options.get(option.key, "")).strip().upper()
                if name and (data := option.shipped().get(name)):
                    files[option.key] = self.hold(data)
        return structs.replace(setup, files=files)

    def take(self, person: Person, chunk: Chunk, now: float) -> None:
        if not (upload := self._uploads.pop(person, None)):
            raise Refused("the server has asked for no file")
        if upload.transfer.take(chunk):
            self._go_on(person, upload, now)
        else:
            self._uploads[person] = upload  # The chunk answers a request since replaced.

    def _go_on(self, person: Person, upload: _Upload, now: float) -> None:
        if fetch := upload.transfer.wanted():
            self._uploads[person] = upload
            person.send(fetch)
            return
        upload.then({role: upload.transfer.whole[file] for role, file in upload.files.items()}, now)

    def hold(self, data: bytes) -> File:
        """Keep content a while, so that a Setup which names it needs no upload."""
        return self._cache.put(data)

    def held(self, file: File) -> bytes:
        if not (data := self._cache.get(file.hash)):
            raise Refused("the server no longer has that program: bring it again")
        return data

    def lend(self, person: Person, name: str, file: File, data: bytes) -> None:
        if person.connection:
            self._loans[person] = self._cache.put(data, file)
            person.send(Lent(name, self._loans[person]))

    def serve(self, person: Person, fetch: Fetch) -> None:
        """Only a file of one's own room, or the one borrowed."""
        if room := self._rooms.room_of(person):
            for role, file in room.series.setup.files.items():
                if file.hash == fetch.hash:
                    person.send(fetch.answer(room.series.setup.recipe.content[role]))
                    return
        loan = self._loans.get(person)
        if not (loan and loan.hash == fetch.hash and (data := self._cache.get(loan.hash))):
            raise Refused("that file is no longer on offer")
        person.send(fetch.answer(data))

    def forget(self, person: Person) -> None:
        self._uploads.pop(person, None)
        self._loans.pop(person, None)

    def expire(self, now: float) -> None:
        for person, upload in list(self._uploads.items()):
            if now - upload.started_at > self._limits.upload_s:
                del self._uploads[person]
                person.send(Refusal("chunk", "timeout", "the upload took too long: try again"))
