"""Elo ratings."""

import time
from collections.abc import Mapping, Sequence

from lobby.results import Duel
from lobby.storage import leaders
from lobby.storage.database import Database

START = 1000.0
SWING = 32.0


def changes(ratings: Mapping[str, float], duels: Sequence[Duel]) -> dict[str, float]:
    moved: dict[str, float] = {}
    for player, rival, scored, weight in duels:
        expected = 1 / (1 + 10 ** ((ratings[rival] - ratings[player]) / 400))
        moved[player] = moved.get(player, 0) + SWING * weight * (scored - expected)
    return moved


def apply(db: Database, game: str, duels: Sequence[Duel]) -> None:
    query = "SELECT rating, played FROM ratings WHERE game = ? AND player = ?"
    players = {player for duel in duels for player in (duel.player_id, duel.rival_id)}
    before = {one: db.execute(query, (game, one)).fetchone() or (START, 0) for one in players}
    for player, change in changes({one: row[0] for one, row in before.items()}, duels).items():
        rating, played = before[player]
        row = {"rating": rating + change, "played": played + 1, "at": time.time()}
        db.put("ratings", "game, player", game=game, player=player, **row)
    if duels:
        leaders.changed(db, game)
