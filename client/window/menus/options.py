"""The row on which one of a game's options is chosen."""

from collections.abc import Sequence
from functools import partial

from client.window.graphics import look
from client.window.menus import own_screens
from client.window.menus.match_form import MatchForm, shown
from client.window.shell.screen import Shell
from client.window.widgets import Button, Label, Row, Stepper, Widget
from shared.options import Choice, FileName, Number, Option
from shared.simulation import OptionValue


def option_row(app: Shell, form: MatchForm, option: Option, label: str) -> Widget:
    value, choose = form.options[option.key], partial(form.choose, option)
    if not isinstance(option, FileName):
        values, show = _values(option, value), partial(shown, option)
        return Stepper(label, values, value, choose, show=show, hint=option.help)
    ask = partial(own_screens.choose_file, app, form.game, option, choose)
    text, action = (f"{value} ×", partial(choose, "")) if value else ("choose…", ask)
    return labelled(label, Button(text, action, hint=option.help, name=option.key))


def labelled(label: str, button: Button) -> Widget:
    """A button that lines up with the steppers around it."""
    width = max(look.DIAL, button.natural(0)[0])
    return Row(Label(label).sized(grow=1), button.sized(width)).sized(height=look.CONTROL - 2)


def _values(option: Number | Choice, current: OptionValue) -> Sequence[OptionValue]:
    if isinstance(option, Choice):
        return option.choices
    return sorted({*range(option.low, option.high, option.stride), option.high, int(current)})
