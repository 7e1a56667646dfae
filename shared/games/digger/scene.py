"""The cave, and everything that moves in it."""

from functools import lru_cache
from operator import itemgetter

from shared.games.digger import art, grid, looks
from shared.games.digger.canvas import (
    BLUE,
    BRIGHT,
    CYAN,
    FLASH,
    RED,
    WHITE,
    YELLOW,
    Canvas,
    Run,
    colours,
)
from shared.games.digger.cave import Cave
from shared.games.digger.cues import Cue, CueKind
from shared.games.digger.font import LETTERS, Glyph
from shared.games.digger.grid import GAP, ROWS, STEP, TRACK
from shared.games.digger.level import Texture
from shared.games.digger.state import DOWN_TICKS, NOBODY, Digger, Mover, Phase, Power

_Style = tuple[Texture, Texture, int, bool, int]  # As `looks.tiles` takes it.

TOP = 1  # The row of the screen on which the cave starts.

_FIRE = (("fire", WHITE), ("fire2", YELLOW), ("fire2", RED), ("fire3", RED), ("fire4", RED))
_DUST = (("fire3", WHITE), ("fire4", WHITE))
_EFFECTS = {CueKind.BLAST, CueKind.SMASH, CueKind.KILL, CueKind.HATCH, CueKind.PRIZE_LAID}
_WAVES = [
    [cell for cell in range(grid.CELLS) if sum(grid.place(cell)) % 16 == phase]
    for phase in range(16)
]


