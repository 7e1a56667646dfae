"""The whole screen, in each phase of the game."""

from shared.games.digger import art, grid, looks, panel, scene
from shared.games.digger.canvas import (
    BLACK,
    BLUE,
    COLUMNS,
    CYAN,
    FLASH,
    GREEN,
    MAGENTA,
    RED,
    ROWS,
    WHITE,
    YELLOW,
    Canvas,
    colours,
    unpacked,
)
from shared.games.digger.cave import Cave
from shared.games.digger.font import lettered
from shared.games.digger.game_loop import BONUS_PER_SECOND
from shared.games.digger.level import MAGENTA_ROBOT, SPIDER
from shared.games.digger.state import Phase
from shared.simulation import View

_NAME_MAX = 14
_RAINBOW = (RED, YELLOW, GREEN, CYAN, MAGENTA)


def draw(cave: Cave, number: int, view: View) -> Canvas:
    canvas = Canvas()
    match cave.state.phase:
        case Phase.TITLE:
            _title(canvas, cave.state.clock)
        case Phase.CLEARED:
            _cleared(canvas, cave, number, view)
        case Phase.OVER:
            _over(canvas, cave, number, view)
        case Phase.WON:
            _won(canvas, cave, view)
        case _:
            seats = range(len(cave.state.diggers))
            # Whoever watches a lone digger sees what its player sees.
            viewer = view.seat if view.seat in seats else 0 if len(seats) == 1 else None
            scene.draw(canvas, cave, viewer)
            panel.draw(canvas, cave, number, viewer)
    return canvas


def _title(canvas: Canvas, clock: int) -> None:
    canvas.headline(0, "DIAMOND", (WHITE, CYAN, CYAN, BLUE), across=4)
    canvas.headline(4, "DIGGER", (YELLOW, YELLOW, RED), across=3)
    for column in (3, 26):
        ink = WHITE if clock // 6 % 8 == column % 8 else CYAN
        canvas.figure(column, 4, art.GEM, colours(ink), 1)
    _chase(canvas, 8, clock)
    canvas.centre(11, "TAKE 50 DIAMONDS AND 5 KEYS,", colours(WHITE))
    canvas.centre(12, "THEN MAKE FOR THE EXIT", colours(WHITE))
    for row, (key, use) in enumerate(
        (
            ("5← 6↓ 7↑ 8→", "OR ARROWS: DIG"),
            ("1", "PICK/STOP POWER-UP"),
            ("BCDFHIPRSTW", "USE THAT POWER-UP"),
            ("", ""),
            ("G", "GIVE UP IF TRAPPED"),
        ),
        start=14,
    ):
        canvas.write(12 - len(key), row, key, colours(YELLOW))
        canvas.write(13, row, use, colours(CYAN))
    for column, glyph in enumerate(art.POWERS.values(), start=1):
        canvas.put(column, 17, glyph, colours(WHITE))
    canvas.centre(20, " PRESS ANY KEY ", colours(YELLOW, RED) | FLASH)
    canvas.centre(22, "RE-CREATED AFTER THE GAME BY", GREEN)
    canvas.centre(23, "DAVE PIERCE & JIM GRIMWOOD", GREEN)


