"""Clients of a simulated world that are written from docs/protocol.md alone."""

import hashlib
from urllib.parse import parse_qsl


class Peer:
    def __init__(
        self, world, name, secret=None, password="", ticket="", knock=False, host="127.0.0.1"
    ):
        self.world, self.wire = world, world.raw(host)
        secret = hashlib.sha256((secret or name).encode()).digest()
        self.ask("hello", 1, "mine", name, secret, password, b"", [], ticket, knock)

    def ask(self, *message):
        """Returns the code of any refusal or goodbye."""
        before = len(self.wire.down.messages())
        self.wire.send(*message)
        self.world.run(0.1)
        news = self.wire.down.messages()[before:]
        self.code, self.text = next(
            (one[-2:] for one in news if one[0] in ("refused", "goodbye")), ("", "")
        )
        return self.code

    def last(self, tag):
        return next((one[1:] for one in self.wire.down.messages()[::-1] if one[0] == tag), None)

    def link(self, room=None):
        """What the fragment of a new invitation's link holds."""
        assert not self.ask("invite", room)
        return fragment(self.last("invitation")[1])

    @property
    def room(self):
        return self.last("room")[0]


def fragment(link):
    """Apart from the certificate, which every link has."""
    parts = dict(parse_qsl(link.partition("#")[2]))
    assert parts.pop("cert")
    return parts
