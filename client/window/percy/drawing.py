"""A level being drawn, with its history."""

from dataclasses import dataclass

from shared.games.percy.arena import COLOURS, SHADES, Level, Start, in_play, tank_name


@dataclass(frozen=True)
class Tool:
    """What a mouse button places: a tank's start, or else a block or bare floor."""

    block: bool = False
    tank: tuple[int, int] | None = None  # Its seat and shade.
    facing: int | None = None

    @property
    def name(self) -> str:
        if self.tank:
            return f"the {tank_name(*self.tank)} tank"
        return "blocks" if self.block else "floor"


BLOCK, FLOOR = Tool(block=True), Tool()
TOOLS = (
    BLOCK,
    FLOOR,
    *(Tool(tank=(seat, shade)) for seat in range(len(COLOURS)) for shade in range(len(SHADES))),
)


def placed(level: Level, cell: int, tool: Tool) -> Level:
    """A colour has one start, so placing it again moves it."""
    blocks = set(level.blocks) | {cell} if tool.block else set(level.blocks) - {cell}
    starts = [
        start
        for start in level.starts
        if start.cell != cell and (start.seat, start.shade) != tool.tank
    ]
    if tool.tank:
        starts.append(Start(*tool.tank, cell, tool.facing))
    return Level(tuple(sorted(blocks)), tuple(in_play(starts, len(COLOURS), len(SHADES))))


class Drawing:
    def __init__(self, level: Level, name: str = "") -> None:
        self.level = self.saved = level
        self.name = name
        self._undone: list[Level] = []
        self._past: list[Level] = []
        self._stroke_kept = False

    @property
    def unsaved(self) -> bool:
        return self.level != self.saved

    def change(self, level: Level, same_stroke: bool = False) -> None:
        """All the changes of one stroke of the mouse are undone together."""
        self._stroke_kept &= same_stroke
        if level != self.level:
            if not self._stroke_kept:
                self._past.append(self.level)
            self.level, self._undone, self._stroke_kept = level, [], True

    def undo(self) -> bool:
        return self._travel(self._past, self._undone)

    def redo(self) -> bool:
        return self._travel(self._undone, self._past)

    def _travel(self, to: list[Level], behind: list[Level]) -> bool:
        if not to:
            return False
        behind.append(self.level)
        self.level, self._stroke_kept = to.pop(), False
        return True