def _chase(canvas: Canvas, row: int, clock: int) -> None:
    """A digger tunnels along a seam, with trouble behind."""
    lead = (clock + 120) % 320
    for column in range(COLUMNS):
        canvas.put(column, row + 1, art.WALLS["brick"], RED)
        if 8 * column > lead:
            look = (art.SANDS["grain"], YELLOW) if column % 4 != 2 else looks.DIAMOND
            canvas.put(column, row, *look)
    for behind, look in (
        (0, looks.digger(0, grid.RIGHT, clock // 4)),
        (32, looks.monster(SPIDER, clock // 6)),
        (56, looks.monster(MAGENTA_ROBOT, clock // 6)),
    ):
        if 0 <= lead - behind <= 8 * (COLUMNS - 1):
            canvas.sprite(lead - behind, 8 * row, *look)


def _frame(canvas: Canvas, glyph: looks.Look, inks: tuple[int, ...] = (), clock: int = 0) -> None:
    """A border of one tile, round which `inks` chase each other."""
    right, bottom = COLUMNS - 1, ROWS - 1
    cells = [
        *((column, 0) for column in range(right)),
        *((right, row) for row in range(bottom)),
        *((column, bottom) for column in range(right, 0, -1)),
        *((0, row) for row in range(bottom, 0, -1)),
    ]
    for index, (column, row) in enumerate(cells):
        attribute = colours(inks[(index - clock // 4) % len(inks)]) if inks else glyph[1]
        canvas.put(column, row, glyph[0], attribute)


def _cleared(canvas: Canvas, cave: Cave, number: int, view: View) -> None:
    state = cave.state
    _frame(canvas, looks.DIAMOND, (BLUE, BLUE, BLUE, CYAN, WHITE, CYAN), state.clock)
    canvas.headline(3, f"LEVEL {number}", (WHITE, CYAN))
    canvas.headline(5, "COMPLETE", (YELLOW, YELLOW, GREEN), across=3)
    canvas.centre(9, cave.level.name, colours(WHITE))
    # The bonus is already in the scores, but is seen to be counted in.
    counted = min(state.seconds * max(state.clock - 25, 0) // 75, state.seconds)
    canvas.centre(12, f"TIME BONUS {counted:3} × {BONUS_PER_SECOND}", colours(GREEN))
    _scores(canvas, cave, view, BONUS_PER_SECOND * (state.seconds - counted))


def _over(canvas: Canvas, cave: Cave, number: int, view: View) -> None:
    _frame(canvas, looks.ROCK)
    canvas.border = RED if cave.state.clock < 12 else BLACK
    canvas.headline(3, "GAME OVER", (YELLOW, RED, RED), across=3)
    canvas.figure(14, 7, unpacked(art.THINGS["grave"]), WHITE, 3)
    for column in (8, 21):
        glyph, attribute = looks.monster(SPIDER, cave.state.clock // 10 + column)
        canvas.figure(column, 8, unpacked(glyph), attribute, 2)
    canvas.centre(12, f"BURIED ON LEVEL {number}", colours(WHITE))
    _scores(canvas, cave, view)


def _won(canvas: Canvas, cave: Cave, view: View) -> None:
    state = cave.state
    _frame(canvas, looks.DIAMOND, _RAINBOW, state.clock)
    inks = tuple(_RAINBOW[(band + state.clock // 6) % len(_RAINBOW)] for band in range(3))
    canvas.headline(2, "VICTORY!", inks, across=3)
    crew = [seat for seat, digger in enumerate(state.diggers) if not digger.gone]
    for index, seat in enumerate(crew):
        column = (COLUMNS - 5 * len(crew)) // 2 + 5 * index + 1
        glyph, attribute = looks.digger(seat, grid.UP, state.clock // 8 + seat)
        canvas.figure(column, 6, unpacked(glyph), attribute, 3)
    for row in (9, 10):
        for column in range(14 - row, 18 + row):
            twinkle = (column + row + state.clock // 4) % 7 == 0
            canvas.put(column, row, looks.DIAMOND[0], colours(WHITE if twinkle else CYAN))
    caves = "THE CAVE" if state.finished == 1 else f"ALL {state.finished} CAVES"
    canvas.centre(12, f"{caves} DUG CLEAN", colours(WHITE))
    _scores(canvas, cave, view)


def _scores(canvas: Canvas, cave: Cave, view: View, uncounted: int = 0) -> None:
    crew = [(seat, digger) for seat, digger in enumerate(cave.state.diggers) if not digger.gone]
    crew.sort(key=lambda entry: -entry[1].score)
    for index, (seat, digger) in enumerate(crew):
        row = 18 - len(crew) + 2 * index
        glyph, attribute = looks.digger(seat)
        name = lettered(view.names[seat]) if seat < len(view.names) else ""
        canvas.put(3, row, glyph, attribute)
        canvas.write(5, row, name[:_NAME_MAX] or f"DIGGER {seat + 1}", attribute)
        canvas.write(23, row, f"{max(digger.score - uncounted, 0):06}", attribute)
