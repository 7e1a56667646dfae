"""The settings page, and the name that others see."""

import contextlib
import getpass
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from client.window.graphics import lettering, look
from client.window.input.rebinding import KeysScreen
from client.window.menus import own_screens
from client.window.menus.options import labelled
from client.window.shell.dialogs import Action, Dialog, Prompt
from client.window.shell.page import Page
from client.window.shell.screen import Screen, Shell
from client.window.widgets import (
    Button,
    Centre,
    Panel,
    Paragraph,
    Stepper,
    Toggle,
    Widget,
)
from shared import catalogue
from shared.sound import speaker
from shared.text import NAME_MAX, checked, one_line

_BEEP = speaker(0, [(half, 0.2 if half % 2 else -0.2) for half in range(20)], 20)


def likely_name(app: Shell) -> str:
    """The saved name, or else that of the user's account."""
    with contextlib.suppress(OSError, KeyError, ImportError):
        return app.settings.name or one_line(getpass.getuser()).capitalize()[:NAME_MAX]
    return "Player"


def set_name(app: Shell, name: str) -> str:
    """Raises Refused if it will not do."""
    app.settings.name = checked(name, "your name", NAME_MAX)
    app.save_settings()
    return app.settings.name


def name_prompt(
    app: Shell,
    then: Callable[[str], object],
    text: str = "This is what other players will see.",
    cancel: Callable[[], object] | None = None,
    value: str = "",
    others: Mapping[str, Action] | None = None,
) -> Prompt:
    def accept(name: str) -> None:
        then(set_name(app, name))

    value = value or likely_name(app)
    return Prompt(
        app, "Your name", text, accept, value=value, limit=NAME_MAX, cancel=cancel, others=others
    )


def report_damage(app: Shell) -> None:
    """Say so if the settings file could not be read, and offer a way out."""

    def start_afresh() -> None:
        app.toast(f"The old file is now {app.settings.set_aside()}", look.GREEN)

    if problem := app.settings.problem:
        text = (
            f"{lettering.sentence(problem)}\n\nThe file is left as it is, so changes are not saved "
            "until you mend it. Starting afresh keeps it under another name."
        )
        buttons = {"Start afresh": start_afresh, "Leave it": None}
        app.push(Dialog(app, "Your settings file is damaged", text, buttons, look.ORANGE))


class SettingsPage(Page):
    title = "Settings"
    about = "Each change is saved at once."

    def body(self) -> Widget:
        app, settings = self.app, self.app.settings
        name = Button(
            settings.name or "choose…", self._rename, hint="What others see.", name="Name"
        )
        volumes = sorted({*range(0, 101, 10), settings.volume})
        percent: Callable[[int], str] = "{}%".format
        panel = Panel(
            labelled("Name", name),
            Stepper("Volume", volumes, settings.volume, self._set_volume, show=percent),
            Toggle("Mute", settings.muted, self._setter("muted"), "F9 does the same, anywhere."),
            Toggle(
                "Scan lines",
                settings.scan_lines,
                self._setter("scan_lines"),
                "Dark lines across a game's picture, as on an old television.",
            ),
            Toggle("Full screen", settings.full_screen, app.set_full_screen, "F11 does the same."),
            Button("Keys and gamepads…", self._rebind),
            *self._own_keys(),
            Button("Mend the settings file…", partial(report_damage, app))
            if settings.problem
            else Paragraph(f"Kept in {settings.path}", look.DIM),
            gap=6,
            pad=10,
        )
        return Centre(panel.sized(250))

    def _own_keys(self) -> Iterator[Widget]:
        for game in catalogue.GAMES:
            if own := own_screens.of(game):
                yield Button(
                    f"{game.title}'s keys for sharing a keyboard…", partial(self._open, own.keys)
                )

    def _open(self, screen: Callable[[Shell], Screen]) -> None:
        self.app.push(screen(self.app))

    def _setter(self, key: str) -> Callable[[object], None]:
        def change(value: object) -> None:
            setattr(self.app.settings, key, value)
            self.app.save_settings()

        return change

    def _rename(self) -> None:
        self.app.push(name_prompt(self.app, lambda name: None))

    def _set_volume(self, volume: int) -> None:
        self._setter("volume")(volume)
        self.app.sound([_BEEP] * 4)

    def _rebind(self) -> None:
        self.app.push(KeysScreen(self.app))
