"""The amounts that are shown around a product's heading, and what each is said to be."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from melva_core.document.text import words
from melva_core.extract import prices
from melva_core.extract.items.products import vocabulary
from melva_core.extract.items.products.area import Area, names_of
from melva_core.extract.items.products.money import Money, find_money, is_currency_sign, readings

Role = Literal["current", "plain", "regular", "net", "old", "other"]

_LONGEST = 70  # Characters of a text with a price.
_LONGEST_LABEL = 32
_MOST_WORDS = 4  # On either side of an amount.
_MOST_PARTS = 5  # Texts that one price is split into.
_WRAPPER = 3  # Further texts that an element may hold, if its name is to say what the amount is.
_DIGIT = re.compile(r"\d")
_SUM = re.compile(r"(?:\d ?[x×](?: de)?|\+|^\(?[-−–])\s*$", re.I)  # An instalment, a surcharge, a reduction.
_TO = re.compile(r"\s*(?:[-–—~]|to|bis|à)\s*")


class PriceTag(NamedTuple):
    money: Money
    role: Role
    is_named: bool  # Its label or its markup calls it a price.
    text: int
    node: int
    highest: Money | None = None  # Where it begins a range.


def role_of(before: str, after: str) -> Role:
    """What the words on either side of an amount make of it."""
    per = vocabulary.PER.search(after)
    if per and per.start() < 3 and vocabulary.MEASURES.search(" ".join(after[per.end() :].split()[:2])):
        return "other"
    follows = vocabulary.OTHER_AMOUNT_AFTER.search(after)
    if _SUM.search(before) or (follows and follows.start() < 2):
        return "other"
    if vocabulary.OLD_PRICE.search(before):
        return "old"
    if any(
        vocabulary.WITHOUT_TAX.search(each) for each in (before, after)
    ) and not vocabulary.TAX_INCLUDED.search(after):
        return "net"
    if vocabulary.OTHER_AMOUNT.search(before) and not vocabulary.TAX_INCLUDED.search(before):
        return "other"
    if vocabulary.CURRENT_PRICE.search(before):
        return "current"
    return "regular" if prices.standing_of(words(before)) == "regular" else "plain"


def tags_in(text: str, label: str = "", sequel: str = "") -> Iterator[tuple[Money, Role, bool, Money | None]]:
    """The amounts of a short text: each with its role, whether it is called a price, and the end of its range.

    `label` and `sequel` are the texts before and after it.
    """
    figures = find_money(text)
    found = [each for each in figures if each.sign] or (figures if len(figures) == 1 else [])
    highest = None
    if len(figures) == 2 and _TO.fullmatch(text[figures[0].end : figures[1].start]) and found:
        low, highest = figures
        found = [low._replace(sign=low.sign or highest.sign, end=highest.end)]
    edges = [0, *(edge for each in found for edge in (each.start, each.end)), len(text)]
    gaps = [text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if any(len(words(gap)) > _MOST_WORDS for gap in gaps):
        return
    for place, money in enumerate(found):
        before, after = gaps[place], gaps[place + 1]
        if place == 0 and not words(before):
            before = f"{label} {before}".strip()
        if place == len(found) - 1:
            after = after or sequel
        elif not after.startswith("/"):
            after = ""  # The label of the next.
        if readings(money.figure):
            yield money, role_of(before, after), vocabulary.PRICE.search(before) is not None, highest


def find_price_tags(area: Area) -> list[PriceTag]:
    """In the page's order. Struck-out amounts are among them, and those of other products are not."""
    texts = area.doc.text_nodes
    found: list[PriceTag] = []
    end = 0
    for at in range(area.near[0], area.near[-1] + 1) if area.near else ():
        text = texts[at].text
        if at < end or len(text) > _LONGEST or not _DIGIT.search(text):
            continue
        is_struck = bool(texts[at].hidden) and _is_struck(area, at)
        if at not in area.distance and not is_struck:
            continue
        start, end, text = _joined(area, at, end)
        if prices.without_currency(text) == text and not prices.is_figure(text):
            continue
        if not area.is_elsewhere(at):
            found += _tags(area, start, end, text, is_struck)
    return found


