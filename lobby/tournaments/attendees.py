"""Which of the people on the server are a tournament's entrants and organiser."""

from collections import Counter
from collections.abc import Iterable, Sequence

from lobby.people import Person
from lobby.storage.tournaments import Player


def find(players: Sequence[Player], people: Iterable[Person]) -> list[Person | None]:
    """For each, their newest connection: under that name or, if they have only one, any."""
    entries = Counter(player.id for player in players)
    found: dict[str, list[Person]] = {}
    for person in people:
        if person.player_id in entries and person.name and person.connection:
            found.setdefault(person.player_id, []).append(person)

    def best(player: Player) -> Person | None:
        theirs = found.get(player.id, ())
        fitting = [one for one in theirs if one.name == player.name or entries[player.id] == 1]
        return max(fitting, key=lambda one: (one.name == player.name, one.id), default=None)

    return list(map(best, players))


def number_of(person: Person, players: Sequence[Player]) -> int | None:
    theirs = [n for n, player in enumerate(players) if player.id == person.player_id]
    named = [n for n in theirs if players[n].name == person.name]
    return named[0] if named else theirs[0] if len(theirs) == 1 else None
