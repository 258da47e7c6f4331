"""More sites with answers: those of the corpus's other sets that have several pages of one kind."""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.corpus import letters, pages_of
from benchmarks.triples.sites import GoldSite
from melva_core.analysis.spans import is_hidden, text_at
from melva_core.document.page import Page
from melva_core.extract.triples.induction.matching import occurrences

_UNUSABLE = ("description", "date", "currency", "availability")  # Too long, or not given as the page has it.
_SIGN = 5  # Characters.


@cache
def further_topics(corpus: Path) -> dict[str, list[GoldSite]]:
    """Each site has seeds on its first page. Any one of a relation's answers is right."""
    topics = defaultdict(list)
    for path in sorted((corpus / "oneshot" / "recipe").glob("*.gold.json")):
        folder = path.with_name(path.name.split(".")[0])
        topics["recipe"].append(GoldSite(f"oneshot/{folder.name}", folder, json.loads(path.read_bytes())))
    for name in ("products", "subjects", "open"):
        for (topic, site), values in _answers(corpus, name):
            gold = {"values": values, "seed_pages": [min(values)], "complete": [], "is_loose": True}
            topics[topic].append(GoldSite(f"{name}/{site}", corpus / name / "pages", gold))
    return {topic: sites for topic, sites in topics.items() if len(sites) > 1}


def _answers(corpus: Path, name: str) -> Iterator[tuple[tuple[str, str], dict[str, dict[str, list[str]]]]]:
    by_site = defaultdict(list)
    for gold, page in pages_of(corpus, name):
        if name == "products":
            by_site["product", gold["site"]].append(
                (gold, page, {key: gold[key] for key in ("price", "sku")})
            )
        elif "item" in gold:
            topic = gold["kind"] if gold["is"] == "detail" else gold["is"]
            by_site[topic, gold["site"]].append((gold, page, gold["item"]))
    for key, pages in by_site.items():
        if len(pages) > 1:
            yield key, {gold["page"]: _as_shown(page, item) for gold, page, item in pages}


def _as_shown(page: Page, item: dict[str, Any]) -> dict[str, list[str]]:
    """A price gets its sign, as a person would copy it."""
    values = {
        relation: [each] if isinstance(each, str) else each
        for relation, each in item.items()
        if each and relation not in _UNUSABLE
    }
    if "price" in values:
        doc, amount = page.document.text_index, values["price"][0]
        spans = (span for span, _ in occurrences(doc, amount) if span.is_text and not is_hidden(doc, span))
        shown = (text for span in spans if len(letters(text := text_at(doc, span))) < len(amount) + _SIGN)
        values["price"] = [*list(shown)[:1], *values["price"]]
    return values
