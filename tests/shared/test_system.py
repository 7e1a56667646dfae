"""Other systems' behaviour, put in."""

import sys
from pathlib import Path
from types import SimpleNamespace

from lobby.rooms import load
from shared import files, system


def test_a_mac_is_asked_to_flush_its_drive(monkeypatch, tmp_path):
    asked = []
    fcntl = SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda file, what: asked.append(what))
    monkeypatch.setattr(system, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    with (tmp_path / "file").open("wb") as file:
        system.flush_to_drive(file)
    assert asked == [51]


def test_windows_replaces_a_file_once_its_reader_has_let_go(monkeypatch, tmp_path):
    real, refusals = Path.replace, [PermissionError()] * 2

    def replace(new, old):
        if refusals:
            raise refusals.pop()
        real(new, old)

    monkeypatch.setattr(system, "_SHARING_WAITS_S", (0, 0))
    monkeypatch.setattr(Path, "replace", replace)
    files.write(tmp_path / "file", b"new")
    assert (tmp_path / "file").read_bytes() == b"new"


def test_on_windows_short_work_is_seen_and_time_lost_to_other_programs_is_not(monkeypatch):
    clocks = SimpleNamespace(wall=0.0, counted=0.0)
    fake = SimpleNamespace(perf_counter=lambda: clocks.wall, thread_time=lambda: clocks.counted)
    monkeypatch.setattr(system, "time", fake)
    stopwatch = system._WorkClock(system._WINDOWS_QUANTUM_S).read
    clocks.wall = 0.002
    assert stopwatch() == 0.002
    clocks.wall, clocks.counted = 1.0, 2 / 64
    assert stopwatch() == 0.002 + 3 / 64


def test_an_idle_server_is_not_busy_by_a_stopwatch_that_counts_idling(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(load, "work_clock", lambda: clock.now)
    monitor = load.LoadMonitor()
    for _ in range(50):
        clock.now += 0.5
        monitor.review(0.5)
    assert monitor.busy < load.FULL