def draw(canvas: Canvas, cave: Cave, viewer: int | None) -> None:
    state = cave.state
    _ground(canvas, cave)
    for loose in state.loose:
        if (tile := state.tiles[loose.cell]) in grid.HEAVY:
            glyph, attribute = _look(cave, tile)
            if loose.wobble:
                glyph = _nudged(glyph, (-1, 0, 1, 0)[loose.wobble // 3 % 4])
            _sprite(canvas, loose, glyph, attribute, chr(tile))
    for monster in state.monsters:
        glyph, attribute = looks.monster(monster.kind, state.tick // 6)
        if monster.frozen_by != NOBODY:
            glyph, attribute = looks.monster(monster.kind, 0)[0], colours(BLUE, CYAN)
        elif monster.dazed and state.tick // 3 % 2:
            attribute = colours(WHITE)
        _sprite(canvas, monster, glyph, attribute, chr(monster.kind))
    # The viewer's own goes on top.
    for seat in sorted(range(len(state.diggers)), key=lambda seat: seat == viewer):
        _digger(canvas, cave, seat, seat == viewer)
    for cue in cave.cues:
        if cue.kind in _EFFECTS:
            _effect(canvas, cave, cue)
    for digger in state.diggers:
        if digger.power:
            _power(canvas, cave, digger, digger.power)


def _nudged(glyph: Glyph, across: int) -> Glyph:
    """Moved by up to a pixel within its own cell, so that its neighbours keep their colours."""
    return bytes([line << 1 >> 1 + across & 0xFF for line in glyph])


def _style(cave: Cave) -> _Style:
    level, state = cave.level, cave.state
    return level.walls, level.sand, state.keys, cave.exit_open(), state.tick // 8 % 2


def _look(cave: Cave, tile: int) -> looks.Look:
    glyphs, attributes = looks.tiles(*_style(cave))
    return glyphs[tile], attributes[tile]


@lru_cache(maxsize=32)
def _joined_tracks(tiles: bytes) -> dict[int, int]:
    return {
        cell: looks.TRACKS + sum(1 << way for way in range(4) if tiles[cell + STEP[way]] == TRACK)
        for cell in grid.members(grid.board(tiles, bytes([TRACK])))
    }


def _by_row(tiles: grid.Tiles) -> bytes:
    return b"".join([tiles[row::ROWS] for row in range(ROWS)])


@lru_cache(maxsize=256)  # Most ticks change no tile.
def _laid(still: bytes, at_start: bytes, style: _Style) -> Run:
    tiles = _by_row(still)
    text = tiles.decode().replace(chr(grid.EDGE), chr(grid.WALL))
    if TRACK in still:
        joined = bytearray(still)
        for cell, tile in _joined_tracks(at_start).items():
            if still[cell] == TRACK:
                joined[cell] = tile
        tiles = _by_row(joined)
    glyphs, attributes = looks.tiles(*style)
    return b"".join(itemgetter(*tiles)(glyphs)), tiles.translate(attributes), text


def _ground(canvas: Canvas, cave: Cave) -> None:
    state = cave.state
    still = bytearray(state.tiles)
    for loose in state.loose:
        if still[loose.cell] in grid.HEAVY:
            still[loose.cell] = GAP
    canvas.fill(0, TOP, *_laid(bytes(still), cave.level.tiles, _style(cave)))
    # A wave of light runs across the diamonds.
    for cell in _WAVES[state.tick // 4 % len(_WAVES)]:
        if still[cell] == grid.DIAMOND:
            _cell(canvas, cell, *looks.GLINT)
    if (prize := still.find(grid.PRIZE)) >= 0:
        _cell(canvas, prize, art.POWERS[state.prizes[0]], colours(WHITE) | FLASH)


def _cell(canvas: Canvas, cell: int, glyph: Glyph, attribute: int) -> None:
    x, y = grid.place(cell)
    canvas.put(x, TOP + y, glyph, attribute)


def _sprite(canvas: Canvas, mover: Mover, glyph: Glyph, attribute: int, symbol: str = "") -> None:
    x, y = mover.pixel()
    canvas.sprite(x, 8 * TOP + y, glyph, attribute, symbol)


def _digger(canvas: Canvas, cave: Cave, seat: int, own: bool) -> None:
    state = cave.state
    digger, (ink, paper) = state.diggers[seat], looks.SEAT_COLOURS[seat]
    if digger.gone or not (digger.lives or digger.down):
        return
    if digger.down:
        age = state.clock if state.phase is Phase.LOST else DOWN_TICKS - digger.down
        x, y = grid.place(digger.cell)
        rise = max(8 * y - age // 2, 0)
        canvas.sprite(8 * x, 8 * TOP + rise, art.THINGS["ghost"], colours(ink, paper))
        return
    moving = digger.left or (digger.pace > 1 and digger.held & 1 << digger.heading)
    sideways = digger.heading in (grid.LEFT, grid.RIGHT)
    glyph, attribute = looks.digger(
        seat, digger.heading if moving or sideways else None, state.tick // 4 if moving else 0
    )
    if digger.away:
        glyph, attribute = (
            art.THINGS["asleep"] if state.tick // 32 % 2 else glyph,
            attribute & ~BRIGHT,
        )
    elif digger.using("I"):
        attribute = colours(*(ink, paper)[:: 1 if state.tick // 3 % 2 else -1])
    elif digger.shield and state.tick // 4 % 2:
        attribute = colours(BLUE)
    _crumbs(canvas, cave, seat)
    _sprite(canvas, digger, glyph, attribute, "@")
    if state.phase is Phase.READY or (digger.shield > 50 and not digger.away):
        tag = "↓" if len(state.diggers) == 1 else str(seat + 1)
        cell = digger.cell + (1 if cave.diggers_in(digger.cell - 1) else -1)
        _cell(canvas, cell, LETTERS[tag], colours(paper, ink) | (FLASH if own else 0))


def _crumbs(canvas: Canvas, cave: Cave, seat: int) -> None:
    """Sand goes as the digger's step starts, but is seen to go as the step is taken."""
    digger = cave.state.diggers[seat]
    for cue in reversed(cave.cues):
        if cue.tick < cave.state.tick - digger.pace or not digger.left:
            return
        if cue.kind is CueKind.DIG and cue.seat == seat and cue.cell == digger.cell:
            _cell(canvas, cue.cell, *_look(cave, grid.SAND))


def _power(canvas: Canvas, cave: Cave, digger: Digger, power: Power) -> None:
    tick = cave.state.tick
    if power.flying:
        arrow = looks.ARROWS[power.heading]
        attribute = {"B": colours(YELLOW), "F": colours(CYAN)}.get(power.letter)
        _sprite(canvas, power, LETTERS[arrow], attribute or colours(WHITE), arrow)
    elif power.letter == "D" and (power.cell != digger.cell or tick // 6 % 2):
        _cell(canvas, power.cell, art.POWERS["D"], colours(YELLOW if tick // 3 % 2 else RED))
    elif power.letter in "RWT":
        beam = [power.cell] if power.letter == "T" else grid.line(digger.cell, power.cell)
        ink = YELLOW if power.letter == "W" else CYAN
        # The rod reels its line in.
        for index, cell in enumerate(beam[: power.lasts if power.letter == "R" else None]):
            _cell(canvas, cell, looks.star(index + tick // 3), colours(ink))


def _effect(canvas: Canvas, cave: Cave, cue: Cue) -> None:
    age = cave.state.tick - cue.tick
    if cue.kind is CueKind.PRIZE_LAID:
        if age < 16:
            _cell(canvas, cue.cell, looks.star(age // 4), colours(WHITE))
        return
    frames = _FIRE if cue.kind in (CueKind.BLAST, CueKind.KILL) else _DUST
    if not 0 <= age < 4 * len(frames):
        return
    if cue.kind is CueKind.BLAST and age < 6:
        canvas.border = YELLOW if age < 3 else RED
    for cell in grid.disc(cue.cell, cue.detail):
        # The middle burns longest.
        burnt = age + min(2 * grid.distance_squared(cell, cue.cell), 6)
        name, ink = frames[min(burnt // 4, len(frames) - 1)]
        if cave.state.tiles[cell] in grid.OPEN:
            _cell(canvas, cell, art.THINGS[name], colours(ink))
