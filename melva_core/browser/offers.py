"""Finds where a listing offers more of itself to a script: a "load more" control, or endless scrolling."""

import re

from melva_core.document.document import Document
from melva_core.document.text_index import Node, TextIndex
from melva_core.pagination import labels
from melva_core.pagination.labels import BUY_NAME, LONGEST_LABEL, Says, says
from melva_core.pagination.next_page import is_about_one_thing, next_page
from melva_core.pagination.runs import MAIN_SHARE, RecordRun, run_before, runs

_MORE_NAME = re.compile(
    r"\b(?:load|show|view|see) ?more\b|\bmore (?:results|items|products|posts|btn|button)\b"
)
_ONWARD = Says.MORE | Says.OLDER | Says.NEXT
_SENTINEL_NAME = re.compile(r"infinite|endless|sentinel|(?:scroll|load-?more)[-_]?(?:trigger|load|anchor)")
_OTHER_NAME = re.compile(
    r"filter|facet|comment|review|carousel|slider|swiper|marquee|related|dropdown|\bmenu\b"
)
# A short script that does all three is there to lengthen the page.
_SCROLLING = (
    re.compile("IntersectionObserver|scrollHeight|scrollY|scrollTop|pageYOffset"),
    re.compile(r"fetch\(|XMLHttpRequest|\$\.(?:ajax|get|post)"),
    re.compile(r"insertAdjacent|\.append|innerHTML\s*\+=|insertRow|\.before\(|insertBefore"),
)
_LONGEST_SCRIPT = 4000


def offers_more(document: Document) -> bool:
    """Whether only a browser can get the rest of this listing. False if a link leads to its next page."""
    doc = document.text_index
    is_offered = more_control(doc) is not None or has_sentinel(doc) or _scrolls_by_script(document)
    return is_offered and next_page(document) is None


def more_control(doc: TextIndex) -> int | None:
    """The control that adds records to the list before it. Of several, that of the largest list."""
    found = []
    for at in _pressable(doc):
        least_share = _least_share(doc, at)
        if least_share is None or not (run := run_before(doc, at)) or run.share < least_share:
            continue
        if _is_safe(doc, at) and not _is_aside(doc, at, run):
            found.append((run.share, at))
    return max(found)[1] if found else None  # Of two, the later lies within the other.


def has_sentinel(doc: TextIndex) -> bool:
    """Whether the main list, or an element at its end, is marked as loading more once it is seen."""
    for run in runs(doc) if _may_have_sentinel(doc) else ():
        if run.share < MAIN_SHARE:
            break
        last = run.members[-1]
        around = [doc.nodes[each] for each in doc.ancestors(last)[:3]]
        after = (node for node in doc.nodes[last : last + 200] if run.end <= node.start <= run.end + 2)
        if any(map(_is_sentinel, (*around, *after))) and not is_about_one_thing(doc):
            return True
    return False


def _may_have_sentinel(doc: TextIndex) -> bool:
    """Several times quicker than finding the page's runs."""
    stated = [node.attributes for node in doc.nodes if node.attributes]
    names = set().union(*stated, *({each.get(key, "") for each in stated} for key in ("class", "id")))
    said = " ".join(names).lower()
    return "hx-trigger" in names or _SENTINEL_NAME.search(said) is not None


def _is_sentinel(node: Node) -> bool:
    stated = node.attributes
    if re.search("revealed|intersect", stated.get("hx-trigger", "")):
        return True
    names = " ".join([stated.get("class", ""), stated.get("id", ""), *stated])
    return node.tag not in ("body", "html", "script") and bool(_SENTINEL_NAME.search(names.lower()))


def _scrolls_by_script(document: Document) -> bool:
    codes = (script.text or "" for script in document.root.iter("script"))
    if not any(len(code) <= _LONGEST_SCRIPT and all(s.search(code) for s in _SCROLLING) for code in codes):
        return False
    doc = document.text_index
    return any(run.share >= MAIN_SHARE for run in runs(doc)) and not is_about_one_thing(doc)


def _pressable(doc: TextIndex) -> set[int]:
    """The shown elements with a few texts for which `_is_pressable` holds."""
    return {*labels.controls(doc)}.union(
        at
        for at, node in enumerate(doc.nodes)
        if node.attributes and _is_taken_over(node) and labels.is_short_and_shown(node)
    )


def _is_pressable(node: Node) -> bool:
    """A control, a link that a script takes over, or a plain element that is named for more."""
    return labels.is_control(node) or _is_taken_over(node)


def _is_taken_over(node: Node) -> bool:
    stated = node.attributes
    if node.tag == "a":
        return labels.has_handler(node) or "data-action" in stated or "data-url" in stated
    return node.end > node.start and "more" in (stated.get("class", "") + stated.get("id", "")).lower()


def _least_share(doc: TextIndex, control: int) -> float | None:
    """How much of the page its list must be, for what the control says. None if it offers no more."""
    said = [says(label) for label in labels.labels(doc, control) if len(label) <= LONGEST_LABEL]
    names = labels.names([doc.nodes[control], *labels.wrappers(doc, control)])
    onward = [each for each in said if each & _ONWARD]
    if not onward and "more" not in names:
        return None
    if any(each & (Says.BUYS | Says.EXPANDS) for each in said) or BUY_NAME.search(names):
        return None
    if any(Says.LOAD in each for each in onward) or re.search("load ?more", names):
        return 0.2
    is_plain = any(
        (Says.MORE in each and Says.UNKNOWN not in each) or each & (Says.SHOW | Says.RECORDS)
        for each in onward
    )
    # "More mugs" could as well be "More about us", but for the list that it ends.
    is_likely = is_plain or _MORE_NAME.search(names) or any(Says.MORE in each for each in onward)
    if not is_likely or is_about_one_thing(doc):
        return None
    return 0.3 if is_plain else MAIN_SHARE


def _is_safe(doc: TextIndex, control: int) -> bool:
    """Whether pressing it neither submits a form, follows a link nor opens a panel."""
    node = doc.nodes[control]
    around = [doc.nodes[each] for each in doc.ancestors(control)]
    is_in_form = "form" in node.attributes or any(each.tag == "form" for each in around)
    for each in (*around, *labels.parts(doc, control)):
        if each.tag == "a" and not _is_pressable(each):
            return False
        if each.tag in ("button", "input") and is_in_form and each.attributes.get("type") != "button":
            return False
    opens = node.attributes.get("aria-haspopup", "false") != "false" or "aria-expanded" in node.attributes
    return not opens and not any(
        labels.is_disabled(doc, control + n) for n in range(len(labels.parts(doc, control)))
    )


def _is_aside(doc: TextIndex, control: int, run: RecordRun) -> bool:
    """Whether it lengthens something other than the listing: filters, comments, or one card."""
    if doc.tags(control) & {"aside", "header"} or _OTHER_NAME.search(labels.names_around(doc, control, 1)):
        return True
    if _OTHER_NAME.search(labels.names_around(doc, run.members[0], 1)) and run.share < MAIN_SHARE:
        return True
    around = set(doc.ancestors(control)[1:]) & set(doc.ancestors(run.members[0])[1:])
    return any(not around.isdisjoint(other.members) for other in runs(doc) if other.share >= 2 * run.share)
