"""The game as lockstep sees it: recipes, snapshots, pictures, sound and the bot."""

import random

import msgspec
import numpy as np
import pytest

from shared import catalogue
from shared.errors import BadData, Refused
from shared.games.digger import grid, keys
from shared.games.digger.game import GAME
from shared.games.digger.state import Phase
from shared.machines.spectrum import display
from shared.simulation import AWAY, BACK, BEGIN, LEFT, Event, View
from shared.sound import TICK_SAMPLES
from tests.shared.games.digger.caves import Pit


def begun(seats=1, seed=0, **options):
    game = GAME.create(GAME.recipe(seats=seats, seed=seed, options=options))
    game.step([0] * seats, [Event(BEGIN)])
    return game


def wild_play(game, seed, ticks):
    """Inputs and events of players who press anything, with every power-up to hand."""
    chance, seats = random.Random(seed), len(game.cave.state.diggers)
    for digger in game.cave.state.diggers:
        digger.carried = "".join(chance.sample(keys.POWER_LETTERS * 9, 99))
    held, log = [0] * seats, []
    for _ in range(ticks):
        seat = chance.randrange(seats)
        if chance.random() < 0.3:
            held[seat] = chance.choice([1, 2, 4, 8, 8, 2, keys.FIRE, chance.getrandbits(63)])
            held[seat] &= ~keys.GIVE_UP if chance.random() < 0.97 else -1
        kind = chance.choice([AWAY, LEFT, "other", *[BACK] * 6])
        log.append((tuple(held), [Event(kind, seat)] if chance.random() < 0.01 else []))
    return log


def test_it_is_in_the_catalogue_with_its_modes():
    assert catalogue.find("digger") is GAME
    assert dict(GAME.seats) == {"shared": range(1, 5), "race": range(1, 17)}
    assert GAME.recipe().options == {"level": 1, "levels": 3}
    assert GAME.recipe(offline=True).options["levels"] == 20
    with pytest.raises(Refused, match="from 1 to 20"):
        GAME.recipe(options={"level": 21})


def test_the_starting_screen_explains_the_controls_and_waits_for_any_key():
    game = GAME.create(GAME.recipe(options={"level": 7}))
    for _ in range(500):
        game.step([0])
    assert "5← 6↓ 7↑ 8→" in "".join(game.report()["screen"])
    game.step([GAME.controls.other])
    assert game.report()["screen"][0].startswith("07 THE SPIRAL")


def test_the_picture_is_the_reported_display_file():
    game = begun()
    report = game.report()
    vram = bytes.fromhex(report["vram_hex"])
    assert len(vram) == 6912 and [len(row) for row in report["screen"]] == [32] * 24
    assert np.array_equal(game.picture(View(0)).pixels, display.picture(vram, 0, False).pixels)
    # The top line of the cave is a course of red bricks.
    assert vram[display.line_offset(8)] == 0b11111110
    assert vram[display.attribute_offset(8)] == 2


def test_things_have_the_manuals_colours():
    blue, red, magenta, green, cyan, yellow, white = range(1, 8)
    pit = Pit("@.##########", "*#S#1#2#!#^#", "#" * 12, "rmgcy#RMGCY#", prizes=True)
    pit.until(lambda: grid.PRIZE in pit.state.tiles)
    canvas = pit.wait(20).canvas()
    cells = dict(zip("".join(canvas.rows()[1:21]), canvas.attributes[1:21].flat, strict=True))
    inks = {symbol: attribute & 7 for symbol, attribute in cells.items()}
    assert [inks[symbol] for symbol in "S12!^?"] == [green, magenta, cyan, red, blue, white]
    assert cells["*"] >> 3 & 7 == blue  # The paper, since blue ink is lost on black.
    for symbols in ("rmgcy", "RMGCY"):
        assert [inks[symbol] for symbol in symbols] == [red, magenta, green, cyan, yellow]


