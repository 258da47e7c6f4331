"""The corpus's measure of triples, taken in this process on sites that are already parsed."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from pathlib import Path

from benchmarks.corpus import texts_agree
from benchmarks.triples.sites import GoldSite
from melva_core.extract.triples.extraction import page_values
from melva_core.extract.triples.model import Relations
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.patterns.site_sample import SiteSample


def facts_by_page(sample: SiteSample, rules: SiteRules) -> dict[str, Relations]:
    """By file name, as the gold is."""
    return {
        Path(doc.url).name: {
            r: [found.text for found, _ in each] for r, each in page_values(doc, rules).items()
        }
        for doc in sample.docs
    }


def f1_by_relation(
    site: GoldSite, found: dict[str, Relations], relations: Collection[str], transferred: bool = False
) -> dict[str, float]:
    """Seed pages count only on a site that was given no seeds, where a run of whole words counts too."""
    pages = [page for page in found if transferred or page not in site.gold["seed_pages"]]
    scores = {}
    for relation in sorted(relations):
        right: list[bool] = []
        covered: list[bool] = []
        for page in pages:
            got = set(map(_squeezed, found[page].get(relation, ())))
            wanted = {_squeezed(value): value for value in site.gold["values"][page].get(relation, ())}
            hits = []
            for whole in sorted(wanted, key=lambda whole: whole not in got):
                runs = _word_runs(wanted[whole]) if transferred else set()
                if site.gold.get("is_loose"):
                    runs = {text for text in got if _agree(relation, whole, text)}
                match = whole if whole in got else min(got & runs, default=None)
                got -= {match}
                hits.append(match is not None)
            right += [True] * sum(hits) + [False] * len(got)
            covered += hits if relation in site.gold["complete"] else [any(hits)] if wanted else []
        if covered:
            precision, recall = _share(right), _share(covered)
            scores[relation] = 2 * precision * recall / (precision + recall) if precision else 0.0
    return scores


def _agree(relation: str, wanted: str, given: str) -> bool:
    if relation != "price":
        return texts_agree(wanted, given)
    one, other = (re.sub(r"[.,]00?(?!\d)|\D", "", text) for text in (wanted, given))
    return one == other


def _squeezed(value: str) -> str:
    return "".join(unicodedata.normalize("NFKC", value).split()).casefold().strip(":|,;.")


def _word_runs(value: str) -> set[str]:
    words, least = value.split(), max(3, len(_squeezed(value)) / 3)
    runs = (_squeezed("".join(words[i:j]).strip("()")) for j in range(len(words) + 1) for i in range(j))
    return {run for run in runs if len(run) >= least}


def _share(hits: Sequence[bool]) -> float:
    return sum(hits) / len(hits) if hits else 0.0
