"""A page's microdata (HTML Standard, 5.2) and RDFa Lite, as the nodes that JSON-LD gives."""

from melva_core import limits
from melva_core.document.structured_data import PropertyValue, Shown, Thing, term
from melva_core.document.text_index import Node as Element
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.document.urls import resolve
from melva_core.values.words import collapse

_MARKS = frozenset({"itemscope", "itemtype", "itemprop", "typeof", "property"})
_ADDRESSES = {"a": "href", "area": "href", "link": "href", "object": "data"} | dict.fromkeys(
    ("audio", "embed", "iframe", "img", "source", "track", "video"), "src"
)
_VALUES = {"data": "value", "meter": "value", "input": "value", "time": "datetime", "meta": "value"}
# By the standard, a link's value is its address. Sites mean its text when they give it one of these.
_TEXTS = frozenset(
    {"name", "headline", "title", "author", "creator", "brand", "manufacturer", "publisher", "category"}
    | {"genre", "keywords", "articleSection", "recipeCategory", "recipeCuisine", "hiringOrganization"}
)


@cached_per_page
def read_microdata(doc: TextIndex) -> list[Thing]:
    """The items that are no property of another, in document order.

    Properties that stand outside every item come last, as one node with no type and no element.
    """
    nodes = doc.nodes
    marked = [at for at, node in enumerate(nodes) if not _MARKS.isdisjoint(node.attributes)]
    if any("typeof" in nodes[at].attributes for at in marked):
        marked = sorted({*marked, *(at for at, node in enumerate(nodes) if _relation(node))})
    return _Reader(doc, marked).read() if marked else []


class _Reader:
    def __init__(self, doc: TextIndex, marked: list[int]) -> None:
        self._doc = doc
        self._marked = marked
        self._items = {at: item for at in marked if (item := _item(doc, at))}
        self._referrers = self._find_referrers()
        self._steps = 0

    def read(self) -> list[Thing]:
        tops, loose = [], Thing(None, syntax="microdata")
        for at in self._marked:
            if self._steps > limits.MAX_MICRODATA_STEPS:
                break
            attributes, item = self._doc.nodes[at].attributes, self._items.get(at)
            names = attributes.get("itemprop") or self._rdfa_names(at)
            owners = self._owners(at) if names else []
            if item and not owners:
                tops.append(item)
            elif not owners and "itemprop" in attributes:
                owners = [loose]
            for name in dict.fromkeys(map(term, names.split())) if owners else ():
                if value := item or self._value(at, name):
                    for owner in owners:
                        owner.properties.setdefault(name, []).append(value)
        return [*tops, loose] if loose.properties else tops

    def _rdfa_names(self, at: int) -> str:
        """Those of schema.org. A `rel` with no address of its own leads to the items just within it."""
        node = self._doc.nodes[at]
        names = node.attributes.get("property", "")
        if at in self._items or _address(node):
            names += f" {_relation(node)}"
        if at in self._items and not names.strip() and node.parent not in self._items and node.parent >= 0:
            names = _relation(self._doc.nodes[node.parent])
        return " ".join(name for name in names.split() if ":" not in name or "schema" in name)

    def _find_referrers(self) -> dict[int, list[Thing]]:
        """For each element that an `itemref` names, the items that name it."""
        nodes = self._doc.nodes
        by_id: dict[str, list[Thing]] = {}
        for at, item in self._items.items():
            for name in dict.fromkeys(nodes[at].attributes.get("itemref", "").split()):
                by_id.setdefault(name, []).append(item)
        ids = (node.attributes.get("id") for node in nodes) if by_id else ()
        return {at: by_id.pop(name) for at, name in enumerate(ids) if name in by_id}

    def _owners(self, at: int) -> list[Thing]:
        """The nearest item around a property, and those that refer to an element on the way there."""
        owners = [*self._referrers.get(at, ())]
        while (at := self._doc.nodes[at].parent) >= 0:
            self._steps += 1
            if at in self._items:
                owners.append(self._items[at])
                break
            owners += self._referrers.get(at, ())
        self._steps += len(owners)
        return list(dict.fromkeys(owners))

    def _value(self, at: int, name: str) -> PropertyValue:
        doc, node = self._doc, self._doc.nodes[at]
        attributes, has_text = node.attributes, node.start < node.end
        text = collapse(attributes.get("content") or attributes.get(_VALUES.get(node.tag, "datetime"), ""))
        if not text and (resource := attributes.get("resource")):
            return resolve(doc.base, resource)
        if not text and node.tag in _ADDRESSES and not (has_text and name in _TEXTS):
            address = attributes.get(_ADDRESSES[node.tag], "").strip()
            if address or not has_text:
                return address and resolve(doc.base, address)
        if not has_text:
            return text
        self._steps += 0 if text else node.end - node.start
        value = Shown(text or doc.text(node.start, node.end))
        value.node = at
        return value


def _item(doc: TextIndex, at: int) -> Thing | None:
    attributes = doc.nodes[at].attributes
    types = attributes.get("itemtype") or attributes.get("typeof")
    if not types and "itemscope" not in attributes:
        return None
    identifier = attributes.get("itemid") or attributes.get("resource")
    return Thing(identifier, tuple((types or "").split()), {}, "microdata", at)


def _address(element: Element) -> str | None:
    return element.attributes.get("resource") or element.attributes.get("href")


def _relation(element: Element) -> str:
    """Its `rel`, unless that is one of HTML's own, such as `nofollow`."""
    names = element.attributes.get("rel", "")
    is_link = element.tag in ("a", "area", "link", "form") and "typeof" not in element.attributes
    return names if names and (not is_link or "schema" in f"{names} {_address(element)}") else ""
