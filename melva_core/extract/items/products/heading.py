"""Finds where a page shows the name of its product."""

import re

from melva_core.document.text_index import TextIndex
from melva_core.extract.lists.groups.page_title import find_title, in_masthead
from melva_core.values.words import words

_MOST = 12  # Headings of one rank that are considered.
_AGREES = 0.6  # The share of a heading's words that a title has.
_SHARED = 3  # Or their number, which is enough to choose among several `h1`.
_TITLE_PARTS = re.compile(r" [-|–—·:] ")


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
    """The heading that agrees best with the stated name, the title or the address, or else the main one."""
    named = [name] if name else page_titles(doc)
    titles = [set(words(title)) for title in (*named, *doc.url.partition("?")[0].split("/")[3:][-1:])]
    main = find_title(doc)
    names_site = main is None or in_masthead(doc, main) or _is_site_name(doc, text_of(doc, main))
    first, second = (_shown(doc, tag) for tag in ("h1", "h2"))

    def agreement(heading: int) -> tuple[bool, int]:
        own = set(words(text_of(doc, heading)))
        shared = max((len(own & title) for title in titles), default=0)
        return shared >= _AGREES * len(own) > 0, shared

    if main is not None and not names_site and len(first) == 1 and agreement(main)[0]:
        return main
    for headings in [first + second] if names_site else [first, second]:
        ranked = [(agreement(at), at == main, -at) for at in headings]
        if not ranked:
            continue
        (agrees, shared), is_main, place = max(ranked)
        is_likeliest = headings is first and shared >= _SHARED
        is_over_title = names_site and is_main and len(second) == 1
        if not is_over_title and (is_likeliest or (agrees and (shared > 1 or names_site or is_main))):
            return -place
    if main is None and (plain := _plain_heading(doc, {name} if name else set(map(first_part, named)))):
        return plain
    return second[0] if names_site and len(second) == 1 else main


def first_part(title: str) -> str:
    """What a page's title says before its first dash or bar, which mostly sets off the site's name."""
    return _TITLE_PARTS.split(title)[0]


def _is_site_name(doc: TextIndex, text: str) -> bool:
    host = doc.url.split("/")[2:3]
    return text == meta_content(doc, "og:site_name") or any(
        "".join(words(text)) in each.split(".") for each in host
    )


def _plain_heading(doc: TextIndex, names: set[str]) -> int | None:
    """An element of any kind that shows one of the names, and is no link."""
    for text in doc.text_nodes:
        if text.text in names and not text.hidden and doc.tags(text.node).isdisjoint(("a", "nav", "title")):
            return text.node
    return None


def _shown(doc: TextIndex, tag: str) -> list[int]:
    nodes = doc.nodes
    return [at for at in doc.by_tag.get(tag, ()) if not nodes[at].hidden and nodes[at].start < nodes[at].end][
        :_MOST
    ]
