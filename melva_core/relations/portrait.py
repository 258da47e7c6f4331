"""A field, described in terms that carry from one site to another."""

from collections import Counter
from dataclasses import dataclass

from melva_core.relations.anchors import label_runs
from melva_core.relations.fields import Field, is_list_of_links
from melva_core.relations.pattern import Found
from melva_core.relations.shapes import Shape, shape_of
from melva_core.relations.spots import JSON, Spot
from melva_core.relations.subject import title_of
from melva_core.relations.survey import Survey
from melva_core.relations.templates import in_chrome
from melva_core.relations.view import View, remembered
from melva_core.relations.wording import bare_key, is_separator, label_key, value_key, words

Phrase = tuple[str, ...]

_HEADINGS = {"h1": 1.0, "h2": 0.5, "h3": 0.3}
# The schema.org types that describe the page or its site, not what it is about.
_ABOUT_THE_PAGE = ("BreadcrumbList", "WebPage", "WebSite", "ImageObject", "Organization", "SiteNavigation")
_PAGES = 6  # Enough to tell where a field stands.


@dataclass(frozen=True, slots=True)
class Portrait:
    label: Phrase
    firm: bool
    names: tuple[tuple[Phrase, float], ...]  # Classes, ids and properties, the nearer the weightier.
    keys: frozenset[str]
    shape: Shape
    per_page: float
    variety: float  # From 0, one value on all pages, to 1, each value once.
    coverage: float
    names_page: float  # How far it is the name of what its page is about.
    heading: float
    echo: float  # How often the page repeats it.
    mixed: float  # It runs together what belongs apart.
    aside: float  # It is hidden, or belongs to the frame of the page.
    structured: bool  # JSON-LD or microdata.


def portray(survey: Survey, field: Field) -> Portrait:
    values = field.values
    firsts = [(survey.views[page], each[0]) for page, each in field.found.items()][:_PAGES]
    view, first = firsts[0]
    lineage = [view.nodes[node] for node in view.lineage(first.spot.node)[:3]]
    keys = frozenset(map(bare_key, values))
    variety = (len(keys) - 1) / (len(values) - 1) if len(firsts) > 1 else 0.7
    heading = max(_HEADINGS.get(node.tag, 0.0) for node in lineage)
    titled = _mean([min(3 * _share_of_title(found.text, view), 1.0) for view, found in firsts])
    # The name of the site is in every title too, but it never changes.
    names_page = max(titled, 0.8 * (heading == 1)) if variety else titled * (heading == 1)
    return Portrait(
        label=words(field.label),
        firm=field.firm,
        names=_names(survey, view, first.spot),
        keys=keys,
        shape=shape_of(values),
        per_page=len(values) / len(field.found),
        variety=variety,
        coverage=len(field.found) / field.pages,
        names_page=names_page,
        heading=heading,
        echo=_mean([min(_times_stated(view)[value_key(found.text)] - 1, 3) / 3 for view, found in firsts]),
        mixed=_mean([_is_mixed(survey, view, found.spot) for view, found in firsts]),
        aside=_mean([_aside(view, found) for view, found in firsts]),
        structured=first.spot.kind == JSON or any("itemprop" in node.attributes for node in lineage[:2]),
    )


def _aside(view: View, found: Found) -> float:
    spot = found.spot
    if spot.is_text:
        return float(view.nodes[spot.node].hidden) + 1.5 * in_chrome(view, spot.node)
    # Metadata is trusted as far as the page shows the same.
    unseen = 0.2 if label_key(found.text) in label_runs(view) or len(found.text) > 60 else 0.8
    return unseen + (
        1.5 * view.data[spot.start].path.startswith(_ABOUT_THE_PAGE) if spot.kind == JSON else 0.7
    )


def _is_mixed(survey: Survey, view: View, spot: Spot) -> bool:
    """A list of links, a label with its value, or a heading with the template's words after it."""
    if not spot.is_text or spot.end - spot.start < 2:
        return False
    texts = [run.text for run in view.runs[spot.start : spot.end] if not is_separator(run.text)]
    fixed = [
        len(text) > 5 and survey.texts[label_key(text)] >= max(2, 0.8 * len(survey.views)) for text in texts
    ]
    is_labelled = any(text[-1] in ":：" for text in texts)
    return is_labelled or (any(fixed) and not all(fixed)) or is_list_of_links(view, view.nodes[spot.node])


@remembered
def _times_stated(view: View) -> Counter[str]:
    contents = (view.nodes[node].attributes.get("content", "") for node in view.by_tag.get("meta", ()))
    shown = Counter(value_key(run.text) for run in view.runs)
    return (
        shown
        + Counter({value_key(text) for text in contents})
        + Counter({value_key(d.text) for d in view.data})
    )


def _names(survey: Survey, view: View, spot: Spot) -> tuple[tuple[Phrase, float], ...]:
    if spot.kind == JSON:
        parts = view.data[spot.start].path.split(".")[1:]
        # In `author.name` it is the author that is meant; in `author.url`, not quite.
        meant = parts[:-1] if len(parts) > 1 and parts[-1] in ("name", "value", "text") else parts
        last = words(meant[-1])
        return (words(" ".join(meant)), 1.0), (last, 0.7 ** (len(meant) - 1)), (last[-1:], 0.8 ** len(meant))
    return tuple(
        (words(name.partition("=")[2].rpartition(":")[2] or name), 0.85**level)
        for level, node in enumerate(view.lineage(spot.node)[:5])
        for name in survey.stable_names(view.nodes[node])
    )


def _share_of_title(text: str, view: View) -> float:
    value, title = value_key(text), value_key(title_of(view))
    if len(value) < 3 or not title:
        return 0.0
    if value in title:
        return len(value) / len(title)
    # A heading often adds to the name what the title does not, such as a year.
    return 0.5 * len(value) / len(title) if len(value) >= 10 and value[: len(value) // 2] in title else 0.0


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)
