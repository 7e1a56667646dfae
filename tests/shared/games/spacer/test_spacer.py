import random
import re
from dataclasses import dataclass
from importlib import resources

import pytest

from shared.errors import BadData
from shared.games.spacer.game import GAME
from shared.games.spacer.simulation import DOWN, LEFT, RIGHT, ROUND, TIMER, UP
from shared.machines.vz200.keyboard import CTRL, KEYS
from shared.race import Race
from shared.simulation import BEGIN, Event

TICKS_MAX = 5000


def start(seed=1, seats=1):
    game = GAME.create(GAME.recipe(mode="shared", seed=seed, seats=seats))
    game.step([0] * seats, [Event(BEGIN)])
    return game


def field(game):
    return bytes(game.machine.memory[0x7020:0x7200])


def place(game, codes=rb"[~|^V]"):
    """The ship's row and column, or another thing's."""
    found = re.search(codes, field(game))
    return divmod(found.start(), 32) if found else None


def hold(game, keys, ticks):
    for _ in range(ticks):
        game.step([keys] * game.seats)


def first_round(seed=1, seats=1):
    """A game that has just begun, and the keys that lead away from the ship's corner."""
    game = start(seed, seats)
    for _ in range(200):
        game.step([0] * seats)
        if game.machine.memory[ROUND] == 1:
            row, column = place(game)
            return game, LEFT if column else RIGHT, UP if row else DOWN
    pytest.fail("no round began")


@dataclass
class Round:
    field: bytes
    timer: int
    ticks: int = 0  # Until the hit or the transfer.


def play(game, bot):
    """Each round as it began. The ship and the blink are left out, since keys affect them."""
    rounds, flying = [], False
    memory = game.machine.memory
    for _ in range(TICKS_MAX):
        if game.outcome():
            return rounds
        game.step([bot(game, 0)])
        if memory[ROUND] == len(rounds) + 1:
            unlit = bytes(code & 63 if 112 < code < 122 else code for code in field(game))
            rounds.append(Round(re.sub(rb"[~|^V]", b"S", unlit), memory[TIMER]))
            flying = True
        flying = flying and not re.search(rb"[\x01-\x1a]", field(game))  # A message ends it.
        if flying:
            rounds[-1].ticks += 1
    pytest.fail("the game did not end")


def digits(rounds):
    return [int(re.search(rb"[1-9]", each.field)[0]) for each in rounds]


def idle(game, seat):
    return 0


def test_the_countdown_has_a_title_to_show():
    screen = GAME.create(GAME.recipe()).report()["screen"]
    assert screen[0].split("░")[1:3] == ["score：", "０"]
    assert "cyberman" in screen[9]


def test_with_no_countdown_the_title_stays_for_three_seconds_whatever_is_pressed():
    game = GAME.create(GAME.recipe())
    title = game.report()["screen"]
    hold(game, RIGHT, 150)
    assert game.report()["screen"] == title
    hold(game, 0, 150)
    assert game.machine.memory[ROUND] == 1


def test_with_no_key_ten_transfers_cost_ten_lives():
    game = start()
    rounds = play(game, idle)
    assert len({each.field for each in rounds}) == 10
    assert all(len({code for code in each.field if code > 128}) > 1 for each in rounds)
    screen = [row.replace("░", " ") for row in game.report()["screen"]]
    assert screen[0].split() == ["score：", "０", "lives：", "０"]
    assert "the battle is over" in screen[9]
    assert [(score.points, score.note) for score in game.outcome().scores] == [(0, "0 of 10 hit")]
    final = game.snapshot()
    game.step([RIGHT])
    assert game.snapshot() == final


@pytest.mark.parametrize("seed", [0, 7, 2**63])
def test_keys_change_no_universe_target_or_transfer_time(seed):
    dice = random.Random(seed)
    still = play(start(seed), idle)
    for bot in (GAME.bot(1), lambda *_: dice.choice([UP, DOWN, LEFT, RIGHT, 0])):
        for ours, theirs in zip(still, play(start(seed), bot), strict=True):
            assert ours.field == theirs.field
            assert abs(ours.timer - theirs.timer) <= 1
    held = play(start(seed), lambda *_: UP)
    assert all(abs(a.ticks - b.ticks) <= 6 for a, b in zip(still, held, strict=True))
    assert still[0].field != play(start(seed + 1), idle)[0].field


