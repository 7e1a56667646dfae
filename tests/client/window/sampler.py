"""A screen with one of every widget, which shows the events that reach it."""

import math

import numpy as np

from client.window import launch
from client.window.shell.page import Page
from client.window.widgets import (
    Button,
    ChatBox,
    Column,
    Item,
    Label,
    ListBox,
    Panel,
    PictureView,
    ProgressBar,
    Row,
    Stepper,
    TextField,
)
from shared.picture import Picture, palette

CHEQUERS = Picture(
    (np.indices((240, 320)).sum(axis=0) % 2).astype(np.uint8), palette(0xFF0000, 0x0000FF)
)


class Sampler(Page):
    title = "Sampler"
    keys = (("Z", "does nothing at all"),)

    def __init__(self, app):
        super().__init__(app)
        self.last, self.held, self.armour, self.said = "", [], 3, []
        self.invert_at = math.inf
        self.field = TextField(submit=self.note, placeholder="Type here", limit=30)
        self.list = ListBox(self.note).show([Item(f"opened {n}", f"Row {n}") for n in range(50)])
        self.chat = ChatBox(lambda text: self.said.append(("Ann", text)))
        self.view = PictureView(CHEQUERS, app.settings, click=lambda *at: self.note(at))

    def note(self, what):
        self.last = str(what)

    def update(self, now):
        """A while after NUM_5 is pressed, the picture changes with nothing else changing."""
        if now >= self.invert_at:
            self.invert_at = math.inf
            self.view.show(Picture(1 - self.view.picture.pixels, CHEQUERS.palette))

    def key_down(self, key):
        if key.name == "NUM_5":
            self.invert_at = self.app.now + 0.3
        if not key.repeat:
            self.held.append(key.name)
        self.refresh()
        return super().key_down(key)

    def key_up(self, key):
        self.held.remove(key.name)
        self.refresh()

    def body(self):
        controls = Panel(
            Button("Fire", lambda: self.note("fired"), primary=True, hint="Fires."),
            Button("Jammed", lambda: self.note("jammed"), enabled=False),
            Stepper("Armour", range(1, 11), self.armour, lambda n: setattr(self, "armour", n)),
            self.field,
            self.list.sized(grow=1),
            ProgressBar(0.4),
            Label(f"Last: {self.last}."),
            Label(f"Held: {' '.join(self.held)}."),
            title="Controls",
        )
        right = Column(self.view, self.chat.show(self.said).sized(height=80))
        return Row(controls.sized(150), right.sized(grow=1))


def main():
    launch.open_window(lambda app: app.push(Sampler(app)))
