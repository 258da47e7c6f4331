import random
from concurrent.futures import ThreadPoolExecutor

from deap import tools

from melva_core.extract.tables.genetic.evolution import Fitness, Individual, Operators
from melva_core.settings import GeneticSettings


def test_mutation_flips_one_bit():
    children = Operators(GeneticSettings(cxpb=0, mutpb=1), 8).offspring([b"\1" * 8])
    assert [child.count(0) for child in children] == [1] * 9


def test_crossover_swaps_tails_and_keeps_both_children():
    children = Operators(GeneticSettings(cxpb=1), 8).offspring([b"\1" * 8, b"\0" * 8])
    assert len(children) == 18
    for first, second in zip(children[::2], children[1::2], strict=True):
        assert first.count(b"\0\1") + first.count(b"\1\0") == 1
        assert second == bytes(1 - bit for bit in first)


def test_no_mask_is_empty():
    operators = Operators(GeneticSettings(cxpb=0.5, mutpb=1), 1)
    assert operators.initial_genomes() == [b"\1"] * 10
    assert operators.offspring([b"\1", b"\1"]) == []


def test_the_best_at_each_score_survives_and_the_all_rounder_does_not():
    scores = {b"sil": (0.9, 2, 1), b"db": (0.1, 0.2, 1), b"ch": (0.1, 2, 90), b"fair": (0.8, 0.3, 80)}
    candidates = [Individual(name, Fitness(values), None) for name, values in scores.items()]
    survivors = Operators(GeneticSettings(psize=100), 3).survivors(candidates)
    assert len(survivors) == 50
    assert {survivor.genome for survivor in survivors} == {b"sil", b"db", b"ch"}


def test_a_draw_by_another_thread_during_an_operator_changes_nothing(monkeypatch):
    def breed():
        return Operators(GeneticSettings(cxpb=1), 64).offspring([b"\1" * 64, b"\0" * 64])

    expected, crossover, disturbed = breed(), tools.cxOnePoint, iter([True, False, True])

    def interrupted(first, second):
        if next(disturbed, False):
            pool.submit(random.random).result()
        return crossover(first, second)

    monkeypatch.setattr(tools, "cxOnePoint", interrupted)
    with ThreadPoolExecutor(1) as pool:
        assert breed() == expected
