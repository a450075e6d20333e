import re

import numpy as np

from shortlist.core import Scores, Sets
from shortlist.ui.cards.sample_cards import card_html


def card(scores, size, rejected=False):
    return card_html(Sets.from_sizes(scores, [size]), 0, None, rejected=rejected)


def words(html):
    return [text for text in re.split("<[^>]*>", html) if text.strip()]


def test_a_card_says_first_whether_it_is_rejected():
    scores = Scores([[0.6, 0.4]])
    assert words(card(scores, 1, np.True_))[0].startswith("Too unsure")
    assert words(card(scores, 1))[0] == "Sure of its first name"
    missed = Scores([[0.9, 0.06, 0.04]], labels=[2])
    assert words(card(missed, 2))[0] == "Sure of its first name, but wrong"


def test_a_card_never_shows_more_than_ten_names():
    scores = Scores(np.full((1, 200), 0.005))
    assert [card(scores, size).count("<li>") for size in (0, 1, 8, 10, 162)] == [3, 4, 10, 10, 10]
    assert "and 152 more: too vague to use" in card(scores, 162)
    assert "too vague" not in card(scores, 10)
    assert "Empty list" in card(scores, 0)


def test_near_misses_come_after_the_cut_and_impossible_names_never():
    above, below = card(Scores([[0.2, 0.8, 0]], classes=["ash", "elm", "oak"]), 1).split("sl-cut")
    assert ("elm" in above, "ash" in below, "oak" in above + below) == (True, True, False)


def test_names_are_escaped():
    html = card(Scores([[1, 0]], classes=["<i>x</i>", "y"], labels=[0], ids=['"><img>']), 1)
    assert "<i>x" not in html
    assert "<img" not in html
