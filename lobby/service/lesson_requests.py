"""Teaching a profile on the server's own machine, for a client that has none."""

from functools import partial

from lobby.people import Person
from lobby.programs.jobs import Answer, Found, Prepare
from lobby.programs.sandbox import Sandbox
from lobby.rooms.match import RunningMatch
from lobby.rooms.room import Room
from lobby.rooms.setup import CheckedSetup
from lobby.service.pending import PendingRequests
from lobby.service.room_requests import RoomRequests
from lobby.service.transfers import ContentTransfers
from shared.errors import Refused
from shared.game import ClockGame
from shared.profiles.computer import Computer
from shared.profiles.profile import ROLE, START_FRAMES_MAX, profile_of
from shared.profiles.scored import bare
from shared.simulation import SEATS_MAX
from shared.teaching.lesson import Lesson
from shared.text import file_stem
from shared.timeline import Entry
from shared.wire import requests as asks
from shared.wire.records import Setup, files_of
from shared.wire.shelf import Learn, Learnt, LessonRequest, Taught, Teach

LESSONS_MAX = 4  # Each looks through a machine's memory as it runs.
TOLD_EVERY_S = 0.2


class _RunningLesson:
    """A subscriber to the match that a lesson is given in."""

    def __init__(self, room: Room, match: RunningMatch, lesson: Lesson) -> None:
        assert isinstance(match.timeline.simulation, Computer)
        self.room, self.match, self.lesson = room, match, lesson
        self.computer = match.timeline.simulation
        self.log: list[Entry] = []
        self._tick, self._told_at = 0, 0.0
        self._told: object = None

    def advanced(self, match: RunningMatch, entries: list[Entry], now: float) -> int:
        ticks, self._tick = match.timeline.tick - self._tick, match.timeline.tick
        self.log += (entry for entry in entries if entry.tick <= START_FRAMES_MAX)
        self.lesson.watch(self.computer, ticks)
        if now - self._told_at >= TOLD_EVERY_S:
            self._told_at = now
            self.tell()
        return 1

    def tell(self) -> None:
        lesson, owner = self.lesson, self.room.members.owner
        score, lives = (lesson.finding(topic, self.computer) for topic in ("score", "lives"))
        start = lesson.profile(with_end=False).start
        news = Taught(self.match.id, score, lives, lesson.ending(), start.frame if start else None)
        if (owner.connection, news) != self._told:
            self._told = owner.connection, news
            owner.send(news)


class LessonRequests:
    def __init__(
        self,
        rooms: RoomRequests,
        sandbox: Sandbox,
        transfers: ContentTransfers,
        pending: PendingRequests,
    ) -> None:
        self._rooms, self._sandbox = rooms, sandbox
        self._transfers, self._pending = transfers, pending
        self._lessons: dict[int, _RunningLesson] = {}  # By room.

    def handle(self, person: Person, request: LessonRequest, now: float) -> None:
        room = self._rooms.owned(person)
        self._lessons = {
            n: it for n, it in self._lessons.items() if it.room.series.match is it.match
        }
        if isinstance(request, Teach) and request.step == "begin":
            self._begin(person, room, now)
        elif not (running := self._lessons.get(room.id)):
            raise Refused("no lesson is under way in this room: begin one", "late")
        elif isinstance(request, Teach):
            _step(running, request)
            running.tell()
        else:
            self._learn(person, running, request)

    def _begin(self, owner: Person, room: Room, now: float) -> None:
        """The owner plays alone, from switching on, and the others watch."""
        setup = room.series.setup
        if not (isinstance(setup.game, ClockGame) and "program" in setup.recipe.content):
            raise Refused("only a program that someone has brought needs a profile")
        if room.id not in self._lessons:
            room.series.check_between_matches("begin a lesson")
            if len(self._lessons) >= LESSONS_MAX:
                raise Refused("the server is giving as many lessons as it may", "full")
        room.finish(None)
        recipe = bare(setup.game, setup.recipe)
        asked = Setup(
            recipe.game, "shared", 1, recipe.options, files_of(recipe.content), setup.title
        )
        room.configure(CheckedSetup.of(asked, recipe.content))
        for member in list(room.members):
            if member is not owner and room.seating.seat_of(member) is not None:
                room.unseat(member, now)
        room.sit(owner, 0, now)
        room.start(True, now)
        lesson = Lesson(setup.game, recipe, setup.title, profile_of(setup.recipe))
        self._lessons[room.id] = running = _RunningLesson(room, room.running(), lesson)
        running.match.subscribe(running)

    def _learn(self, owner: Person, running: _RunningLesson, request: Learn) -> None:
        profile, recipe = (
            running.lesson.finished(request.goal, request.keys),
            running.match.header.recipe,
        )
        job = Prepare(recipe.game, profile.title, recipe.content, profile.written())
        self._sandbox.run(
            job, *self._pending.begin(owner, request, partial(self._race, owner, running))
        )

    def _race(self, owner: Person, running: _RunningLesson, found: Answer) -> None:
        assert isinstance(found, Found)
        owner.send(Learnt(f"{file_stem(found.title) or found.game}.toml", found.content[ROLE]))
        if (room := self._rooms.owned(owner)) is not running.room:
            return  # They have moved on, perhaps to a room that anyone can enter.
        if room.series.match is running.match:
            room.finish(None)
        files = {role: self._transfers.hold(data) for role, data in found.content.items()}
        seats = min(SEATS_MAX, max(2, len(room.members)))
        setup = Setup(found.game, "race", seats, found.options, files, found.title)
        self._rooms.handle(owner, asks.Configure(setup), self._pending.now)


def _step(running: _RunningLesson, request: Teach) -> None:
    lesson, computer = running.lesson, running.computer
    match request.step:
        case "score" | "lives" as topic:
            lesson.see(topic, computer, request.value)
        case "undo score":
            lesson.undo("score")
        case "undo lives":
            lesson.undo("lives")
        case "over":
            lesson.game_over(computer)
        case "start":
            lesson.start_here(running.log, running.match.timeline.tick)
