import itertools
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from shared import codec
from shared.errors import BadData, Refused
from shared.games.percy.arena import CELLS, FIXED_STARTS, distances, lane, place
from shared.games.percy.battle import route
from shared.games.percy.game import GAME
from shared.simulation import OWNER, Event, View
from tests.shared.games.percy.wars import answer, armour, battle, new_war, play, poses

FAR = (23, 13, "S")


@pytest.mark.parametrize(
    ("key", "low", "high"),
    [("tanks", 1, 2), ("armour", 1, 10), ("obstacles", 0, 50), ("battles", 1, 20)],
)
def test_an_option_out_of_range_is_refused_with_the_range(key, low, high):
    for value in (low, high):
        assert getattr(new_war(**{key: value}).terms, key) == value
    for value in (low - 1, high + 1):
        with pytest.raises(Refused, match=f"{low} to {high}"):
            new_war(**{key: value})


def test_players_and_deployment_are_limited_too():
    for seats in (1, 5):
        with pytest.raises(Refused, match="2 to 4"):
            new_war(seats)
    with pytest.raises(Refused, match="fixed or random"):
        new_war(deployment="anywhere")


@given(
    st.integers(2, 4),
    st.integers(0, 2**64),
    st.integers(1, 2),
    st.sampled_from([0, 1, 25, 50]),
    st.sampled_from(["fixed", "random"]),
)
def test_a_random_arena_is_open_and_safe(seats, seed, tanks, obstacles, deployment):
    war = new_war(seats, seed, tanks=tanks, obstacles=obstacles, deployment=deployment).war
    blocks, cells = set(war.level.blocks), {tank.cell for tank in war.tanks}
    assert len(blocks) == obstacles
    assert len(cells - blocks) == seats * tanks
    assert cells <= distances([war.tanks[0].cell], blocks).keys()
    for tank in war.tanks:
        assert cells.isdisjoint(lane(tank.cell, tank.facing, blocks))


def test_the_arena_is_24_by_14():
    assert place(CELLS - 1) == (23, 13)


def test_fixed_deployment_always_gives_the_same_places_and_random_does_not():
    def places(deployment):
        return {tuple(poses(new_war(4, seed, deployment=deployment))) for seed in range(5)}

    assert (len(places("fixed")), len(places("random"))) == (1, 5)


def test_the_owner_asks_for_arenas_until_one_is_kept():
    percy = new_war()
    first = percy.war.level
    assert percy.awaited() == (OWNER,)
    answer(percy, b"N")
    second = percy.war.level
    assert (percy.awaited(), second != first) == ((OWNER,), True)
    answer(percy, b"Y")
    assert (percy.awaited(), percy.war.level) == ((0, 1), second)


def test_later_arenas_come_from_the_entropy():
    wars = [new_war(), new_war()]
    for entropy, percy in enumerate(wars):
        answer(percy, b"N", entropy)
    assert wars[0].war.level != wars[1].war.level


@pytest.mark.parametrize(
    ("orders", "pose"),
    [
        (b"F", (6, 5, "E")),
        (b"B", (4, 5, "E")),
        (b"L", (5, 5, "N")),
        (b"R", (5, 5, "S")),
        (b"W", (5, 5, "E")),
        (b"X", (5, 5, "E")),
        (b"", (5, 5, "E")),
        (b"FLFLF", (5, 4, "W")),
    ],
)
def test_each_order(orders, pose):
    percy = battle((5, 5, "E"), FAR)
    play(percy, orders)
    assert poses(percy)[0] == pose


@pytest.mark.parametrize(
    "tank", [(0, 5, "W"), (23, 5, "E"), (5, 0, "N"), (5, 13, "S"), (8, 9, "E"), (22, 13, "E")]
)
def test_a_wall_a_block_or_a_tank_stops_a_move_and_nothing_else_happens(tank):
    percy = battle(tank, FAR, blocks=[(9, 9)])
    play(percy, b"FRRBB")
    assert [pose[:2] for pose in poses(percy)] == [tank[:2], FAR[:2]]
    assert armour(percy) == [3, 3]


