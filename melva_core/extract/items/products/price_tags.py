"""The amounts that are shown around a product's heading, and what each is said to be."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from melva_core.analysis.amounts import label_before, marked_role, words_after, wrappers_of
from melva_core.analysis.class_names import names_of
from melva_core.document.text_index import TextNode
from melva_core.extract.items.products.area import Area
from melva_core.values.currencies import is_sign
from melva_core.values.money import SIGN_AS_POINT, Money, find_money, with_plain_cents
from melva_core.values.numbers import is_figure, readings
from melva_core.values.periods import names_measure
from melva_core.values.price_roles import (
    OLD_PRICE,
    PRICE,
    TAX,
    TAX_INCLUDED,
    PriceRole,
    is_wordy,
    names_cents,
    names_price,
    role_of,
)
from melva_core.values.prices import TO, is_price_part, joined_price, range_in
from melva_core.values.words import words

_LONGEST = 70  # Characters of a text with a price.
_MOST_WORDS = 4  # On either side of an amount.
_MOST_PARTS = 5  # Texts that one price is split into.
_WRAPPER = 3  # Further texts that an element may hold, if its name is to say what the amount is.
_MOST_WITH_TAX = Decimal("1.3")
_DIGIT = re.compile(r"\d")
_BREAK = re.compile(r"[(（|]| /(?: |$)")  # Between the words of one amount and those of the next.
_SHORT_FIGURE = re.compile(r"[^\W\d]{1,3}\.? ?\d[\d .,]+\d|\d[\d .,]+\d ?[^\W\d]{1,4}\.?")

_SHARE = re.compile(r"(?<![\d.,])(\d\d?) ?%")


class PriceTag(NamedTuple):
    money: Money
    role: PriceRole
    is_named: bool  # Its label or its markup calls it a price.
    is_wordy: bool  # It stands with words that are not known to go with a price.
    highest: Money | None  # Where it begins a range.
    text: int = 0
    node: int = 0


def tags_in(text: str, label: str = "", sequel: str = "") -> Iterator[PriceTag]:
    """The amounts of a short text. `label` and `sequel` are the texts before and after it."""
    text = with_plain_cents(text)
    figures = find_money(text)
    found = [each for each in figures if each.sign] or (list(figures) if len(figures) == 1 else [])
    highest = None
    if ends := range_in(text):
        low, highest = ends
        if low.value > highest.value:
            return  # "From £30 to £20" is no range.
        found = [low._replace(sign=low.sign or highest.sign, end=highest.end)]
    edges = [0, *(edge for each in found for edge in (each.start, each.end)), len(text)]
    gaps = [text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if (note := TAX_INCLUDED.search(gaps[-1])) and note.start() < 3:
        gaps[-1] = note[0]  # Whatever the small print goes on to say.
    if any(len(words(gap)) > _MOST_WORDS for gap in gaps):
        return
    for place, money in enumerate(found):
        before, after = gaps[place], gaps[place + 1]
        if place == 0 and not words(before):
            before = f"{label} {before}".strip()
        is_last, is_net = place == len(found) - 1, False
        if not is_last and (cut := _BREAK.search(after)):
            after, gaps[place + 1] = after[: cut.start()].strip(), after[cut.end() :].strip()
            is_net = _adds_tax(money, found[place + 1], f"{gaps[place + 1]} {gaps[place + 2]}")
        elif not is_last and not after.startswith("/"):
            after = ""  # The label of the next.
        if readings(money.figure) and not (money.sign == "¢" and money.sign_follows):
            role = role_of(before, after or sequel * is_last)
            role = "net" if is_net and role == "plain" else role
            is_named = PRICE.search(before) is not None
            role = "other" if money.exponent and not is_named else role  # More often a budget or a prize.
            yield PriceTag(money, role, is_named, is_wordy(before, after), highest)


def _adds_tax(money: Money, other: Money, said: str) -> bool:
    """Whether the other amount is this one with tax, by the words that go with it."""
    is_gross = TAX_INCLUDED.search(said) and not OLD_PRICE.search(said)
    return bool(is_gross) and money.value < other.value <= money.value * _MOST_WITH_TAX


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
        if (at not in area.distance and not is_struck) or area.is_elsewhere(at):
            continue
        start, end, text = _joined(area, at, end)
        end, text = _with_range(area, end, text)
        if _is_short_figure(text) or any(each.sign for each in find_money(with_plain_cents(text))):
            found += _tags(area, start, end, text, is_struck)
    return [tag._replace(role="old") if _is_reduced(area, tag, found) else tag for tag in found]


def _is_short_figure(text: str) -> bool:
    """Whether it is a figure, with at most what may be the sign of a currency that is not known."""
    found = _SHORT_FIGURE.fullmatch(text)
    return is_figure(text) or (found is not None and not names_measure(text))


def _is_reduced(area: Area, tag: PriceTag, tags: Sequence[PriceTag]) -> bool:
    """Whether a percentage beside it is what a lower amount saves on it."""
    lower = [
        each.money.value / tag.money.value
        for each in tags
        if abs(each.text - tag.text) <= _MOST_PARTS
        and each.role in ("plain", "current")
        and each.money.value < tag.money.value
    ]
    if not lower or tag.role not in ("plain", "regular"):
        return False
    texts = area.doc.text_nodes[max(tag.text - _MOST_PARTS, 0) : tag.text + _MOST_PARTS + 1]
    shares = [int(each) for text in texts if not TAX.search(text.text) for each in _SHARE.findall(text.text)]
    return any(abs(100 - 100 * ratio - share) < 1 for ratio in lower for share in shares)


def _with_range(area: Area, end: int, text: str) -> tuple[int, str]:
    """The price with the upper end of its range, where that stands in the next texts."""
    texts = area.doc.text_nodes
    if end + 1 in area.distance and TO.is_all_of(texts[end].text):
        at = end + 1 + is_sign(texts[end + 1].text)
        if at in area.distance and len(texts[at].text) <= _LONGEST:
            _, last, upper = _joined(area, at, end + 1)
            ends = [*find_money(text), *find_money(upper)]
            if len(ends) == 2 and ends[1].sign and ends[0].value < ends[1].value:
                return last, f"{text} - {upper}"
    return end, text


def _is_struck(area: Area, at: int) -> bool:
    """What is struck out counts as hidden, so what holds it tells whether it can be seen."""
    nodes = area.doc.nodes
    struck = [each for each in area.branch(area.doc.text_nodes[at].node) if nodes[each].style.struck]
    return bool(struck) and not nodes[nodes[struck[-1]].parent].hidden


def _joined(area: Area, at: int, earliest: int) -> tuple[int, int, str]:
    """The range of texts that spell one price with this one, as `$`, `29`, `95` do, and that price."""
    doc, texts = area.doc, area.doc.text_nodes
    has_lead = at > earliest and is_sign(texts[at - 1].text)
    for start in (at - 1, at) if has_lead else (at,):
        last = start
        while last < min(start + _MOST_PARTS, len(texts)) and is_price_part(texts[last].text):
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
            if parts[0].hidden != texts[at].hidden or parts[-1].hidden != texts[at].hidden:
                continue
            shown = [each for each in parts if each.hidden == texts[at].hidden or each.text in ",."]
            spelt = [(each.joint or " " * each.spaced, each.text) for each in shown]
            if text := joined_price(spelt, ends_in_cents=_are_cents(area, shown[-1])):
                return start, end, text
            if SIGN_AS_POINT.fullmatch(text := "".join(each.text for each in shown)):
                return start, end, text
    return _with_sign(area, at, earliest)


def _are_cents(area: Area, text: TextNode) -> bool:
    """Whether it is raised, or the markup calls it cents."""
    return text.joint == "^" or names_cents(names_of(area.doc.nodes[text.node]))


def _with_sign(area: Area, at: int, earliest: int) -> tuple[int, int, str]:
    """A bare figure with the text beside it, if its sign is there among words: `1,980`, `円 (税込)`."""
    texts = area.doc.text_nodes
    for start in (at, at - 1) if is_figure(texts[at].text) else ():
        if (
            start >= earliest
            and {start, start + 1} <= area.distance.keys()
            and not texts[start + 1].starts_line
        ):
            text = f"{texts[start].text} {texts[start + 1].text}"
            signed = [each.figure for each in find_money(text[:_LONGEST]) if each.sign]
            other = texts[start + (start == at)].text
            if signed == [texts[at].text] and not any(each.sign for each in find_money(other[:_LONGEST])):
                return start, start + 2, text
    return at, at + 1, texts[at].text


def _tags(area: Area, start: int, end: int, text: str, is_struck: bool) -> Iterator[PriceTag]:
    doc = area.doc
    node = doc.around(doc.text_nodes[start].node, end - 1)
    branch = [doc.nodes[each] for each in area.branch(node)]
    wrappers = wrappers_of(doc, start, end)[: len(branch)]
    marked = marked_role(wrappers)
    small = sum(each.end - each.start <= end - start + _WRAPPER for each in branch)
    is_marked = any(names_price(names_of(each)) for each in branch[: small + 1])
    is_choice = any(each.tag in ("select", "label") for each in branch)
    for tag in tags_in(text, label_before(doc, start) * (start - 1 in area.distance), words_after(doc, end)):
        if not tag.money.sign and not (
            _is_short_figure(text) and (tag.is_named or _is_price_element(area, node))
        ):
            continue
        role = tag.role
        if is_struck:
            role = "other" if role == "other" else "old"
        elif is_choice:
            role = "other"
        elif role == "plain" or (role == "regular" and marked in ("old", "other")):
            role = marked
        yield tag._replace(role=role, is_named=is_marked or tag.is_named, text=start, node=node)


def _is_price_element(area: Area, at: int) -> bool:
    node = area.doc.nodes[at]
    return node.end - node.start <= 2 and names_price(names_of(node)[-1:])
