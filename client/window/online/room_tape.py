"""Bringing a player's earlier saves of a program to a room."""

from collections.abc import Mapping

from msgspec import structs

from client.net.session import Session
from client.tapes import with_kept_tape
from shared.machines.recorder import TAPE
from shared.simulation import Recipe
from shared.wire.records import File, Setup


def tape_for(game: str, title: str, content: Mapping[str, bytes]) -> dict[str, bytes]:
    """The content to add, if there is any."""
    tape = with_kept_tape(Recipe(game, content=dict(content)), title).content.get(TAPE)
    return {TAPE: tape} if tape else {}


def with_newer_tape(session: Session) -> Setup | None:
    """The room's setup with the owner's latest saves, if it lacks them."""
    room, content = session.room, session.room_content()
    if not (room and session.owner) or content is None:
        return None
    setup = room.setup
    tape = tape_for(setup.game, setup.title, content)
    if not tape or File.of(tape[TAPE]) == setup.files.get(TAPE):
        return None
    return structs.replace(setup, files=setup.files | session.offer(tape))
