"""The paper's genetic operators (its figures 3 to 5), on DEAP, with a random generator of their own."""

from collections.abc import Callable, Sequence
from random import Random
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np
from deap import base, tools  # type: ignore[import-untyped, unused-ignore]

from melva_core.extract.tables.genetic.model import Evaluator, Flags, Floats
from melva_core.settings import GeneticSettings

# One byte a feature, 0 or 1. It is hashable for the cache, and immutable, so it is never cloned.
Genome = bytes


class Fitness(base.Fitness):  # type: ignore[misc]
    """High silhouette, low Davies-Bouldin, high Calinski-Harabasz."""

    weights = (1.0, -1.0, 1.0)
    # DEAP's property divides by the weights on every read, and lexicase does little else than read.
    values: tuple[float, ...] = ()

    def __init__(self, values: Sequence[float]) -> None:
        self.values = tuple(values)
        self.setValues(values)


class Individual(NamedTuple):
    genome: Genome
    fitness: Fitness
    assignment: Flags


class Operators:
    """The random steps of one search."""

    def __init__(self, settings: GeneticSettings, features: int) -> None:
        self._settings = settings
        self._features = features
        self._random = Random(settings.seed)
        self._crossover = _drawing_from(self._random, tools.cxOnePoint)
        self._lexicase = _drawing_from(self._random, tools.selLexicase)

    def initial_genomes(self) -> list[Genome]:
        """PSIZE masks that take each feature with even odds. An empty one is drawn again."""
        genomes: list[Genome] = []
        while len(genomes) < self._settings.psize:
            genome = (np.frombuffer(self._random.randbytes(self._features), np.uint8) & 1).tobytes()
            if 1 in genome:
                genomes.append(genome)
        return genomes

    def offspring(self, parents: Sequence[Genome]) -> list[Genome]:
        """LAMBDA x PSIZE times: cross two parents, or else mutate one, or else copy one.

        The last needs no work, as the parents compete with their offspring and the two form a set.
        """
        children: list[Genome] = []
        for _ in range(self._share(self._settings.lambda_)):
            if self._random.random() < self._settings.cxpb:
                if len(parents) > 1 and self._features > 1:
                    pair = map(bytearray, self._random.sample(parents, 2))
                    children.extend(map(bytes, self._crossover(*pair)))
            elif self._random.random() < self._settings.mutpb:
                mutant = bytearray(self._random.choice(parents))
                mutant[self._random.randrange(self._features)] ^= 1
                children.append(bytes(mutant))
        return [child for child in children if 1 in child]

    def survivors(self, candidates: Sequence[Individual]) -> list[Individual]:
        """MU x PSIZE lexicase winners. One individual may win more than once."""
        return list(self._lexicase(candidates, self._share(self._settings.mu)))

    def winner(self, population: Sequence[Individual]) -> Individual:
        best: Individual = self._lexicase(population, 1)[0]
        return best

    def _share(self, fraction: float) -> int:
        return max(1, round(fraction * self._settings.psize))


def _drawing_from(generator: Random, operator: FunctionType) -> Callable[..., Any]:
    """A copy of a DEAP operator in which the name `random` means `generator`.

    DEAP draws from the global module. Seeding and restoring that, even under a lock, would not
    keep out other threads of the process that draw from it.
    """
    return FunctionType(operator.__code__, {**operator.__globals__, "random": generator})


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
