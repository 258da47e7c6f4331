"""Whether a product can be had, in schema.org's words."""

import re

from melva_core.extract.items.model import Fact
from melva_core.extract.items.products.area import Area
from melva_core.extract.items.products.vocabulary import AVAILABILITY, AVAILABLE, NOT_OF_STOCK

# schema.org's ItemAvailability, from the most available to the least.
WORDS = (
    "InStock", "LimitedAvailability", "OnlineOnly", "InStoreOnly", "MadeToOrder", "PreSale", "PreOrder",
    "BackOrder", "Reserved", "OutOfStock", "SoldOut", "Discontinued",
)  # fmt: skip
_WORD_OF = {word.lower(): word for word in WORDS} | {"oos": "OutOfStock", "availablefororder": "BackOrder"}
_LONGEST = 60
_MOST_WORDS_BEFORE = 4
_NONE_LEFT = re.compile(r"(?<![\d.,])0(?![\d.,])|[:：] ?(?:no|nein|non|false)$", re.I)


def stated_availability(text: str) -> str | None:
    """From `https://schema.org/InStock`, `in_stock` and the like, or else from words."""
    return _WORD_OF.get(re.sub("[^a-z]", "", re.split("[/:]", text)[-1].lower())) or availability_in(text)


def availability_in(text: str) -> str | None:
    """What a short text such as "Only 3 left in stock" says."""
    if len(text) > _LONGEST or text.endswith((":", "?")):
        return None
    for word, phrases in AVAILABILITY.items():
        if found := phrases.search(text):
            if len(text[: found.start()].split()) > _MOST_WORDS_BEFORE or NOT_OF_STOCK.search(text):
                return None
            return "OutOfStock" if word == "InStock" and _NONE_LEFT.search(text) else word
    value = text.rpartition(":")[2].strip(" .!✓✔")
    found = AVAILABLE.search(value)
    if found and found.end() == len(value) and re.fullmatch(r"(?:[1-9]\d* )?", value[: found.start()]):
        return "InStock"
    return None


def shown_availability(area: Area) -> Fact | None:
    """What is said near the heading. A page that says both, as for its sizes, says nothing certain."""
    said: dict[str, int] = {}
    for at in area.near:
        text = area.doc.text_nodes[at]
        if (word := availability_in(text.text)) and not area.is_elsewhere(at):
            if area.doc.tags(text.node, 3).isdisjoint(("select", "label", "dt", "th", "a")):
                said.setdefault(word, text.node)
    if len(said) != 1:
        return None
    [(word, node)] = said.items()
    return Fact(word, "shown", node)