def test_a_shell_takes_one_point_from_the_first_tank_in_its_way():
    percy = battle((0, 5, "E"), (22, 5, "N"), (23, 5, "N"))
    play(percy, b"X")
    assert armour(percy) == [3, 2, 3]


def test_blocks_and_the_wall_stop_shells_and_are_not_harmed():
    percy = battle((5, 5, "E"), (9, 5, "N"), (23, 4, "N"), blocks=[(7, 5)])
    play(percy, b"XXLLX")
    assert (armour(percy), len(percy.war.level.blocks)) == ([3, 3, 3], 1)


def test_a_shell_hits_ones_own_tank_and_scores_nothing():
    percy = battle((0, 5, "E"), (4, 5, "N"), (8, 5, "N"), FAR, each=2)
    play(percy, b"X")
    assert (armour(percy), percy.war.hits, percy.war.quiet) == ([3, 2, 3, 3], (0, 0), 0)


def test_each_slot_goes_by_initiative_and_the_darker_tank_first():
    percy = new_war(3)
    answer(percy)
    fought = play(percy, b"LLLLLRRRRR", b"RRRRRLLLLL", b"L")
    tanks = percy.war.tanks
    done = [(act.slot, tanks[act.actor].seat, tanks[act.actor].shade) for act in fought.acts]
    assert done == list(itertools.product(range(5), fought.initiative, (0, 1)))
    assert percy.war.last_orders == (b"LLLLL", b"RRRRR", b"RRRRR", b"LLLLL", b"LWWWW", b"WWWWW")


def test_initiative_is_drawn_evenly_from_the_steps_entropy():
    percy = battle((0, 0, "N"), (5, 5, "N"), FAR)
    before, draws = percy.snapshot(), Counter()
    for entropy in range(300):
        percy.restore(before)
        draws[play(percy, entropy=entropy).initiative] += 1
    assert set(draws) == set(itertools.permutations(range(3)))
    assert min(draws.values()) > 30


def test_whoever_has_the_initiative_shoots_first_and_the_round_stops_there():
    winners = set()
    for entropy in range(8):
        percy = battle((0, 5, "E"), (9, 5, "W"), armour=1)
        fought = play(percy, b"XXXXX", b"XXXXX", entropy=entropy)
        assert (percy.outcome().winners, len(fought.acts)) == (fought.initiative[:1], 1)
        winners.add(fought.initiative[0])
    assert winners == {0, 1}


def test_a_destroyed_tank_loses_its_orders_and_leaves_the_field():
    percy = battle((4, 5, "E"), (5, 5, "W"), (9, 5, "N"), FAR, armour=1)
    play(percy, b"XFFX", b"WXXXX")
    assert (armour(percy), poses(percy)[0]) == ([1, 0, 0, 1], (6, 5, "E"))
    assert percy.awaited() == (0, 3)


def test_with_the_darker_tank_gone_the_first_five_orders_are_the_lighter_ones():
    percy = battle((0, 5, "E"), (0, 0, "N"), (5, 5, "N"), (9, 9, "N"), each=2, armour=1)
    play(percy, b"X")
    with pytest.raises(Refused, match="5 orders"):
        percy.check(1, b"FFFFFF")
    play(percy, b"", b"FF")
    assert poses(percy)[3] == (9, 7, "N")


def test_ten_rounds_without_a_hit_and_equal_armour_are_a_draw():
    percy = battle((0, 5, "E"), FAR)
    for _ in range(10):
        assert percy.outcome() is None
        play(percy, b"XXXXX")
    assert (percy.war.results, percy.outcome().winners) == ((None,), (0, 1))


def test_a_hit_restarts_the_ten_rounds_and_then_most_armour_in_all_wins():
    percy = battle((0, 5, "E"), (0, 0, "N"), (5, 5, "N"), FAR, each=2)
    for orders in [b""] * 9 + [b"X"] + [b""] * 10:
        assert percy.outcome() is None
        play(percy, orders)
    assert percy.outcome().winners == (0,)


