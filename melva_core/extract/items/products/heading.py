"""Finds where a page shows the name of its product."""

from melva_core.document.text import words
from melva_core.document.text_index import TextIndex
from melva_core.extract.lists.groups.page_title import find_title, in_masthead

_MOST = 12  # Headings of one rank that are considered.
_AGREES = 0.6


def meta_content(doc: TextIndex, *names: str) -> str | None:
    """The content of the first of these `meta` tags that the page has."""
    found: dict[str, str] = {}
    for at in doc.by_tag.get("meta", ()):
        attributes = doc.nodes[at].attributes
        name = (attributes.get("property") or attributes.get("name", "")).lower()
        if name in names and (content := attributes.get("content", "").strip()):
            found.setdefault(name, content)
    return next((found[name] for name in names if name in found), None)


def page_titles(doc: TextIndex) -> list[str]:
    titles = [meta_content(doc, "og:title"), *(text_of(doc, at) for at in doc.by_tag.get("title", ())[:1])]
    return [title for title in titles if title]


def text_of(doc: TextIndex, node: int) -> str:
    return doc.text(doc.nodes[node].start, doc.nodes[node].end)


def find_heading(doc: TextIndex, name: str | None) -> int | None:
    """The heading that agrees best with the product's stated name or the page's title, or else the main one."""
    titles = [set(words(title)) for title in ([name] if name else page_titles(doc))]
    main = find_title(doc)
    names_site = main is None or in_masthead(doc, main)
    first, second = (_shown(doc, tag) for tag in ("h1", "h2"))

    def agreement(heading: int) -> tuple[bool, int]:
        own = set(words(text_of(doc, heading)))
        shared = max((len(own & title) for title in titles), default=0)
        return shared >= _AGREES * len(own) > 0, shared

    if main is not None and not names_site and len(first) == 1 and agreement(main)[0]:
        return main
    for headings in [first + second] if names_site else [first, second]:
        ranked = [(agreement(at), at == main, -at) for at in headings]
        if ranked and (best := max(ranked))[0][0] and (best[0][1] > 1 or names_site or best[1]):
            if not (names_site and -best[2] == main and len(second) == 1):
                return -best[2]
    if name and main is None:
        for text in doc.text_nodes:
            if text.text == name and not text.hidden and doc.tags(text.node).isdisjoint(("a", "nav")):
                return text.node
    return second[0] if names_site and len(second) == 1 else main


def _shown(doc: TextIndex, tag: str) -> list[int]:
    nodes = doc.nodes
    return [at for at in doc.by_tag.get(tag, ()) if not nodes[at].hidden and nodes[at].start < nodes[at].end][
        :_MOST
    ]
