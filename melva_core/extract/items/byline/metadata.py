"""The metadata that may state a page's author and date, and the authors that it names."""

from collections.abc import Sequence
from typing import NamedTuple

from melva_core.analysis.regions import in_boilerplate
from melva_core.document.opengraph import read_opengraph
from melva_core.document.structured_data import PropertyValue, Shown, Thing
from melva_core.extract.facts import Fact, Origin
from melva_core.extract.items.byline.embedded import embedded_article
from melva_core.extract.items.flatten import plain
from melva_core.extract.items.kinds import ARTICLE, PAGE_TYPES
from melva_core.extract.items.names import is_name, stated_names
from melva_core.extract.items.naming import Naming
from melva_core.scoring.scorer import Features


class BylineSource(NamedTuple):
    thing: Thing
    origin: Origin
    features: Features


def sources_of(naming: Naming, own: Sequence[Thing], title: str) -> list[BylineSource]:
    """The subject's own nodes, and those of the page as a whole."""
    found = [(node, "of_subject") for node in own if node.syntax != "opengraph"]
    found.append((read_opengraph(naming.doc), "of_tags"))
    for node in naming.nodes:
        if PAGE_TYPES.intersection(node.type_names) or (node.syntax == "microdata" and not node.types):
            # Outside any item, several values of a property are those of teasers or comments.
            single = {k: v for k, v in node.properties.items() if len(v) == 1 or node.syntax == "json-ld"}
            found.append((Thing(None, properties=single, syntax=node.syntax), "of_page"))
    sources = [
        BylineSource(node, node.syntax, {whose: 1, "in_microdata": node.syntax == "microdata"})
        for node, whose in found
    ]
    # Scripts are slow to read.
    if not any(each.thing.values("datePublished") for each in sources) and (
        embedded := embedded_article(naming.doc, title)
    ):
        sources.append(BylineSource(embedded, "embedded", {"of_scripts": 1}))
    return sources


def stated_authors(node: Thing, naming: Naming, keys: Sequence[str] = ARTICLE.author) -> Fact | None:
    """Those under the first of the keys that it has."""
    authors = next(filter(None, map(node.values, keys)), [])
    # An item that is the whole page also has the authors of its teasers and comments.
    authors = [each for each in authors if not _stands_aside(each, naming)] or authors
    names = [name for author in authors for name in _names_of(author, naming)]
    names = [name for name in names if not naming.is_site(name)] or names
    return Fact(tuple(dict.fromkeys(names)), node.syntax) if names else None


def _stands_aside(author: PropertyValue, naming: Naming) -> bool:
    at = author.element if isinstance(author, Thing) else author.node if isinstance(author, Shown) else None
    return at is not None and in_boilerplate(naming.doc, at)


def _names_of(author: PropertyValue, naming: Naming) -> list[str]:
    if isinstance(author, Shown) and not all(map(is_name, names := stated_names(author))):
        # A whole box about the author may be marked as the author.
        box = naming.doc.nodes[author.node]
        held = (each.text for each in naming.doc.text_nodes[box.start : box.end] if each.text in author)
        return next((each for each in map(stated_names, held) if each and is_name(each[0])), names)
    if isinstance(author, str):
        return stated_names(plain(author)) or _names_at(author, naming)
    if not isinstance(author, Thing):
        return []
    whole = " ".join(filter(None, map(author.text, ("givenName", "familyName"))))
    texts = [plain(each) for each in author.values("name") if isinstance(each, str)] or [whole]
    if texts == [""]:
        return _names_at(author.text("url") or author.id or "", naming)
    if any(each.endswith("Organization") for each in author.type_names):  # "Marsh & Lee Press" is one.
        return [str(text) for text in texts if stated_names(text)]
    return [name for text in texts for name in stated_names(text)]


def _names_at(address: str, naming: Naming) -> list[str]:
    """Those of the person whom the metadata describes elsewhere, and gives this address."""
    document = naming.document
    for node, _ in document.json_ld_nodes if "/" in address else ():
        if "Person" in node.type_names and document.resolve(address) in (
            node.id,
            document.resolve(node.text("url") or "#"),
        ):
            return stated_names(plain(node.text("name") or ""))
    return []