def _is_struck(area: Area, at: int) -> bool:
    styles = [area.doc.nodes[each].style for each in area.branch(area.doc.text_nodes[at].node)]
    return any(style.struck for style in styles) and styles[0].displayed


def _joined(area: Area, at: int, earliest: int) -> tuple[int, int, str]:
    """The range of texts that spell one price with this one, as `$`, `29`, `95` do, and that price."""
    doc, texts = area.doc, area.doc.text_nodes
    has_lead = at > earliest and is_currency_sign(texts[at - 1].text)
    for start in (at - 1, at) if has_lead else (at,):
        last = start
        while last < min(start + _MOST_PARTS, len(texts)) and prices.is_price_part(texts[last].text):
            last += 1
        for end in range(last, max(at, start + 1), -1):
            parts = texts[start:end]
            holder = doc.nodes[doc.around(parts[0].node, end - 1)]
            if holder.end - holder.start > len(parts) + 2 * _WRAPPER or holder.tag in (
                "tr",
                "table",
                "tbody",
                "ul",
            ):
                continue
            shown = [each for each in parts if each.hidden == texts[at].hidden or each.text in ",."]
            if text := prices.joined_price([(each.joint or " " * each.spaced, each.text) for each in shown]):
                return start, end, text
    return at, at + 1, texts[at].text


def _tags(area: Area, start: int, end: int, text: str, is_struck: bool) -> Iterator[PriceTag]:
    doc = area.doc
    node = doc.around(doc.text_nodes[start].node, end - 1)
    branch = [doc.nodes[each] for each in area.branch(node)]
    wrappers = [each for each in branch if each.end - each.start <= end - start + _WRAPPER]
    marked = next((role for each in wrappers if (role := _marked_role(names_of(each))) != "plain"), "plain")
    is_marked = any(prices.names_price(names_of(each)) for each in (wrappers + branch[len(wrappers) :][:1]))
    is_choice = any(each.tag in ("select", "label") for each in branch)
    for money, role, is_labelled, highest in tags_in(text, _label(area, start), _sequel(area, end)):
        if not money.sign and not (money.figure == text and (is_labelled or _is_price_element(area, node))):
            continue
        if is_struck:
            role = "other" if role == "other" else "old"
        elif is_choice:
            role = "other"
        elif role == "plain" or (role == "regular" and marked in ("old", "other")):
            role = marked
        yield PriceTag(money, role, is_marked or is_labelled, start, node, highest)


def _is_price_element(area: Area, at: int) -> bool:
    node = area.doc.nodes[at]
    return node.end - node.start == 1 and prices.names_price(names_of(node)[-1:])


def _marked_role(names: tuple[str, ...]) -> Role:
    standing = prices.standing_of(names)
    if standing == "aside" or not (
        vocabulary.OTHER_AMOUNT_NAMES.isdisjoint(names) or {"incl", "including", "with"} & set(names)
    ):
        return "other"
    if standing == "old":
        return "old"
    return (
        "current"
        if standing == "sale"
        else "regular"
        if standing == "regular" and prices.names_price(names)
        else "plain"
    )


def _label(area: Area, start: int) -> str:
    """The text before, if it is on the same line or is all that shares an element with the amount."""
    doc = area.doc
    if start - 1 not in area.distance or len(text := doc.text_nodes[start - 1].text) > _LONGEST_LABEL:
        return ""
    if prices.without_currency(text) != text or _TO.fullmatch(text):
        return ""
    shared = doc.nodes[doc.around(doc.text_nodes[start].node, start - 1)]
    is_term = not doc.tags(doc.text_nodes[start - 1].node, 2).isdisjoint(("dt", "th"))
    is_beside = (
        not doc.text_nodes[start].starts_line or shared.start == start - 1 or text.endswith((":", "："))
    )
    return text if is_term or is_beside else ""


def _sequel(area: Area, end: int) -> str:
    """The text after, if it goes on in the same line and is not the label of another amount."""
    texts = area.doc.text_nodes
    if end not in area.distance or texts[end].starts_line or texts[end].text.endswith(":"):
        return ""
    return (
        ""
        if any(each.sign for each in find_money(texts[end].text[:_LONGEST]))
        else texts[end].text[:_LONGEST_LABEL]
    )
