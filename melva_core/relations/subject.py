"""The main heading of a page: the name of what it is about."""

from collections import Counter
from collections.abc import Iterator

from melva_core.relations.survey import Survey
from melva_core.relations.templates import in_chrome
from melva_core.relations.view import View
from melva_core.relations.wording import label_key, words

_RANK = {"h1": 1.2, "h2": 0.5, "h3": 0.3, "h4": 0.2, "h5": 0.2}
_OF_EACH_TAG = 12
_LONGEST = 300


def main_heading(view: View, boilerplate: frozenset[str]) -> str | None:
    """The heading that the page's title repeats best, or else the title."""
    title = title_of(view)
    title_words = set(words(title))

    def merit(candidate: tuple[str, float]) -> float:
        text, rank = candidate
        own = words(text)
        shared = sum(word in title_words for word in own)
        repeated = shared / max(len(own), 1) + 0.8 * shared / max(len(title_words), 1)
        return rank + 1.5 * repeated - 1.8 * (label_key(text) in boilerplate)

    best = max(_candidates(view, title), key=merit, default=None)
    return best[0] if best and merit(best) > 0.3 else title or None


def shared_headings(survey: Survey) -> frozenset[str]:
    counts = Counter(
        key
        for view in survey.views
        for key in {label_key(text) for text, _ in _candidates(view, title_of(view))}
    )
    return frozenset(key for key, count in counts.items() if count > max(1, 0.6 * len(survey.views)))


def title_of(view: View) -> str:
    return next((view.text(view.nodes[n].start, view.nodes[n].end) for n in view.by_tag.get("title", ())), "")


def _candidates(view: View, title: str) -> Iterator[tuple[str, float]]:
    for tag, rank in _RANK.items():
        for order, index in enumerate(view.by_tag.get(tag, [])[:_OF_EACH_TAG]):
            node = view.nodes[index]
            if node.end > node.start and len(text := view.text(node.start, node.end)) <= _LONGEST:
                yield text, rank - 0.01 * order - 0.5 * (node.hidden or in_chrome(view, index))
    # Older pages set their heading in a plain element.
    for run in view.runs[1:]:
        if len(run.text) > 3 and run.text in title and not in_chrome(view, run.node):
            yield run.text, -0.3 * (view.nodes[run.node].tag == "a")
