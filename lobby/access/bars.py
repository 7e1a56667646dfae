"""The addresses of banned players, from which no new ones come in: a new secret costs nothing."""

from lobby.addresses import is_private, source_of
from lobby.cluster.messages import Barred
from lobby.cluster.peers import Peers
from lobby.people import Person
from lobby.storage.players import PlayerRegister

BARRED_S = 24 * 3600


class AddressBars:
    def __init__(self, peers: Peers, players: PlayerRegister) -> None:
        self._peers, self._players = peers, players
        self._bars: dict[str, tuple[str, float]] = {}  # By source: whose ban, and until when.
        peers.on(Barred, lambda _, said: self._hold(said))

    def __contains__(self, address: str) -> bool:
        bar = self._bars.get(source_of(address))
        return bar is not None and self._players.is_banned(bar[0])

    def add(self, banned: Person) -> None:
        """A private address may be a tunnel's, and so everyone's."""
        if banned.connection and not is_private(address := banned.connection.address):
            self._hold(bar := Barred(source_of(address), banned.player_id))
            self._peers.send(None, bar)

    def _hold(self, bar: Barred) -> None:
        self._bars[bar.source] = bar.player, self._peers.now + BARRED_S

    def forget_old(self, now: float) -> None:
        self._bars = {source: bar for source, bar in self._bars.items() if bar[1] > now}
