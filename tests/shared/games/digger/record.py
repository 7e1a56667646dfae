"""Finds a winning run of key presses for each level, and writes them to runs.txt.

    python -m tests.shared.games.digger.record [LEVEL...]

The bot plays, with no power-ups. When it dies or gets stuck, the game is wound back and it tries
something else. A run is kept as "R24 D8 .5": hold right for 24 ticks, down for 8, nothing for 5.
"""

import sys
from itertools import groupby
from pathlib import Path

from shared.dice import Dice
from shared.games.digger import grid, keys
from shared.games.digger.bot import Bot
from shared.games.digger.game import GAME
from shared.games.digger.level import LEVELS
from shared.games.digger.state import Phase
from shared.simulation import BEGIN, Event

RUNS = Path(__file__).with_name("runs.txt")
HELD = {".": 0, "L": 1 << grid.LEFT, "D": 1 << grid.DOWN, "U": 1 << grid.UP, "R": 1 << grid.RIGHT}
STUCK_TICKS = 750
ATTEMPTS = 500


def start(number):
    game = GAME.create(GAME.recipe(seed=number, options={"level": number, "levels": 1}))
    game.step([0], [Event(BEGIN)])
    return game


def expand(run):
    return [HELD[word[0]] for word in run.split() for _ in range(int(word[1:] or 1))]


def compress(inputs):
    letters = {held: letter for letter, held in HELD.items()}
    return " ".join(f"{letters[held]}{len(list(ticks))}" for held, ticks in groupby(inputs))


def read():
    lines = (line.split(":") for line in RUNS.read_text().splitlines())
    return {int(number): run.strip() for number, run in lines}


def find(number):
    game, dice = start(number), Dice(number)
    inputs, marks = [], [(0, game.snapshot())]  # A mark is set at each diamond or key.
    best = 0
    for attempt in range(1, ATTEMPTS + 1):
        bot = Bot(attempt, powers=False)
        detour = [dice.pick(list(HELD.values())) for _ in range(dice.roll(5) if inputs else 0)]
        detour = [held for held in detour for _ in range(8 * dice.between(1, 3))]
        goals = game.cave.goals()
        while len(inputs) < marks[-1][0] + STUCK_TICKS:
            inputs.append(detour.pop() if detour else bot(game, 0) & keys.DIRECTIONS)
            game.step(inputs[-1:])
            state = game.cave.state
            if state.phase is Phase.LOST or state.seconds <= game.cave.level.seconds / 3:
                break
            if state.phase is Phase.CLEARED:
                return compress(inputs)
            if goals != (goals := game.cave.goals()):
                marks.append((len(inputs), game.snapshot()))
        best = max(best, len(marks))
        # Mostly a short way back, but now and then far, for the mistake may lie there.
        reach = 2 * (attempt & -attempt)
        del marks[max(len(marks) - dice.between(reach // 2, reach) + 1, 1) :]
        del inputs[marks[-1][0] :]
        game.restore(marks[-1][1])
    raise SystemExit(f"no run was found for level {number}: the best took {best - 1} of 55")


def main():
    runs = read() if RUNS.exists() else {}
    for number in map(int, sys.argv[1:] or range(1, LEVELS + 1)):
        runs[number] = find(number)
        RUNS.write_text("".join(f"{level}: {runs[level]}\n" for level in sorted(runs)))
        print(f"level {number}: {len(expand(runs[number])) / 50:.0f} seconds", flush=True)


if __name__ == "__main__":
    main()
