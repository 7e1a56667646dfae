"""Choosing a game or a program, and its options."""

import contextlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from client.window.graphics import lettering, look
from client.window.menus.file_browser import FileBrowser
from client.window.menus.match_form import MODES, MatchForm
from client.window.menus.options import labelled, option_row
from client.window.menus.previews import Preview
from client.window.menus.programs import bring, name_of
from client.window.shell.dialogs import Dialog
from client.window.shell.page import BODY_WIDTH_MAX, Page
from client.window.shell.screen import Shell
from client.window.widgets import (
    Button,
    Column,
    Item,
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
from shared.game import Game, players
from shared.programs import MACHINES, Program, read_files

_MODE_HINT = "One screen: all in the same game. Race: a game each, side by side."


def _read_rom(game: Game, path: Path) -> bytes:
    """Raises ZedcadeError if it is none."""
    rom = files.read(path)
    game.create(game.recipe(content={"rom": rom})).close()
    return rom


class GamePicker(Page):
    """Fill in `go` and its label. `current` is what a room plays now."""

    title = "Choose a game"
    go_label = "Play"
    about = (
        "Choose a game on the left, and its options on the right. To play a program of your own, "
        "open its file or drop it on this window. Drop its sides or parts all at once."
    )

    def __init__(self, app: Shell, offline: bool, current: MatchForm | None = None) -> None:
        super().__init__(app)
        self.offline = offline
        self.forms = [MatchForm.of_game(game, app.settings, offline) for game in catalogue.GAMES]
        self.forms.sort(key=lambda form: form.game.is_machine)
        self.form = self.forms[0]
        self.games = ListBox[MatchForm](lambda _: self.go(), select=self._select)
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
        hint = f"Start {self.form.game.title} with these options from now on."
        return [Button("Save options", self._save, hint=hint) if self.form.options else None]

    def body(self) -> Widget:
        form, game = self.form, self.form.game
        items = [Item(each, each.title, self._kind(each)) for each in self.forms]
        width, height = self.app.size
        options = {option.key: form.options[option.key] for option in game.options}  # Not a race's.
        self.preview.of(game, options, form.content, self._unplayable)
        self.preview.within(min(width, BODY_WIDTH_MAX) * 3 // 7, height - 150)
        left = Column(
            self.games.show(items, form).sized(grow=1),
            Row(*(button.sized(grow=1) for button in self.sources())),
            self.preview,
        )
        blurb = f"A program for the {game.title}." if form.has("program") else game.blurb
        credit = Column(Spacer(5), Paragraph(game.credit, look.DIM), gap=0)
        right = Panel(
            Paragraph(blurb),
            self.rows.show(*self.choices(), credit).sized(grow=1),
            Row(self.beside_go(), Button(self.go_label, self.go, primary=True).sized(grow=1)),
            title=form.title,
        )
        both = Row(left.sized(self.preview.width), right.sized(grow=1), gap=5)
        return both.sized((self.preview.width or 0) + 275)

    @staticmethod
    def _kind(form: MatchForm) -> str:
        if form.game.is_machine:
            return "program" if form.has("program") else "computer"
        seats = [count for allowed in form.game.seats.values() for count in allowed]
        return players(seats).replace(" to ", "-")

    def choices(self) -> list[Widget]:
        form, game = self.form, self.form.game
        rows: list[Widget] = []
        # Alone at a machine there is nobody to race, since its bots only press keys at random.
        if not (self.offline and game.is_machine):
            if len(game.seats) > 1:
                modes = list(game.seats)
                show = MODES.__getitem__
                rows += [
                    Stepper("Mode", modes, form.mode, form.set_mode, show=show, hint=_MODE_HINT)
                ]
            rows += [self._seats()] if len(game.seats[form.mode]) > 1 else []
        rows += [option_row(self.app, form, it, it.label) for it in game.options_in(form.mode)]
        if "rom" in game.roles:
            hint = "Optional: a copy of the real machine's ROM, to run in place of our BASIC."
            rom = "yours ×" if form.has("rom") else "choose…"
            rows.append(labelled("ROM", Button(rom, self._change_rom, hint=hint, name="ROM")))
        if form.elsewhere:
            hint = "This listing suits either computer. Your choice is remembered."
            rows.append(Button(f"Run it on the {form.elsewhere[0]}", form.elsewhere[1], hint=hint))
        return rows

    def _seats(self) -> Widget:
        form = self.form
        change, allowed = partial(setattr, form, "seats"), form.game.seats[form.mode]
        if self.offline:
            hint = "How many bots play with you."
            return Stepper(
                "Bots", allowed, form.seats, change, show=lambda n: f"{n - 1}", hint=hint
            )
        return Stepper("Seats", allowed, form.seats, change, hint="They need not all be filled.")

    def _change_rom(self) -> None:
        form = self.form
        if form.has("rom"):
            form.content.pop("rom", None)
            form.kept.pop("rom", None)
            return

        def accept(path: Path) -> None:
            self._use_rom(form, _read_rom(form.game, path))

        self.app.push(FileBrowser(self.app, "Choose a ROM", accept, (".rom", ".bin", ".v20")))

    def _use_rom(self, form: MatchForm, rom: bytes) -> None:
        form.content["rom"] = rom
        self._select(form)
        self.app.close_above(self)
        self.set_focus(self.games)

    def _offer_rom(self, path: Path) -> bool:
        """A file that is no program may be a machine's ROM. Says whether it could be."""
        for form in reversed(self.forms):  # The bare machine, before a program on it.
            with contextlib.suppress(ZedcadeError):
                if "rom" in form.game.roles:
                    use = partial(self._use_rom, form, _read_rom(form.game, path))
                    text = f"{path.name} is no program, but has the size of a {form.title} ROM."
                    buttons = {"Use it as the ROM": use, "Cancel": None}
                    self.app.push(Dialog(self.app, "Is this a ROM?", text, buttons))
                    return True
        return False

    def _unplayable(self, error: ZedcadeError) -> None:
        if self is self.app.top:
            self.app.toast(lettering.sentence(str(error)), look.RED)

    def _select(self, form: MatchForm) -> None:
        self.form, self.rows.top = form, 0

    def _save(self) -> None:
        self.form.save_as_default(self.app.settings)
        self.app.toast(f"{self.form.game.title} will start with these options.", look.GREEN)

    def _add(self, form: MatchForm) -> None:
        """A program takes the place of the last one brought, and a game that of its own entry."""
        if form.has("program"):
            self.forms = [form, *(each for each in self.forms if not each.has("program"))]
        else:
            self.forms = [form if each.game is form.game else each for each in self.forms]
        self._select(form)

    def browse(self) -> None:
        self.app.push(FileBrowser(self.app, "Open a file", self.drop))

    def drop(self, path: Path, *others: Path) -> bool:
        self._open([path, *others])
        return True

    def _open(self, paths: list[Path], machine: str | None = None) -> None:
        def take(program: Program) -> None:
            self.take(program)
            if program.either:
                other = next(one for one in MACHINES if one != program.game)
                self.form.elsewhere = MACHINES[other], partial(self._open, paths, other)

        read, offer_rom = partial(read_files, paths), partial(self._offer_rom, paths[0])
        bring(self.app, name_of(paths), read, take, machine, other_use=offer_rom)

    def take(self, program: Program) -> None:
        if self in self.app.screens:
            form = MatchForm.of_program(program, self.app.settings, self.offline)
            for other in self.forms:
                if other.game is form.game and "rom" in other.content:
                    form.content.setdefault("rom", other.content["rom"])
            self._add(form)
            self.app.close_above(self)
            self.set_focus(self.games)
