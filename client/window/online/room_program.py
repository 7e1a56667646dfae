"""What those in a room can do with its program: teach it, keep its profile, or shelve it."""

from collections.abc import Callable
from functools import partial

from client.window.match.state import Offer
from client.window.online.joined_server import JoinedServer
from client.window.shell.screen import Shell
from client.window.teaching.finish import keep
from client.window.teaching.picker import TEACH_HINT
from shared.profiles.profile import ROLE, read_profile
from shared.wire.shelf import Shelve


def program_offers(
    app: Shell, server: JoinedServer, teach: Callable[[], object] | None = None
) -> list[Offer]:
    room, content = server.room, server.session.room_content()
    if not (room and content and "program" in content):
        return []
    offers = []
    if data := content.get(ROLE):
        hint = "So that you can race for score on your own copy of the program."
        offers.append(Offer("Keep the profile", lambda: keep(app, read_profile(data)), hint))
    elif teach and server.session.owner and room.state != "playing":
        offers.append(Offer("Teach it to keep score…", teach, TEACH_HINT))
    if server.session.host:
        hint = "Put the program, and its profile, in this server's library."
        offers.append(Offer("Keep on the shelf", partial(server.send, Shelve(room.id)), hint))
    return offers
