"""Finds an article's author and date in the JSON that its page embeds."""

from itertools import islice

from melva_core.analysis.script_data import script_objects
from melva_core.document.structured_data import PropertyValue, Thing
from melva_core.document.text_index import TextIndex
from melva_core.extract.items.vocabulary import AUTHOR_KEYS, DATE_KEYS, TITLE_KEYS
from melva_core.values.words import collapse

_MOST_OBJECTS = 15_000


def embedded_article(doc: TextIndex, title: str) -> Thing | None:
    """The first object that has this title and a date of publishing, in schema.org's words."""
    for _, thing in islice(script_objects(doc), _MOST_OBJECTS):
        if any(isinstance(own := thing.get(key), str) and collapse(own) == title for key in TITLE_KEYS):
            keyed = {key.replace("_", "").lower(): value for key, value in thing.items()}
            if dates := [day for key in DATE_KEYS if isinstance(day := keyed.get(key), str)]:
                authors = next(filter(None, (_names(keyed.get(key)) for key in AUTHOR_KEYS)), [])
                return Thing(None, properties={"datePublished": [*dates], "author": authors})
    return None


def _names(value: object) -> list[PropertyValue]:
    """A bare text of one word is more often an id than a name."""
    names = (
        each.get("name") if isinstance(each, dict) else each if " " in str(each) else None
        for each in (value if isinstance(value, list) else [value])
    )
    return [collapse(name) for name in names if isinstance(name, str)]
