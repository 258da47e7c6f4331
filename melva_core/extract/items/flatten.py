"""Turns a node of metadata, with the nodes within it, into flat keys and texts."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from melva_core.document.structured_data import Number, PropertyValue, Shown, Thing, without_vocabulary
from melva_core.extract.facts import Fact, Facts, is_placeholder
from melva_core.extract.items.kinds import LISTS, MERGED, PLACES, SYNONYMS, UNREAD
from melva_core.values.dates import stated_date
from melva_core.values.money import amount_of, find_money
from melva_core.values.words import collapse

_WORD_GAP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[\W_]+")
_IS_DATE = re.compile(r"^date_|_date$|^valid_(?:from|through)$|^expires$")
_MARKUP = re.compile(r"</[a-z][a-z0-9]*>|<br ?/?>|<p>", re.I)
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|sup|sub|font|small|mark)\b[^<>]*>", re.I)
_TAG = re.compile(r"<!--[^<]*?-->|</?[a-z][^<>]*>", re.I)
_ADDRESS_PARTS = ("streetAddress", "addressLocality", "addressRegion", "postalCode", "addressCountry")
_ZERO = re.compile(r"0(?:[.,]0+)?")
_DEEPEST = 3
_FIGURES = ("value", "minValue", "maxValue")
# UN/CEFACT's commonest codes.
_UNITS = {"KGM": "kg", "GRM": "g", "MGM": "mg", "TNE": "t", "LBR": "lb", "ONZ": "oz", "LTR": "l", "MLT": "ml"}
_UNITS |= {"MMT": "mm", "CMT": "cm", "MTR": "m", "KMT": "km", "INH": "in", "FOT": "ft", "SMI": "mi"}
_UNITS |= {"MTK": "m²", "FTK": "ft²", "WTT": "W", "KWT": "kW", "VLT": "V", "CEL": "°C", "HUR": "h", "C62": ""}

KeyedTexts = Iterator[tuple[str, Sequence[str]]]


def flatten(node: Thing, language: str | None) -> Facts:
    """All its properties but the title, author, date and offers."""
    found: dict[str, Sequence[str]] = {}
    for key, values in _properties(node):
        for name, texts in _pairs(key, values):
            if texts and name and name not in UNREAD:
                found.setdefault(name, texts)
    found |= {key: texts for key, texts in _address_parts(node) if key not in found}
    if all(_ZERO.fullmatch(text) for text in found.get("rating_value", ())):  # Nobody has rated it.
        found.pop("rating_value", None)
    for key in [key.removesuffix("_currency") for key in found if key.endswith("_currency")]:
        for name in found.keys() & {key, f"{key}_min", f"{key}_max"}:
            amounts = (_amount(text, language, found[f"{key}_currency"][0]) for text in found[name])
            found[name] = list(filter(None, amounts))
    facts = {}
    for key, texts in found.items():
        if _IS_DATE.search(key):
            texts = [day for text in texts if (day := stated_date(text, language))]
        # A recipe may well name an ingredient twice.
        texts = texts if key in LISTS else texts[:1] if key == "image" else list(dict.fromkeys(texts))
        if len(texts) == 1 and key not in LISTS:
            facts[key] = Fact(str(texts[0]), node.syntax, shown_in(texts[0]))
        elif texts:
            facts[key] = Fact(tuple(map(str, texts)), node.syntax)
    for key, texts in _additional(node).items():
        fact = Fact(texts[0] if len(texts) == 1 else tuple(texts), node.syntax)
        if key not in facts or facts[key].value != fact.value:
            facts.setdefault(f"{key}_2" if key in facts or key in UNREAD else key, fact)
    return facts


def plain(text: str) -> str:
    """The text without the markup that sites leave in it, and without their second layer of escapes."""
    if "&" in text and re.search(r"&(?:amp|lt|gt|quot|nbsp|#\w+);", text):
        text = collapse(html.unescape(text))
    if "<" in text and _MARKUP.search(text) and not isinstance(text, Shown):
        return collapse(_TAG.sub(" ", _INLINE_TAG.sub("", text)))
    return text


def shown_in(text: str) -> int | None:
    return text.node if isinstance(text, Shown) else None


@lru_cache(maxsize=2**12)
def _key(name: str) -> str:
    key = _WORD_GAP.sub("_", name).strip("_").lower()
    return SYNONYMS.get(key, key)


def _properties(node: Thing) -> Iterator[tuple[str, list[PropertyValue]]]:
    return ((key, values) for name, values in node.properties.items() if (key := _key(name)) not in UNREAD)


def _pairs(key: str, values: list[PropertyValue]) -> KeyedTexts:
    nodes = [each for each in values if isinstance(each, Thing)]
    if key == "additional_property":
        return
    if key == "identifier" and len(nodes) > 1:
        yield key, [text for each in nodes for text in _measure(each, 0)]
    elif key in ("image", "photo"):
        yield key, [url for each in values if (url := _image(each))]
    elif key in MERGED and nodes:
        yield from ((name, _texts(inner)) for name, inner in _properties(nodes[0]) if name != "item_reviewed")
    elif len(nodes) == len(values) == 1 and key not in LISTS and _is_quantity(nodes[0]):
        yield from _quantity(key, nodes[0])
    elif texts := _texts(values):
        yield key, texts
    elif len(nodes) == 1:
        yield from ((f"{key}_{name}", _texts(inner)) for name, inner in _properties(nodes[0]))


def _texts(values: list[PropertyValue], depth: int = 0) -> list[str]:
    """A text for each value. A thing stands for its name, and a section for its steps."""
    texts = []
    for value in _in_order(values):
        if isinstance(value, bool):
            texts.append(str(value).lower())
        elif isinstance(value, str):
            texts.append(plain(without_vocabulary(value)))
        elif depth < _DEEPEST:
            if steps := value.values("itemListElement"):
                texts += _texts(steps, depth + 1) if depth < _DEEPEST - 1 else ()
            elif any(map(value.values, _FIGURES)):
                texts += _named_measure(value, depth + 1)
            elif name := value.text("text", "name", "legalName") or _address(value):
                texts.append(plain(name))
            else:
                texts += _texts(value.values("item"), depth + 1)
    return [text for text in texts if text and not is_placeholder(text)]


def _in_order(values: list[PropertyValue]) -> list[PropertyValue]:
    """By `position`, if all have one: the order of JSON-LD's arrays means nothing."""
    places = [(each.text("position") or "") if isinstance(each, Thing) else "" for each in values]
    if not all(place.isdecimal() and len(place) < 9 for place in places):
        return values
    return [values[at] for at in sorted(range(len(values)), key=lambda at: int(places[at]))]


