"""Expected tables are worked out from docs/games-night.md."""

import random
from collections import Counter
from itertools import combinations

import pytest

from shared.simulation import places_by
from shared.tournament import rules
from shared.tournament.contest import Contest, Heat, Mark, Round, Terms
from shared.tournament.draw import heat_sizes

WAR, RACE, DUEL = Terms(2, 4, False), Terms(1, 8, True), Terms(2, 2, False)


def marks(scores, terms):
    """A score of None never came."""
    places = iter(places_by([(score,) for score in scores if score is not None]))
    return tuple(
        None if score is None else Mark(next(places), score, merit=(score,) * terms.by_score)
        for score in scores
    )


def heat(terms, scores):
    return Heat(tuple(scores), marks(list(scores.values()), terms))


def play(contest, score, between=lambda: None):
    while rules.contenders(contest):
        contest.rounds.append(drawn := rules.next_round(contest))
        for one in drawn.heats:
            one.marks = marks(list(map(score, one.entrants)), contest.terms[drawn.plan])
        between()
        assert len(contest.rounds) < 30
    return rules.table(contest)


def points(contest):
    return {row.entrant: row.points for row in rules.table(contest)}


def repeats(contest):
    heats = (sorted(one.entrants) for played in contest.rounds for one in played.heats)
    met = Counter(pair for one in heats for pair in combinations(one, 2))
    return sum(met.values()) - len(met)


@pytest.mark.parametrize(
    ("count", "least", "most", "sizes"),
    [
        (13, 2, 4, [4, 3, 3, 3]),
        (5, 2, 4, [3, 2]),
        (9, 1, 8, [5, 4]),
        (5, 2, 2, [2, 2]),
        (1, 2, 4, []),
    ],
)
def test_heats_are_as_even_as_the_seats_allow(count, least, most, sizes):
    assert heat_sizes(count, least, most) == sizes


def test_a_round_by_score_is_ranked_across_its_heats():
    heats = [heat(RACE, {0: 10, 1: 20, 2: None}), heat(RACE, {3: 30, 4: 40})]
    contest = Contest("league", [RACE], 0, 5, rounds=[Round(0, heats)])
    assert points(contest) == {4: 5, 3: 4, 1: 3, 0: 2, 2: 0}


def test_a_war_is_worth_the_same_in_a_heat_of_any_size_and_ties_and_byes_take_the_middle():
    heats = [
        heat(WAR, {0: 3, 1: 2, 2: 1, 3: 0}),
        heat(WAR, {4: 2, 5: 1, 6: 0}),
        heat(WAR, {7: 1, 8: 1}),
    ]
    contest = Contest("league", [WAR], 0, 10, rounds=[Round(0, heats, (9,))])
    assert points(contest) == {0: 10, 1: 7, 2: 4, 3: 1, 4: 10, 5: 6, 6: 1, 7: 6, 8: 6, 9: 6}


def test_a_round_by_score_gives_no_points_until_its_last_heat_is_over():
    heats = [heat(RACE, {0: 10, 1: 20}), Heat((2, 3))]
    assert set(points(Contest("league", [RACE], 0, 4, rounds=[Round(0, heats)])).values()) == {0}


def test_a_tie_goes_to_more_wins_and_then_to_the_better_finish():
    rounds = [
        Round(0, [heat(RACE, {0: 3, 1: 2, 2: 1})]),
        Round(1, [heat(RACE, {0: 1, 1: 2, 2: 3})]),
    ]
    table = rules.table(Contest("league", [RACE] * 2, 0, 3, rounds=rounds))
    assert [(row.entrant, row.place, row.points, row.tie_break) for row in table] == [
        (2, 1, 4, "better finish"),
        (0, 2, 4, "more wins"),
        (1, 3, 4, ""),
    ]


@pytest.mark.parametrize(
    ("count", "terms", "rounds", "fewest"),
    # Four groups from three must each repeat a pair; the others can do without.
    [(16, WAR, 3, 0), (64, WAR, 6, 0), (12, WAR, 2, 3), (8, DUEL, 5, 0), (64, RACE, 2, 0)],
)
@pytest.mark.parametrize("seed", range(3))
def test_meetings_repeat_as_little_as_they_can(count, terms, rounds, fewest, seed):
    contest = Contest("league", [terms] * rounds, seed, count)
    play(contest, lambda one: one)
    assert repeats(contest) == fewest


