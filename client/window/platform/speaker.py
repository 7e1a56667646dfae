"""The window's one sound output."""

import logging
from collections.abc import Sequence

from client.settings import Settings
from client.window.platform.sound_stream import Stream
from shared.sound import Samples

log = logging.getLogger(__name__)


class Speaker:
    """Opens the device at its first call, before play begins. With none, it is silent."""

    def __init__(self, settings: Settings) -> None:
        self.stream = Stream()
        self._settings = settings
        self._tried = False
        self._player: object = None

    def play(self, ticks: Sequence[Samples]) -> None:
        # Squared, so that equal steps of the setting sound about equal.
        self.stream.gain = 0.0 if self._settings.muted else (self._settings.volume / 100) ** 2
        if not self._tried:
            self._tried = True
            self._open()
        if self._player:
            self.stream.put(ticks)

    def _open(self) -> None:
        # Each driver fails in its own way, and none of them is a reason to stop playing.
        try:
            from client.window.platform import sound_device

            self._player = sound_device.play(self.stream) if sound_device.present() else None
        except Exception as error:
            log.warning("there will be no sound: %s", error)
