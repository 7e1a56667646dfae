"""The level editor."""

import itertools
import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from client.window import offline
from client.window.graphics import lettering, look
from client.window.percy import editor_picture
from client.window.percy.drawing import BLOCK, FLOOR, TOOLS, Drawing, Tool, placed
from client.window.percy.levels import LevelPicker
from client.window.percy.setup import saved_form
from client.window.shell.dialogs import Action, Dialog, Prompt
from client.window.shell.page import Page
from client.window.shell.screen import Shell
from client.window.widgets import Button, Column, Label, Paragraph, PictureView, Row, Widget
from client.window.widgets.base import MouseButton
from shared import files
from shared.errors import Refused
from shared.games.percy import layout, level_store, levelfile
from shared.games.percy.arena import AHEAD, EAST, NORTH, SOUTH, WALL, WEST, Level, cell_at, place
from shared.games.percy.game import GAME
from shared.input.keys import Key

_ARROWS = {"UP": NORTH, "RIGHT": EAST, "DOWN": SOUTH, "LEFT": WEST}
_DIGITS = {"8": NORTH, "6": EAST, "2": SOUTH, "4": WEST}
_PLACING: dict[str, MouseButton] = {
    **dict.fromkeys(("SPACE", "RETURN", "PAD_A"), "left"),
    **dict.fromkeys(("BACKSPACE", "DELETE", "PAD_X"), "right"),
}
_MODIFIERS = ("SHIFT", "CTRL", "ALT")


class _AskToClear(Dialog):
    """Enter and Esc both say no, so that typing which has gone astray cannot say yes."""

    def __init__(self, app: Shell, clear: Action) -> None:
        buttons = {"Keep it": None, "Clear it": clear}
        super().__init__(app, "Clear the arena?", "It has changes that are not saved.", buttons)

    def back(self) -> None:
        self.close()


