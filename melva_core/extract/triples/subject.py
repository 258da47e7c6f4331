"""The main heading of a page: the name of what it is about."""

from collections import Counter
from collections.abc import Iterator

from melva_core.document.boilerplate import in_boilerplate
from melva_core.document.text_index import TextIndex
from melva_core.extract.text_keys import label_key
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.values.words import words

_RANK = {"h1": 1.2, "h2": 0.5, "h3": 0.3, "h4": 0.2, "h5": 0.2}
_OF_EACH_TAG = 12
_LONGEST = 300
_LEAST = 0.25


def main_heading(doc: TextIndex, boilerplate: frozenset[str]) -> str | None:
    """The heading that the page's title repeats best, or else the title. Never one that pages share."""
    title = title_of(doc)
    title_words = set(words(title))

    def score(candidate: tuple[str, float]) -> float:
        text, rank = candidate
        own = words(text)
        shared = sum(word in title_words for word in own)
        repeated = shared / max(len(own), 1) + 0.8 * shared / max(len(title_words), 1)
        return rank + 1.5 * repeated

    own = (each for each in _candidates(doc, title) if label_key(each[0]) not in boilerplate)
    if (best := max(own, key=score, default=None)) and score(best) > _LEAST:
        return best[0]
    return title if title and label_key(title) not in boilerplate else None


def shared_headings(sample: SiteSample) -> frozenset[str]:
    counts = Counter(
        key for doc in sample.docs for key in {label_key(text) for text, _ in _candidates(doc, title_of(doc))}
    )
    return frozenset(key for key, count in counts.items() if count > max(1, 0.6 * len(sample.docs)))


def title_of(doc: TextIndex) -> str:
    return next((doc.text(doc.nodes[n].start, doc.nodes[n].end) for n in doc.by_tag.get("title", ())), "")


def _candidates(doc: TextIndex, title: str) -> Iterator[tuple[str, float]]:
    for tag, rank in _RANK.items():
        for order, index in enumerate(doc.by_tag.get(tag, [])[:_OF_EACH_TAG]):
            node = doc.nodes[index]
            if node.end > node.start and len(text := doc.text(node.start, node.end)) <= _LONGEST:
                yield text, rank - 0.01 * order - 0.5 * (node.hidden or in_boilerplate(doc, index))
    # Older pages set their heading in a plain element.
    for text_node in doc.text_nodes[1:]:
        if len(text_node.text) > 3 and text_node.text in title and not in_boilerplate(doc, text_node.node):
            yield text_node.text, -0.3 * (doc.nodes[text_node.node].tag == "a")
