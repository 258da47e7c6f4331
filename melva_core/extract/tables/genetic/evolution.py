"""The paper's genetic algorithm (its figures 3 to 5): the operators, on DEAP, and the generation loop."""

import random
from collections.abc import Callable, Sequence
from threading import Lock, active_count
from typing import NamedTuple, TypeVar

import numpy as np
from deap import base, tools  # type: ignore[import-untyped, unused-ignore]

from melva_core.extract.tables.genetic.model import Evaluator, Flags, Floats
from melva_core.settings import GeneticSettings

# One byte a feature, 0 or 1. It is hashable for the cache, and immutable, so it is never cloned.
Genome = bytes
Result = TypeVar("Result")

_GLOBAL_RANDOM = Lock()
_MOST_TRIES = 10


class Fitness(base.Fitness):  # type: ignore[misc]
    """High silhouette, low Davies-Bouldin, high Calinski-Harabasz."""

    weights = (1.0, -1.0, 1.0)


class Individual(NamedTuple):
    genome: Genome
    fitness: Fitness
    assignment: Flags


class Operators:
    """The random steps of one search, which all draw from one seeded generator."""

    def __init__(self, settings: GeneticSettings, features: int) -> None:
        self._settings = settings
        self._features = features
        self._random = random.Random(settings.seed)

    def initial_genomes(self) -> list[Genome]:
        """Returns PSIZE masks that take each feature with even odds. An empty one is drawn again."""
        genomes: list[Genome] = []
        while len(genomes) < self._settings.psize:
            genome = (np.frombuffer(self._random.randbytes(self._features), np.uint8) & 1).tobytes()
            if 1 in genome:
                genomes.append(genome)
        return genomes

    def offspring(self, parents: Sequence[Genome]) -> list[Genome]:
        """Breeds LAMBDA x PSIZE times: crosses two parents, or else mutates one, or else copies one.

        The last needs no work, as the parents compete with their offspring and the two form a set.
        """
        children: list[Genome] = []
        for _ in range(self._share(self._settings.lambda_)):
            if self._random.random() < self._settings.cxpb:
                if len(parents) > 1 and self._features > 1:
                    children += self._cross(*self._random.sample(parents, 2))
            elif self._random.random() < self._settings.mutpb:
                mutant = bytearray(self._random.choice(parents))
                mutant[self._random.randrange(self._features)] ^= 1
                children.append(bytes(mutant))
        return [child for child in children if 1 in child]

    def survivors(self, candidates: Sequence[Individual]) -> list[Individual]:
        """Selects MU x PSIZE individuals by lexicase. One may be selected more than once."""
        return self._select(candidates, self._share(self._settings.mu))

    def winner(self, population: Sequence[Individual]) -> Individual:
        return self._select(population, 1)[0]

    def _cross(self, first: Genome, second: Genome) -> list[Genome]:
        children = _seeded(self._random, lambda: tools.cxOnePoint(bytearray(first), bytearray(second)))
        return list(map(bytes, children))

    def _select(self, candidates: Sequence[Individual], count: int) -> list[Individual]:
        return list(_seeded(self._random, lambda: tools.selLexicase(candidates, count)))

    def _share(self, fraction: float) -> int:
        return max(1, round(fraction * self._settings.psize))


def _seeded(generator: random.Random, operator: Callable[[], Result]) -> Result:
    """Calls a DEAP operator so that it draws from `generator`, and restores the global random state.

    DEAP draws only from the global `random` module. The lock keeps other searches out, but any other
    thread may draw from it meanwhile, as Dask's do. So where there are threads, a second call must
    confirm the result.
    """
    start, previous = generator.getstate(), None
    with _GLOBAL_RANDOM:
        saved = random.getstate()
        try:
            for _ in range(_MOST_TRIES):
                random.setstate(start)
                result, end = operator(), random.getstate()
                if active_count() == 1 or (result, end) == previous:
                    break
                previous = result, end
        finally:
            random.setstate(saved)
    generator.setstate(end)
    return result


class Evolution(NamedTuple):
    winner: Individual
    generations: int
    evaluations: int


def evolve(points: Floats, settings: GeneticSettings, evaluate: Evaluator) -> Evolution:
    """Searches for the feature mask that splits the points best.

    It stops after `es` generations in a row in which no score reaches a new best.
    """
    operators = Operators(settings, points.shape[1])
    cache: dict[Genome, Individual] = {}

    def scored(genomes: Sequence[Genome]) -> list[Individual]:
        distinct = dict.fromkeys(genomes)
        if unseen := [genome for genome in distinct if genome not in cache]:
            cache.update(zip(unseen, _individuals(points, unseen, evaluate), strict=True))
        return [cache[genome] for genome in distinct]

    population = scored(operators.initial_genomes())
    best = _best_scores(population)
    generations = stalled = 0
    while generations < settings.ngen and stalled < settings.es:
        parents = [individual.genome for individual in population]
        population = operators.survivors(scored(parents + operators.offspring(parents)))
        previous, best = best, list(map(max, best, _best_scores(population)))
        stalled = stalled + 1 if best == previous else 0
        generations += 1
    return Evolution(operators.winner(population), generations, len(cache))


def _individuals(points: Floats, genomes: Sequence[Genome], evaluate: Evaluator) -> list[Individual]:
    masks = np.frombuffer(b"".join(genomes), np.bool_).reshape(len(genomes), -1)
    assignments, scores = evaluate(points, masks)
    # Lexicase compares for equality, so scores that differ only by rounding noise are made equal.
    levelled = scores.round(5).astype(np.float32).tolist()
    return list(map(Individual, genomes, map(Fitness, levelled), assignments))


def _best_scores(population: Sequence[Individual]) -> list[float]:
    """Returns the best value of each score, signed so that higher is better."""
    scores = zip(*(individual.fitness.values for individual in population), strict=True)
    return [
        max(weight * value for value in values)
        for weight, values in zip(Fitness.weights, scores, strict=True)
    ]
