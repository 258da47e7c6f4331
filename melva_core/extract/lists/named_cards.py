"""The list whose cards a person has named by a selector."""

from dataclasses import replace

from melva_core.analysis.groups.find import Group, group_of
from melva_core.document.search import select_nodes
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.errors import PageError
from melva_core.extract.copied_paths import with_siblings


@cached_per_page
def named_group(doc: TextIndex, selector: str) -> Group | None:
    """The page's main list, if the selector matches anything that is shown."""
    try:
        nodes = select_nodes(doc, selector)
        if len(nodes) == 1 and (wider := with_siblings(selector)):
            nodes = select_nodes(doc, wider)
    except PageError as error:
        raise PageError(f"cards: {error}") from None
    if not (cards := [(at,) for at in nodes if not doc.nodes[at].hidden]):
        return None
    group = group_of(doc, cards)
    return replace(group, pattern=replace(group.pattern, selector=selector))
