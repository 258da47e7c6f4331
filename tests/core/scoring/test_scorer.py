from random import Random

import pytest

from benchmarks.choices.fitting import Case, Task, fit
from melva_core.scoring.scorer import Scorer, word_features

SCORER = Scorer(-1.0, {"size": 2.0, "class:ad": -3.0}, [["linked", 0.5, -0.25, 0.75]], 0.5)


def test_the_log_odds_are_the_weights_plus_the_trees_and_unknown_features_count_nothing():
    assert SCORER.log_odds({"size": 0.5, "linked": True, "class:new": 1}) == 0.75
    assert SCORER.log_odds({"class:ad": 1}) == -4.25


def test_it_chooses_the_likeliest_and_of_equals_the_first():
    choice = SCORER.choose([("small", {}), ("first", {"size": 1}), ("second", {"size": 1})])
    assert choice == ("first", pytest.approx(0.679, abs=0.001))


@pytest.mark.parametrize("candidates", [[], [("small", {"size": 0.1})], [("absurd", {"size": -1e9})]])
def test_it_abstains_below_the_threshold(candidates):
    assert SCORER.choose(candidates) is None


def test_many_words_weigh_less_each():
    assert word_features("class", ["a", "b", "a"]) == {"class:a": 1, "class:b": 1}
    assert set(word_features("class", map(str, range(16))).values()) == {0.5}


def test_fitting_learns_words_and_interactions_with_true_probabilities_and_names_no_site():
    random = Random(0)

    def case(site):
        one, other, is_advert = (random.random() < share for share in (0.5, 0.5, 0.2))
        features = {"one": one, "other": other, "class:ad": is_advert, f"class:{site}": 1}
        is_right = one != other and not is_advert and random.random() < 0.8
        return Case(site, [(features, is_right)], is_right)

    cases = [case(f"site{number % 300}") for number in range(3000)]
    scorer = fit(Task("test.choice", cases), cases)
    assert scorer.probability({"one": 1}) == pytest.approx(0.8, abs=0.06)
    assert scorer.probability({"one": 1, "other": 1}) < 0.1
    assert scorer.choose([("advert", {"one": 1, "class:ad": 1})]) is None
    assert not any("site" in name for name in scorer.weights)


def test_ranking_learns_what_sets_the_right_candidate_apart_from_its_rivals():
    """Cases with no answer have the largest sizes, so that size alone would speak against a candidate."""
    answered = [Case(f"a{n}", [({"size": 0.0}, False), ({"size": 0.2}, True)], True) for n in range(100)]
    cases = [*answered, *(Case(f"b{n}", [({"size": 1.0}, False)], False) for n in range(100))]
    plain, ranking = (fit(Task("test.choice", cases, trees=0, ranking=each), cases) for each in (0, 8))
    assert plain.weights["size"] < 0 < ranking.weights["size"]
