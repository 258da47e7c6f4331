"""The patterns that find what one label was seen to say, and nothing else."""

from collections import Counter
from collections.abc import Iterator

from melva_core.relations.anchors import Anchor, distance, is_like_label
from melva_core.relations.cuts import Cut
from melva_core.relations.discovery.statements import Stated, Statement
from melva_core.relations.fields import Field
from melva_core.relations.paths import Path, Step
from melva_core.relations.pattern import Found, Pattern
from melva_core.relations.spots import ELEMENT, TEXT, Spot
from melva_core.relations.survey import Survey
from melva_core.relations.view import View
from melva_core.relations.wording import label_key, value_key

_CANDIDATES = 16
_MOST_PATTERNS = 3


def fields_for(survey: Survey, label: str, stated: Stated, barred: frozenset[str]) -> list[Field]:
    """The first explains most pages. Each further one serves pages where those before it find nothing."""
    wanted = {
        page: {value_key(value.text) for each in statements for value in each.values}
        for page, statements in stated.items()
    }
    proposed = Counter(
        pattern
        for page, statements in stated.items()
        for pattern in _proposals(survey, survey.views[page], statements[0])
    )
    finds = {pattern: _finds(survey, pattern, barred) for pattern, _ in proposed.most_common(_CANDIDATES)}
    served: set[int] = set()

    def merit(pattern: Pattern) -> float:
        total = 0.0
        for page in finds[pattern].keys() - served:
            keys, right = {value_key(found.text) for found in finds[pattern][page]}, wanted.get(page, set())
            total += len(keys & right) / len(keys | right) - len(keys - right) / len(keys)
        return total

    fields: list[Field] = []
    while len(fields) < _MOST_PATTERNS and merit(best := max(finds, key=merit)) > 0:
        found = {page: each for page, each in finds[best].items() if page not in served}
        fields.append(Field(best, label, True, found, len(survey.views)))
        served.update(found)
    return fields


def _finds(survey: Survey, pattern: Pattern, barred: frozenset[str]) -> dict[int, list[Found]]:
    each = (
        [found for found in pattern.find(view) if label_key(found.text) not in barred]
        for view in survey.views
    )
    return {page: found for page, found in enumerate(each) if found}


def _proposals(survey: Survey, view: View, statement: Statement) -> Iterator[Pattern]:
    """The most general first."""
    spot = statement.values[0].spot
    paths = _paths(survey, view, spot.node)
    if statement.how == "inline":
        label = Cut(view.runs[statement.run].text.removesuffix(statement.values[0].text))
        yield from (Pattern(TEXT, path, cut=label) for path in paths[1:])
        return
    if statement.how == "column":
        patterns = [Pattern(ELEMENT, path, Anchor("column", statement.key)) for path in (Path(), *paths[1:])]
    else:
        anchor = _anchor(view, statement, spot)
        if statement.is_list:
            under = anchor._replace(how="under", skip=0)
            yield from (Pattern(spot.kind, path, under) for path in _item_paths(view, spot, paths))
        cut = Cut(right=statement.ending, from_end=True) if statement.ending else None
        patterns = [Pattern(spot.kind, path, anchor, cut=cut) for path in (Path(), paths[-1])]
    yield from patterns
    yield patterns[-1]._replace(first=True)


def _anchor(view: View, statement: Statement, spot: Spot) -> Anchor:
    at = statement.run
    lineage = view.lineage(view.runs[at].node)
    return Anchor(
        "before" if statement.how == "before" else "after",
        statement.key,
        reach=lineage.index(view.around(lineage[0], spot.start)),
        skip=distance(view, at, spot.start),
        distinct=not is_like_label(view, spot.start, at),
    )


def _item_paths(view: View, spot: Spot, paths: list[Path]) -> list[Path]:
    """The item itself comes first, as other items may be marked up differently within."""
    tags = [view.nodes[node].tag for node in view.lineage(spot.node)[:3]]
    items = [Path((Step(tag),)) for tag in tags if tag in ("li", "dd") and spot.kind == ELEMENT]
    return list(dict.fromkeys(items[:1] + paths))


def _paths(survey: Survey, view: View, node: int) -> list[Path]:
    """From the bare tag to the named steps above it."""
    nodes = [view.nodes[index] for index in view.lineage(node)[:8]]
    named = [Step(each.tag, survey.stable_names(each)) for each in nodes]
    bare = [Step(each.tag) for each in nodes]
    within = next((step.names[0] for step in named[2:] if step.names), "")
    return [Path((bare[0],)), Path(tuple(bare[:2]), within), Path(tuple(named[:2]), within)]
