"""The real window's whole frame: stepping, painting, drawing with OpenGL and showing."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack

from tests.bench import programs
from tests.bench.figures import Figure, percentile
from tests.reference import ROOT

SECONDS = 15
CASES = {
    "Digger, 4 seats": ("digger", 4, "shared"),
    "Spectrum": ("spectrum", 1, "shared"),
    "SPACER, 8 racers": ("spacer", 8, "race"),
}


def _measure(case, seconds):
    import pyglet

    pyglet.options.shadow_window = pyglet.options.debug_gl = False
    pyglet.options.audio = ("silent",)
    from client.window import launch
    from client.window.platform.display import Window

    frame, times, found = Window._frame, [], {}

    def timed(window, dt):
        began, play = time.perf_counter(), getattr(window.app.top, "play", None)
        if not play or play.outcome or began - found.get("since", began) > seconds:
            found.update(renderer=pyglet.gl.gl_info.get_renderer(), size=window.get_size())
            pyglet.app.exit()
            return
        tick = play.tick
        frame(window, dt)
        pyglet.gl.glFinish()
        if not play.tick and began - found.get("pressed", 0) > 0.5:  # For the starting screen.
            found["pressed"] = began
            window.on_key_press(pyglet.window.key.ENTER, 0)
            window.on_key_release(pyglet.window.key.ENTER, 0)
        elif play.tick > max(tick, 50):
            times.append(1000 * (time.perf_counter() - began))
            found.setdefault("since", began)

    Window._frame = timed
    launch.run(programs.recipe(*CASES[case]))
    return times, found["renderer"], found["size"]


def window(folder, scale):
    """On the display that there is, or else on Xvfb."""
    env = dict(os.environ)
    with ExitStack() as running:
        if sys.platform == "linux" and not env.get("DISPLAY"):
            if not shutil.which("Xvfb"):
                return
            command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x800x24"]
            xvfb = running.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            running.callback(xvfb.terminate)
            env["DISPLAY"] = f":{int(xvfb.stdout.readline())}"
        for case in CASES:
            command = [sys.executable, "-m", __name__, case, str(SECONDS * scale)]
            printed = subprocess.check_output(command, cwd=ROOT, env=env, timeout=300 * (1 + scale))
            times, renderer, size = json.loads(printed)
            mean = sum(times) / len(times)
            note = f"{len(times)} frames, mean {mean:.1f} ms; {size[0]}x{size[1]}; {renderer}"
            yield Figure(f"The window's frame: {case}", "ms", percentile(times, 99), 20, note=note)


if __name__ == "__main__":
    print(json.dumps(_measure(sys.argv[1], float(sys.argv[2]))))
