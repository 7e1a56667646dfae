"""Running jobs in child processes, one at a time, away from the thread that keeps time."""

import logging
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Thread

import psutil
from msgspec import structs

from lobby.limits import MIB
from lobby.programs.jobs import Answer, Failed, Job, Recognise
from lobby.storage.disk import DiskWorker
from shared.codec import unpack
from shared.errors import BadData, Refused
from shared.wire.framing import frame

log = logging.getLogger(__name__)

DEADLINE_S = 20.0
MEMORY_BYTES_MAX = 512 * MIB
WAITING_MAX = 8
COMMAND = (sys.executable, "-P", "-m", "lobby.programs.child")

_LOOK_EVERY_S = 0.01
_PACKAGES = Path(__file__).parents[2]


class Sandbox:
    def __init__(self, worker: DiskWorker, do: Callable[[Job], Answer] | None = None) -> None:
        """Give it a worker of its own, which waits for each child."""
        self._worker, self._do = worker, do or _run
        self._waiting = 0

    def run(self, job: Job, then: Callable[[Answer], None], failed: Callable[[str], None]) -> None:
        if self._waiting >= WAITING_MAX:
            failed("the server is busy with other people's files: try again in a moment")
            return
        self._waiting += 1
        self._worker.read(
            partial(self._do, job), partial(self._done, then), partial(self._done, failed)
        )

    def advance(self, now: float) -> None:
        self._worker.collect(now)

    def _done(self, call: Callable[..., None], result: object) -> None:
        self._waiting -= 1
        call(result)


def _run(job: Job) -> Answer:
    # The password is no business of a process that reads strangers' files.
    env = {name: value for name, value in os.environ.items() if name != "ZEDCADE_PASSWORD"}
    env |= {"PYTHONPATH": str(_PACKAGES), "OPENBLAS_NUM_THREADS": "1"}
    pipe = subprocess.PIPE
    with subprocess.Popen(COMMAND, stdin=pipe, stdout=pipe, stderr=pipe, env=env) as child:
        stopped: list[str] = []
        watcher = Thread(target=lambda: stopped.append(_watch(child)), daemon=True)
        watcher.start()
        assert child.stdin
        with suppress(OSError):  # Its exit code will tell.
            child.stdin.writelines(_pieces(job))
        output, errors = child.communicate(b"")
        watcher.join()
    if stopped[0]:
        raise Refused(stopped[0])
    if child.returncode:
        log.error("reading a file failed: %r", errors.decode(errors="replace")[-500:])
        raise Refused("the server failed at reading that file: see its log")
    result: Answer | Failed = unpack(output, Answer | Failed, "the answer about that file")
    if isinstance(result, Failed):
        raise BadData(result.text)
    return result


def _pieces(job: Job) -> tuple[bytes, ...]:
    if isinstance(job, Recognise):
        return frame(structs.replace(job, data=b"")), job.data
    return (frame(job),)


def _watch(child: "subprocess.Popen[bytes]") -> str:
    """Kill the child if it goes past a limit, and say which. No `ulimit` works on every system."""
    deadline, why = time.monotonic() + DEADLINE_S, ""
    with suppress(psutil.Error):
        process = psutil.Process(child.pid)
        process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
        while child.poll() is None and not why:
            time.sleep(_LOOK_EVERY_S)
            # On Windows, a virtual environment's Python only launches the real one.
            family = [process, *(process.children() if os.name == "nt" else ())]
            if sum(one.memory_info().rss for one in family) > MEMORY_BYTES_MAX:
                why = f"reading that file takes over {MEMORY_BYTES_MAX // MIB} MiB of memory"
            elif time.monotonic() > deadline:
                why = f"reading that file takes over {DEADLINE_S:g} seconds"
    if why:
        child.kill()
    return why