def test_the_score_runs_over_the_battles():
    percy = battle((0, 5, "E"), (9, 5, "W"), armour=2, battles=3)
    for orders in ([b"XX"], [b"", b"XX"]):
        play(percy, *orders)
        assert (percy.awaited(), armour(percy)) == ((OWNER,), [2, 2])
        answer(percy)
    play(percy, b"", b"XX")
    outcome = percy.outcome()
    assert (outcome.winners, [score.points for score in outcome.scores]) == ((1,), [1, 2])
    over = percy.snapshot()
    percy.step([b"F", b"F", b"N"])
    assert (percy.snapshot(), percy.awaited()) == (over, ())


def test_inputs_are_checked():
    percy = new_war()
    for seat, draft in [(0, b"F"), (OWNER, b"F"), (OWNER, b"YY"), (OWNER, b"L\xff\n")]:
        with pytest.raises(Refused):
            percy.check(seat, draft)
    answer(percy)
    percy.check(0, b"FBLRXWFBLR")
    for seat, draft in [(OWNER, b"Y"), (2, b""), (0, b"f"), (0, b"F" * 11)]:
        with pytest.raises(Refused):
            percy.check(seat, draft)


INPUT = st.binary(max_size=12) | st.text("FBLRXXXWN", max_size=10).map(str.encode)


@given(st.lists(st.tuples(st.lists(INPUT, min_size=4, max_size=4), st.integers()), max_size=14))
def test_any_inputs_are_safe_and_a_snapshot_holds_everything(steps):
    percy, twin = (new_war(3, armour=1, deployment="random") for _ in range(2))
    for inputs, entropy in steps:
        twin.restore(percy.snapshot())
        percy.step(inputs, [Event("entropy", value=entropy)], shown=True)
        twin.step(inputs, [Event("entropy", value=entropy)])
        assert twin.snapshot() == percy.snapshot()
        assert twin.animation_ticks() == percy.animation_ticks()


def test_an_impossible_snapshot_is_refused_and_changes_nothing():
    percy = new_war()
    war, (red, *others) = percy.war, percy.war.tanks
    impossible = [
        new_war(3).war,
        replace(war, tanks=(replace(red, cell=others[0].cell), *others)),
        replace(war, tanks=(replace(red, cell=war.level.blocks[0]), *others)),
        replace(war, tanks=(replace(red, cell=CELLS), *others)),
        replace(war, tanks=(replace(red, armour=9), *others)),
        replace(war, tanks=tuple(replace(tank, armour=0) for tank in war.tanks)),
        replace(war, results=(5,)),
        replace(war, results=(0, 0, 0)),
        replace(war, hits=()),
        replace(war, last_orders=(b"",)),
        replace(war, level_name="A\nB"),
    ]
    for snapshot in [b"", b"\x01", *map(codec.pack, impossible)]:
        with pytest.raises(BadData):
            percy.restore(snapshot)
        assert percy.war == war


def test_a_damaged_snapshot_is_refused_or_playable():
    percy = battle((0, 5, "E"), (9, 5, "W"))
    play(percy, b"X")
    good, played = percy.snapshot(), []
    for at, value in itertools.product(range(len(good)), (0, 3, 20)):
        try:
            percy.restore(good[:at] + bytes([value]) + good[at + 1 :])
        except BadData:
            continue
        percy.step([b"XFXFX"] * 3)
        played.append(percy.picture(View(0)).pixels.shape)
    assert set(played) == {(240, 320)} and len(played) < 3 * len(good)


def test_a_route_goes_round_blocks():
    percy = battle((5, 5, "E"), FAR, blocks=[(6, 5)])
    tank, blocks = percy.war.tanks[0], percy.war.level.blocks
    assert route(tank, tank.cell - 2, blocks) == b"BB"
    assert route(tank, tank.cell + 25, blocks) == b"RFLF"
    assert route(tank, blocks[0], blocks) == b""


def test_fixed_starts_are_the_same_from_either_side():
    cells = [start.cell for start in FIXED_STARTS]
    assert [CELLS - 1 - cell for cell in cells[:2] + cells[4:6]] == cells[2:4] + cells[6:]
    assert GAME.seats["shared"][-1] * 2 == len(cells)
