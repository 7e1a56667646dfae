"""The catalogue as data, from which the page builds its forms and controls."""

from shared import catalogue
from shared.game import ClockGame, Game, TurnGame
from shared.options import Choice, Number, Option
from shared.seat_looks import seat_colours


def described() -> list[dict[str, object]]:
    return [_game(game) for game in catalogue.GAMES]


def _game(game: Game) -> dict[str, object]:
    modes = [
        {
            "mode": mode,
            "least": seats[0],
            "most": seats[-1],
            "colours": seat_colours(game, mode),
            "options": [_option(option) for option in game.options_in(mode)],
        }
        for mode, seats in game.seats.items()
    ]
    orders = game.orders if isinstance(game, TurnGame) else ()
    words = ("id", "title", "blurb", "credit", "guide", "keys", "legend", "roles")
    return {name: getattr(game, name) for name in words} | {
        "commands": dict(game.commands),
        "takes_inserts": game.check_insert is not None,
        "in_turns": isinstance(game, TurnGame),
        "modes": modes,
        "controls": _controls(game) if isinstance(game, ClockGame) else None,
        "orders": [{"key": order.key, "label": order.label} for order in orders],
    }


def _option(option: Option) -> dict[str, object]:
    common = {name: getattr(option, name) for name in ("key", "label", "help", "default")}
    if isinstance(option, Number):
        bounds = {name: getattr(option, name) for name in ("low", "high", "stride", "zero")}
        return common | {"kind": "number"} | bounds
    if isinstance(option, Choice):
        return common | {"kind": "choice", "choices": option.choices}
    return common | {"kind": "file", "choices": ["", *option.shipped()]}


def _controls(game: ClockGame) -> dict[str, object]:
    controls = game.controls
    return {
        "sticks": list(controls.sticks),
        "keys": list(controls.keys),
        "typed": bool(controls.typed),
        "fire": any(stick.fire for stick in controls.sticks.values()),
        "layout": controls.layout,
        "extended": controls.extended,
        "extended_how": controls.extended_how,
        "extras": controls.extras,
    }
