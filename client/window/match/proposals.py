"""Stopping an online match: by its owner's word, or by agreement where a rating is at stake."""

from collections.abc import Mapping
from functools import partial

from client.net.session import Session
from client.window.graphics import look
from client.window.shell.dialogs import Action, Dialog
from client.window.shell.screen import Shell
from shared.wire.records import Proposal
from shared.wire.requests import Propose

WORDS = {"adjourn": "adjourn", "end": "end with no result"}


def at_stake(session: Session | None) -> bool:
    """To walk out now would be to lose."""
    return bool(session and session.room and session.room.rated and session.seat is not None)


def may_propose(session: Session) -> bool:
    if session.room and session.room.tournament:
        return False
    return session.seat is not None or bool(
        session.owner and session.room and not session.room.rated
    )


def ours(session: Session) -> Proposal:
    seat = session.seat
    return session.room.seats[seat].proposal if session.room and seat is not None else ""


def theirs(session: Session) -> Proposal:
    """One that we could agree to."""
    room = session.room
    if not (room and room.state == "playing" and may_propose(session)):
        return ""
    made = (place.proposal for place in room.seats if place.proposal not in ("", ours(session)))
    return next(made, "")


def note(session: Session, key: str) -> str:
    """How any proposal stands. `key` agrees."""
    if not (session.room and session.room.state == "playing"):
        return ""
    people = [place for place in session.room.seats if place.person is not None]
    if what := theirs(session):
        names = [place.name for place in people if place.proposal == what]
        verb = "propose" if names[1:] else "proposes"
        return f"{', '.join(names)} {verb} to {WORDS[what]}. {key or 'The menu'} agrees."
    if what := ours(session):
        names = [place.name for place in people if place.proposal != what]
        return f"You propose to {WORDS[what]}. Waiting for {', '.join(names) or 'the server'}."
    return ""


def ask_to_adjourn(app: Shell, session: Session) -> None:
    later = "Its players find it under Adjourned in the lobby, with their seats."
    propose = partial(session.send, Propose("adjourn"))
    if session.owner and not (session.room and session.room.rated):
        text, label = f"The match is put away. {later}", "Adjourn"
    else:
        text, label = f"The match is put away once every player agrees. {later}", "Propose it"
    app.push(Dialog(app, "Adjourn the match?", text, {label: propose, "Cancel": None}))


def loss_warning(
    app: Shell, session: Session, title: str, doing: str, buttons: Mapping[str, Action]
) -> Dialog:
    """`doing` is such as "Leaving"."""
    if not may_propose(session):
        text = f"{doing} puts you behind those who stay, and counts as a loss in your rating."
        return Dialog(app, title, text, {**buttons, "Cancel": None}, look.ORANGE)
    text = (
        f"{doing} counts as a loss in your rating. If every player agrees, you can adjourn "
        "instead, and play on another time."
    )
    adjourn = partial(session.send, Propose("adjourn"))
    return Dialog(app, title, text, {"Adjourn": adjourn, **buttons, "Cancel": None}, look.ORANGE)
