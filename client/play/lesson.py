"""A program that is played alone, from switching on, while a lesson watches."""

from client.play.offline import OfflinePlay
from shared.pacing.clock import ClockMatch
from shared.profiles.computer import Computer
from shared.simulation import Recipe
from shared.teaching.lesson import Lesson


class LessonPlay(OfflinePlay):
    kept = False

    def __init__(self, recipe: Recipe, now: float, title: str, lesson: Lesson) -> None:
        super().__init__(recipe, now, title)
        self.lesson = lesson
        lesson.switched_on()

    @property
    def computer(self) -> Computer:
        assert isinstance(self.simulation, Computer)
        return self.simulation

    def _step(self, match: ClockMatch, shown: bool) -> None:
        super()._step(match, shown)
        self.lesson.watch(self.computer)

    def start_here(self) -> None:
        self.lesson.start_here(self.journal.entries(), self.tick)