@pytest.mark.parametrize("number", range(1, 21))
def test_wild_play_keeps_count_of_treasure_and_survives_rollback(number):
    game, twin = (begun(1 + number % 4, number, level=number, levels=1) for _ in range(2))
    treasure = grid.board(game.cave.level.tiles, grid.TREASURE)
    bot, taken = GAME.bot(number), 0
    log = wild_play(game, number, 800)
    for tick, (inputs, events) in enumerate(log):
        if tick % 40 == 0:
            twin.restore(game.snapshot())
            game.picture(View(tick // 40 % 6))
            bot(game, 0)
        game.step(inputs, events, shown=True)
        twin.step(inputs, events)
        assert twin.snapshot() == game.snapshot()
        state = game.cave.state
        taken += sum(
            cue.tick == state.tick and cue.kind.name in ("DIAMOND", "KEY") for cue in game.cave.cues
        )
        left = grid.board(state.tiles, grid.TREASURE)
        assert left & treasure == left and left.bit_count() + taken == 55
        assert state.keys.bit_count() + grid.board(state.tiles, grid.KEYS).bit_count() == 5
        treasure = left


def _leaves(node):
    for index, child in enumerate(node):
        yield node, index
        if isinstance(child, list):
            yield from _leaves(child)


def test_a_tampered_snapshot_is_refused_whole_or_is_safe_to_play():
    chance, game, accepted = random.Random(1), begun(3, level=20), 0
    genuine = []
    for inputs, events in wild_play(game, 5, 400):
        game.step(inputs, events)
        genuine.append(game.snapshot())
    odd = [-1, 0, 1, 2, 3, 5, 6, 19, 21, 100, 618, 639, 2**48, 2**64 - 1, True, None, []]
    odd += ["", "é", "BC", *keys.POWER_LETTERS]
    for _ in range(900):
        tree = msgspec.msgpack.decode(chance.choice(genuine))
        node, index = chance.choice(list(_leaves(tree)))
        if chance.random() < 0.1:
            tiles = tree[2] = bytearray(tree[2])
            tiles[chance.randrange(len(tiles))] = chance.choice(grid.TILES + b"\xffS")
        else:
            node[index] = chance.choice(odd)
        before = game.snapshot()
        try:
            game.restore(msgspec.msgpack.encode(tree))
        except BadData:
            assert game.snapshot() == before
            continue
        accepted += 1
        game.picture(View(chance.choice([None, 0, 1, 2])))
        GAME.bot(0)(game, 0)
        for _ in range(10):
            game.step([chance.getrandbits(20) for _ in range(3)], shown=True)
        game.sound(), game.report(), game.outcome()
    assert 100 < accepted < 800


@pytest.mark.parametrize("other", [b"", b"\xc1", {"seats": 2}, {"level": 2}])
def test_junk_and_other_matches_are_refused(other):
    with pytest.raises(BadData, match="Diamond Digger snapshot"):
        begun().restore(other if isinstance(other, bytes) else begun(**other).snapshot())


def test_names_on_the_score_table_are_spelt_as_well_as_the_font_can():
    text = Pit("@X", seats=3).stand(0, 0, 0).walk(">").text(0, ("Zoë\n" + "x" * 40, "太郎"))
    assert "ZOEXXXXXXXXXXX " in text and "DIGGER 2" in text and "DIGGER 3" in text


def test_the_beeper_is_silent_at_rest_and_a_rollback_does_not_cut_it_short():
    game = Pit("@r*").game
    game.step([0], shown=True)
    assert not game.sound().any()
    before = game.snapshot()
    game.step([8])
    game.restore(game.snapshot())
    game.step([0], shown=True)
    samples = game.sound()
    # The key's first note is G5, 784 Hz: two crossings to a wave, for a fiftieth of a second.
    assert len(samples) == TICK_SAMPLES
    assert abs(np.count_nonzero(np.diff(samples > 0)) - 2 * 784 / 50) < 1.5
    game.restore(before)
    game.step([0], shown=True)
    assert not game.sound().any()


@pytest.mark.parametrize(("seats", "number"), [(1, 1), (1, 6), (4, 3)])
def test_bots_clear_a_level(seats, number):
    game = begun(seats, level=number, levels=1)
    bots = [GAME.bot(seat) for seat in range(seats)]
    while game.cave.state.phase < Phase.CLEARED:
        game.step([bot(game, seat) for seat, bot in enumerate(bots)])
    assert game.cave.state.phase is Phase.CLEARED
    assert all(digger.lives == 3 for digger in game.cave.state.diggers)


@pytest.mark.parametrize(
    "rows",
    [
        ("@.....", "2=====", "....*X"),
        ("@    ", " ### ", "  S *", "####X"),
        ("@^*X", ".#.#", "...#"),
        ("@O  *X", "### ##"),
        ("#####O###", "##### ###", "@      *X", "##### ###"),
    ],
)
def test_the_bot_gets_past_robots_spiders_mines_and_rocks(rows):
    pit, bot = Pit(*rows, seconds=30), GAME.bot(0)
    while pit.state.phase is Phase.PLAY:
        pit.game.step([bot(pit.game, 0)])
    assert pit.state.phase is Phase.CLEARED


def test_a_trapped_bot_gives_up():
    pit, bot = Pit("@#*"), GAME.bot(0)
    for _ in range(400):
        pit.game.step([bot(pit.game, 0)])
    assert pit.digger.lives == 2