class Editor(Page):
    back_label = "Exit"
    takes_focus = False
    about = "Draw blocks, and place a start for each of the eight tanks."
    keys = (
        ("Click the bar", "choose what that mouse button places"),
        ("Click the arena", "place it; drag to draw"),
        ("8 4 6 2, arrows", "after choosing a tank: its direction"),
        ("Any other key", "after choosing a tank: a random direction"),
        ("8 4 6 2", "over a tank: turn it"),
        ("L, S, C, X", "load, save, clear, exit"),
        ("T", "try this level against the bots"),
        ("U, Ctrl+Z", "undo"),
        ("R, Ctrl+Y", "redo"),
        ("Drop a file here", "open a friend's level"),
        ("Arrows, Tab", "with no mouse: move, and choose from the bar"),
        ("Space, Delete", "with no mouse: the left and right buttons"),
    )

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self.drawing = Drawing(Level())
        self.chosen: dict[MouseButton, Tool] = {"left": BLOCK, "right": FLOOR}
        self._asking: MouseButton | None = None  # The button whose tank awaits a direction.
        self._cursor = self._stroke_end = WALL
        self._view = PictureView(None, app.settings, click=self._click, hover=self._hover)

    def tools(self) -> list[Widget]:
        return [
            Button("Try this level", self._try, hint="One battle against the bots (T)."),
            Button("Load", self._load, hint="Load a level (L)."),
            Button("Save", self._save, hint="Save this level (S)."),
            Button("Clear", self._clear, hint="Clear the arena (C). Undo brings it back."),
            Button("Undo", self.drawing.undo, hint="Undo (U). R redoes."),
        ]

    def build(self) -> Widget:
        self.title = (self.drawing.name or "New level") + " *" * self.drawing.unsaved
        return super().build()

    def body(self) -> Widget:
        self._show()
        left, right = self.chosen["left"].name, self.chosen["right"].name
        self._view.hint = f"The left button places {left}; the right, {right}."
        return Column(
            self._view, (self._question() if self._asking else self._verdict()).sized(height=24)
        )

    def _show(self) -> None:
        self._view.show(editor_picture.picture(self.drawing.level, self.chosen, self._cursor))

    def _question(self) -> Widget:
        ways = {"8 ↑": NORTH, "4 ←": WEST, "6 →": EAST, "2 ↓": SOUTH, "Random": None}
        buttons = [
            Button(text, partial(self._aim, way)).sized(height=look.CONTROL)
            for text, way in ways.items()
        ]
        return Row(
            Label("Which way does it face?", look.YELLOW, "right").sized(grow=3),
            *buttons,
            Label("").sized(grow=1),
        )

    def _verdict(self) -> Widget:
        level = self.drawing.level
        if level == Level():
            advice = (
                "Click the bar with either mouse button to choose what it places. "
                "Two players need the dark red and dark green tanks, and a full war all eight."
            )
            return Paragraph(advice, look.TEXT, "centre")
        faults, size = levelfile.faults(level), levelfile.largest_war(level)
        if faults and size:
            text = f"Ready for {levelfile.war_size(*size)}. For more: {'; '.join(faults)}."
            return Paragraph(text, look.YELLOW, "centre")
        if faults:
            return Paragraph(lettering.sentence("; ".join(faults)), look.ORANGE, "centre")
        return Paragraph(
            "Ready for battle. Save it, then press L when an arena is proposed.",
            look.GREEN,
            "centre",
        )

    def _hover(self, x: int, y: int) -> None:
        if (cell := layout.cell_under(x, y)) != self._cursor:
            self._cursor = cell
            self._show()

    def _click(self, x: int, y: int, button: MouseButton, dragging: bool) -> None:
        if button not in self.chosen:
            return
        cell = layout.cell_under(x, y)
        if cell != WALL:
            start = self._stroke_end if dragging and self._stroke_end != WALL else cell
            self._draw(start, cell, button, dragging)
        elif not dragging:
            for tool, box in editor_picture.BAR.items():
                if box.holds(x, y):
                    self._take(button, tool)
        self._stroke_end = cell
        self.refresh()

    def _draw(self, start: int, end: int, button: MouseButton, same_stroke: bool) -> None:
        """A quick mouse skips cells, so a stroke is drawn as a line."""
        (x, y), (to_x, to_y) = place(start), place(end)
        steps = max(abs(to_x - x), abs(to_y - y), 1)
        level, tool = self.drawing.level, self.chosen[button]
        if tool.tank and same_stroke and start == end:
            return
        if tool.tank and same_stroke:  # A tank is carried, and flattens nothing on its way.
            if end in level.blocks or any(other.cell == end for other in level.starts):
                return
            x, y = to_x, to_y
        for step in range(steps + 1):
            cell = cell_at(
                x + round((to_x - x) * step / steps), y + round((to_y - y) * step / steps)
            )
            level = placed(level, cell, tool)
        self.drawing.change(level, same_stroke)
        self._asking = None

    def _take(self, button: MouseButton, tool: Tool) -> None:
        self.chosen[button] = tool
        self._asking = button if tool.tank else None

    def _aim(self, facing: int | None) -> None:
        """Answer the question. The tank turns too, if it is in the arena already."""
        if self._asking:
            tool = self.chosen[self._asking] = replace(self.chosen[self._asking], facing=facing)
            self._asking = None
            for start in self.drawing.level.starts:
                if (start.seat, start.shade) == tool.tank:
                    self.drawing.change(placed(self.drawing.level, start.cell, tool))

    def key_down(self, key: Key) -> bool:
        name = key.name
        arrow, digit = (
            _ARROWS.get(name.removeprefix("PAD_")),
            _DIGITS.get(name.removeprefix("NUM_")),
        )
        shortcuts = self._shortcuts(key)
        if name.endswith(_MODIFIERS):
            return False
        if name in ("TAB", "PAD_Y"):
            at = TOOLS.index(replace(self.chosen["left"], facing=None))
            self._take("left", TOOLS[(at + (-1 if key.shift else 1)) % len(TOOLS)])
        elif self._asking:
            self._aim(digit if arrow is None else arrow)
        elif digit is not None:
            self._turn(digit)
        elif arrow is not None:
            ahead = 0 if self._cursor == WALL else AHEAD[arrow][self._cursor]
            self._cursor = self._cursor if ahead == WALL else ahead
        elif name in _PLACING and self._cursor != WALL:
            self._draw(self._cursor, self._cursor, _PLACING[name], False)
        elif name in shortcuts:
            shortcuts[name]()
        else:
            return super().key_down(key)
        self.refresh()
        return True

    def _shortcuts(self, key: Key) -> dict[str, Callable[[], object]]:
        undo, redo = self.drawing.undo, self.drawing.redo
        if key.ctrl:
            return {"Z": redo if key.shift else undo, "Y": redo, "S": self._save}
        manual = {
            "L": self._load,
            "S": self._save,
            "C": self._clear,
            "X": self.back,
            "T": self._try,
        }
        return {**manual, "U": undo, "R": redo, "PAD_B": undo, "PAD_START": self._menu}

    def _turn(self, facing: int) -> None:
        """Turn the tank under the cursor."""
        for start in self.drawing.level.starts:
            if start.cell == self._cursor:
                tool = Tool(tank=(start.seat, start.shade), facing=facing)
                self.drawing.change(placed(self.drawing.level, start.cell, tool))

    def _clear(self) -> None:
        clear = partial(self.drawing.change, Level())
        if not self.drawing.unsaved:
            clear()
            return
        self.app.push(_AskToClear(self.app, clear))

    def _try(self) -> None:
        level = self.drawing.level
        if not (size := levelfile.largest_war(level)):
            raise Refused(
                f"this level cannot be played yet: {'; '.join(levelfile.faults(level, 2, 1))}"
            )
        form = saved_form(self.app.settings)
        form.seats, tanks = size
        form.chosen.update(tanks=tanks, battles=1, level=self.drawing.name or "NEW")
        recipe = GAME.recipe(
            seats=form.seats,
            seed=secrets.randbits(32),
            options=form.options,
            content={"level": levelfile.write(level)},
        )
        offline.play(self.app, recipe, bots=range(1, form.seats))

    def _menu(self) -> None:
        """For a gamepad, which has no letters."""
        buttons = {
            "Try": self._try,
            "Save": self._save,
            "Load": self._load,
            "Clear": self._clear,
            "Exit": self.back,
        }
        self.app.push(Dialog(self.app, "Level editor", buttons={**buttons, "Cancel": None}))

    def _before_losing(self, then: Callable[[], object]) -> None:
        if not self.drawing.unsaved:
            then()
            return
        buttons: dict[str, Action] = {
            "Save": partial(self._save, then),
            "Discard": then,
            "Cancel": None,
        }
        self.app.push(
            Dialog(
                self.app, "Save this level first?", "It has changes that are not saved.", buttons
            )
        )

    def back(self) -> None:
        self._before_losing(partial(self._leave, self.close))

    def may_quit(self) -> bool:
        if self.drawing.unsaved:
            self.app.close_above(self)
            self._before_losing(partial(self._leave, partial(self.app.quit, self)))
        return not self.drawing.unsaved

    def _leave(self, go: Callable[[], object]) -> None:
        """Whatever is still unsaved, the user has chosen to lose."""
        self.drawing = Drawing(Level())
        go()

    def closed(self) -> None:
        """Nobody could be asked, as at Ctrl-C or a shutdown, so the work is kept."""
        if self.drawing.unsaved:
            names = (f"RESCUE{count}" for count in itertools.count(1))
            level_store.save(
                next(name for name in names if name not in level_store.own()), self.drawing.level
            )

    def drop(self, path: Path, *others: Path) -> bool:
        """A level from elsewhere. It counts as unsaved until it is among the user's own."""
        level = levelfile.read(files.read(path, levelfile.BYTES_MAX), path.name)
        self._before_losing(partial(self._adopt, level))
        return True

    def _adopt(self, level: Level) -> None:
        self.drawing = Drawing(Level())
        self.drawing.change(level)
        self.refresh()

    def _load(self) -> None:
        def load(name: str) -> None:
            self.drawing = Drawing(level_store.load(name), level_store.tidy(name))

        self._before_losing(lambda: self.app.push(LevelPicker(self.app, load)))

    def _save(self, then: Callable[[], object] | None = None) -> None:
        def write(name: str) -> None:
            path = level_store.save(name, self.drawing.level)
            self.drawing.saved, self.drawing.name = self.drawing.level, name
            self.app.toast(f"{name} is saved in {path.parent}", look.GREEN)
            if then:
                then()

        def named(name: str) -> None:
            name = level_store.tidy(name)
            if name in level_store.own() and name != self.drawing.name:
                text = f"You already have a level called {name}."
                buttons = {"Replace": partial(write, name), "Cancel": None}
                self.app.push(Dialog(self.app, "Replace it?", text, buttons))
            else:
                write(name)

        text = f"Give it a name of up to {level_store.NAME_LENGTH_MAX} letters."
        self.app.push(
            Prompt(
                self.app,
                "Save the level",
                text,
                named,
                value=self.drawing.name,
                limit=12,
                ok="Save",
            )
        )


def edit_file(app: Shell, path: Path) -> bool:
    """Open a level's file in the editor. Says whether it is named as one."""
    if path.suffix.upper() != level_store.SUFFIX:
        return False
    editor = Editor(app)
    editor.drop(path)
    app.push(editor)
    return True
