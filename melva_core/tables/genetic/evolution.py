"""The paper's (mu + lambda) loop (its figure 2), with a cache by mask and an early stop."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from melva_core.settings import GeneticSettings
from melva_core.tables.genetic.model import Evaluator, Floats
from melva_core.tables.genetic.operators import Fitness, Genome, Individual, Operators


class Evolution(NamedTuple):
    winner: Individual
    generations: int
    evaluations: int


def evolve(points: Floats, settings: GeneticSettings, evaluate: Evaluator) -> Evolution:
    """Search for the mask that splits the points best. To improve is to set a record in any score."""
    operators = Operators(settings, points.shape[1])
    cache: dict[Genome, Individual] = {}

    def scored(genomes: Sequence[Genome]) -> list[Individual]:
        distinct = dict.fromkeys(genomes)
        if unseen := [genome for genome in distinct if genome not in cache]:
            cache.update(zip(unseen, _individuals(points, unseen, evaluate), strict=True))
        return [cache[genome] for genome in distinct]

    population = scored(operators.initial_genomes())
    records = _records(population)
    generations = stalled = 0
    while generations < settings.ngen and stalled < settings.es:
        parents = [individual.genome for individual in population]
        population = operators.survivors(scored(parents + operators.offspring(parents)))
        previous, records = records, list(map(max, records, _records(population)))
        stalled = stalled + 1 if records == previous else 0
        generations += 1
    return Evolution(operators.winner(population), generations, len(cache))


def _individuals(points: Floats, genomes: Sequence[Genome], evaluate: Evaluator) -> list[Individual]:
    masks = np.frombuffer(b"".join(genomes), np.bool_).reshape(len(genomes), -1)
    assignments, scores = evaluate(points, masks)
    # Lexicase compares for equality, so scores that differ only by rounding noise are made equal.
    levelled = scores.round(5).astype(np.float32).tolist()
    return list(map(Individual, genomes, map(Fitness, levelled), assignments))


def _records(population: Sequence[Individual]) -> list[float]:
    weighted = (individual.fitness.wvalues for individual in population)
    return list(map(max, zip(*weighted, strict=True)))
