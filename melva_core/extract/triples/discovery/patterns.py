"""Chooses the patterns that find the values of one label's pairs, and nothing else."""

from collections import Counter
from collections.abc import Iterator

from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.discovery.pairs import Pair, PairsByPage
from melva_core.extract.triples.patterns.anchors import Anchor
from melva_core.extract.triples.patterns.delimiters import Delimiters
from melva_core.extract.triples.patterns.labels import anchor_for
from melva_core.extract.triples.patterns.paths import Path, Step
from melva_core.extract.triples.patterns.pattern import Found, Pattern
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.patterns.spans import ELEMENT, TEXT, Span
from melva_core.extract.triples.text_keys import label_key, value_key
from melva_core.extract.triples.transfer.fields import Field

_CANDIDATES = 16
_MOST_PATTERNS = 3


def fields_for(sample: SiteSample, label: str, by_page: PairsByPage, barred: frozenset[str]) -> list[Field]:
    """A label's fields. The first explains most pages, and each further one some that are left."""
    wanted = {
        page: {value_key(value.text) for each in pairs for value in each.values}
        for page, pairs in by_page.items()
    }
    proposed = Counter(
        pattern
        for page, pairs in by_page.items()
        for pattern in _proposals(sample, sample.docs[page], pairs[0])
    )
    finds = {pattern: _finds(sample, pattern, barred) for pattern, _ in proposed.most_common(_CANDIDATES)}
    served: set[int] = set()

    def score(pattern: Pattern) -> float:
        total = 0.0
        for page in finds[pattern].keys() - served:
            keys, right = {value_key(found.text) for found in finds[pattern][page]}, wanted.get(page, set())
            total += len(keys & right) / len(keys | right) - len(keys - right) / len(keys)
        return total

    fields: list[Field] = []
    while len(fields) < _MOST_PATTERNS and score(best := max(finds, key=score)) > 0:
        found = {page: each for page, each in finds[best].items() if page not in served}
        fields.append(Field(best, label, True, found, len(sample.docs)))
        served.update(found)
    return fields


def _finds(sample: SiteSample, pattern: Pattern, barred: frozenset[str]) -> dict[int, list[Found]]:
    each = (
        [found for found in pattern.find(doc) if label_key(found.text) not in barred] for doc in sample.docs
    )
    return {page: found for page, found in enumerate(each) if found}


def _proposals(sample: SiteSample, doc: TextIndex, pair: Pair) -> Iterator[Pattern]:
    """Patterns that would find a pair's values, the most general first."""
    span = pair.values[0].span
    paths = _paths(sample, doc, span.node)
    if pair.how == "inline":
        label = Delimiters(doc.text_nodes[pair.text_node].text.removesuffix(pair.values[0].text))
        yield from (Pattern(TEXT, path, delimiters=label) for path in paths[1:])
        return
    if pair.how == "column":
        patterns = [Pattern(ELEMENT, path, Anchor("column", pair.key)) for path in (Path(), *paths[1:])]
    else:
        anchor = anchor_for(doc, "before" if pair.how == "before" else "after", pair.text_node, span)
        if pair.is_list:
            under = anchor._replace(how="under", skip=0)
            yield from (Pattern(span.kind, path, under) for path in _item_paths(doc, span, paths))
        delimiters = Delimiters(right=pair.ending, from_end=True) if pair.ending else None
        patterns = [Pattern(span.kind, path, anchor, delimiters=delimiters) for path in (Path(), paths[-1])]
    yield from patterns
    yield patterns[-1]._replace(first=True)


def _item_paths(doc: TextIndex, span: Span, paths: list[Path]) -> list[Path]:
    """Paths to a list's items. The item itself comes first, as items may differ within."""
    tags = [doc.nodes[node].tag for node in doc.ancestors(span.node)[:3]]
    items = [Path((Step(tag),)) for tag in tags if tag in ("li", "dd") and span.kind == ELEMENT]
    return list(dict.fromkeys(items[:1] + paths))


def _paths(sample: SiteSample, doc: TextIndex, node: int) -> list[Path]:
    """Paths to an element, from the bare tag to the named steps above it."""
    nodes = [doc.nodes[index] for index in doc.ancestors(node)[:8]]
    named = [Step(each.tag, sample.stable_names(each)) for each in nodes]
    bare = [Step(each.tag) for each in nodes]
    within = next((step.names[0] for step in named[2:] if step.names), "")
    return [Path((bare[0],)), Path(tuple(bare[:2]), within), Path(tuple(named[:2]), within)]
