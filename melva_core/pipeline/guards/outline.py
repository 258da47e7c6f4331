"""What a page looks like, in terms that hold for any language: its markup and its texts."""

import re
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from melva_core.analysis.regions import in_boilerplate
from melva_core.document.json_fields import fields_of
from melva_core.document.page import Page
from melva_core.document.text_index import TextIndex

_WORD = re.compile(r"\w+")
_VARYING = re.compile(r"\S*[\d/%]\S*")  # A clock, a request id, an echoed address.
_LONGEST_TEXT = 300  # Characters. The start of a text tells it from others.
_OPENING_TEXTS = 3
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_ASIDE = frozenset({"a", "header", "aside"})


class Line(NamedTuple):
    text: str  # In lower case.
    heading: int  # Its level, or 0.
    is_own: bool  # It is no link, and stands in no menu, header or footer, which a stand-in may have too.


@dataclass(frozen=True, slots=True)
class PageOutline:
    lines: tuple[Line, ...]  # The visible texts.
    words: frozenset[str]  # Of all that can hold a value.
    skeleton: frozenset[str]  # The tags and classes that its own texts stand in.
    has_password: bool

    @property
    def body(self) -> int:
        """A hash that pages share if they differ only in what varies from one request to the next."""
        return hash(frozenset(steady(line.text) for line in self.lines) - {""})

    @property
    def opening(self) -> str:
        """A digest of its first texts. It tells one notice from another, whatever rotates below them."""
        texts = [text for line in self.lines if line.is_own and (text := steady(line.text))][:_OPENING_TEXTS]
        return sha256(repr((texts, self.has_password)).encode()).hexdigest()[:16]


def outline_of(page: Page) -> PageOutline:
    if page.is_data:
        return _outline_of_data(page)
    doc = page.document.text_index
    page.release()
    lines, skeleton = [], set()
    for text in doc.text_nodes:
        tags = doc.tags(text.node)
        if text.hidden or "head" in tags:
            continue
        heading = min((_HEADINGS[tag] for tag in tags if tag in _HEADINGS), default=0)
        is_content = not in_boilerplate(doc, text.node)
        is_own = is_content and (bool(heading) or tags.isdisjoint(_ASIDE))
        lines.append(Line(text.text.casefold(), heading, is_own))
        if is_content:
            skeleton.add(_markup_around(doc, text.node))
    texts = [*(text.text for text in doc.text_nodes), *(datum.text for datum in doc.data)]
    kinds = (doc.nodes[at].attributes.get("type", "").lower() for at in doc.by_tag.get("input", ()))
    return PageOutline(tuple(lines), words_of(" ".join(texts)), frozenset(skeleton), "password" in kinds)


def _outline_of_data(page: Page) -> PageOutline:
    """Its skeleton is what stands around JSON's records. It has one line, which only a copy of it shares."""
    if page.format == "JSON":
        data, records = page.answer.data, map(fields_of, page.answer.records)
        texts = {each for own in records for name, (text, _) in own.items() for each in (name, text) if each}
        skeleton = frozenset(data if isinstance(data, dict) else ["[]"])
    else:
        texts = {text for sheet in page.spreadsheet for row in sheet.rows for text in row}
        skeleton = frozenset()
    page.release()
    letters = re.sub(r"\d", lambda digit: "ghijklmnop"[int(digit[0])], sha256(page.body).hexdigest())
    return PageOutline((Line(letters, 0, False),), words_of(" ".join(texts)), skeleton, False)


def words_of(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.casefold()))


def steady(text: str) -> str:
    """A text without the parts that may vary from one request to the next."""
    # In writing with no spaces, such as Japanese, the whole sentence would go with a clock.
    spaced = re.sub(r"([!-~]+)", r" \1 ", text[:_LONGEST_TEXT])
    return "".join(_VARYING.sub("", spaced).split())


def _markup_around(doc: TextIndex, node: int) -> str:
    around = (doc.nodes[at] for at in doc.ancestors(node)[:3])
    return " ".join(f"{each.tag}.{each.attributes.get('class', '').partition(' ')[0]}" for each in around)
