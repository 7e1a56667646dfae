import sys

import pytest

from lobby.programs import sandbox
from lobby.programs.jobs import Recognise
from lobby.storage.disk import DiskWorker

JOB = Recognise(b"10 PRINT 1", "one.bas", "vz200", None)


def outcome():
    answers, box = [], sandbox.Sandbox(DiskWorker(threaded=False))
    box.run(JOB, answers.append, answers.append)
    box.advance(0)
    return answers[0]


def child(monkeypatch, source):
    monkeypatch.setattr(sandbox, "COMMAND", (sys.executable, "-c", source))


def test_a_child_reads_a_file():
    found = outcome()
    assert (found.game, found.title) == ("vz200", "one")


def test_a_child_that_takes_too_long_is_ended(monkeypatch):
    child(monkeypatch, "import time; time.sleep(60)")
    monkeypatch.setattr(sandbox, "DEADLINE_S", 0.2)
    assert outcome() == "reading that file takes over 0.2 seconds"


def test_a_child_that_takes_too_much_memory_is_ended(monkeypatch):
    child(monkeypatch, "import time; held = b'x' * 2**27; time.sleep(60)")
    monkeypatch.setattr(sandbox, "MEMORY_BYTES_MAX", 2**26)
    assert outcome() == "reading that file takes over 64 MiB of memory"


def test_a_child_that_crashes_costs_one_answer_and_knew_no_password(monkeypatch, caplog):
    monkeypatch.setenv("ZEDCADE_PASSWORD", "sesame")
    child(monkeypatch, "import os, sys; sys.exit(os.environ.get('ZEDCADE_PASSWORD', 'none'))")
    assert "see its log" in outcome()
    assert "none" in caplog.text


@pytest.mark.parametrize("waiting", [sandbox.WAITING_MAX, sandbox.WAITING_MAX + 2])
def test_only_so_many_files_wait(monkeypatch, waiting):
    monkeypatch.setattr(sandbox, "_run", lambda job: None)
    refusals, box = [], sandbox.Sandbox(DiskWorker(threaded=False))
    for _ in range(waiting):
        box.run(JOB, print, refusals.append)
    assert len(refusals) == waiting - sandbox.WAITING_MAX
