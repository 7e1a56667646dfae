"""python -m tests.bench [NAME...]: each figure beside its baseline. See docs/benchmarks.md."""

import argparse
import os
import platform
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.bench import (
    browsers,
    frames,
    load,
    lobby,
    memory,
    page,
    retroarch,
    roads,
    stored,
    ticks,
    traffic,
    waits,
    window,
)
from tests.bench.figures import table

BENCHMARKS = {
    "spectrum": ticks.spectrum,
    "polling": ticks.polling,
    "vz": ticks.vz,
    "spacer": ticks.spacer,
    "digger": ticks.digger,
    "frames": frames.frames,
    "window": window.window,
    "keys": waits.keys,
    "roads": roads.roads,
    "traffic": traffic.traffic,
    "retroarch": retroarch.retroarch,
    "lobby": lobby.lobby,
    "stored": stored.stored,
    "join": waits.join,
    "load-4": partial(load.load, 4),
    "load-32": partial(load.load, 32),
    "load-64": partial(load.load, 64, runs=5, ratio_max=1.25),
    "load-64-apart": load.load_apart,
    "pauses": load.pauses,
    "one-of-several": load.one_of_several,
    "full": load.full,
    "browser-bytes": browsers.browser_bytes,
    "browser-screen": browsers.browser_screen,
    "browser-races": browsers.browser_races,
    "page": page.page,
    "memory": memory.memory,
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--scale", type=float, default=1, help="0.1 runs for a tenth as long")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]!r}: choose from {', '.join(BENCHMARKS)}")
    if not 0 < arguments.scale <= 100:
        parser.error("--scale must be above 0 and at most 100")

    os.environ["ZEDCADE_LOCAL"] = "1"
    os.environ.pop("ZEDCADE_PASSWORD", None)
    print(f"Python {platform.python_version()} on {platform.platform()}, {os.cpu_count()} cores")
    figures = []
    for name in arguments.names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["ZEDCADE_HOME"] = folder
            found = list(BENCHMARKS[name](Path(folder), arguments.scale))
        figures += found
        known = hasattr(os, "getloadavg")
        print(f"{name}, at a load average of {os.getloadavg()[0]:.1f}:" if known else f"{name}:")
        for figure in found:
            print("  ", " | ".join(filter(None, figure.cells())), flush=True)
    print(f"\n{table(figures)}")
    return not all(figure.met for figure in figures)


if __name__ == "__main__":
    sys.exit(main())
