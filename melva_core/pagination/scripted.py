"""Finds the control that turns a pager with no addresses, where a script or a form does that."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from melva_core.document.document import Document
from melva_core.document.text_index import TextIndex
from melva_core.pagination import labels
from melva_core.pagination.labels import BUY_NAME, LONGEST_LABEL, PAGER_NAME, Says, says
from melva_core.pagination.next_page import OTHER_NAME, LinkClaim, claim_of, ends_listing
from melva_core.pagination.numbers import page_numbers, row_of

_PLACE = re.compile(r"\d\s*(?:/|[^\W\d]{1,5})\s*\d")  # "2 / 9", "Page 2 of 9", "11-20 of 90".
_GAPS = ("...", "…")
_NEAR = 5  # Text nodes.
_MOST_TEXTS = 3  # Of one control.


class Turn(NamedTuple):
    """What to do for the next page. Elements are positions in the text index."""

    control: int
    is_plain: bool  # It stands in what is plainly a pager, and so is no wizard's "Next".
    option: int | None = None  # The one to choose, if the control is a `select`.
    confirm: int | None = None  # The button beside that.


def next_turn(document: Document, current: int = 1) -> Turn | None:
    """For the page with this number: its "Next", or else the next number of a bar or a `select`."""
    return next(turns(document, current), None)


def turns(document: Document, current: int) -> Iterator[Turn]:
    """The same for all its pagers, the surest first."""
    yield from _onward(document)
    yield from numbered_turns(document, current)


def numbered_turns(document: Document, current: int) -> Iterator[Turn]:
    yield from _numbered(document.text_index, current)
    yield from _chosen(document)


def is_pager(doc: TextIndex, node: int) -> bool:
    """Whether an element among records, such as a table's last row, is only a bar of page numbers."""
    own = doc.nodes[node]
    texts = [each.text for each in doc.text_nodes[own.start : own.end] if not each.hidden]
    numbers = [found for text in texts if (found := page_numbers(text))]
    is_wordless = all(Says.UNKNOWN not in says(text) for text in texts)
    is_counting = len(numbers) > 1 and all(one[1] + 1 == other[0] for one, other in pairwise(numbers))
    says_more = not numbers and any(says(text) & (Says.NEXT | Says.PREVIOUS) for text in texts)
    return (
        is_wordless
        and (is_counting or says_more)
        and any(map(labels.is_control, doc.nodes[node : own.after]))
    )


def _onward(document: Document) -> Iterator[Turn]:
    doc = document.text_index
    claims = {at: claim for at in _controls(doc) if (claim := claim_of(document, at)) and _may_turn(doc, at)}
    for at in sorted(claims, key=lambda at: -claims[at]):
        if _is_in_pager(doc, at) and not any(Says.MORE in says(each) for each in labels.labels(doc, at)):
            # "»" is the last page as often as the next, unless it is the only arrow.
            if claims[at] > LinkClaim.HINT or not any(numbered_turns(document, 1)):
                yield Turn(at, is_plain=True)
        elif claims[at] >= LinkClaim.ARROW and ends_listing(doc, at):
            yield Turn(at, is_plain=claims[at] is LinkClaim.NEXT_PAGE)


def _numbered(doc: TextIndex, current: int) -> Iterator[Turn]:
    shown = [at for at, text in enumerate(doc.text_nodes) if not text.hidden and len(text.text) < 12]
    for before, at in pairwise(each for each in shown if doc.text_nodes[each].text not in "|·-[]"):
        if doc.text_nodes[before].text.strip("[]|· ") != str(current) or at - before > _NEAR:
            continue
        text = doc.text_nodes[at]
        if text.text.strip("[] ") not in (str(current + 1), *_GAPS):
            continue
        if row_of(doc, doc.text_nodes[before].node) != row_of(doc, text.node):  # Ids count up too.
            continue
        is_named = _is_named_as_pager(doc, text.node)
        around = doc.ancestors(text.node, 4)
        control = next((each for each in around if labels.is_control(doc.nodes[each])), None)
        if control is None and is_named and "a" not in doc.tags(text.node, 4):
            control = text.node  # Its script listens further up.
        if control is not None and _may_turn(doc, control) and (is_named or ends_listing(doc, control)):
            yield Turn(control, is_named or any(is_pager(doc, each) for each in around))


