"""`zedcade replay` without a window: checking a replay, and making a clip of it."""

import json
import sys
from contextlib import closing
from pathlib import Path

import msgspec

from client.play import clip
from client.play.replay import ReplayPlay
from shared import files
from shared.codec import inflate
from shared.errors import BadData, Refused
from shared.replay import Replay
from shared.replay_index import ReplayIndex
from shared.simulation import Outcome
from shared.standings import why
from shared.text import one_line
from shared.timeline import STATE_BYTES_MAX, Timeline
from shared.words import counted


def verify(index: ReplayIndex, timeline: Timeline) -> int:
    """Simulate the whole log. Returns how many states were compared. Raises BadData."""
    compared = 0
    while timeline.tick < index.last:
        entry = index.entry(timeline.tick + 1)
        timeline.step(entry)
        if entry and entry.digest:
            compared += 1
            if (reached := timeline.digest()) != entry.digest:
                raise BadData(
                    f"at step {timeline.tick} its digest is {entry.digest[:8].hex()}, "
                    f"but its log leads to {reached.hex()}"
                )
        if stored := index.checkpoints.get(timeline.tick):
            compared += 1
            what = f"its checkpoint at step {timeline.tick}"
            if inflate(stored.state, STATE_BYTES_MAX, what) != timeline.state():
                raise BadData(f"{what} is not the state that its log leads to")
    outcome = timeline.outcome()
    if index.outcome and not (outcome and outcome.agrees_with(index.outcome)):
        raise BadData("its outcome is not the one that its log leads to")
    return compared


def _ending(outcome: Outcome | None, names: tuple[str, ...]) -> str:
    if not outcome:
        return "The match is unfinished."
    winners = " and ".join(names[seat] for seat in outcome.winners) or "Nobody"
    return f"{winners} won: {one_line(why(outcome))}."


def verify_file(path: Path, as_json: bool) -> None:
    index = ReplayIndex(Replay.read(path))
    with closing(index.timeline()) as timeline:
        try:
            compared = verify(index, timeline)
        except BadData as error:
            why = f". It was {index.difference}" if index.difference else ""
            raise BadData(f"{path.name} does not verify: {error}{why}") from None
        ticks, outcome, digest = timeline.tick, timeline.outcome(), timeline.digest().hex()
    if as_json:
        print(
            json.dumps({"ticks": ticks, "outcome": msgspec.to_builtins(outcome), "digest": digest})
        )
    else:
        print(
            f"{index.title} verifies: {counted(ticks, 'step')},",
            f"{counted(compared, 'state')} compared, digest {digest}.",
            _ending(outcome, index.names),
        )


class _Progress:
    """A percentage on standard error: in place on a terminal, else a line for every tenth."""

    def __init__(self, what: str) -> None:
        self._what, self._shown = what, -1
        self._live = sys.stderr.isatty()

    def __call__(self, share: float) -> None:
        percent = int(share * 100) if self._live else int(share * 10) * 10
        if percent != self._shown:
            self._shown = percent
            end = "\r" if self._live and percent < 100 else "\n"
            print(f"{self._what}: {percent}%", end=end, file=sys.stderr, flush=True)


def export_gif(path: Path, gif: Path, start_s: float, length_s: float | None) -> None:
    with closing(ReplayPlay.open(path, 0.0)) as play:
        if gif.exists() and gif.samefile(path):
            raise Refused(f"the clip would overwrite {path.name}: give it another name")
        if gif.is_dir():
            raise Refused(f"{gif} is a folder: give the clip a file name")
        clip.skip(play, start_s)
        progress = _Progress(f"Drawing {one_line(gif.name)}")
        files.write(gif, clip.film(play, length_s or clip.CLIP_S, progress))
        if play.caveat:
            print(f"zedcade: {play.caveat}", file=sys.stderr)
