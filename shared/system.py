"""What differs between Linux, macOS and Windows, apart from the window's own `platform/`."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import IO, Any

_WINDOWS_QUANTUM_S = 1 / 64
_SHORT_SPAN_S = 0.0005
_SHARING_WAITS_S = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5) if sys.platform == "win32" else ()


class _WorkClock:
    """For timing a piece of work on one thread. Between two, it also counts some idling.

    Asking the system for a thread's time costs as much as a small step, and Windows counts it in
    15.6 ms. So short spans go by the wall clock, and long ones cannot be much more than the count.
    """

    __slots__ = ("_ahead_s", "_idle_s", "_quantum_s", "_wall")

    def __init__(self, quantum_s: float) -> None:
        self._quantum_s = quantum_s
        self._wall = self._idle_s = time.perf_counter()
        self._ahead_s = self._wall - time.thread_time()  # Of the count, after the last long span.

    def read(self) -> float:
        before, self._wall = self._wall, time.perf_counter()
        if self._wall - before >= _SHORT_SPAN_S:
            ahead_s = self._wall - time.thread_time()
            unworked_s = min(ahead_s - self._ahead_s, self._wall - before) - self._quantum_s
            self._idle_s += max(unworked_s, 0.0)
            self._ahead_s = ahead_s
        return self._wall - self._idle_s


work_clock = _WorkClock(_WINDOWS_QUANTUM_S if sys.platform == "win32" else 0).read

# On Windows, select() fails beyond 512, and the reactor then spins.
SOCKETS_MAX = 500 if sys.platform == "win32" else None


def flush_to_drive(file: IO[bytes]) -> None:
    file.flush()
    if sys.platform == "darwin":
        import fcntl

        try:
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)  # There, fsync leaves it in the drive's cache.
        except OSError:  # Not every file system can.
            os.fsync(file.fileno())
    else:
        os.fsync(file.fileno())


def sharpen_timers() -> None:
    """For as long as the process lives. Windows otherwise wakes it only every 15.6 ms."""
    if sys.platform == "win32":
        import ctypes

        ctypes.WinDLL("winmm").timeBeginPeriod(1)


def detached() -> dict[str, Any]:
    """For Popen: keeps Ctrl-C, and the closing of the terminal, from reaching the child."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def connections_possible(wanted: int, spare: int) -> int:
    """Raise the limit on open files as far as that takes, and say how many fit beside `spare`."""
    if sys.platform == "win32":
        return min(wanted, 362)  # The rest of SOCKETS_MAX is for loading the page.
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = wanted + spare
    if sys.platform != "linux":
        needed = min(needed, 1024)  # All that select() can watch.
    if hard != resource.RLIM_INFINITY:
        needed = min(needed, hard)
    if soft != resource.RLIM_INFINITY and soft < needed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
    return max(needed - spare, min(wanted, needed // 2))


def linker_flags() -> list[str]:
    """For building an extension module of this Python's."""
    if sys.platform == "win32":
        version = f"{sys.version_info.major}{sys.version_info.minor}"
        return [f"-L{sys.base_prefix}/libs", f"-lpython{version}"]
    return ["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else ["-fPIC"]


def replace_file(new: Path, old: Path) -> None:
    """Windows refuses while any program is reading either, as a virus scanner does."""
    for wait_s in _SHARING_WAITS_S:
        try:
            new.replace(old)
            return
        except PermissionError:
            time.sleep(wait_s)
    new.replace(old)
