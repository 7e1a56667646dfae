from dataclasses import replace

import pytest

from shared.errors import Refused
from shared.game import OrderKey
from shared.input.keys import Key
from shared.input.orders import Draft, OrderEntry
from tests.toys import BIDS

ORDERS = OrderKey("1", "one", b"1"), OrderKey("UP", "north", b"NN"), OrderKey("SPACE", "go", b"G")


def entry_for(counts):
    return OrderEntry(replace(BIDS, orders=ORDERS, orders_per_turn=counts))


def enter(counts, keys):
    entry, draft = entry_for(counts), Draft()
    for name in keys.split():
        draft = entry.after(draft, entry.name_of(Key(name)))
    return draft


@pytest.mark.parametrize(
    ("counts", "keys", "draft"),
    [
        (range(1, 4), "1 UP", Draft(b"1NN")),
        (range(1, 4), "NUM_1 PAD_UP PAD_A PAD_Y", Draft(b"1NNG", True)),
        (range(1, 4), "1 UP BACKSPACE", Draft(b"1")),
        (range(1, 4), "PAD_B", Draft()),
        (range(1, 4), "1 RETURN UP", Draft(b"1", True)),
        (range(1, 4), "1 RETURN BACKSPACE", Draft(b"1")),
        (range(2, 3), "1 UP", Draft(b"1NN", True)),
        (range(2, 3), "1 UP BACKSPACE", Draft(b"1")),
    ],
)
def test_keys_add_undo_and_send(counts, keys, draft):
    assert enter(counts, keys) == draft


@pytest.mark.parametrize(
    ("keys", "why"),
    [("RETURN", "an order first"), ("1 RETURN", "more orders"), ("1 1 1 1", "that is all")],
)
def test_too_few_or_too_many_are_refused(keys, why):
    with pytest.raises(Refused, match=why):
        enter(range(2, 4), keys)


@pytest.mark.parametrize("key", [Key("Q"), Key("1", ctrl=True), Key("UP", alt=True), Key("RETURN")])
def test_other_keys_mean_nothing(key):
    assert entry_for(range(2, 3)).name_of(key) is None
