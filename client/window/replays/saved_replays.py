"""The replays that the user has saved, and how a past match reads in a list."""

import contextlib
import hashlib
import os
import re
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from client.play.replay_index import ReplayIndex
from client.window.graphics import lettering, look
from client.window.menus.match_form import with_mode
from client.window.widgets import Item
from shared import catalogue, files
from shared.errors import ZedcadeError
from shared.game import TurnGame
from shared.replay import Replay
from shared.simulation import TICKS_PER_SECOND, Outcome
from shared.wire.records import Finished
from shared.words import counted

T = TypeVar("T")

_TIME_MAX = 2**32  # A server may send any number, and the C library would not take them all.


def folder() -> Path:
    return files.data_folder() / "replays"


def clock(ticks: int) -> str:
    minutes, seconds = divmod(ticks // TICKS_PER_SECOND, 60)
    return f"{minutes}:{seconds:02}"


def length(game_id: str, ticks: int) -> str:
    in_turns = any(game.id == game_id and isinstance(game, TurnGame) for game in catalogue.GAMES)
    return counted(ticks, "turn") if in_turns else clock(ticks)


def _date(form: str, ended: float) -> str:
    return time.strftime(form, time.localtime(min(max(ended, 0), _TIME_MAX)))


def row(
    value: T, title: str, lasted: str, names: Sequence[str], outcome: Outcome | None, ended: float
) -> Item[T]:
    winners = outcome.winners if outcome and len(outcome.winners) < len(names) else ()
    won = [name for seat, name in enumerate(names) if seat in winners]
    rest = ", ".join(name for seat, name in enumerate(names) if name and seat not in winners)
    who = f"{' and '.join(won)} beat {rest}" if won and rest else rest or " and ".join(won)
    facts = [title, lasted, *["unfinished"] * (outcome is None)]
    return Item(value, " · ".join(facts), _date("%Y-%m-%d %H:%M", ended), who, look.WHITE)


def keep(match: Finished, data: bytes) -> Path:
    """The name comes from the content, so saving twice makes one file and overwrites no other."""
    words = re.sub(r"[^a-z0-9]+", "-", match.title.lower()).strip("-")[:30] or "match"
    tag = hashlib.sha256(data).hexdigest()[:8]
    path = folder() / f"{_date('%Y-%m-%d-%H%M', match.ended)}-{words}-{tag}.zcr"
    files.write(path, data)
    with contextlib.suppress(OSError, OverflowError):
        os.utime(path, (time.time(), match.ended))
    return path


def _describe(path: Path, ended: float) -> Item[Path]:
    try:
        index = ReplayIndex(Replay.read(path))
    except ZedcadeError as error:
        why = lettering.sentence(str(error))
        return Item(path, path.name, "cannot be read", why, look.DIM, look.RED)
    title = with_mode(index.title, index.header.recipe.mode)
    lasted = length(index.game.id, index.last - index.first)
    return row(path, title, lasted, index.names, index.outcome, ended)


def listing() -> list[Item[Path]]:
    """Newest first. It reads every file, so call it off the window's thread."""
    dated = []
    for path in folder().glob("*.[zZ][cC][rR]"):
        with contextlib.suppress(OSError):
            if path.is_file():
                dated.append((path.stat().st_mtime, path))
    return [_describe(path, ended) for ended, path in sorted(dated, reverse=True)]
