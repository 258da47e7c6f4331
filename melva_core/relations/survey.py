"""A sample of one site's pages, compared to tell its template from its data."""

from collections import Counter
from dataclasses import dataclass

from melva_core.errors import PageError
from melva_core.page.model import Page
from melva_core.relations.anchors import label_runs
from melva_core.relations.paths import names_of
from melva_core.relations.view import Node, View, view_of


@dataclass(slots=True)
class Survey:
    site: str
    views: list[View]
    texts: Counter[str]  # On how many pages each short text stands, by its label key.
    names: Counter[str]  # Likewise for each class, id and property name.
    unreadable: dict[str, str]  # The cause, by URL.

    def recurs(self, key: str) -> bool:
        """Whether a text may be part of the template. On a site of one page, any may."""
        return self.texts[key] >= min(2, len(self.views))

    def stable_names(self, node: Node) -> tuple[str, ...]:
        """Without those that belong to one page, such as `#post-417`."""
        if len(self.views) == 1:
            return tuple(name for name in names_of(node) if not any(map(str.isdigit, name)))
        return tuple(name for name in names_of(node) if self.names[name] >= 2)


def survey(site: str, pages: list[Page]) -> Survey:
    views, unreadable = [], {}
    for page in pages:
        try:
            views.append(view_of(page))
        except PageError as error:
            unreadable[page.url] = str(error)
    texts = Counter(key for view in views for key in label_runs(view))
    names = Counter(
        name for view in views for name in {name for node in view.nodes for name in names_of(node)}
    )
    return Survey(site, views, texts, names, unreadable)
