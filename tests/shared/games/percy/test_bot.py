import pytest

from shared.dice import Dice
from shared.games.percy.game import GAME
from shared.simulation import OWNER
from tests.shared.games.percy import strengths
from tests.shared.games.percy.wars import answer, armour, battle, new_war, play


def bot(percy, seat, dice):
    *_, orders = GAME.bot(percy, seat, dice.roll(2**63), "hard")
    percy.check(seat, orders)
    return orders


def at_random(percy, seat, dice):
    return bytes(dice.pick(b"FBLRXW") for _ in range(percy.slots(seat)))


def fought_out(generals, seed, **options):
    percy, dice = new_war(len(generals), seed, battles=1, **options), Dice(seed + 1000)
    answer(percy)
    while not percy.outcome():
        orders = [
            general(percy, seat, dice) if seat in percy.awaited() else b""
            for seat, general in enumerate(generals)
        ]
        play(percy, *orders, entropy=dice.roll(2**63))
    return percy.war


def test_it_wins_nine_in_ten_of_60_duels_against_random_orders():
    wins = 0
    for seed in range(60):
        seat = seed % 2
        generals = [at_random, bot] if seat else [bot, at_random]
        wins += fought_out(generals, seed, tanks=1, deployment="random").results == (seat,)
    assert wins >= 54


@pytest.mark.parametrize(("seats", "seed"), [(2, 1), (2, 2), (3, 3), (4, 4)])
def test_bots_fight_to_the_last_colour(seats, seed):
    war = fought_out([bot] * seats, seed)
    assert (war.quiet, war.rounds < 30) == (0, True)


def test_it_shoots_a_sitting_target_but_not_through_its_own_tank():
    percy = battle((3, 5, "E"), (6, 5, "E"), (12, 5, "N"), (23, 13, "S"), each=2, armour=10)
    for seed in range(3):
        play(percy, bot(percy, 0, Dice(seed)))
    assert armour(percy)[:2] == [10, 10]
    assert armour(percy)[2] <= 5


def test_it_thinks_in_short_steps_with_whole_orders_each_time_and_changes_nothing():
    percy = new_war(4, bots="hard")
    assert list(GAME.bot(percy, OWNER, 0)) == [b"Y"]
    answer(percy)
    before, thoughts = percy.snapshot(), list(GAME.bot(percy, 2, 5))
    assert 8 <= len(thoughts) <= 40
    assert {len(orders) for orders in thoughts} == {10}
    assert (percy.snapshot(), list(GAME.bot(percy, 2, 5))) == (before, thoughts)


@pytest.mark.parametrize("pair", strengths.PAIRS, ids="-".join)
def test_each_strength_beats_the_one_below_and_a_newcomer_beats_the_easiest(pair):
    assert strengths.wins(*pair, 10, tanks=1) >= 7
