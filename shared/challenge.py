"""From a past run to a race against its ghost."""

from collections.abc import Iterable

from shared import ghost
from shared.codec import pack
from shared.errors import Refused
from shared.ghost import Change, Ghost
from shared.replay import Ending, Replay, Saved
from shared.simulation import AWAY, BACK, END, LEFT, Recipe, Score
from shared.timeline import Entry, Log, playable


def challenge(replay: Replay, seat: int, seats: int = 2, name: str = "") -> Recipe:
    """The same game, seed and options, with `seat`'s run in the last lane. Raises Refused."""
    header, recipe, records = replay.header, replay.header.recipe, replay.records
    game = playable(recipe.game, recipe.rules, header.engine)
    if "race" not in game.seats:
        raise Refused(f"{game.title} cannot be raced")
    if not 0 <= seat < recipe.seats:
        raise Refused("that match had no such seat")
    if ghost.ROLE in recipe.content and seat == recipe.seats - 1:
        run = Ghost.read(recipe.content[ghost.ROLE])
    else:
        if records and isinstance(records[0], Saved) and records[0].checkpoint.tick:
            raise Refused("that run was not recorded from its start")
        run = _run_of(replay, seat, name)
    content = recipe.content | {ghost.ROLE: pack(run)}
    return game.recipe(
        mode="race", seats=seats, seed=recipe.seed, options=recipe.options, content=content
    )


def _run_of(replay: Replay, seat: int, name: str) -> Ghost:
    recipe, names = replay.header.recipe, replay.header.names
    logs = [record for record in replay.records if isinstance(record, Log)]
    endings = [record.outcome for record in replay.records if isinstance(record, Ending)]
    if not (logs and endings):
        raise Refused("that match was not played to an end")
    entries = [entry for log in logs for entry in log.entries()]
    last = next(
        (e.tick - 1 for e in entries if any(v.kind == END for v in e.events)), logs[-1].upto
    )
    entries = [entry for entry in entries if entry.tick <= last]
    if recipe.mode == "race":
        seats, own, (changes, skipped) = 1, 0, _one_lane(entries, seat, last)
    else:
        seats, own, changes, skipped = recipe.seats, seat, _all_seats(entries, recipe.seats), 0
    alone = recipe.mode == "shared" and sum(map(bool, names)) <= 1
    score = endings[-1].scores[seat] if seat < len(endings[-1].scores) else Score()
    name = name or (names[seat] if seat < len(names) else "")
    return Ghost(ghost.FORMAT, name, recipe.seed, seats, own, alone, last - skipped, score, changes)


def _all_seats(entries: Iterable[Entry], seats: int) -> list[Change]:
    held, changes = dict.fromkeys(range(seats), 0), []
    for entry in entries:
        if entry.inputs or entry.events:
            held |= {seat: int(bits) for seat, bits in entry.inputs}
            changes.append(Change(entry.tick, tuple(held.values()), tuple(entry.events)))
    return changes


def _one_lane(entries: Iterable[Entry], seat: int, last: int) -> tuple[list[Change], int]:
    """Also how many steps the lane sat out, as `Race` has it do while its racer is away."""
    changes: list[Change] = []
    bits = skipped = before = 0
    away = False
    for entry in entries:
        skipped += away * (entry.tick - before - 1)
        before, bits = entry.tick, int(dict(entry.inputs).get(seat, bits))
        common = tuple(event for event in entry.events if event.kind not in (AWAY, LEFT, BACK))
        for event in entry.events:
            if event.seat == seat and event.kind in (AWAY, LEFT, BACK):
                away = event.kind != BACK
        if away and not common:
            skipped += 1
        elif common or (bits,) != (changes[-1].inputs if changes else (0,)):
            changes.append(Change(entry.tick - skipped, (bits,), common))
    return changes, skipped + away * (last - before)
