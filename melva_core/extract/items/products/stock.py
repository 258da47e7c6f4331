"""Whether a product can be had, in schema.org's words."""

import re

from melva_core.analysis.class_names import names_of
from melva_core.extract.facts import Fact
from melva_core.extract.items.products import vocabulary
from melva_core.extract.items.products.area import Area

# schema.org's ItemAvailability, from the most available to the least.
WORDS = (
    "InStock", "LimitedAvailability", "OnlineOnly", "InStoreOnly", "MadeToOrder", "PreSale", "PreOrder",
    "BackOrder", "Reserved", "OutOfStock", "SoldOut", "Discontinued",
)  # fmt: skip
SOLD_OUT = WORDS[WORDS.index("OutOfStock") :]
_WORD_OF = {word.lower(): word for word in WORDS} | {"oos": "OutOfStock", "availablefororder": "BackOrder"}
_LONGEST = 72  # In bytes, as scripts with longer characters need fewer.
_MOST_WORDS_BEFORE = 4
_SIZE = re.compile(r"(?:\d?X*[SML]|[1-9][\d.,]*(?: ?[a-z]{1,2})?)[ :(–—-]")  # As in "XL" and "50 ml".
_ZERO = re.compile(r"(?<![\d.,])0(?![\d.,–-])")


def stated_availability(text: str) -> str | None:
    """From `https://schema.org/InStock`, `in_stock` and the like, or else from words."""
    return _WORD_OF.get(re.sub("[^a-z]", "", re.split("[/:]", text)[-1].lower())) or availability_in(text)


def availability_in(text: str) -> str | None:
    """What a short text such as "Only 3 left in stock" says."""
    if len(text.encode()) > _LONGEST or text.endswith((":", "?")):
        return None
    word = _word_in(text)
    return word if word and not vocabulary.NOT_OF_STOCK.search(text) else None


def _word_in(text: str) -> str | None:
    for word, phrases in vocabulary.AVAILABILITY.items():
        if found := phrases.search(text):
            before, after = text[: found.start()].split(), text[found.end() :].strip(" :：.")
            is_denied = vocabulary.NOT.search(" ".join(before[-2:])) or _is_no(after) or _ZERO.search(text)
            if len(before) > _MOST_WORDS_BEFORE:
                return None
            if word == "OutOfStock" and vocabulary.ALMOST.search(" ".join(before[-2:])):
                return None
            return (
                word if not is_denied or word == "OutOfStock" else "OutOfStock" if word == "InStock" else None
            )
    if found := vocabulary.UNAVAILABLE.search(text):
        before = text[: found.start()].split()
        is_of_product = len(before) < 2 or vocabulary.THE_PRODUCT.search(" ".join(before))
        return "OutOfStock" if is_of_product and len(text[found.end() :].split()) < 2 else None
    value = text.rpartition(":")[2].strip(" .!✓✔")
    found = vocabulary.AVAILABLE.search(value)
    if found and found.end() == len(value) and re.fullmatch(r"(?:[1-9]\d* )?", value[: found.start()]):
        return "InStock"
    return None


def _is_no(text: str) -> bool:
    found = vocabulary.NOT.search(text)
    return text == "0" or (found is not None and len(found[0]) == len(text))


def shown_availability(area: Area) -> Fact | None:
    """What is said near the heading. A page that says both, as for its sizes, says nothing certain."""
    doc = area.doc
    said: dict[str, int] = {}
    for at in area.near:
        text = doc.text_nodes[at]
        word = availability_in(text.text)
        if not word and len(text.text) <= _LONGEST and vocabulary.AWAITED.search(text.text):
            # Themes hide a reminder until it is needed.
            word = None if area.has_buy_control else "OutOfStock"
        if not word or area.is_elsewhere(at):
            continue
        if not doc.tags(text.node, 3).isdisjoint(("select", "label", "dt", "th", "a")):
            continue
        if word == "InStock" and at + 1 in area.distance and _is_no(doc.text_nodes[at + 1].text):
            word = "OutOfStock"
        if word == "InStock" or not (_may_not_apply(area, at) and area.has_buy_control):
            said.setdefault(word, text.node)
    if len(said) != 1:
        return None
    [(word, node)] = said.items()
    return Fact(word, "shown", node)


def _may_not_apply(area: Area, at: int) -> bool:
    """Whether it is said of one size or choice, or is a badge: themes write them all, and show one."""
    doc, text = area.doc, area.doc.text_nodes[at]
    if "badge" in names_of(doc.nodes[text.node]):
        return True
    around = (doc.nodes[each] for each in area.branch(text.node)[:3])
    entry = next((each for each in around if each.tag in ("li", "button")), None)
    whole = doc.text(entry.start, at + 1) if entry else text.text
    return bool(vocabulary.SIZE.search(whole) or _SIZE.match(whole))
