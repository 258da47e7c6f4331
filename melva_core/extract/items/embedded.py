"""Finds an article's author and date in the JSON that its page embeds."""

from collections.abc import Iterator

from melva_core.document.document import Document
from melva_core.document.embedded_data import embedded_json
from melva_core.document.structured_data import PropertyValue, Thing
from melva_core.extract.items.vocabulary import AUTHOR_KEYS, DATE_KEYS, TITLE_KEYS
from melva_core.values.words import collapse

_MOST_VALUES = 20_000


def embedded_article(document: Document, title: str) -> Thing | None:
    """The first object that has this title and a date of publishing, in schema.org's words."""
    for thing in _objects(document):
        if any(isinstance(own := thing.get(key), str) and collapse(own) == title for key in TITLE_KEYS):
            keyed = {key.replace("_", "").lower(): value for key, value in thing.items()}
            if dates := [day for key in DATE_KEYS if isinstance(day := keyed.get(key), str)]:
                authors = next(filter(None, (_names(keyed.get(key)) for key in AUTHOR_KEYS)), [])
                return Thing(None, properties={"datePublished": [*dates], "author": authors})
    return None


def _objects(document: Document) -> Iterator[dict[str, object]]:
    allowance = _MOST_VALUES
    for _, top in embedded_json(document.root):
        pending = [top]
        for value in pending:  # Breadth first, as the page's own object lies higher than its teasers.
            if (allowance := allowance - 1) < 0:
                return
            if isinstance(value, dict):
                yield value
                value = list(value.values())
            if isinstance(value, list):
                pending += (each for each in value if isinstance(each, dict | list))


def _names(value: object) -> list[PropertyValue]:
    """A bare text of one word is more often an id than a name."""
    names = (
        each.get("name") if isinstance(each, dict) else each if " " in str(each) else None
        for each in (value if isinstance(value, list) else [value])
    )
    return [collapse(name) for name in names if isinstance(name, str)]