@pytest.mark.parametrize("seed", range(8))
def test_every_target_can_be_collected_and_pays_ten_times_its_digit(seed):
    game = start(seed)
    rounds = play(game, GAME.bot(0, slowness=1))
    assert game.outcome().scores[0].points == 10 * sum(digits(rounds))
    assert game.outcome().scores[0].note == "10 of 10 hit"


@pytest.mark.parametrize("seed", range(6))
def test_the_ship_stays_on_the_field(seed):
    game, across, along = first_round(seed)
    corner, before = place(game), bytes(game.machine.memory[0x7000:0x7020])
    for outwards in {UP, DOWN, LEFT, RIGHT} - {across, along}:
        hold(game, outwards, 20)
        hold(game, 0, 8)
        assert place(game) == corner
    assert game.machine.memory[0x7000:0x7020] == before


@pytest.mark.parametrize("ticks", [1, 2, 4, 6])
def test_a_tap_is_one_step_with_an_arrow_and_a_trail(ticks):
    for wait in range(2, 8):
        game, across, _ = first_round()
        hold(game, 0, wait)
        row, column = place(game)
        hold(game, across, ticks)
        hold(game, 0, 20)
        arrow, step = (rb"~", 1) if across == RIGHT else (rb"\|", -1)
        assert place(game, arrow) == (row, column + step)
        assert place(game, b"\x80") == (row, column)


def test_a_key_moves_the_ship_within_a_tenth_of_a_second():
    for wait in range(2, 8):
        game, _, along = first_round()
        hold(game, 0, wait)
        corner = place(game)
        hold(game, along, 5)
        assert corner and place(game, b"\x80") == corner  # Its trail.


def test_the_newest_key_steers_whichever_seat_holds_it():
    game, across, along = first_round(seats=2)
    row, _ = place(game)
    for _ in range(12):
        game.step([across, 0])
    for _ in range(10):
        game.step([across, along])
    hold(game, 0, 8)
    assert abs(place(game)[0] - row) in (1, 2, 3)
    assert len(game.scores()) == 2


def test_no_key_breaks_into_basic():
    game = start()
    hold(game, CTRL | KEYS["-"], 200)
    assert place(game) and not game.machine.at_ready()


def test_tones_start_the_game_and_end_a_round():
    game, heard = start(), []
    for _ in range(450):
        game.step([0], shown=True)
        heard.append("x" if game.sound().std() > 0.05 else ".")
    assert re.search(r"x{15,}\.{100,}x{15,}", "".join(heard))


def test_a_snapshot_carries_on_alike_and_a_bad_one_changes_nothing():
    game, across, along = first_round()
    hold(game, across, 7)
    hold(game, across | along, 2)
    twin = start()
    twin.restore(game.snapshot())
    with pytest.raises(BadData):
        twin.restore(game.snapshot()[:-1])
    for each in (game, twin):
        hold(each, across | along, 400)
    assert twin.snapshot() == game.snapshot()


def test_of_two_perfect_racers_the_faster_wins():
    race = Race(GAME.recipe(seats=3, seed=5), GAME.create)
    bots = [GAME.bot(0, slowness=6), GAME.bot(0, slowness=1), idle]
    for _ in range(TICKS_MAX):
        race.step([bot(lane, 0) for bot, lane in zip(bots, race.lanes, strict=True)])
        if outcome := race.outcome():
            break
    assert outcome.scores[0] == outcome.scores[1]
    assert outcome.places == (2, 1, 3)


def test_every_line_of_the_program_could_be_typed_on_a_vz():
    text = resources.files("shared.games.spacer").joinpath("spacer.bas").read_text("utf-8")
    assert [line for line in text.splitlines() if len(line) > 64] == []
