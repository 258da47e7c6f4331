"""Dropped and pinned patterns, and the choice of entities."""

import pytest

from melva_core.extract.triples.corrections import CorrectedRules
from melva_core.extract.triples.entity_pages import EntityPages
from melva_core.extract.triples.patterns.pattern import Pattern
from melva_core.extract.triples.patterns.rules import Rule, SiteRules
from melva_core.settings import TripleCorrections


def rules(*patterns):
    return SiteRules(tuple(Rule("price", Pattern(each), "seed", 0, 1, 1.0) for each in patterns), ((),))


def corrected(key, pattern, relation="price"):
    corrections = TripleCorrections(**{key: [{"relation": relation, "pattern": pattern}]})
    return CorrectedRules(rules("b.now", "s.was"), corrections)


def in_use(rules):
    return [rule.pattern.describe() for rule in rules.in_use.rules]


def test_a_pinned_pattern_outlasts_a_learning_that_does_not_find_it():
    assert in_use(corrected("pin", "b.now").carried_into(rules("i.sale"))) == ["b.now"]


def test_a_dropped_pattern_that_is_not_learnt_again_is_no_error_and_does_not_come_back():
    after = corrected("drop", "s.was").carried_into(rules("i.sale"))
    assert (in_use(after), list(after.unmatched("shop"))) == (["i.sale"], [])
    assert in_use(CorrectedRules(after.stored, TripleCorrections())) == ["i.sale"]


@pytest.mark.parametrize(
    ("relation", "pattern", "advice"),
    [
        ("price", "b.new", 'did you mean "b.now"?'),
        ("currency", "b.now", '"b.now" is a pattern of price, not of currency'),
        ("prise", "p", "did you mean price?"),
    ],
)
def test_a_pin_that_names_nothing_fails_and_changes_nothing(relation, pattern, advice):
    own = corrected("pin", pattern, relation)
    [problem] = own.unmatched("shop")
    assert (problem.failure, in_use(own)) == (True, ["b.now", "s.was"])
    assert problem.message.endswith(advice)


@pytest.mark.parametrize("root", ["https://shop.example", "/saved/shop"])
def test_entities_are_matched_by_their_path_on_the_web_and_on_disk(root):
    choice = TripleCorrections(entities=["/thés/*"], not_entities=["*/all*"], folders=["/saved/shop/"])
    paths = ["/thés/pu erh.html", "/thés/all.html", "/about.html"]
    assert [root + path in EntityPages(choice) for path in paths] == [True, False, False]
