"""What viewers of the web page cost a real server."""

import socket
from contextlib import ExitStack, closing
from selectors import EVENT_READ

from tests.bench.crowd import Crowd, Party
from tests.bench.figures import Figure
from tests.bench.load import share_of_core
from tests.bench.servers import real_server

SECONDS = 10


class _Viewer:
    def __init__(self, crowd, port, room):
        self.bytes_in = 0
        self._crowd, self._socket = crowd, socket.create_connection(("127.0.0.1", port))
        self._socket.sendall(f"GET /api/rooms/{room}/watch HTTP/1.1\r\n\r\n".encode())
        crowd.selector.register(self._socket, EVENT_READ, self)

    def read(self, now):
        self.bytes_in += len(self._socket.recv(2**20))

    def close(self):
        self._crowd.selector.unregister(self._socket)
        self._socket.close()


def browsers(folder, scale):
    seconds = SECONDS * scale
    with real_server(folder) as server, closing(Crowd(server.port)) as crowd:
        web_port = server.web_port()
        party = Party(crowd, "digger", spectators=0, fast=True)
        crowd.until(lambda: party.playing)
        unwatched = share_of_core(server, crowd, seconds)
        for count in 1, 100:
            with ExitStack() as stack:
                viewers = [
                    stack.enter_context(closing(_Viewer(crowd, web_port, party.room)))
                    for _ in range(count)
                ]
                busy = share_of_core(server, crowd, seconds)
            each = sum(viewer.bytes_in for viewer in viewers) / count / seconds
            what = f"A Digger match, watched by {count} in a browser: share of a core"
            yield Figure(what, "%", busy, unwatched, note=f"{each / 1000:.0f} kB/s each")
