"""The heading that names a page."""

from melva_core.document.text_index import TextIndex

_MOST = 5  # Headings that are considered. A page with more uses `h1` for its cards.


def find_title(doc: TextIndex) -> int | None:
    """The first `h1` that is no logo, and if possible one within `main`."""
    nodes = doc.nodes
    shown = [
        at for at in doc.by_tag.get("h1", ()) if not nodes[at].hidden and nodes[at].start < nodes[at].end
    ]
    titles = [at for at in shown[:_MOST] if not _is_logo(doc, at)]
    places = {
        at: (nodes[at].attributes.get("class"), *(nodes[up].tag for up in doc.ancestors(at))) for at in titles
    }
    texts = {at: doc.text(nodes[at].start, nodes[at].end) for at in titles}
    # Headings that differ only in their words are those of cards or sections.
    titles = [
        at for at in titles if all(places[at] != places[each] or texts[at] == texts[each] for each in texts)
    ]
    return next((at for at in titles if "main" in doc.tags(at)), titles[0] if titles else None)


def in_masthead(doc: TextIndex, heading: int) -> bool:
    """Whether it stands in the header of the whole page, and so may name the site."""
    tags = doc.tags(heading)
    return "header" in tags and tags.isdisjoint(("main", "article", "section"))


def _is_logo(doc: TextIndex, heading: int) -> bool:
    node = doc.nodes[heading]
    for each in (doc.nodes[node.parent], node, doc.holder(node.start)):
        names = f"{each.attributes.get('class', '')} {each.attributes.get('id', '')}".lower()
        if each.tag != "body" and (
            each.attributes.get("href") == "/" or "logo" in names or "site-title" in names
        ):
            return True
    return False
