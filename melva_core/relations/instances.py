"""Values with their labels, as the paper's tag sequences."""

from random import Random

from melva_core.relations.labels import label_of
from melva_core.relations.model import Instance
from melva_core.relations.spots import JSON, Spot, sibling_count, text_at, text_spots
from melva_core.relations.survey import Survey
from melva_core.relations.view import View
from melva_core.relations.wording import words

_NAMED_LEVELS = 3


def instance_of(survey: Survey, page: int, spot: Spot) -> Instance:
    view = survey.views[page]
    text, path = text_at(view, spot), _tags(view, spot.node)
    if spot.kind == JSON:
        key = view.data[spot.start].path
        return Instance((), key.partition(".")[2], path, text, words(key))
    nearest = view.lineage(spot.node)[:_NAMED_LEVELS]
    names = tuple(
        word for node in nearest for name in survey.stable_names(view.nodes[node]) for word in words(name)
    )
    label = label_of(survey, view, spot)
    if label is None or not label.firm:
        return Instance((), "", path, text, names)
    return Instance(_tags(view, view.runs[label.run].node), label.anchor.label, path, text, names)


def sample_spots(survey: Survey, count: int) -> list[tuple[int, Spot]]:
    """A seeded sample of the site's texts, each with the number of its page."""
    every = [
        (page, spot)
        for page, view in enumerate(survey.views)
        for spots in text_spots(view).values()
        for spot in spots
    ]
    return Random(0).sample(every, min(count, len(every)))


def sample_instances(survey: Survey, count: int) -> list[Instance]:
    return [instance_of(survey, page, spot) for page, spot in sample_spots(survey, count)]


def _tags(view: View, node: int) -> tuple[str, ...]:
    return tuple(
        view.nodes[index].tag + (f"[{view.nodes[index].nth}]" if sibling_count(view, index) > 1 else "")
        for index in reversed(view.lineage(node))
    )
