"""Finds the author and the date that a page shows with its heading."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from melva_core.extract.items import vocabulary
from melva_core.extract.items.days import find_days, stated_date
from melva_core.extract.items.model import Fact
from melva_core.extract.items.names import after_label, is_name, shown_names
from melva_core.extract.items.naming import Naming
from melva_core.extract.items.products.area import names_of
from melva_core.extract.items.products.heading import text_of
from melva_core.extract.lists.groups.regions import REGION_OF_ROLE, Region, region_named

_BEFORE, _AFTER, _AT_END = 8, 50, 15  # Shown texts around the heading, and after the running text.
_CLOSE = 10  # Shown texts between the heading and a date that nothing else vouches for.
_FARTHEST = 600  # Shown texts that are searched for running text.
_LINE = 120  # Characters. A longer text is running text.
_PARAGRAPH = 90  # In bytes, since scripts that take several for a character also need fewer characters.
_LEAD = 900  # Bytes of running text, after which no byline is awaited.
_LEAST_PROSE = 300  # Bytes.
_BESIDE_DATE = 25  # Letters, in a text that nothing marks as a date.
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_JOINS = (",", "、", *vocabulary.AND)
_AUTHOR_PAGE = re.compile(rf"/(?:{vocabulary.AUTHOR_FOLDERS.replace(' ', '|')})/[^/]")
_DAY_IN_ADDRESS = re.compile(r"(?<!\d)((?:19|20)\d\d)[/-]?(\d\d)[/-]?(\d\d)(?!\d)")


class _Dated(NamedTuple):
    value: str | None  # None if it can be read two ways.
    text: int
    node: int
    is_published: bool  # Its label or its markup says so.


class Byline:
    """Texts are referred to by their positions in the text index."""

    def __init__(self, naming: Naming, heading: int) -> None:
        self._naming = naming
        self._doc = naming.doc
        self._heading = self._doc.nodes[heading]
        self._around_heading = self._doc.ancestors(heading)
        self._is_apart = dict.fromkeys(self._around_heading, False)

    @property
    def has_prose(self) -> bool:
        """Whether running text follows the heading."""
        return sum(self._prose.values()) >= _LEAST_PROSE

    def author(self) -> Fact | None:
        for texts in (self._near, self._end):
            for place, at in enumerate(texts):
                names, node = self._names_at(at, texts[place + 1 : place + 3], texts is self._near)
                if not (names := [name for name in names if not self._naming.is_site(name)]):
                    continue
                count = len(names)
                names += self._further_names(node, texts[place + 1 :])
                return Fact(tuple(dict.fromkeys(names)), "shown", node if len(names) == count else None)
        return None

    def date(self) -> Fact | None:
        """The one that is said to be that of publishing, or else the only one in the first place that has any."""
        near = list(self._dates(self._near, is_near=True))
        dates = near or list(self._dates(self._end, is_near=False))
        if not dates:
            return None
        first = next((each for each in dates if each.is_published), None)
        if first is None:
            first = min(dates, key=lambda each: self._distance(each.text))
            beside = (each for each in dates if abs(each.text - first.text) <= 4)
            if len({each.value and each.value[:10] for each in beside}) > 1:
                return None
        return Fact(first.value, "shown", first.node) if first.value else None

    def _distance(self, at: int) -> int:
        return max(self._heading.start - at, at - self._heading.end + 1)

    def _is_close(self, at: int) -> bool:
        return at < self._heading.start or at in self._after[:_CLOSE]

    @cached_property
    def _after(self) -> list[int]:
        texts = self._doc.text_nodes
        shown = (at for at in range(self._heading.end, len(texts)) if not texts[at].hidden)
        return [at for at in islice(shown, _FARTHEST) if not self._stands_apart(texts[at].node)]

    @cached_property
    def _prose(self) -> dict[int, int]:
        """The size of each running text."""
        doc = self._doc
        sizes = {at: len(doc.text_nodes[at].text.encode(errors="replace")) for at in self._after}
        return {at: size for at, size in sizes.items() if size >= _PARAGRAPH and doc.holder(at).tag != "a"}

    @cached_property
    def _body(self) -> range:
        """The texts of the least element that holds the heading and most of the running text."""
        for at in self._around_heading:
            node = self._doc.nodes[at]
            held = sum(size for text, size in self._prose.items() if text < node.end)
            if 2 * held > sum(self._prose.values()) or node.tag == "article":
                break
        return range(node.start, node.end)

    @cached_property
    def _near(self) -> list[int]:
        """The texts from the heading into the running text, and then those just before the heading."""
        texts, after, read = self._doc.text_nodes, [], 0
        for at in self._after[:_AFTER]:
            if (read := read + self._prose.get(at, 0)) > _LEAD:
                break
            after.append(at)
        # What stands at the top of the whole page is the site's, such as today's date.
        holders = (self._doc.nodes[at] for at in self._around_heading)
        start = min(
            (n.start for n in holders if n.start >= self._body.start and n.tag not in ("body", "html")),
            default=self._heading.start,
        )
        shown = (at for at in range(self._heading.start - 1, start - 1, -1) if not texts[at].hidden)
        before = [at for at in islice(shown, _BEFORE) if not self._stands_apart(texts[at].node)]
        return [*after, *reversed(before)]

    @cached_property
    def _end(self) -> list[int]:
        """The texts that follow the running text, up to the heading of what comes next."""
        last = max((at for at in self._prose if at in self._body), default=self._body.stop)
        texts = [at for at in self._after if last < at < self._body.stop][:_AT_END]
        return list(
            takewhile(
                lambda at: (
                    self._doc.tags(self._doc.text_nodes[at].node, 3).isdisjoint(_HEADINGS)
                    or vocabulary.AUTHOR_NAMES & self._marks(at, 3)
                ),
                texts,
            )
        )

    def _stands_apart(self, at: int) -> bool:
        """Whether an element is in a comment, a caption, a menu or the teaser of another page."""
        nodes, pending = self._doc.nodes, []
        while at not in self._is_apart:
            pending.append(at)
            at = nodes[at].parent
        is_apart = self._is_apart[at]
        for each in reversed(pending):
            is_apart = self._is_apart[each] = is_apart or self._is_other(each)
        return is_apart

    def _is_other(self, at: int) -> bool:
        node = self._doc.nodes[at]
        get, size = node.attributes.get, node.end - node.start
        if node.tag in ("figcaption", "blockquote", "nav", "select", "dialog", "head"):
            return True
        if node.attributes and not vocabulary.CREDIT_NAMES.isdisjoint(names_of(node)) and size <= _AT_END:
            return True
        region = max(
            region_named(f"{get('id', '')} {get('class', '')}"),
            REGION_OF_ROLE.get(get("role", ""), Region.CONTENT),
        )
        is_frame = node.tag in ("header", "footer") and self._doc.tags(at).isdisjoint(("article", "main"))
        if region in (Region.SIDE, Region.MENU) or (not region and (is_frame or node.tag == "aside")):
            # Layouts put the byline into a margin, and name the column of the text after their side bar.
            is_column = (
                region is Region.SIDE and node.tag != "aside" and self._running(node.start, node.end) > _LEAD
            )
            return not (is_column or self._is_margin(at))
        return bool(region) or (node.tag in ("li", "article", "a") and self._is_teaser(at))

    def _is_margin(self, at: int) -> bool:
        """Whether it stands between the heading and the bulk of the text, and opens like a byline."""
        doc, node, start = self._doc, self._doc.nodes[at], self._heading.end
        if not 0 <= node.start - start <= 2 * _CLOSE:
            return False
        if self._running(start, node.start) >= self._running(node.end, node.end + _AFTER):
            return False
        opening = range(node.start, min(node.end, node.start + 4))
        if any(doc.holder(each).tag in _HEADINGS for each in opening) or self._is_teaser(at):
            return False
        marks = vocabulary.AUTHOR_NAMES | vocabulary.DATE_NAMES
        return any(doc.holder(each).tag == "time" or marks & self._marks(each, 3) for each in opening)

    def _running(self, start: int, end: int) -> int:
        """The characters of running text in a range."""
        doc = self._doc
        texts = doc.text_nodes[start:end]
        return sum(
            len(each.text) for each in texts if len(each.text) > _LINE and doc.nodes[each.node].tag != "a"
        )

    def _is_teaser(self, at: int) -> bool:
        """Whether it is short and links a headline."""
        doc, node = self._doc, self._doc.nodes[at]
        return node.end - node.start <= _AT_END and any(
            len(text.text.encode(errors="replace")) > 28
            and "a" in doc.tags(text.node, 3)
            and not is_name(text.text)
            and not find_days(text.text, self._naming.document.language)
            for text in doc.text_nodes[node.start : node.end]
        )

    def _branch(self, at: int, levels: int) -> list[int]:
        """The nearest elements around a text that do not hold the heading."""
        above = self._doc.ancestors(self._doc.text_nodes[at].node)[:levels]
        return [each for each in above if each not in self._around_heading]

    def _marks(self, at: int, levels: int) -> set[str]:
        return {word for each in self._branch(at, levels) for word in names_of(self._doc.nodes[each])}

    def _links_author(self, at: int) -> bool:
        links = (self._doc.nodes[each].attributes for each in self._branch(at, 3))
        return any(
            "author" in link.get("rel", "") or _AUTHOR_PAGE.search(link.get("href", "")) for link in links
        )

    def _names_at(self, at: int, following: list[int], is_near: bool) -> tuple[list[str], int]:
        """The names that a text gives or announces, and the element that shows them."""
        texts = self._doc.text_nodes
        text = texts[at]
        if len(text.text) > _LINE:
            return [], text.node
        is_marked = self._links_author(at) or not vocabulary.AUTHOR_NAMES.isdisjoint(self._marks(at, 3))
        is_marked = is_marked or (
            is_near and "address" in self._doc.tags(text.node, 2) and self._is_close(at)
        )
        rest = self._after_label(text.text)
        if rest == "" and following:
            text = texts[following[0]]
            return shown_names(text.text.lstrip(":： ")) if len(text.text) <= _LINE else [], text.node
        if rest:
            names = shown_names(self._before_date(rest))
            # "By Monday" and "Von Berlin" open headings and sentences too.
            is_sure = is_marked or re.search("[:：]", text.text) or all(map(is_name, names))
            is_heading = self._doc.nodes[text.node].tag in ("h2", "h3")
            return names if is_sure and (is_marked or not is_heading) else [], text.node
        if (
            is_marked
            and not vocabulary.PUBLISHED.search(text.text)
            and not vocabulary.MODIFIED.search(text.text)
        ):
            names = shown_names(self._before_date(text.text))
            if re.fullmatch("[A-Z]{1,2}", text.text):  # Initials in place of a portrait.
                return [], text.node
            if (
                all(map(is_name, names))
                or self._links_author(at)
                or (is_near and "author" in self._marks(at, 1))
            ):
                return names, text.node
        return [], text.node

    def _after_label(self, text: str) -> str | None:
        """A label may also follow a date, as in "Posted on 3 May 2031 by"."""
        if (rest := after_label(text)) is not None:
            return rest
        days = find_days(text, self._naming.document.language)
        return after_label(re.sub(r"^[\s\d:,.]+", "", text[days[0].end :])) if days else None

    def _before_date(self, text: str) -> str:
        days = find_days(text, self._naming.document.language)
        return f"{text[: days[0].start]}0" if days else text

    def _further_names(self, node: int, following: list[int]) -> Iterator[str]:
        """Those that follow closely in elements like that of the first, and are joined to it or marked."""
        doc, first, gap = self._doc, self._doc.nodes[node], 0
        for at in following:
            text, holder = doc.text_nodes[at].text.strip(" ,"), doc.holder(at)
            if at < first.end or len(text) > _LINE:
                continue
            is_joined = not gap and doc.text_nodes[at - 1].text.strip().lower() in _JOINS
            is_marked = self._links_author(at) or not vocabulary.AUTHOR_NAMES.isdisjoint(names_of(holder))
            is_like = holder.tag == first.tag and names_of(holder) == names_of(first)
            is_like = is_like and (self._links_author(at) or not self._links_author(first.start))
            names = shown_names(text) if is_like and (is_joined or is_marked) else []
            if names and all(map(is_name, names)):
                gap = 0
                yield from names
            elif text.lower() not in ("", *_JOINS) and (
                (gap := gap + 1) > 2 or after_label(text) is not None or text.lower().endswith((" by", ":"))
            ):
                return

    def _dates(self, texts: list[int], is_near: bool) -> Iterator[_Dated]:
        doc, language = self._doc, self._naming.document.language
        for at in texts:
            text = doc.text_nodes[at]
            if (
                len(text.text) > _LINE
                or not any(map(str.isdigit, text.text))
                and doc.holder(at).tag != "time"
            ):
                continue
            time = next((each for each in self._branch(at, 3) if doc.nodes[each].tag == "time"), None)
            stated = (
                None
                if time is None
                else stated_date(doc.nodes[time].attributes.get("datetime", ""), language)
            )
            if time is not None and stated and len(stated) >= len("2031-05-03"):
                before = self._label_before(doc.nodes[time].start)
                if self._is_dateline(at, before, "", is_near, is_marked=True):
                    yield from self._dated(stated, at, time, f"{before} {text_of(doc, time)}")
                continue
            days, start = find_days(text.text, language), 0
            for day in days:
                label = text.text[start : day.start] if day.start else self._label_before(at)
                start = day.end
                if day is days[-1] and len(suffix := text.text[day.end :].strip(" :0123456789日일")) <= 3:
                    label += suffix  # As in Japanese and Korean.
                if self._is_dateline(at, label, text.text[: day.start] + text.text[day.end :], is_near):
                    yield from self._dated(self._reading(day.readings), at, text.node, label)

    def _label_before(self, at: int) -> str:
        """The end of the text before, if that is short."""
        text = self._doc.text_nodes[at - 1].text if at != self._heading.end else ""
        return re.split(r"\d", text)[-1] if len(text) <= _LINE else ""

    def _is_dateline(self, at: int, label: str, rest: str, is_near: bool, is_marked: bool = False) -> bool:
        """Whether a date stands for the page, and is not one that a sentence or a table of facts speaks of."""
        doc, label = self._doc, label.strip()
        if not doc.text_nodes[at].starts_line and at - 1 in self._prose:
            return False
        is_generic = (word := vocabulary.DATE.search(label)) and len(word[0]) >= len(label.strip(" :：|"))
        if len(label) <= 2 * _BESIDE_DATE and (vocabulary.PUBLISHED.search(label) or is_generic):
            return bool(not is_generic or self._is_close(at))
        is_cell = any(doc.nodes[each].tag in ("td", "dd") for each in self._branch(at, 4))
        if label.endswith((":", "：")) or (is_cell and label):  # As in "Deadline:".
            return False
        marks = self._marks(at, 2)
        if not vocabulary.PUBLISHED_NAMES.isdisjoint(marks) or self._is_by_author(at):
            return True
        is_short = sum(map(str.isalpha, rest)) <= _BESIDE_DATE
        if is_marked or not vocabulary.DATE_NAMES.isdisjoint(marks):
            return not is_near or at < self._heading.start or at in self._after[: 2 * _CLOSE]
        is_sentence = len(rest.split()) > 2 and rest.endswith((".", "。"))
        return is_near and is_short and not is_sentence and self._is_close(at)

    def _is_by_author(self, at: int) -> bool:
        """Whether it stands with a label such as "By", or by a link to an author."""
        texts = self._doc.text_nodes
        return any(
            self._links_author(each) or self._after_label(texts[each].text[:_LINE]) is not None
            for each in range(max(at - 2, 0), min(at + 2, len(texts)))
            if each not in self._prose
        )

    def _dated(self, value: str | None, at: int, node: int, label: str) -> Iterator[_Dated]:
        marks = self._marks(at, 2)
        is_named = not vocabulary.PUBLISHED_NAMES.isdisjoint(marks)
        if not vocabulary.MODIFIED.search(label) and (
            is_named or vocabulary.MODIFIED_NAMES.isdisjoint(marks)
        ):
            yield _Dated(value, at, node, is_named or bool(vocabulary.PUBLISHED.search(label)))

    def _reading(self, readings: tuple[str, ...]) -> str | None:
        """The only one, or the one that the page's address has."""
        if len(readings) == 1:
            return readings[0]
        in_address = {"-".join(day) for day in _DAY_IN_ADDRESS.findall(self._doc.url)}
        return next((each for each in readings if each in in_address), None)
