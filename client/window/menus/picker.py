"""Choosing a game or a program, and its options."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from client.window import lettering, look
from client.window.app import App
from client.window.menus import own_screens
from client.window.menus.browser import FileBrowser
from client.window.menus.plan import MODES, Plan, is_machine, shown
from client.window.menus.previews import Preview
from client.window.menus.programs import bring
from client.window.page import BODY_WIDTH_MAX, Page
from client.window.widgets import (
    Button,
    Column,
    Item,
    Label,
    ListBox,
    Panel,
    Paragraph,
    Row,
    Scroll,
    Spacer,
    Stepper,
    Widget,
)
from shared import catalogue, files
from shared.errors import ZedcadeError
from shared.options import Choice, FileName, Number, Option
from shared.programs import Program
from shared.simulation import OptionValue

_MODE_HINT = "One screen: all in the same game. Race: a game each, side by side."
_OPTION_HEIGHT = look.CONTROL - 2


def _values(option: Number | Choice, current: OptionValue) -> Sequence[OptionValue]:
    if isinstance(option, Choice):
        return option.choices
    strides = range(option.low, option.high, option.stride)
    return sorted({*strides, option.high, int(current)})


class GamePicker(Page):
    """Fill in `go` and its label. `current` is what a room plays now."""

    title = "Choose a game"
    go_label = "Play"

    def __init__(self, app: App, offline: bool, current: Plan | None = None) -> None:
        super().__init__(app)
        self.offline = offline
        self.plans = [Plan.of_game(game, app.settings, offline) for game in catalogue.GAMES]
        self.plans.sort(key=lambda plan: is_machine(plan.game))
        self.plan = self.plans[0]
        self.games = ListBox[Plan](lambda _: self.go(), select=self._select)
        self.games.primary = True
        self.games.hint = f"Up and Down choose. Enter: {self.go_label.lower()}."
        self.rows = Scroll()
        self.preview = Preview(app)
        if current:
            self._add(current)

    def go(self) -> None:
        raise NotImplementedError

    def sources(self) -> Sequence[Widget]:
        """Buttons that lead to more programs."""
        hint = "A VZ200 or Spectrum tape, snapshot or listing, also in a zip."
        return [Button("Open a file…", self.browse, hint=hint)]

    def beside_go(self) -> Widget | None:
        return None

    def tools(self) -> Sequence[Widget | None]:
        hint = f"Start {self.plan.game.title} with these options from now on."
        return [Button("Save options", self._save, hint=hint) if self.plan.options else None]

    def body(self) -> Widget:
        plan, game = self.plan, self.plan.game
        items = [Item(each, each.title, self._kind(each)) for each in self.plans]
        width, height = self.app.size
        self.preview.of(game, plan.options, plan.content, self._unplayable)
        self.preview.within(min(width, BODY_WIDTH_MAX) * 3 // 7, height - 150)
        left = Column(
            self.games.show(items, plan).sized(grow=1),
            Row(*(button.sized(grow=1) for button in self.sources())),
            self.preview,
        )
        blurb = f"Your own program, on the {game.title}." if plan.has("program") else game.blurb
        credit = Column(Spacer(5), Paragraph(game.credit, look.DIM), gap=0)
        right = Panel(
            Paragraph(blurb),
            self.rows.show(*self._options(), credit).sized(grow=1),
            Row(self.beside_go(), Button(self.go_label, self.go, primary=True).sized(grow=1)),
            title=plan.title,
        )
        both = Row(left.sized(self.preview.width), right.sized(grow=1), gap=5)
        return both.sized((self.preview.width or 0) + 275)

    @staticmethod
    def _kind(plan: Plan) -> str:
        if is_machine(plan.game):
            return "your file" if plan.has("program") else "computer"
        seats = [count for allowed in plan.game.seats.values() for count in allowed]
        return f"{min(seats)}-{max(seats)} players"

    def _options(self) -> list[Widget]:
        plan, game = self.plan, self.plan.game
        rows: list[Widget] = []
        # Alone at a machine there is nobody to race, since its bots only press keys at random.
        if not (self.offline and is_machine(game)):
            if len(game.seats) > 1:
                modes = list(game.seats)
                show = MODES.__getitem__
                rows += [
                    Stepper("Mode", modes, plan.mode, plan.set_mode, show=show, hint=_MODE_HINT)
                ]
            rows += [self._seats()] if len(game.seats[plan.mode]) > 1 else []
        for option in game.options_in(plan.mode):
            value, choose = plan.options[option.key], partial(plan.choose, option)
            if isinstance(option, FileName):
                rows.append(self._file_option(option))
            else:
                values, text = _values(option, value), partial(shown, option)
                rows.append(
                    Stepper(option.label, values, value, choose, show=text, hint=option.help)
                )
        if "rom" in game.roles:
            hint = "Optional: a copy of the real machine's ROM, to run in place of our BASIC."
            rom = "yours ×" if plan.has("rom") else "choose…"
            rows.append(_labelled("ROM", Button(rom, self._change_rom, hint=hint, name="ROM")))
        return rows

    def _seats(self) -> Widget:
        plan = self.plan
        change, allowed = partial(setattr, plan, "seats"), plan.game.seats[plan.mode]
        if self.offline:
            hint = "How many bots play with you."
            return Stepper(
                "Bots", allowed, plan.seats, change, show=lambda n: f"{n - 1}", hint=hint
            )
        return Stepper("Seats", allowed, plan.seats, change, hint="They need not all be filled.")

    def _file_option(self, option: Option) -> Widget:
        plan = self.plan
        name = plan.options[option.key]
        ask = partial(own_screens.choose_file, self.app, plan.game, option)
        choose = partial(plan.choose, option)
        action = partial(choose, "") if name else partial(ask, choose)
        label = f"{name} ×" if name else "choose…"
        return _labelled(option.label, Button(label, action, hint=option.help, name=option.key))

    def _change_rom(self) -> None:
        plan = self.plan
        if plan.has("rom"):
            plan.content.pop("rom", None)
            plan.kept.pop("rom", None)
            return

        def accept(path: Path) -> None:
            rom = {"rom": files.read(path)}
            plan.game.create(plan.game.recipe(content=rom)).close()  # Raises if it is no ROM.
            plan.content |= rom
            self.app.close_above(self)

        self.app.push(FileBrowser(self.app, "Choose a ROM", accept, (".rom", ".bin", ".v20")))

    def _unplayable(self, error: ZedcadeError) -> None:
        if self is self.app.top:
            self.app.toast(lettering.sentence(str(error)), look.RED)

    def _select(self, plan: Plan) -> None:
        self.plan, self.rows.top = plan, 0

    def _save(self) -> None:
        self.plan.save_as_default(self.app.settings)
        self.app.toast(f"{self.plan.game.title} will start with these options.", look.GREEN)

    def _add(self, plan: Plan) -> None:
        """A program takes the place of the last one brought, and a game that of its own entry."""
        if plan.has("program"):
            self.plans = [plan, *(each for each in self.plans if not each.has("program"))]
        else:
            self.plans = [plan if each.game is plan.game else each for each in self.plans]
        self._select(plan)

    def browse(self) -> None:
        self.app.push(FileBrowser(self.app, "Open a file", self.drop))

    def drop(self, path: Path) -> bool:
        bring(self.app, path.name, partial(files.read, path), self.take)
        return True

    def take(self, program: Program) -> None:
        if self in self.app.screens:
            self._add(Plan.of_program(program, self.app.settings, self.offline))
            self.app.close_above(self)
            self.set_focus(self.games)


def _labelled(label: str, button: Button) -> Widget:
    width = max(look.DIAL, button.natural(0)[0])
    return Row(Label(label).sized(grow=1), button.sized(width)).sized(height=_OPTION_HEIGHT)
