"""Finds what is left on a page of the rows that it no longer gives."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from melva_core.analysis.regions import in_boilerplate
from melva_core.browser.offers import more_control
from melva_core.document.page import Page
from melva_core.document.text_index import Node, TextIndex
from melva_core.pagination import labels
from melva_core.pagination.counts import page_size
from melva_core.pagination.runs import run_before
from melva_core.pipeline.guards.outline import PageOutline, words_of
from melva_core.store.pages import StoredRow


class Remains(NamedTuple):
    """The lost rows that still stand in the markup. Those that have gone to another section do not count."""

    hidden: int = 0
    among_read: int = 0  # Shown, within the list that was read.
    alone: int = 0  # Shown, on a page of which nothing was read.
    control: str | None = None  # The label of one that was used to load them, and still stands.
    lacks_pager: bool = False  # Its pager used to be turned. Now it has none, although its page is full.


def remains_of(
    old: Page, new: Page, outlines: tuple[PageOutline, PageOutline], rows: Sequence[StoredRow], read: Set[str]
) -> Remains:
    """`rows` are the stored ones, and `read` has the texts of the new page's rows, in lower case."""
    shown = {line.text for line in outlines[0].lines}
    marks = [[text for text in _texts(row) if text in shown] for row in rows]
    uses = Counter(text for row in marks for text in set(row))
    lost = {}
    for row in marks:
        own = [text for text in row if uses[text] == 1]
        name = next((text for text in own if any(map(str.isalpha, text))), own[0] if own else None)
        if name and name not in read:
            lost[name] = row
    if not lost:
        return Remains()
    try:
        standing = {name: row for name, row in lost.items() if words_of(name) <= outlines[1].words}
        remains = (
            _standing(old.document.text_index, new.document.text_index, standing, read) if standing else None
        )
        remains = remains or Remains()
        if not old.snapshot:
            return remains
        size, is_turned = (page_size(each.document.text_index) for each in (old, new))
        is_full = bool(size) and len(rows) - len(lost) >= size - 1  # One of them may be its header.
        return remains._replace(control=_unused_control(old, new), lacks_pager=is_full and not is_turned)
    finally:
        old.release()
        new.release()


def _texts(row: StoredRow) -> Iterator[str]:
    return (text.casefold() for text in (row.label, *row.texts) if text)


def _standing(old: TextIndex, new: TextIndex, lost: dict[str, list[str]], read: Set[str]) -> Remains:
    before, now = _places(old), _places(new)
    once = [now[text][0] for text in read if len(now.get(text, ())) == 1]
    holder = new.nodes[new.around(new.text_nodes[min(once)].node, max(once))] if once else None
    spaced = f" {' '.join(read)} "  # A new design may join a name with other texts.
    found: Counter[str] = Counter()
    for name, row in lost.items():
        places = now.get(name, [])
        # With fewer places than before, it is left only where it stood besides, as among the best sellers.
        if not places or len(places) < len(before.get(name, ())) or f" {name} " in spaced:
            continue
        if 2 * sum(text in now for text in row) < len(row):
            continue
        visible = [at for at in places if not new.text_nodes[at].hidden]
        if len(visible) < sum(not old.text_nodes[at].hidden for at in before.get(name, ())):
            found["hidden"] += 1
        elif not read:
            found["alone"] += 1
        elif holder and any(holder.start <= at < holder.end for at in visible):
            found["among_read"] += 1
    return Remains(found["hidden"], found["among_read"], found["alone"])


def _places(doc: TextIndex) -> dict[str, list[int]]:
    places = defaultdict(list)
    for at, text in enumerate(doc.text_nodes):
        if not in_boilerplate(doc, text.node):
            places[text.text.casefold()].append(at)
    return dict(places)


def _unused_control(old: Page, new: Page) -> str | None:
    """The label of a control after the list, like the one that Chromium pressed for the stored page."""
    served, loaded = replace(old, snapshot=None).document.text_index, old.document.text_index
    if (pressed := more_control(served)) is not None:
        used = served.nodes[pressed]
    elif new.snapshot and (offered := more_control(new.document.text_index)) is not None:
        used = new.document.text_index.nodes[offered]  # A script makes it.
    else:
        return None
    stayed, standing = _controls_like(loaded, used), _controls_like(new.document.text_index, used)
    # One that stays when all is loaded says nothing, as long as it is known and pressed.
    if (
        new.snapshot
        and more_control(loaded) is not None
        and more_control(new.document.text_index) is not None
    ):
        return None
    if pressed is not None:
        stayed -= {" ".join(labels.labels(served, pressed))}
    return min(standing - stayed, default=None)


def _controls_like(doc: TextIndex, used: Node) -> set[str]:
    def is_like(node: Node) -> bool:
        names = (
            (node.attributes.get(name), used.attributes.get(name)) for name in ("class", "id", "onclick")
        )
        return node.tag == "button" or (node.tag == used.tag and any(a and a == b for a, b in names))

    like = (at for at, node in enumerate(doc.nodes) if not node.hidden and is_like(node))
    return {
        " ".join(labels.labels(doc, at))
        for at in like
        if run_before(doc, at) and not labels.is_disabled(doc, at)
    }
