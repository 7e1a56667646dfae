"""The match screen of a lesson. Nothing covers the picture, since the score is read from it."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from msgspec import structs

from client.play.lesson import LessonPlay
from client.window.graphics import lettering, look
from client.window.match.hints import Flow, KeyHint
from client.window.match.layout import MatchLayout, Side
from client.window.match.regions import Placed, divide
from client.window.match.screen import MatchScreen
from client.window.match.state import Offer, Shortcut
from client.window.shell.dialogs import Dialog
from client.window.shell.screen import Screen, Shell
from client.window.teaching.finish import FinishDialog
from client.window.widgets import (
    Button,
    Column,
    KeyTable,
    Label,
    Paragraph,
    Row,
    Spacer,
    TextField,
    Widget,
)
from shared import catalogue
from shared.errors import Refused
from shared.game import ClockGame
from shared.input.bindings import ESCAPE_KEYS
from shared.input.keys import Key, key_label
from shared.profiles.profile import Profile
from shared.profiles.scored import bare
from shared.simulation import TICKS_PER_SECOND, Recipe
from shared.teaching.lesson import Lesson, Topic
from shared.wire.shelf import Finding
from shared.words import minutes_and_seconds

_GUIDE = (
    "Mark the start as a game begins. Type the score that you see at two or three moments, and "
    "Zedcade finds where the program keeps it. Mark the moment when the game is over, and finish. "
    "The lives are optional, and are taught like the score."
)


def teach(
    app: Shell, recipe: Recipe, title: str, known: Profile | None, then: Callable[[Profile], object]
) -> None:
    """On a fresh machine. `then` is given the profile once it has been kept."""
    game = catalogue.find(recipe.game)
    assert isinstance(game, ClockGame)
    if known:
        recipe = structs.replace(recipe, options=recipe.options | known.options)
    recipe = bare(game, recipe)
    play = LessonPlay(recipe, app.now, title, Lesson(game, recipe, title, known))
    app.push(LessonScreen(app, play, then))


def whole_number(text: str) -> int:
    """As a screen may show it: 00120, or 12,500. Raises Refused."""
    if not re.fullmatch(r"\d+|\d{1,3}([,.' ]\d{3})+", text.strip()):
        raise Refused("type a whole number, such as 120")
    return int(re.sub(r"\D", "", text))


class LessonScreen(MatchScreen):
    play: LessonPlay

    def __init__(self, app: Shell, play: LessonPlay, then: Callable[[Profile], object]) -> None:
        self.lesson, self._then = play.lesson, then
        self._asking: Topic | None = None
        self._problem = ""
        self._untouched = self.lesson.profile()
        self._field = TextField("", self._answer, limit=16)
        self._steps: dict[str, Shortcut] = {
            "F4": ("Start here", self._mark_start),
            "TAB": ("Score", partial(self._ask, "score")),
            "F5": ("Lives", partial(self._ask, "lives")),
            "F6": ("Game over", self._mark_end),
            "F8": ("Finish", self._finish),
        }
        super().__init__(app, play)
        again = "What you have taught stays."
        self.offers = lambda: [Offer("Switch on again", self._switch_on, again)]

    # What the player can do.

    def _mark_start(self) -> None:
        self.play.start_here()
        self.app.toast("Races will start here.", look.GREEN)

    def _mark_end(self) -> None:
        self.lesson.game_over(self.play.computer)
        if (found := self.lesson.ending()).state != "found":
            self.app.toast(f"{found.advice}.", look.ORANGE)

    def _ask(self, topic: Topic | None) -> None:
        self._asking, self._problem = topic, ""
        self._field.set("")
        self.app.release_keys()
        self.set_focus(self._field if topic else None)

    def _answer(self, text: str) -> None:
        assert self._asking
        try:
            self.lesson.see(self._asking, self.play.computer, whole_number(text))
        except Refused as error:
            self._problem = lettering.sentence(str(error))
            return
        # A number that fits nothing is best put right while it is still on the screen.
        self._ask(self._asking if self._finding(self._asking).state == "nothing" else None)

    def _take_back(self) -> None:
        assert self._asking
        self.lesson.undo(self._asking)
        self._ask(self._asking)

    def _switch_on(self) -> None:
        self._load(LessonPlay(self.play.recipe, self.app.now, self.play.title, self.lesson))

    def _finish(self) -> None:
        if not self.lesson.profile().score:
            raise Refused(f"the score has not been found yet. {self._finding('score').advice}")
        self.app.push(FinishDialog(self.app, self.play, self._kept))

    def _kept(self, profile: Profile) -> None:
        self.app.close(self)
        self._then(profile)

    @property
    def _at_stake(self) -> bool:
        return bool(self.lesson.samples("score")) or self.lesson.profile() != self._untouched

    def _warn(self, leave: Callable[[], object]) -> None:
        text = "Nothing that you have taught is kept until you finish."
        self._question.show(
            Dialog(self.app, "Leave the lesson?", text, {"Leave": leave, "Stay": None})
        )

    def close(self) -> None:
        if self._at_stake:
            self._warn(partial(self.app.close, self))
        else:
            Screen.close(self)

    def may_quit(self) -> bool:
        if self._at_stake:
            self._warn(partial(self.app.quit, self))
        return not self._at_stake

    # What they see.

    @property
    def covered(self) -> bool:
        return super().covered or self._asking is not None

    def _finding(self, topic: Topic) -> Finding:
        return self.lesson.finding(topic, self.play.computer)

    def _show(self, now: float) -> None:
        due = self._facts_at
        super()._show(now)
        if self._facts_at != due:
            self._found = self._finding("score"), self._finding("lives")

    def watch(self) -> object:
        return super().watch(), self._found

    def shortcuts(self) -> dict[str, Shortcut]:
        """To go back in time would look like a score that falls."""
        return {key: it for key, it in super().shortcuts().items() if key in ("pause", "hurry")}

    def help(self) -> Sequence[Widget]:
        rows = [(key_label(key), label.lower()) for key, (label, _) in self._steps.items()]
        return [Paragraph(_GUIDE), KeyTable(rows), *super().help()]

    def build(self) -> Widget:
        picture, side, footer = divide(self.app.canvas.rect, self.app.canvas.scale)
        start, end = self.lesson.profile(with_end=False).start, self.lesson.ending()
        marked = start and f"✓ at {minutes_and_seconds(start.frame // TICKS_PER_SECOND)}"
        ending = {"found": "✓ known", "nothing": "no sign", "more": "not yet"}[end.state]
        states = [
            Label(marked or "not yet", look.GREEN if start else look.DIM, "centre"),
            self._state_of("score"),
            self._state_of("lives"),
            Label(ending, look.GREEN if end.state == "found" else look.DIM, "centre"),
            None,
        ]
        steps = [
            Column(Button(f"{key_label(key)}: {label}", action), state, gap=1)
            for (key, (label, action)), state in zip(self._steps.items(), states, strict=True)
        ]
        words = self._question_box() if self._asking else self._advice_box(end)
        title = Label(self.play.title, look.CYAN, "centre")
        column = Side(title, *steps, Spacer(), None if footer else words, gap=5, pad=1)
        banner = None if self._asking else MatchLayout(self.state()).banner()
        return Placed(
            (self.view, picture), (column, side), (words, footer), (banner, picture.inset(1))
        )

    def _state_of(self, topic: Topic) -> Label:
        found, count = self._finding(topic), len(self.lesson.samples(topic))
        if found.state == "found":
            return Label(f"✓ {'-' if found.value is None else found.value}", look.GREEN, "centre")
        if found.state == "nothing":
            return Label("not found", look.RED, "centre")
        if count:
            return Label("once more", look.ORANGE, "centre")
        return Label("optional" if topic == "lives" else "not yet", look.DIM, "centre")

    def _advice(self, end: Finding) -> str:
        score, lives = self._finding("score"), self._finding("lives")
        if score.state != "found" and self.lesson.samples("score"):
            return f"{score.advice} (Tab)."
        if score.state != "found":
            if self.lesson.profile(with_end=False).start:
                return "Score some points. Then press Tab, and type the score that you see."
            return "Get past the loading and the menus. As a game begins, press F4."
        if lives.state != "found" and self.lesson.samples("lives"):
            return f"{lives.advice} (F5)."
        follows = "The green score should follow the game's. If it does not, type it again (Tab)."
        return f"{follows} {end.advice} " + ("(F6)." if end.state == "more" else "(F8 finishes).")

    def _advice_box(self, end: Finding) -> Widget:
        keys = [KeyHint(self.bindings.label(key), *it) for key, it in self.shortcuts().items()]
        bar = KeyHint("Esc", "Menu", self.back), KeyHint("F1", "Help", self.app.show_help), *keys
        return Column(Paragraph(self._advice(end), align="centre"), Flow(bar, gap=6), gap=2, pad=2)

    def _question_box(self) -> Widget:
        assert self._asking
        found, typed = self._finding(self._asking), self.lesson.samples(self._asking)
        problem = self._problem or (f"{found.advice}." if found.state == "nothing" else "")
        what = "What score do you see?" if self._asking == "score" else "How many lives are left?"
        buttons = [Button(f"Take back {typed[-1]}", self._take_back)] if typed else []
        buttons.append(Button("Cancel", partial(self._ask, None)))
        ok = Button("OK", lambda: self._answer(self._field.text))
        return Column(
            Paragraph(problem or f"Paused. {what}", look.RED if problem else look.YELLOW, "centre"),
            Flow([Row(self._field.sized(80), ok), *buttons], gap=4, leading=2),
            gap=2,
            pad=2,
        )

    # Events.

    def key_down(self, key: Key) -> bool:
        if self._asking and key.name in ESCAPE_KEYS:
            self._ask(None)
        elif self._asking:
            return Screen.key_down(self, key)
        elif key.name not in self._steps or key.alt:
            return super().key_down(key)
        elif not key.repeat:
            self._steps[key.name][1]()
            self.refresh()
        return True

    def text(self, text: str) -> None:
        if self._asking:
            Screen.text(self, text)
        else:
            super().text(text)
