"""Every game and machine that can be played. A new one is one line here."""

from shared.errors import Refused
from shared.game import Game, TurnGame
from shared.games.digger.game import GAME as DIGGER
from shared.games.percy.game import GAME as PERCY
from shared.games.spacer.game import GAME as SPACER
from shared.input.orders import OrderEntry
from shared.input.percy import PercyEntry
from shared.machines.spectrum.game import GAME as SPECTRUM
from shared.machines.vz200.game import GAME as VZ200

GAMES: tuple[Game, ...] = (PERCY, SPACER, DIGGER, VZ200, SPECTRUM)

# Turn games that take more than their `orders`, such as taps on the picture.
_ENTRIES: dict[str, type[OrderEntry]] = {PERCY.id: PercyEntry}


def find(game_id: str) -> Game:
    for game in GAMES:
        if game.id == game_id:
            return game
    known = ", ".join(game.id for game in GAMES)
    raise Refused(f"there is no game {game_id[:40]!r}: choose from {known}")


def order_entry(game: TurnGame) -> OrderEntry:
    return _ENTRIES.get(game.id, OrderEntry)(game)
