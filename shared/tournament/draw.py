"""Sharing entrants out into heats."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, permutations

from shared.tournament.contest import Contest, Heat, Terms

SWAPS_TRIED_MAX = 12_000  # About a tick's worth.


def heat_sizes(count: int, least: int, most: int) -> list[int]:
    """As few and as even as can be. Whoever they leave over has a bye."""
    heats = -(-count // most)
    if heats * least > count:
        heats -= 1
    playing = min(count, heats * most)
    return [playing // heats + (n < playing % heats) for n in range(heats)]


def draw(
    contest: Contest, terms: Terms, first_for_a_bye: Sequence[int]
) -> tuple[list[Heat], tuple[int, ...]]:
    """Heats and byes. Nobody has a second bye while another has had none."""
    sizes = heat_sizes(len(first_for_a_bye), terms.least, terms.most)
    had = Counter(one for past in contest.rounds for one in past.byes)
    order = sorted(first_for_a_bye, key=had.__getitem__)
    spare = len(order) - sum(sizes)
    dice = random.Random(contest.seed + len(contest.rounds))
    groups = _strangers_together(order[spare:], sizes, _meetings(contest), dice)
    return [Heat(tuple(group)) for group in groups], tuple(order[:spare])


def by_lot(contest: Contest) -> list[int]:
    """A number for each entrant, which later arrivals do not change."""
    dice = random.Random(contest.seed)
    return [dice.getrandbits(32) for _ in range(contest.entrants)]


def _meetings(contest: Contest) -> list[list[int]]:
    met = [[0] * contest.entrants for _ in range(contest.entrants)]
    for past in contest.rounds:
        for heat in past.heats:
            for one, other in permutations(heat.entrants, 2):
                met[one][other] += 1
    return met


def _strangers_together(
    players: list[int], sizes: list[int], met: list[list[int]], dice: random.Random
) -> list[list[int]]:
    """Swap pairs between heats while that brings no more repeats, and keep the best seen."""
    dice.shuffle(players)
    heat_of = dict(
        zip(players, (n for n, size in enumerate(sizes) for _ in range(size)), strict=True)
    )
    # What each player would repeat in each heat.
    repeats = {one: [0] * len(sizes) for one in players}
    for one, other in permutations(players, 2):
        repeats[one][heat_of[other]] += met[one][other]
    total = least = sum(repeats[one][heat_of[one]] for one in players) // 2
    best, pairs, tried = dict(heat_of), list(combinations(players, 2)), 0
    while least and len(sizes) > 1 and tried < SWAPS_TRIED_MAX:
        dice.shuffle(pairs)
        for a, b in pairs:
            tried += 1
            here, there = heat_of[a], heat_of[b]
            if here == there or not (repeats[a][here] or repeats[b][there]):
                continue
            gained = repeats[a][there] + repeats[b][here] - 2 * met[a][b]
            change = gained - repeats[a][here] - repeats[b][there]
            # Now and then a step back, or it would stay in the first dip that it found.
            if change <= 0 or dice.random() < 0.01**change:
                tried += len(players) // 4
                heat_of[a], heat_of[b], total = there, here, total + change
                for one in players:
                    moved = met[one][b] - met[one][a]
                    repeats[one][here] += moved
                    repeats[one][there] -= moved
                if total < least:
                    least, best = total, dict(heat_of)
    return [[one for one in players if best[one] == heat] for heat in range(len(sizes))]