def _chosen(document: Document) -> Iterator[Turn]:
    doc = document.text_index
    for at, select in zip(doc.by_tag.get("select", ()), document.root.iter("select"), strict=False):
        options = list(select.iter("option"))
        numbers = [page_numbers("".join(each.itertext()).strip()) for each in options[:3]]
        if len(numbers) < 2 or not all(a and b and a[1] + 1 == b[0] for a, b in pairwise(numbers)):
            continue
        chosen = next((n for n, each in enumerate(options) if each.get("selected") is not None), 0)
        # A quantity is chosen from such numbers too.
        is_of_pages = _is_named_as_pager(doc, at) or any(Says.PAGE in says(each) for each in _near(doc, at))
        if is_of_pages and chosen + 1 < len(options) and _may_turn(doc, at):
            node = doc.nodes[at]
            beside = (n for n in range(node.after, node.after + 2) if n < doc.nodes[node.parent].after)
            confirm = (n for n in beside if doc.nodes[n].tag != "a" and labels.is_control(doc.nodes[n]))
            yield Turn(at, True, chosen + 1, next((n for n in confirm if _only_confirms(doc, n)), None))


def _controls(doc: TextIndex) -> Iterator[int]:
    for at in labels.controls(doc):
        count = doc.nodes[at].end - doc.nodes[at].start
        said = [each for each in labels.labels(doc, at) if len(each) <= LONGEST_LABEL] if count else ()
        if not count or (
            count <= _MOST_TEXTS and any(labels.may_lead_on(each) or "_" in each for each in said)
        ):
            yield at


def _may_turn(doc: TextIndex, control: int) -> bool:
    around = labels.names_around(doc, control, 3)
    is_other = OTHER_NAME.search(around) or BUY_NAME.search(around) or "wizard" in around
    buys = any(Says.BUYS in says(each) for each in labels.labels(doc, control))
    return not (is_other or buys or doc.nodes[control].hidden or labels.is_disabled(doc, control))


def _only_confirms(doc: TextIndex, control: int) -> bool:
    harmless = Says.FILLERS | Says.PAGE | Says.SHOW
    return all(each.lower() == "ok" or says(each) in harmless for each in labels.labels(doc, control))


def _is_in_pager(doc: TextIndex, control: int) -> bool:
    near = _near(doc, control)
    numbers = [int(each) for each in near if each.isdecimal() and len(each) < 7]
    return (
        _is_named_as_pager(doc, control)
        or any(one + 1 == other for one, other in pairwise(numbers))
        or any(_PLACE.search(each) and not says(each) & (Says.THINGS | Says.UNKNOWN) for each in near)
    )


def _is_named_as_pager(doc: TextIndex, node: int) -> bool:
    """By the names around it, by a custom element, or by what its script is told."""
    around = [doc.nodes[each] for each in doc.ancestors(node, 5)]
    told = [each.attributes.get(name, "") for each in around[:2] for name in ("href", "onclick", "name")]
    names = " ".join([*(f"{each.tag} {each.attributes.get('aria-label', '')}" for each in around), *told])
    named = f"{labels.names_around(doc, node, 4)} {names.lower()}"
    return bool(PAGER_NAME.search(named)) or "page" in " ".join(told).lower()


def _near(doc: TextIndex, control: int) -> list[str]:
    """The short texts of the line in which it stands."""
    own = doc.nodes[control]
    line = doc.nodes[doc.ancestors(control, 3)[-1]]
    span = range(max(own.start - _NEAR, line.start), min(own.end + _NEAR, line.end))
    texts = (
        doc.text_nodes[at] for at in span if row_of(doc, doc.text_nodes[at].node) == row_of(doc, control)
    )
    return [each.text for each in texts if not each.hidden and len(each.text) <= LONGEST_LABEL]
