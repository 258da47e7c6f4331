"""The corpus's sites, with their pages, answers and seeds."""

import gzip
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from melva_core.document.page import Page
from melva_core.extract.records import Row
from melva_core.extract.triples.extraction import entity_of, page_values
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.patterns.site_sample import SiteSample, sample_site
from melva_core.extract.triples.sampling import sample_pages
from melva_core.extract.triples.seeds_file import page_key
from melva_core.extract.triples.stages import Learnt
from melva_core.pipeline.executor import InlineExecutor
from melva_core.pipeline.learn import learn, learn_patterns
from melva_core.settings import LearningSettings

HOMES = 3  # The sites of a topic that take turns at having the seeds, as in the corpus's scorer.


@dataclass(frozen=True)
class GoldSite:
    name: str
    folder: Path
    gold: dict[str, Any]

    @property
    def relations(self) -> set[str]:
        return {seed.relation for seed in self.seeds()}

    def pages(self) -> list[Page]:
        paths = (self.folder / name for name in sorted(self.gold["values"]))
        return [Page(self.name, str(path), _body(path)) for path in paths]

    @cached_property
    def sample(self) -> SiteSample:
        """As the product takes it. The corpus's sites are so small that it has all their pages."""
        pages = self.pages()
        sample = sample_site(self.name, sample_pages(pages, self.seeds(), LearningSettings()))
        assert len(sample.docs) == len(pages)
        return sample

    def seeds(self, without: Sequence[str] = ()) -> list[Seed]:
        return [
            Seed("gold", 0, page_key(str(self.folder / page)), relation, value)
            for page in self.gold["seed_pages"]
            for relation, values in self.gold["values"][page].items()
            for value in values[: 1 if self.gold.get("is_loose") else None]
            if relation not in without
        ]


def _body(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


@cache  # All measures share the sites, so that each is parsed once.
def topics_of(corpus: Path) -> dict[str, list[GoldSite]]:
    topics = defaultdict(list)
    for path in sorted((corpus / "triples").glob("*/*.gold.json")):
        folder = path.with_name(path.name.split(".")[0])
        topics[path.parent.name].append(
            GoldSite(f"{path.parent.name}/{folder.name}", folder, json.loads(path.read_bytes()))
        )
    return dict(topics)


def gold_sites(corpus: Path) -> list[GoldSite]:
    return [site for sites in topics_of(corpus).values() for site in sites]


def learnt(
    sites: dict[str, list[Page]], seeds: list[Seed], settings: LearningSettings
) -> dict[str, SiteRules]:
    return learn(InlineExecutor(), sites, seeds, settings).patterns.rules


def expanded(samples: Sequence[SiteSample], seeds: Sequence[Seed], settings: LearningSettings) -> Learnt:
    """As `learnt`, from sites that are parsed already."""
    executor = InlineExecutor()
    return learn_patterns(
        executor, [executor.submit(lambda each: each, each) for each in samples], seeds, settings
    )


def entity_rows(page: Page, rules: SiteRules) -> list[Row]:
    """The page's one row of values, or none."""
    doc = page.document.text_index
    page.release()
    return [row for entity in entity_of(doc, page_values(doc, rules), rules) for row in entity.rows]
