"""Chooses the pages to learn from, so that learning is bounded however large the site."""

import hashlib
import re
from collections.abc import Iterable, Sequence

from melva_core.document.page import Page
from melva_core.errors import PageError
from melva_core.extract.triples.induction.matching import occurrences
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.seeds_file import page_key
from melva_core.settings import LearningSettings

_PAGES_FOR_EACH_VALUE = 4
Ranked = list[tuple[tuple[bool, bytes], Page]]


def sample_pages(pages: Iterable[Page], seeds: Sequence[Seed], settings: LearningSettings) -> list[Page]:
    """The seed pages and a sample of the others. Chosen by content, so order and address do not matter.

    A page that is parsed stays so, for learning to use. So `pages` should be lazy, and keep none.
    """
    named = {seed.page for seed in seeds}
    unplaced: dict[str, Ranked] = {seed.value: [] for seed in seeds if seed.page is None}
    seeded: Ranked = []
    sample: Ranked = []
    for page in pages:
        digest = hashlib.blake2b(page.body, digest_size=8).digest()
        if named and page_key(page.url) in named:
            seeded.append(((False, digest), page))
        elif len(sample) < settings.sample or digest < sample[-1][0][1]:
            _keep(sample, (False, digest), page, settings.sample)
        for value, is_link in values_on(page, unplaced):
            _keep(unplaced[value], (is_link, digest), page, _PAGES_FOR_EACH_VALUE)
    kept = [*seeded, *sample, *(entry for each in unplaced.values() for entry in each)]
    return list({page.url: page for _, page in sorted(kept, key=lambda entry: entry[0][1])}.values())


def _keep(kept: Ranked, rank: tuple[bool, bytes], page: Page, most: int) -> None:
    kept.append((rank, page))
    kept.sort(key=lambda entry: entry[0])
    del kept[most:]


def values_on(page: Page, values: Iterable[str]) -> list[tuple[str, bool]]:
    """Those that stand on the page, and whether only as a link or inside a longer text."""
    try:
        text = (page.snapshot or page.html).casefold() if values else ""
        likely = [
            v for v in values if max(re.findall("[a-z0-9]+", v.casefold()), key=len, default="") in text
        ]
        doc = page.document.text_index if likely else None
    except PageError:
        return []  # Extraction reports the page.
    return [
        (
            value,
            all(
                part or doc.nodes[doc.text_nodes[span.start].node].tag == "a"
                for span, part in found
                if span.is_text
            ),
        )
        for value in likely
        if doc and (found := occurrences(doc, value))
    ]
