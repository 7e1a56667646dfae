"""What the match screen's layout and menu are made from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from client.net.session import Session
from client.play.base import Play
from client.window.input.base import MatchInput
from client.window.match.chat import RoomChat
from client.window.match.notes import Note
from client.window.match.race import RaceView
from client.window.match.roster import Player
from client.window.match.time_controls import TimeControls
from client.window.shell.screen import Screen
from client.window.widgets import PictureView
from shared.input.bindings import Bindings

Shortcut = tuple[str, Callable[[], object]]  # Its label and its handler.


class Offer(NamedTuple):
    """An entry for a menu, from whoever opened the match."""

    label: str
    action: Callable[[], object]
    hint: str = ""


@dataclass(frozen=True, kw_only=True)
class MatchState:
    """The match screen at one moment."""

    screen: Screen
    play: Play
    session: Session | None
    input: MatchInput
    bindings: Bindings
    picture: PictureView
    race: RaceView | None
    time: TimeControls | None
    chat: RoomChat | None
    chatting: bool
    players: Sequence[Player]
    notes: Sequence[Note]
    countdown: int | None
    paused: bool
    looking_keys: Sequence[tuple[str, str]]  # For choosing which of a race's screens is large.
    offers: Callable[[], Sequence[Offer]]
    shortcuts: Mapping[str, Shortcut]  # By action: the window's own keys that apply just now.
