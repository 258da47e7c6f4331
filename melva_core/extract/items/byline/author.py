"""Finds the names in a shown byline."""

import re
from collections.abc import Iterator

from melva_core.analysis.class_names import names_of
from melva_core.extract.facts import Fact
from melva_core.extract.items import vocabulary
from melva_core.extract.items.byline.place import LINE, BylineArea
from melva_core.extract.items.names import after_inner_label, after_label, by_role, is_name, shown_names
from melva_core.values.dates import find_days
from melva_core.values.locales import date_fillers, find_locale

_JOINS = (",", "、", *vocabulary.AND)
_BETWEEN = 2  # Texts between two authors, such as a role and an address.


def shown_author(place: BylineArea) -> Fact | None:
    for texts in (place.near, place.end):
        for number, at in enumerate(texts):
            following = texts[number + 1 :]
            names, last = _names_at(place, at, following, texts is place.near)
            if names := [name for name in names if not place.naming.is_site(name)]:
                further = list(_further_names(place, last, following))
                node = None if further else place.doc.text_nodes[last].node
                return Fact(tuple(dict.fromkeys(names + further)), "shown", node)
    return None


def labelled(place: BylineArea, text: str) -> str | None:
    """What follows a label such as "By", at the start of a text or after its date."""
    if (rest := after_label(text)) is not None:
        return rest
    days = find_days(text, place.language)
    return after_inner_label(text[days[0].end :]) if days else None


def _names_at(place: BylineArea, at: int, following: list[int], is_near: bool) -> tuple[list[str], int]:
    """The names that a text gives or announces, and the text that has them."""
    doc = place.doc
    text = doc.text_nodes[at].text
    if len(text) > LINE:
        return [], at
    is_linked = place.links_author(at)
    is_marked = is_linked or not vocabulary.AUTHOR_NAMES.isdisjoint(place.marks(at, 3))
    rest = labelled(place, text)
    if rest == "" and following:
        at = following[0]
        text = doc.text_nodes[at].text.lstrip(":： ")
        return shown_names(_before_date(place, text), place.links_author(at)) if len(text) <= LINE else [], at
    if rest:
        names = shown_names(_before_date(place, rest), is_marked)
        # "By Monday" and "Von Berlin" open headings and sentences too.
        is_plain = (re.search("[:：]", text) or all(map(is_name, names))) and doc.holder(at).tag not in (
            "h2",
            "h3",
        )
        return names if is_marked or is_plain else [], at
    if names := by_role(text):
        return names, at
    is_marked = is_marked or (place.is_close(at) and "address" in doc.tags(doc.text_nodes[at].node, 2))
    is_initials = re.fullmatch("[A-Z]{1,2}", text)  # In place of a portrait.
    if not is_marked or is_initials or vocabulary.PUBLISHED.search(text) or vocabulary.MODIFIED.search(text):
        return [], at
    before = doc.text_nodes[at - 1].text if at and not doc.text_nodes[at].starts_line else ""
    if vocabulary.OTHER_CREDIT.search(" ".join(before.split()[-2:])):
        return [], at
    names = shown_names(_before_date(place, text), is_linked)
    is_sure = all(map(is_name, names)) or is_linked or (is_near and "author" in place.marks(at, 1))
    return names if is_sure else [], at


def _before_date(place: BylineArea, text: str) -> str:
    """The text with a digit for its date, at which the names end. Its label and weekday go with it."""
    days = find_days(text, place.language)
    held = (text[: days[0].start] if days else text).split(" ")
    while len(held) > 2 and (not held[-1] or _leads_date(place, held[-1], bool(days))):
        held.pop()
    return " ".join(held) + " 0" * bool(days)


def _leads_date(place: BylineArea, word: str, is_dated: bool) -> bool:
    word = word.strip(",.:").lower()
    if vocabulary.PUBLISHED.search(word) or vocabulary.MODIFIED.search(word):
        return True
    return is_dated and word in date_fillers(find_locale(place.language))


def _further_names(place: BylineArea, first: int, following: list[int]) -> Iterator[str]:
    """Those that follow closely in elements like that of the first, and are joined to it or marked."""
    doc, gap = place.doc, 0
    model = doc.holder(first)
    for at in following:
        text, holder = doc.text_nodes[at].text.strip(" ,"), doc.holder(at)
        if at <= first or len(text) > LINE or text.lower() in ("", *_JOINS):
            continue
        is_linked = place.links_author(at)
        is_joined = not gap and doc.text_nodes[at - 1].text.strip().lower() in _JOINS
        is_marked = is_linked or not vocabulary.AUTHOR_NAMES.isdisjoint(names_of(holder))
        is_like = (holder.tag, names_of(holder), is_linked) == (
            model.tag,
            names_of(model),
            place.links_author(first),
        )
        names = shown_names(text) if is_like and (is_joined or is_marked) else []
        if names and all(map(is_name, names)):
            gap = 0
            yield from names
        elif (gap := gap + 1) > _BETWEEN or text.endswith((":", "：")) or after_inner_label(f" {text}") == "":
            return  # As at "Edited by".
