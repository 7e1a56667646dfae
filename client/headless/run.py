"""`zedcade run --headless`: one simulation, as fast as it will go."""

import io
import json
import sys
from collections import deque
from pathlib import Path
from typing import Annotated

import msgspec

from client import tapes
from shared import files
from shared.bots import best_input
from shared.controls import Controls
from shared.dice import Dice
from shared.errors import BadData, Refused
from shared.game import ClockGame, TurnGame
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

Frame = Annotated[int, msgspec.Meta(ge=0)]
Press = tuple[int, int, int]  # First frame, last frame, bits.


def read_keys(path: Path, controls: Controls) -> list[Press]:
    text = files.read_text(path)
    try:
        listed = msgspec.json.decode(text, type=list[tuple[Frame, Frame, str | int]])
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadData(
            f"{path.name} is not a JSON list of [first_frame, last_frame, key]: {error}"
        ) from None
    stick = next(iter(controls.sticks.values()))
    named = {name.upper(): bits for name, bits in stick._asdict().items()} | dict(controls.keys)
    named |= {"ENTER": named["RETURN"]} if "RETURN" in named else {}
    presses = []
    for first, last, key in listed:
        name = str(key).upper()
        # A game with "any other key" takes every letter and digit.
        bits = named.get(name, controls.other if len(name) == 1 or name == "SPACE" else 0)
        if not bits:
            raise BadData(f"{path.name} names the key {key!r}: the keys are {' '.join(named)}")
        if last < first:
            raise BadData(f"{path.name} has {key!r} ending at frame {last}, before its start")
        presses.append((first, last, bits))
    return presses


def _run_clock(
    timeline: Timeline,
    frames: int,
    until_ready: bool,
    presses: list[Press],
    keeper: tapes.Keeper | None,
) -> str:
    simulation = timeline.simulation
    assert isinstance(simulation, ClockSimulation)
    coming, down = deque(sorted(presses)), list[Press]()
    for frame in range(frames):
        while coming and coming[0][0] <= frame:
            down.append(coming.popleft())
        down = [press for press in down if press[1] >= frame]
        bits = 0
        for press in down:
            bits |= press[2]
        events = [Event(BEGIN)] if frame == 0 else []
        timeline.step(Entry(frame + 1, [(0, bits)], events), shown=frame == frames - 1)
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


def run_headless(
    recipe: Recipe,
    frames: int,
    until_ready: bool,
    keys: Path | None,
    screenshot: Path | None,
    as_json: bool,
    tape: Path | None = None,
) -> None:
    timeline = Timeline(tapes.with_tape_file(recipe, tape) if tape else recipe)
    keeper = tapes.Keeper(recipe, "", tape) if tape else None
    game, simulation = timeline.game, timeline.simulation
    if isinstance(game, ClockGame):
        presses = read_keys(keys, game.controls) if keys else []
        if keeper:
            keeper.collect(simulation, 0)
        try:
            stopped = _run_clock(timeline, frames, until_ready, presses, keeper)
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
        print(json.dumps(counts | report | said))
    else:
        rows = report["screen"]
        assert isinstance(rows, list)
        print(
            *rows, f"Stopped after {timeline.tick} frames ({stopped}). {notice}".strip(), sep="\n"
        )
        if printout:
            print("The printer has:", printout.removesuffix("\n"), sep="\n")
    timeline.close()