def _additional(node: Thing) -> dict[str, list[str]]:
    """The texts of its `additionalProperty`, by key."""
    named: dict[str, dict[str, None]] = {}
    for each in node.nodes("additionalProperty"):
        if key := _key(each.text("name", "propertyID") or ""):
            named.setdefault(key, {}).update(dict.fromkeys(map(str, _measure(each, 0))))
    return {key: list(texts) for key, texts in named.items() if texts}


def _amount(text: str, language: str | None, currency: str) -> str | None:
    """A sum of money such as a salary, in plain digits if it is a figure. 0 is a placeholder."""
    if _ZERO.fullmatch(text):
        return None
    figures = [] if isinstance(text, Number) else find_money(text[:32])
    return amount_of(figures[0], language, currency) if figures and figures[0].figure == text else text


def _image(value: PropertyValue) -> str | None:
    if isinstance(value, Thing):
        return value.text("contentUrl", "url")
    return value if isinstance(value, str) else None


def _is_quantity(node: Thing) -> bool:
    return any(not isinstance(each, bool) for name in _FIGURES for each in node.values(name))


def _named_measure(node: Thing, depth: int) -> list[str]:
    """With what it is a measure of, as in "Cotton: 80 %". A feature that is there is just its name."""
    name, texts = node.text("name"), _measure(node, depth)
    if name and {text.lower() for text in texts} <= {"true", "false"}:
        return [name for text in texts if text.lower() == "true"]
    return [f"{name}: {text}" if name else text for text in texts]


def _measure(node: Thing, depth: int) -> list[str]:
    """The value or the range of a `PropertyValue` or `QuantitativeValue`, with its unit."""
    code, least, most = node.text("unitCode") or "", node.text("minValue"), node.text("maxValue")
    bounds = f"{least}–{most}" if least and most else f"≥ {least}" if least else f"≤ {most}" if most else ""
    unit = node.text("unitText") or _UNITS.get(code, code)
    texts = _texts(node.values("value"), depth) or filter(None, [bounds])
    return [f"{text} {unit}" if unit else text for text in texts]


def _quantity(key: str, outer: Thing) -> KeyedTexts:
    """A salary, a size or the like. A `MonetaryAmount` has its figures in a `QuantitativeValue`."""
    nodes = (*outer.nodes("value")[:1], outer)
    for suffix, names in (
        ("", ("value",)),
        ("_min", ("minValue",)),
        ("_max", ("maxValue",)),
        ("_currency", ("currency",)),
        ("_unit", ("unitText", "unitCode")),
    ):
        yield key + suffix, [text for node in nodes if (text := node.text(*names))][:1]


def _address(thing: Thing) -> str | None:
    """That of a place, or the address itself, on one line."""
    address = next(iter(thing.nodes("address")), thing)
    return thing.text("address") or ", ".join(dict.fromkeys(_parts(address).values())) or None


def _parts(address: Thing) -> dict[str, str]:
    def part(name: str) -> str | None:
        return address.text(name) or next((each.text("name") for each in address.nodes(name)), None)

    return {_key(name): text for name in _ADDRESS_PARTS if (text := part(name)) and not is_placeholder(text)}


def _address_parts(node: Thing) -> KeyedTexts:
    """Those of the item's place, if it has just one."""
    properties = dict(_properties(node))
    places = next((properties[key] for key in PLACES if properties.get(key)), [])
    if len(places) == 1 and isinstance(place := places[0], Thing):
        address = next(iter(place.nodes("address")), place)
        yield from ((key, [text]) for key, text in _parts(address).items())
        for geo in place.nodes("geo")[:1]:
            yield from ((key, [text]) for key in ("latitude", "longitude") if (text := geo.text(key)))
