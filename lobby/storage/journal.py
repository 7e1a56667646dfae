"""A match's replay, written as it is played. It is also what a restart goes on from."""

from collections.abc import Callable
from functools import partial

from lobby.limits import MIB
from lobby.storage.disk import DiskWorker
from lobby.storage.replay_writer import ReplayWriter
from lobby.storage.salvage import Salvaged
from shared.recording import Recorder
from shared.replay import Saved
from shared.simulation import Outcome
from shared.timeline import Timeline
from shared.wire.framing import frame

LOG_BYTES_MAX = 24 * MIB  # With its content and checkpoints, a replay must fit a loan.


class Journal:
    def __init__(
        self,
        file: ReplayWriter,
        timeline: Timeline,
        disk: DiskWorker,
        allowance: Callable[[], int],
        found: Salvaged | None,
    ) -> None:
        """`allowance` gives the bytes that its checkpoints may take."""
        self._file, self._disk, self._allowance = file, disk, allowance
        self.patience_s = file.patience_s
        self._recorder = Recorder(timeline)
        self.note = self._recorder.note
        self._log_bytes = self._checkpoint_bytes = 0
        if not found:
            disk.write(file.create)
            return
        for record in found.records:
            if isinstance(record, Saved):
                self._checkpoint_bytes += len(record.checkpoint.state)
            else:
                self._log_bytes += len(frame(record))
        disk.write(partial(file.take_up, found))
        if timeline.tick:
            self.checkpoint()

    @property
    def tick(self) -> int:
        return self._recorder.tick

    @property
    def steps_to_checkpoint(self) -> int:
        return self._recorder.steps_to_checkpoint

    @property
    def full(self) -> bool:
        return self._log_bytes > LOG_BYTES_MAX

    def write(self, firmly: bool) -> None:
        """What it has been given to `note`. `firmly` writes it past any cache."""
        recorder = self._recorder
        if data := recorder.flush():
            self._append(data, firmly)
            # While the disk is failing they would only pile up in memory.
            if recorder.steps_to_checkpoint <= 0 and not self._disk.trouble:
                self.checkpoint()

    def flush(self) -> None:
        self._append(self._recorder.flush(), firmly=True)

    def checkpoint(self) -> None:
        if log := self._recorder.flush():
            self._append(log, firmly=False)
        data = self._recorder.checkpoint()
        self._disk.write(partial(self._file.append, data, firmly=True, checkpoint=True))
        self._checkpoint_bytes += len(data)
        if self._checkpoint_bytes > max(self._allowance(), 4 * len(data)):
            self._checkpoint_bytes //= 2
            self._disk.write(self._file.thin)

    def close(self, outcome: Outcome | None) -> None:
        self._append(self._recorder.ending(outcome), firmly=True)
        self._disk.write(self._file.close)

    def _append(self, data: bytes, firmly: bool) -> None:
        self._log_bytes += len(data)
        self._disk.write(partial(self._file.append, data, firmly))
