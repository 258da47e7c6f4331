"""A sample of one site's pages, compared to tell its template from its data."""

from collections import Counter
from dataclasses import dataclass

from melva_core.analysis.anchors import label_nodes
from melva_core.document.page import Page
from melva_core.document.text_index import Node, TextIndex
from melva_core.errors import PageError
from melva_core.extract.triples.patterns.paths import is_generated, names_of, names_on


@dataclass(slots=True)
class SiteSample:
    site: str
    docs: list[TextIndex]
    texts: Counter[str]  # On how many pages each short text stands, by its label key.
    names: Counter[str]  # Likewise for each class, id and property name.
    unreadable: dict[str, str]  # The cause, by URL.

    def recurs(self, key: str) -> bool:
        """Whether a text may be part of the template. On a site of one page, any may."""
        return self.texts[key] >= min(2, len(self.docs))

    def stable_names(self, node: Node) -> tuple[str, ...]:
        """Those of its recurring names that an author chose."""
        return tuple(name for name in self.recurring_names(node) if not is_generated(name))

    def recurring_names(self, node: Node) -> tuple[str, ...]:
        """Without those that belong to one page, such as `#post-417`."""
        if len(self.docs) == 1:
            return tuple(name for name in names_of(node) if not any(map(str.isdigit, name)))
        return tuple(name for name in names_of(node) if self.names[name] >= 2)


def sample_site(site: str, pages: list[Page]) -> SiteSample:
    docs, unreadable = [], {}
    for page in pages:
        try:
            docs.append(page.document.text_index)
        except PageError as error:
            unreadable[page.url] = str(error)
        except Exception as error:  # noqa: BLE001  # Extraction meets it again, and reports the page.
            unreadable[page.url] = f"{type(error).__name__}: {error}"
        page.release()
    texts = Counter(key for doc in docs for key in label_nodes(doc))
    names = Counter(name for doc in docs for name in names_on(doc))
    return SiteSample(site, docs, texts, names, unreadable)
