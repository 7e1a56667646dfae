"""Which of a lobby's servers to try. Most lobbies have only the one that the player named."""

from contextlib import suppress

from shared.errors import Refused
from shared.wire.address import Address
from shared.wire.links import ServerAddress, Site
from shared.wire.records import Server


class ServerChoice:
    def __init__(self, home: ServerAddress) -> None:
        self.current = self._home = home
        self._others: list[ServerAddress] = []

    @property
    def any_other(self) -> bool:
        """Whether there is another to try."""
        return any(other != self.current for other in self._others)

    def learn(self, servers: list[Server]) -> None:
        """From the server that is current, which comes first."""
        self._others = []
        for server in servers[1:]:
            with suppress(Refused):
                self._others.append(self._address_of(server))
        if self._home not in (self.current, *self._others):  # A proxy may lead to any of them.
            self._others.append(self._home)

    def take(self, server: Server) -> None:
        """Raises Refused."""
        self._go(self._address_of(server))

    def give_up(self) -> None:
        """On the current one, until the others have been tried."""
        if self._others:
            self._go(self._others[0])

    def _go(self, address: ServerAddress) -> None:
        self._others = [one for one in (*self._others, self.current) if one != address]
        self.current = address

    def _address_of(self, server: Server) -> ServerAddress:
        """Of the kind that the player came by, if it has one."""
        by_page = server.page and (isinstance(self._home, Site) or not server.address)
        return Site.parse(server.page) if by_page else Address.parse(server.address)
