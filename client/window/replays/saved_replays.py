"""The replays on this computer, and how a past match reads in a list."""

import contextlib
import hashlib
import os
import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from client.play import recordings
from client.window.graphics import lettering, look
from client.window.menus.match_form import with_mode
from client.window.widgets import Item
from shared import catalogue, files
from shared.errors import ZedcadeError
from shared.game import TurnGame
from shared.replay import FILE_BYTES_MAX, Replay
from shared.replay_index import ReplayIndex
from shared.simulation import TICKS_PER_SECOND, Outcome
from shared.words import counted, minutes_and_seconds

T = TypeVar("T")

_TIME_MAX = 2**32  # A server may send any number, and the C library would not take them all.


def folder() -> Path:
    return files.data_folder() / "replays"


def clock(ticks: int) -> str:
    return minutes_and_seconds(ticks // TICKS_PER_SECOND)


def length(game_id: str, ticks: int) -> str:
    in_turns = any(game.id == game_id and isinstance(game, TurnGame) for game in catalogue.GAMES)
    return counted(ticks, "turn") if in_turns else clock(ticks)


def _date(form: str, ended: float) -> str:
    return time.strftime(form, time.localtime(min(max(ended, 0), _TIME_MAX)))


def when(ended: float) -> str:
    return _date("%Y-%m-%d %H:%M", ended)


def row(
    value: T, title: str, lasted: str, names: Sequence[str], outcome: Outcome | None, ended: float
) -> Item[T]:
    winners = outcome.winners if outcome and len(outcome.winners) < len(names) else ()
    won = [name for seat, name in enumerate(names) if seat in winners]
    rest = ", ".join(name for seat, name in enumerate(names) if name and seat not in winners)
    who = f"{' and '.join(won)} beat {rest}" if won and rest else rest or " and ".join(won)
    facts = [title, lasted, *["unfinished"] * (outcome is None)]
    return Item(value, " · ".join(facts), when(ended), who, look.WHITE)


def keep(title: str, ended: float, data: bytes) -> Path:
    """The name comes from the content, so saving twice makes one file and overwrites no other."""
    words = re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")[:30] or "match"
    tag = hashlib.sha256(data).hexdigest()[:8]
    path = folder() / f"{_date('%Y-%m-%d-%H%M', ended)}-{words}-{tag}.zcr"
    files.write(path, data)
    with contextlib.suppress(OSError, OverflowError):
        os.utime(path, (time.time(), ended))
    return path


def is_automatic(path: Path) -> bool:
    return path.parent == recordings.folder()


def keep_recording(path: Path) -> Path:
    """Put one out of the quota's reach. An unfinished game also stays where it is."""
    title = ReplayIndex(Replay.read(path)).title
    kept = keep(title, path.stat().st_mtime, files.read(path, FILE_BYTES_MAX))
    if not recordings.is_unfinished(path):
        recordings.delete(path)
    return kept


def _rows(
    found: Iterable[tuple[Path, os.stat_result]],
    describe: Callable[[Path, ReplayIndex, float], Item[Path] | None],
) -> list[Item[Path]]:
    rows = []
    for path, facts in sorted(found, key=lambda each: each[1].st_mtime, reverse=True):
        try:
            rows.append(describe(path, ReplayIndex(Replay.read(path)), facts.st_mtime))
        except ZedcadeError as error:
            why = lettering.sentence(str(error))
            rows.append(Item(path, path.name, "cannot be read", why, look.DIM, look.RED))
    return [each for each in rows if each]


def _replay_row(path: Path, index: ReplayIndex, ended: float) -> Item[Path] | None:
    if is_automatic(path) and index.first == index.last:
        return None  # A program that was typed online, which has no play to watch.
    title = with_mode(index.title, index.header.recipe.mode)
    lasted = length(index.game.id, index.last - index.first)
    item = row(path, title, lasted, index.names, index.outcome, ended)
    return item if is_automatic(path) else replace(item, text=f"★ {item.text}")


def _unfinished_row(path: Path, index: ReplayIndex, left: float) -> Item[Path]:
    title = with_mode(index.title, index.header.recipe.mode)
    detail = f"{when(left)} · {', '.join(index.names)}"
    return Item(path, title, length(index.game.id, index.last), detail, look.WHITE)


def listing() -> list[Item[Path]]:
    """Newest first. It reads every file, so call it off the window's thread."""
    found = recordings.newest_first(folder()) + recordings.newest_first(recordings.folder())
    return _rows(found, _replay_row)


def unfinished() -> list[Item[Path]]:
    """Likewise, for the games that can be continued."""
    found = recordings.newest_first(recordings.folder())
    return _rows((each for each in found if recordings.is_unfinished(each[0])), _unfinished_row)
