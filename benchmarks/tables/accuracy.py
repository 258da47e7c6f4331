"""Accuracy, cross-validated in folds by the gold's `group`. Each group is read as one site."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.tables.corpus import SETS, Labelled, load, pages_of, role_f1
from benchmarks.tables.fitting import examples_of, fit
from melva_core.browser.render import Renderer
from melva_core.document.page import Page
from melva_core.extract.records import RecordSet
from melva_core.extract.tables.classifiers import Classifiers
from melva_core.extract.tables.genetic.search import cluster_cells
from melva_core.extract.tables.labeler import RoleLabeler, sampled_points
from melva_core.extract.tables.roles.contrast import contrast_input
from melva_core.extract.tables.roles.sample import Sample
from melva_core.pipeline.batch import Item, Job
from melva_core.pipeline.read import read_pages
from melva_core.pipeline.stages import extracted
from melva_core.settings import Settings

FOLDS = 5
_KINDS = {"web": 0, "wiki": 0, "reports": 1, "grids": 2}
STATIC = Settings(render="never")
Results = list[tuple[Labelled, RecordSet | None]]


class WithoutClustering(RoleLabeler):
    def votes(self, sample: Sample, log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.zeros(len(log_odds))


class WithContrasts(RoleLabeler):
    def points(self, sample: Sample) -> NDArray[np.float32]:
        return sampled_points(sample, contrast_input)


class WithoutClassifiers(WithoutClustering):
    """The cluster nearer to the top and left is taken for labels."""

    def log_odds(self, sample: Sample) -> NDArray[np.float64]:
        inside = cluster_cells(sampled_points(sample), self.genetic).assignment
        if inside.all() or not inside.any():
            return np.full(len(inside), -1.0)
        distance = np.minimum(sample.frame.extent[0], sample.frame.extent[2])
        return np.where(inside == (distance[inside].mean() < distance[~inside].mean()), 2.0, -2.0)


@dataclass(frozen=True)
class Outcome:
    results: Results
    searched: float  # The share of data tables on which the genetic search ran.


class CrossValidation:
    def __init__(self, corpus: Path, *, by_kind: bool = False) -> None:
        """With `by_kind`, the cell classifier has seen no table of the kind that it reads."""
        self._gold = list(load(corpus, STATIC))
        self._pages = {(name, Path(page.url).name): page for name in SETS for page in pages_of(corpus, name)}
        self._fold: dict[str, int] = {}
        for name in SETS:
            for number, group in enumerate(sorted({gold.group for gold in self._gold if gold.set == name})):
                self._fold.setdefault(group, _KINDS[name] if by_kind else number % FOLDS)
        examples = [(self._fold[gold.group], examples_of(gold)) for gold in self._gold]
        # Only whole pages have tables that are not data, so no kind is kept from the table classifier.
        every = [each for _, each in examples] if by_kind else None
        self._classifiers = [
            Classifiers.from_data(fit([each for own, each in examples if own != fold], every))
            for fold in sorted(set(self._fold.values()))
        ]

    def clusterings(self) -> Iterator[tuple[str, Outcome]]:
        yield "default", self.read(RoleLabeler)
        yield "without clustering", self.read(WithoutClustering)
        yield "clustering on the paper's features", self.read(WithContrasts)

    def variants(self) -> Iterator[tuple[str, Outcome]]:
        yield from self.clusterings()
        yield "without classifiers", self.read(WithoutClassifiers, keep_all=True)
        yield "without site evidence", self.read(RoleLabeler, _page_by_page)
        yield "`--method paper`", self.read(RoleLabeler, settings=Settings(render="never", method="paper"))
        with Renderer(Settings(render="always")) as renderer:
            rendered = [renderer.attempt(page).page for page in self._pages.values()]
        yield "default, styles from Chromium", self.read(RoleLabeler, pages=rendered)

    def read(
        self,
        kind: type[RoleLabeler],
        method: Callable[[Iterable[Page], Job], Iterable[Item]] = read_pages,
        settings: Settings = STATIC,
        pages: list[Page] | None = None,
        keep_all: bool = False,
    ) -> Outcome:
        by_name = dict(zip(self._pages, pages or self._pages.values(), strict=True))
        groups: dict[str, list[Labelled]] = defaultdict(list)
        for gold in self._gold:
            groups[gold.group].append(gold)
        results: Results = []
        labelers: list[RoleLabeler] = []
        tables = 0
        for group, golds in groups.items():
            classifiers = self._classifiers[self._fold[group]]
            if keep_all:  # Whatever no rule rejects.
                classifiers = replace(classifiers, data_bias=1.0, data_weights=())
            job = Job(group, settings, new_labeler=partial(_new_labeler, kind, classifiers, labelers))
            site = [by_name[key] for key in dict.fromkeys((gold.set, gold.page) for gold in golds)]
            read = method(site, job)
            found = {(item.url, t.index): t for item in read for t in item.record_sets.get("tables", ())}
            results += [(gold, found.get((by_name[gold.set, gold.page].url, gold.index))) for gold in golds]
            tables += len(found)
        searches = sum(labeler.searches for labeler in labelers)
        return Outcome(results, searches / tables)


def below_threshold(results: Results, threshold: float) -> tuple[float, float, float]:
    """Of the located data tables: the shares of all, of the misread and of the lost F1 that lie below it."""
    scored = [
        (table.confidence < threshold, 1 - role_f1(gold.roles, table))
        for gold, table in results
        if table and gold.is_data and gold.roles.strip("-")
    ]
    low, loss = np.array(scored).T
    return float(low.mean()), float(low[loss > 0].mean()), float(loss @ low / loss.sum())


def _page_by_page(pages: Iterable[Page], job: Job) -> Iterator[Item]:
    for page in pages:
        yield from extracted(job, [page])


def _new_labeler(
    kind: type[RoleLabeler], classifiers: Classifiers, made: list[RoleLabeler], *arguments: Any
) -> RoleLabeler:
    made.append(kind(*arguments, classifiers=classifiers))
    return made[-1]
