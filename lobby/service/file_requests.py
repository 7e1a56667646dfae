"""Files from clients that cannot recognise one themselves."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import assert_never, cast

from msgspec import Struct, structs

from lobby.limits import MIB, Limits
from lobby.people import Person
from lobby.programs.jobs import Answer, Found, Job, Prepare, Recognise, Unsure
from lobby.programs.sandbox import Sandbox
from lobby.service.pending import PendingRequests
from lobby.service.transfers import ContentTransfers
from lobby.storage.library import Library
from shared import catalogue
from shared.errors import Refused
from shared.files import PROGRAM_BYTES_MAX
from shared.profiles.profile import ROLE as PROFILE
from shared.profiles.profile import fingerprint_of
from shared.programs import bytes_max
from shared.simulation import INSERT
from shared.text import TITLE_MAX, one_line
from shared.wire import replies
from shared.wire import requests as asks
from shared.wire.records import File, Setup

RECORDING_BYTES_MAX = 128 * MIB  # A side of a C90 in 8-bit mono, to which the page cuts one down.
_BYTES_IN_UPLOAD_TIME = 32 * MIB  # A longer file is given longer.


@dataclass
class _Brought:
    request: asks.Bring
    size: int
    asked_at: float
    data: bytearray = field(default_factory=bytearray)


def _too_long() -> Refused:
    return Refused(
        f"a program can be at most {PROGRAM_BYTES_MAX // MIB} MiB, "
        f"and a recording {RECORDING_BYTES_MAX // MIB} MiB"
    )


class FileRequests:
    def __init__(
        self,
        sandbox: Sandbox,
        library: Library,
        transfers: ContentTransfers,
        pending: PendingRequests,
        limits: Limits,
    ) -> None:
        self._sandbox, self._library, self._transfers = sandbox, library, transfers
        self._pending, self._limits = pending, limits
        self._brought: dict[Person, _Brought] = {}  # Kept a while, in case it raises a question.
        self._programs: dict[Person, Setup] = {}  # The last of each, in case its profile follows.
        self._reading: set[Person] = set()

    def handle(self, person: Person, request: asks.FileRequest, now: float) -> None:
        match request:
            case asks.Bring():
                self._begin(person, request, now)
                self._library.refresh(now)  # It may have a profile for the file.
            case asks.Part(data):
                self._take(person, data)
            case asks.Open(name):
                found = partial(self._found_in_library, person, request)
                self._library.read(name, now, *self._pending.begin(person, request, found))
            case _:
                assert_never(request)

    def expire(self, now: float) -> None:
        self._programs = {one: it for one, it in self._programs.items() if one.connection}
        for person, brought in list(self._brought.items()):
            allowed_s = self._limits.upload_s * max(1, brought.size / _BYTES_IN_UPLOAD_TIME)
            if not person.connection or now - brought.asked_at > allowed_s:
                del self._brought[person]
                if len(brought.data) < brought.size:
                    person.send(replies.Refusal("bring", "timeout", "the upload took too long"))

    def _begin(self, person: Person, request: asks.Bring, now: float) -> None:
        earlier = self._brought.pop(person, None)
        if not request.size:
            if not earlier or len(earlier.data) < earlier.size:
                raise Refused("that file is empty, or the server no longer has it: bring it again")
            request = structs.replace(request, together=earlier.request.together)
            self._brought[person] = _Brought(request, earlier.size, now, earlier.data)
            self._finish(person, request, earlier.data)
            return
        if request.together and sum(size for _, size in request.together) != request.size:
            raise Refused("the sizes of those files do not add up")
        is_long = request.size > PROGRAM_BYTES_MAX
        if request.size > RECORDING_BYTES_MAX or (is_long and request.role not in (None, INSERT)):
            raise _too_long()
        # Recordings are counted apart, so that one never keeps ordinary programs out.
        sizes = (brought.size for brought in self._brought.values())
        held = sum(size for size in sizes if (size > PROGRAM_BYTES_MAX) == is_long)
        if held + request.size > self._limits.content_mib * MIB:
            raise Refused("the server holds as many programs as it may: try again later", "full")
        self._brought[person] = _Brought(request, request.size, now)

    def _take(self, person: Person, data: bytes) -> None:
        if not (brought := self._brought.get(person)):
            return  # The rest of a file that has been refused.
        if not 0 < len(data) <= brought.size - len(brought.data):
            del self._brought[person]
            raise Refused("that is not the size of file that was announced")
        if not (brought.data or brought.request.together) and brought.size > bytes_max(data):
            del self._brought[person]
            raise _too_long()
        brought.data += data
        if len(brought.data) == brought.size:
            self._finish(person, brought.request, brought.data)

    def _finish(self, person: Person, request: asks.Bring, brought: bytearray) -> None:
        if request.role in (None, INSERT):
            self._recognise(person, request, cast(bytes, brought))  # A copy would hold up a tick.
            return
        data = bytes(brought)
        if request.role == PROFILE:
            if not (program := self._programs.get(person)):
                raise Refused("bring a program first, and then its profile")
            self._prepare(person, request, program, data)
            return
        games = [game.id for game in catalogue.GAMES if request.role in game.roles]
        if not games or request.role == "program":
            raise Refused(f"no game takes a {request.role[:20]!r} file as it is")
        self._offer(person, Found(games[0], request.name, {request.role: data}))

    def _found_in_library(
        self, person: Person, request: asks.Open, found: tuple[File, bytes]
    ) -> None:
        self._recognise(person, request, found[1])

    def _recognise(self, person: Person, request: asks.Bring | asks.Open, data: bytes) -> None:
        name = one_line(request.name.rpartition("/")[2])
        job = Recognise(data, name, request.machine, request.member)
        if isinstance(request, asks.Bring):
            job.together, job.whole = request.together, request.role == INSERT
        self._run(person, request, job, partial(self._recognised, person, request, job.whole))

    def _recognised(self, person: Person, request: Struct, whole: bool, answer: Answer) -> None:
        if isinstance(answer, Unsure):
            person.send(replies.Question(answer.about, answer.text, answer.choices))
            return
        assert isinstance(answer, Found)
        if whole:
            self._offer(person, answer)
            return
        files = {role: self._transfers.hold(data) for role, data in answer.content.items()}
        self._programs[person] = Setup(answer.game, files=files, title=answer.title)
        if profile := self._library.profile(fingerprint_of(answer.content)):
            self._prepare(person, request, self._programs[person], profile.written(), answer)
        else:
            self._offer(person, answer)

    def _prepare(
        self,
        person: Person,
        request: Struct,
        program: Setup,
        profile: bytes,
        plain: Found | None = None,
    ) -> None:
        """With `plain`, a profile that does not work is only worth a note."""
        content = {role: self._transfers.held(file) for role, file in program.files.items()}
        found = plain or Found(program.game, program.title, content)

        def noted(why: str) -> None:
            self._offer(person, structs.replace(found, notes=(*found.notes, why)))

        job = Prepare(program.game, program.title, content, profile)
        self._run(
            person, request, job, partial(self._offer, person, found), noted if plain else None
        )

    def _run(
        self,
        person: Person,
        request: Struct,
        job: Job,
        then: Callable[[Answer], None],
        instead: Callable[[str], None] | None = None,
    ) -> None:
        if person in self._reading:
            raise Refused("the server is still reading your last file", "rate")

        def finish(result: Answer | str) -> None:
            self._reading.discard(person)
            if not isinstance(result, str):
                then(result)
            elif instead:
                instead(result)
            else:
                raise Refused(result)

        done, _ = self._pending.begin(person, request, finish)
        self._reading.add(person)
        self._sandbox.run(job, done, done)

    def _offer(self, person: Person, found: Found, scored: Answer | None = None) -> None:
        def setup(one: Found) -> Setup:
            files = {role: self._transfers.hold(data) for role, data in one.content.items()}
            return Setup(
                one.game, "race", None, one.options, files, one_line(one.title[:TITLE_MAX])
            )

        self._brought.pop(person, None)
        plain, race = setup(found), setup(scored) if isinstance(scored, Found) else None
        person.send(replies.Program(plain.game, plain.title, plain.files, found.notes, race))
