"""Expected values are from Unicode's DerivedCoreProperties.txt and confusables.txt."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.errors import Refused
from shared.text import NAME_MAX, checked, folded, lookalikes

# The first and last of each run of Default_Ignorable_Code_Point.
IGNORABLE = (
    "\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b\u180f\u200b\u200f\u202a\u202e\u2060\u206f"
    "\u3164\ufe00\ufe0f\ufeff\uffa0\ufff0\ufff8\U0001bca0\U0001bca3\U0001d173\U0001d17a"
    "\U000e0000\U000e0fff"
)
BLANK = " \xa0\u1680\u200a\u3000\u2800\U0001d159"
ORDINARY = [
    *("Ada", "Adam", "Zoë", "Zoe", "Ali", "All", "Eli", "Ell", "José", "Jose", "Иван", "Инна"),
    *("علي", "عمر", "حسن", "حسين", "שרה", "דוד", "राम", "रमा", "रीमा", "सीता"),
    *("น้ำ", "นำ", "สมชาย", "太郎", "次郎", "はな", "ばな", "민수", "민서"),
    *("🙂", "🙃", "👍", "👍🏽", "❤️", "👩‍🚀", "👨‍🚀", "🇫🇷", "🇫🇮"),
]


def look_the_same(one, other):
    return bool(lookalikes(one) & lookalikes(other))


@pytest.mark.parametrize("unseen", IGNORABLE + BLANK, ids=ascii)
def test_what_cannot_be_seen_is_no_name_and_makes_no_new_one(unseen):
    for name in f"{unseen}Zoë", f"Zoë{unseen}", f"Zoe{unseen}\u0308":
        assert folded(name) == "zoë" and look_the_same(name, "Zoë")
    with pytest.raises(Refused, match="cannot be empty"):
        checked(unseen * 2, "a name", NAME_MAX)


@pytest.mark.parametrize("marks", ["\u0301", "\u20e3", "\ufe0f\u0301\u200d", "\u2800\u0e49"])
def test_marks_alone_are_no_name(marks):
    with pytest.raises(Refused, match="cannot be empty"):
        checked(marks, "a name", NAME_MAX)


@pytest.mark.parametrize(
    ("one", "other"),
    [("Ada", "ADA"), ("Ada", "Ａｄａ"), ("Ada", "𝐀𝐝𝐚"), ("Strauß", "STRAUSS"), ("Jo Ann", "JoAnn")],
)
def test_case_compatibility_forms_and_spacing_fold_away(one, other):
    assert folded(one) == folded(other) and look_the_same(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ada", "\u0410d\u0430"),
        ("ADA", "\u0391D\u0391"),
        ("ada", "\u0391D\u0391"),
        ("Bill", "BiII"),
        ("Bill", "Bi1|"),
        ("Ian", "lan"),
        ("BOB", "B0B"),
        ("bob", "B0B"),
        ("Tom", "Torn"),
        ("mia", "\u041cia"),
        ("Zoë", "Zo\u0451"),
        ("Carl", "\u03f9arl"),  # Whose compatibility form is a sigma.
        ("Al", "A\u05d5"),
        ("علي", "عل\u06cc"),
        ("\u30ab", "\u529b"),
    ],
)
def test_confusable_names_look_the_same(one, other):
    assert folded(one) != folded(other) and look_the_same(one, other)


def test_ordinary_names_are_usable_and_distinct():
    assert [checked(name, "a name", NAME_MAX) for name in ORDINARY] == ORDINARY
    assert not [pair for pair in combinations(ORDINARY, 2) if look_the_same(*pair)]


def test_bots_with_other_tags_or_numbers_are_distinct():
    names = [f"Bot 1a2{tag:02x}-{number}" for tag in range(256) for number in range(1, 12)]
    keys = [key for name in names for key in lookalikes(name)]
    assert len(set(keys)) == len(keys)


@given(st.text(max_size=NAME_MAX))
def test_a_name_looks_like_its_folded_self(name):
    assert folded(folded(name)) == folded(name) and look_the_same(name, folded(name))
