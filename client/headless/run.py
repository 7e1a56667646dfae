"""`zedcade run --headless`: one simulation, as fast as it will go."""

import io
import json
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import islice, repeat
from pathlib import Path

import msgspec

from client import programs, tapes
from shared import files
from shared.bots import best_input
from shared.controls import Controls
from shared.dice import Dice
from shared.errors import BadData, Refused
from shared.game import ClockGame, TurnGame
from shared.inserting import check_insertion, insertion
from shared.key_script import Press, frames_of
from shared.programs import read_files
from shared.simulation import (
    BEGIN,
    ENTROPY,
    ClockSimulation,
    Event,
    Recipe,
    Recording,
    TurnSimulation,
    View,
)
from shared.timeline import Entry, Timeline


def read_keys(path: Path | None, controls: Controls) -> Iterator[int]:
    """The bits held in each frame."""
    if not path:
        return repeat(0)
    text = files.read_text(path)
    try:
        listed = msgspec.json.decode(text, type=list[Press])
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadData(
            f"{path.name} is not a JSON list of [first_frame, last_frame, key]: {error}"
        ) from None
    return frames_of(listed, controls, path.name)


def _events(
    timeline: Timeline, inserts: Sequence[str], tape: Path | None
) -> dict[int, list[Event]]:
    """By frame. Each of `inserts` is FRAME=FILE."""
    events, game = {0: [Event(BEGIN)]}, timeline.game
    for typed in inserts:
        if not (given := re.fullmatch(r" *([0-9]{1,10}) *=(.+)", typed, re.DOTALL)):
            raise Refused(f"write --insert FRAME=FILE, not {typed!r}")
        check_insertion(game, timeline.recipe, 0)
        named = read_files([files.typed_path(given[2])])
        program = programs.to_insert(named, game.id, None, tape and tape.parent)
        event = insertion(game, timeline.recipe, program.content["program"])
        events.setdefault(int(given[1]), []).append(event)
    return events


def _run_clock(
    timeline: Timeline,
    frames: int,
    until_ready: bool,
    held: Iterator[int],
    keeper: tapes.Keeper | None,
    events: dict[int, list[Event]],
) -> str:
    simulation = timeline.simulation
    assert isinstance(simulation, ClockSimulation)
    for frame, bits in enumerate(islice(held, frames)):
        entry = Entry(frame + 1, [(0, bits)], events.get(frame, []))
        timeline.step(entry, shown=frame == frames - 1)
        if keeper:
            keeper.collect(simulation, 0)
        if timeline.outcome():
            return "outcome"
        if until_ready and simulation.at_ready():
            return "ready"
    return "frames"


def _run_turns(timeline: Timeline, game: TurnGame, steps: int) -> str:
    """Bots take every seat."""
    simulation, dice = timeline.simulation, Dice(timeline.recipe.seed)
    assert isinstance(simulation, TurnSimulation)
    for step in range(steps):
        entry = Entry(step + 1, events=[Event(ENTROPY, value=dice.roll(2**63))])
        for seat in simulation.awaited():
            entry.inputs.append((seat, best_input(game, simulation, seat, dice.roll(2**63))))
        timeline.step(entry)
        if timeline.outcome():
            return "outcome"
    return "frames"


def _keep(recording: Recording, keeper: tapes.Keeper | None) -> None:
    if keeper:
        for path in keeper.write():
            print(f"zedcade: wrote {path}", file=sys.stderr)
    elif recording.blocks:
        print("zedcade: the program saved to tape: --tape FILE keeps that", file=sys.stderr)
    elif any(disk.writes for disk in recording.disks):
        print("zedcade: the program wrote on its disk: --tape FILE keeps a copy", file=sys.stderr)


def run_headless(
    recipe: Recipe,
    frames: int,
    until_ready: bool,
    keys: Path | None,
    screenshot: Path | None,
    as_json: bool,
    tape: Path | None = None,
    inserts: Sequence[str] = (),
) -> None:
    timeline = Timeline(tapes.with_tape_file(recipe, tape) if tape else recipe)
    keeper = tapes.Keeper(recipe, "", tape) if tape else None
    game, simulation = timeline.game, timeline.simulation
    events = _events(timeline, inserts, tape)
    if isinstance(game, ClockGame):
        held = read_keys(keys, game.controls)
        if keeper:
            keeper.collect(simulation, 0)
        try:
            stopped = _run_clock(timeline, frames, until_ready, held, keeper, events)
        finally:  # Also after Ctrl-C.
            _keep(simulation.recording(0), keeper)
    elif keys:
        raise Refused(f"{game.title} is played in turns, so it takes no --keys")
    else:
        assert isinstance(game, TurnGame)
        stopped = _run_turns(timeline, game, frames)
    if screenshot:
        png = io.BytesIO()
        simulation.picture(View(0)).image().convert("RGB").save(png, "PNG")
        files.write(screenshot, png.getvalue())
    notice = simulation.notice() if isinstance(simulation, ClockSimulation) else ""
    report, printout = simulation.report(), simulation.recording(0).printout.decode()
    if as_json:
        outcome = msgspec.to_builtins(timeline.outcome())
        counts = {"frames": timeline.tick, "stopped": stopped, "digest": timeline.digest().hex()}
        said = {"outcome": outcome, "notice": notice, "printout": printout}
        scores = {"scores": [score.points for score in simulation.scores()]}
        print(json.dumps(counts | report | said | scores))
    else:
        rows = report["screen"]
        assert isinstance(rows, list)
        print(
            *rows, f"Stopped after {timeline.tick} frames ({stopped}). {notice}".strip(), sep="\n"
        )
        if scores_kept := simulation.scores():
            print("Score:", *(score.points for score in scores_kept))
        if printout:
            print("The printer has:", printout.removesuffix("\n"), sep="\n")
    timeline.close()
