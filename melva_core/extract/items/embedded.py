"""Finds an article's author and date in the JSON that its page embeds."""

from collections.abc import Iterator

from melva_core.document.embedded_data import json_of_scripts
from melva_core.document.structured_data import PropertyValue, Thing
from melva_core.document.text_index import TextIndex
from melva_core.extract.items.vocabulary import AUTHOR_KEYS, DATE_KEYS, TITLE_KEYS
from melva_core.values.words import collapse

_MOST_VALUES = 20_000


def embedded_article(doc: TextIndex, title: str) -> Thing | None:
    """The first object that has this title and a date of publishing, in schema.org's words."""
    for thing in _objects(doc):
        if any(isinstance(own := thing.get(key), str) and collapse(own) == title for key in TITLE_KEYS):
            keyed = {key.replace("_", "").lower(): value for key, value in thing.items()}
            if dates := [day for key in DATE_KEYS if isinstance(day := keyed.get(key), str)]:
                authors = next(filter(None, (_names(keyed.get(key)) for key in AUTHOR_KEYS)), [])
                return Thing(None, properties={"datePublished": [*dates], "author": authors})
    return None


def _objects(doc: TextIndex) -> Iterator[dict[str, object]]:
    allowance = _MOST_VALUES
    scripts = ((at, doc.nodes[at].attributes.get("type", ""), text) for at, text in doc.scripts.items())
    for _, top in json_of_scripts(scripts):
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
