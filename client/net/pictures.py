"""A match as a browser has it: pictures, sound and a scene, in place of the log."""

from collections import defaultdict

from shared.streams import BLANK, Inflater, Still, changed
from shared.wire.pictures import Frame, Scene, SetScene, Sound


class Pictures:
    def __init__(self) -> None:
        self.scene: Scene | None = None
        self.stills: dict[int, Still] = {}  # By lane.
        self.changed_at = 0.0  # When the last picture came.
        self.restart()

    def restart(self) -> None:
        """Each connection has streams of its own."""
        self._screens: dict[int, Inflater] = defaultdict(Inflater)
        self._sound = Inflater()

    def receive(self, message: SetScene | Frame | Sound, arrived: float) -> None:
        """Raises BadData."""
        match message:
            case SetScene(scene):
                self.scene = scene
            case Frame(lane, packet):
                plain = self._screens[lane].unpack(packet)
                self.stills[lane] = changed(self.stills.pop(lane, BLANK), plain)
                self.changed_at = arrived
            case Sound(packet):
                self._sound.unpack(packet)

    @property
    def last(self) -> Still:
        return next(reversed(self.stills.values()), BLANK)
