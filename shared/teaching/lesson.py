"""Teaching a profile: a player plays, and says now and then what they see."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import chain, repeat
from operator import or_
from typing import Literal

from msgspec import structs

from shared.errors import Refused
from shared.game import ClockGame
from shared.goal import Goal
from shared.key_script import presses_of
from shared.profiles import reading
from shared.profiles.computer import Computer
from shared.profiles.profile import (
    FORMAT,
    POINTS_MAX,
    START_FRAMES_MAX,
    Player,
    Profile,
    Start,
    fingerprint,
)
from shared.simulation import AWAY, BACK, BEGIN, LEFT, Recipe
from shared.teaching.ending import EndFinder
from shared.teaching.finder import Finder
from shared.text import TITLE_MAX
from shared.timeline import Entry
from shared.wire.shelf import Finding

WATCH_TICKS, END_WATCH_TICKS = 2, 10

Topic = Literal["score", "lives"]


class Lesson:
    def __init__(
        self, game: ClockGame, recipe: Recipe, title: str, known: Profile | None = None
    ) -> None:
        """What is not taught again is kept from `known`."""
        self._game = game
        options = {option.key: recipe.options[option.key] for option in game.options}
        chosen = {o.key: options[o.key] for o in game.options if options[o.key] != o.default}
        self._profile = known or Profile(
            FORMAT, game.id, fingerprint(recipe), title[:TITLE_MAX], options=chosen
        )
        self._finders: dict[Topic, Finder] = {"score": Finder(), "lives": Finder(small=True)}
        self._end = EndFinder()
        self._ticks = self._end_ticks = 0

    def watch(self, computer: Computer, ticks: int = 1) -> None:
        """The machine has run so many more ticks."""
        self._ticks, self._end_ticks = self._ticks + ticks, self._end_ticks + ticks
        if self._ticks >= WATCH_TICKS and self._end.under_way:
            self._ticks = 0
            for finder in self._finders.values():
                finder.watch(computer)
        if self._end_ticks >= END_WATCH_TICKS:
            self._end_ticks = 0
            if between := not self._end.under_way:
                self._finders["score"].watch_for_copy(computer)
            self._end.watch(computer, self.profile(with_end=False))
            if between and self._end.under_way:
                for finder in self._finders.values():
                    finder.next_game(computer)

    def see(self, topic: Topic, computer: Computer, value: int) -> None:
        """The player sees this score, or so many lives, in a game that is under way."""
        finder = self._finders[topic]
        unnoticed = not finder.number and value < max(finder.values[-1:], default=0)
        finder.add(computer, value)
        if topic == "score" and unnoticed:  # Another game has begun.
            self._end.abandon()
        self._end.playing(computer)

    def samples(self, topic: Topic) -> list[int]:
        return self._finders[topic].values

    def switched_on(self) -> None:
        """The machine starts afresh. Until the next sample, it shows nothing about a game."""
        self._end.abandon()

    def undo(self, topic: Topic) -> None:
        self._finders[topic].undo()

    def game_over(self, computer: Computer) -> None:
        if not self._end.over(computer, self.profile(with_end=False)):
            raise Refused(
                "first type the score during a game, so that play can be told from its end"
            )

    def start_here(self, log: Iterable[Entry], tick: int) -> None:
        """`log` is the match's, from switching on up to `tick`."""
        if not 0 < tick <= START_FRAMES_MAX:
            raise Refused("the start must be in the first ten minutes: begin again")
        held: dict[int, int] = {}
        changes = []
        for entry in (entry for entry in log if entry.tick <= tick):
            if any(event.kind not in (BEGIN, AWAY, LEFT, BACK) for event in entry.events):
                raise Refused("a start cannot follow a reset or a tape command: begin again")
            held |= {seat: int(bits) for seat, bits in entry.inputs}
            changes.append((entry.tick - 1, reduce(or_, held.values(), 0)))
        start = Start(tick, tuple(presses_of(changes, tick, self._game.controls)))
        self._profile = structs.replace(self._profile, start=start)

    def finding(self, topic: Topic, computer: Computer) -> Finding:
        finder = self._finders[topic]
        if number := getattr(self.profile(with_end=False), topic):
            return Finding(
                "found", reading.read(number, computer), "Check that it follows the game"
            )
        if finder.state == "nothing":
            return Finding(
                "nothing",
                None,
                "Nothing holds those numbers. Take back a slip, or play on and type it again",
            )
        what = "the score" if topic == "score" else "the lives"
        advice = (
            f"Play until {what} changes, and type it again"
            if finder.values
            else f"Type {what} that you see"
        )
        return Finding(
            "more",
            None,
            advice.replace("lives changes, and type it", "lives change, and type them"),
        )

    def ending(self) -> Finding:
        if self.profile().over:
            return Finding("found", None, "The end of a game is known")
        if self._end.state == "nothing":
            return Finding(
                "nothing", None, "Nothing marks the end. A race ends when the score is cleared"
            )
        again = "Play another game, and mark its end too"
        return Finding(
            "more",
            None,
            again if self._end.samples else "Play until the game is over, and mark that",
        )

    def profile(self, with_end: bool = True) -> Profile:
        """As far as it has been learnt."""
        profile = self._profile
        for topic, finder in self._finders.items():
            if finder.values:
                over = (
                    None
                    if topic == "lives" and profile.over and profile.over.lives is not None
                    else profile.over
                )
                profile = structs.replace(profile, over=over, **{topic: finder.number})
        sign = self._end.sign if with_end else None
        if sign and (sign.lives is None or profile.lives):
            profile = structs.replace(profile, over=sign)
        return profile

    def finished(self, goal: Goal, keys: Sequence[Sequence[str]] = ()) -> Profile:
        """`keys` are each player's, if they are to change. Raises Refused."""
        profile = self.profile()
        if not profile.score:
            raise Refused("the score has not been found yet")
        if (goal.wins == "fastest") != (0 < goal.target <= POINTS_MAX):
            raise Refused("a race to a score needs that score, and no other race has one")
        scores = chain((player.score for player in profile.player), repeat(None))
        players = tuple(map(Player, map(tuple, keys), scores)) or profile.player
        return structs.replace(profile, wins=goal.wins, target=goal.target, player=players)
