"""Which of the people on the server are a tournament's entrants and organiser."""

from collections import Counter
from collections.abc import Sequence

from lobby.cluster.everyone import Everyone
from lobby.people import Person
from lobby.storage.tournaments import Player
from shared.bot_names import is_bot_name


def find(players: Sequence[Player], everyone: Everyone) -> list[Person | None]:
    """For each, their newest connection: under that name or, if they have only one, any.

    A player and their bots never stand in for each other.
    """
    entries = Counter(player.id for player in players if not is_bot_name(player.name))

    def best(player: Player) -> Person | None:
        theirs = [one for one in everyone.of_player(player.id) if one.name and one.connection]
        any_name = entries[player.id] == 1 and not is_bot_name(player.name)
        fitting = [
            one
            for one in theirs
            if one.name == player.name or (any_name and not is_bot_name(one.name))
        ]
        return max(reversed(fitting), key=lambda one: one.name == player.name, default=None)

    return list(map(best, players))


def number_of(person: Person, players: Sequence[Player]) -> int | None:
    theirs = [n for n, player in enumerate(players) if player.id == person.player_id]
    named = [n for n in theirs if players[n].name == person.name]
    own = [n for n in theirs if not (is_bot_name(players[n].name) or is_bot_name(person.name))]
    return named[0] if named else own[0] if len(own) == 1 else None
