"""Links such as `See more`, which stand among values and are none. They are known by use, not by wording."""

from collections import Counter, defaultdict

from melva_core.relations.anchors import neighbour
from melva_core.relations.discovery.statements import Stated, Statement
from melva_core.relations.spots import Spot
from melva_core.relations.survey import Survey
from melva_core.relations.view import View
from melva_core.relations.wording import label_key

_LABELS = 3


def prompts_among(survey: Survey, candidates: list[Stated]) -> frozenset[str]:
    """The link texts that stand last under several labels. A rarer text needs more labels."""
    labels: dict[str, set[str]] = defaultdict(set)
    for stated in candidates:
        for page, (statement, *_) in stated.items():
            if (at := _last_link(survey.views[page], statement.values[-1].spot)) is not None:
                labels[label_key(survey.views[page].runs[at].text)].add(statement.key)
    return frozenset(
        text
        for text, keys in labels.items()
        if survey.texts[text] > 1
        and len(keys) >= (_LABELS if 2 * survey.texts[text] > len(survey.views) else 2 * _LABELS)
    )


def without_prompts(survey: Survey, stated: Stated, prompts: frozenset[str]) -> Stated:
    endings = {page: _ending(survey.views[page], each[0]) for page, each in stated.items()}
    counts = Counter(endings.values())
    kept: Stated = {}
    for page, (statement, *_) in stated.items():
        values = [value for value in statement.values if label_key(value.text) not in prompts]
        # A link that ends differing values alike is a prompt too.
        ending = endings[page]
        if values and ending and counts[ending] > max(2, 0.6 * len(stated)):
            value = values[0]._replace(text=values[0].text.removesuffix(ending).strip())
            kept[page] = [statement._replace(values=[value], ending=ending)]
        elif values:
            kept[page] = [statement._replace(values=values)]
    return kept


def _ending(view: View, statement: Statement) -> str:
    """A link of several words that ends the one value, with the punctuation around it."""
    text, spot = statement.values[0]
    at = _last_link(view, spot)
    if (
        statement.how != "after"
        or statement.is_list
        or at is None
        or at == spot.start
        or " " not in view.runs[at].text
    ):
        return ""
    rest = text.rpartition(view.runs[at].text)[0].rstrip(" (|[-")
    return text.removeprefix(rest) if rest else ""


def _last_link(view: View, spot: Spot) -> int | None:
    at = neighbour(view, spot.end, -1)
    if at is None or at < spot.start:
        return None
    return at if any(view.nodes[node].tag == "a" for node in view.lineage(view.runs[at].node)[:2]) else None