def test_nobody_has_a_second_bye_before_everyone_has_had_one():
    contest = Contest("league", [DUEL] * 5, 1, 5)
    play(contest, lambda one: one)
    assert sorted(one for played in contest.rounds for one in played.byes) == [0, 1, 2, 3, 4]


def test_whoever_is_away_sits_a_league_round_out():
    assert sorted(rules.next_round(Contest("league", [WAR], 0, 4), away={2}).drawn) == [0, 1, 3]


def test_sixteen_play_four_wars_and_the_winners_a_final():
    contest = Contest("knockout", [WAR], 0, 16)
    table = play(contest, lambda one: one)
    assert [(len(one.heats), one.through) for one in contest.rounds] == [(4, 1), (1, 0)]
    assert [row.points for row in table] == [2, 1, 1, 1] + [0] * 12


def test_a_knockout_plays_every_round_of_its_plan_when_there_are_people_enough():
    contest = Contest("knockout", [RACE, RACE, WAR], 0, 13)
    play(contest, lambda one: one)
    assert [(one.plan, len(one.drawn)) for one in contest.rounds] == [(0, 13), (1, 8), (2, 4)]


def test_a_tie_at_the_cut_is_shown_and_the_next_best_replaces_one_who_withdraws():
    heats = [heat(WAR, {0: 1, 1: 1}), heat(WAR, {2: 2, 3: 1, 4: None})]
    contest = Contest("knockout", [WAR], 0, 5, rounds=[Round(0, heats, through=1)])
    (unlucky,) = {0, 1} - set(rules.contenders(contest))
    assert [r.entrant for r in rules.table(contest) if r.tie_break == "out by lot"] == [unlucky]
    contest.withdrawn.add(2)
    assert 3 in rules.contenders(contest)
    contest.withdrawn.add(3)
    assert not rules.contenders(contest) and rules.table(contest)[0].entrant == 1 - unlucky


@pytest.mark.parametrize("kind", ["league", "knockout"])
@pytest.mark.parametrize("count", range(2, 65))
def test_any_number_get_to_an_end_with_ties_no_shows_and_drop_outs(kind, count):
    dice = random.Random(count)
    terms = [dice.choice([WAR, RACE, DUEL]) for _ in range(dice.randint(1, 3))]
    contest, gone = Contest(kind, terms, count, count), [set()]

    def score(one):
        return 9 if one == 0 else dice.choice([None, *range(4), *range(4)])

    def between():
        contest.withdrawn |= {one for one in range(1, count) if dice.random() < 0.1}
        if kind == "league" and contest.entrants < 64 and dice.random() < 0.3:
            contest.entrants += 1
        gone.append(set(contest.withdrawn))

    table = play(contest, score, between)
    assert sorted(row.entrant for row in table) == list(range(contest.entrants))
    assert [row.points for row in table] == sorted((row.points for row in table), reverse=True)
    assert all(row.place == 1 + sum(it.place < row.place for it in table) for row in table)
    for played, withdrawn in zip(contest.rounds, gone, strict=False):
        sizes, limits = [len(one.entrants) for one in played.heats], terms[played.plan]
        assert len(set(played.drawn)) == len(played.drawn) and not withdrawn & set(played.drawn)
        assert all(limits.least <= size <= min(limits.most, min(sizes) + 1) for size in sizes)
        assert len(played.byes) < 2
    if kind == "knockout":
        assert [row.entrant for row in table if row.place == 1] == [0]
        for before, after in zip(contest.rounds, contest.rounds[1:], strict=False):
            assert set(after.drawn) <= {*before.marks(), *before.byes}
            assert len(after.drawn) < len(before.drawn)
    else:
        assert len(contest.rounds) == len(terms)
        own = next(row for row in table if row.entrant == 0)
        for played, earned in zip(contest.rounds, own.by_round, strict=True):
            assert 0 in played.byes or earned == len(played.drawn)
