"""Where a page of a listing leads: to its next page, and to the pages of its records."""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import Literal, NamedTuple

from melva_core.document.text_index import TextIndex
from melva_core.extract.lists.stages import FoundList
from melva_core.extract.lists.templates import ListTemplate
from melva_core.extract.records import Row
from melva_core.extract.tables.grid import NO_CELL, Grid, GridCell
from melva_core.pagination.counts import Count, Plainness, page_size, shortfall, stated_counts

Control = Literal["load more", "scripted pager", "missing pager"]
VERSION = 3  # Raise it when a page's leads could change, so that stored pages are read again.
DIGEST_BYTES = 8
_QUERY = re.compile(r"(?<=[^\s?])\?[^\s=]+=\S*$")
_DIGIT = re.compile(r"\d")
_LINK = re.compile(r"(?:https?:)?/\S+")


class Listed(NamedTuple):
    """A record of a page's main list or table, as two digests."""

    content: bytes  # Of all that it says, but for the queries of its links, which may hold its place.
    name: bytes  # Of its words and link, which stay when its price changes.


def unpacked(listed: bytes) -> list[Listed]:
    digests = [listed[at : at + DIGEST_BYTES] for at in range(0, len(listed), DIGEST_BYTES)]
    return list(map(Listed, digests[::2], digests[1::2]))


class Leads(NamedTuple):
    """A page's next-page and item links, and its records, stored so that it need not be parsed again."""

    next_page: str | None = None
    control: Control | None = None  # What leads on instead, and was not used.
    is_listing: bool = False  # It has a main list or a data table.
    records: bytes = b""  # A digest of each record, end to end. Of its text, if it is no listing.
    items: Sequence[str] = ()  # The link of each record.
    canonical: str | None = None  # The address that the page gives as its own.
    listed: bytes = b""  # Each `Listed`, end to end.
    table_index: int | None = None  # Of the table that has those records, if no list does.
    counts: Sequence[Count] = ()  # What may state the length of its listing.
    item_names: Sequence[str] = ()  # For each of `items`, a digest of its record's first words.
    is_data: bool = False  # It is JSON, CSV or Excel, and so must its next page be.
    is_guess: bool = False  # Only its address suggests that it has a next page.
    template: ListTemplate | None = None  # Of its main list. It is not stored.

    def listed_records(self) -> list[Listed]:
        return unpacked(self.listed)

    def digests(self) -> set[bytes]:
        return {self.records[at : at + DIGEST_BYTES] for at in range(0, len(self.records), DIGEST_BYTES)}


def listing_leads(
    doc: TextIndex, main: FoundList | None, grids: Sequence[Grid], *, with_counts: bool = True
) -> Leads:
    """A record is known by all that it says, as two records may well share a link."""
    cards = main.records.rows if main else ()
    records = [sorted(value.text for value in row.values if value.text) for row in cards]
    records += ([grid.texts[cell] for cell in row] for grid in grids for row in grid.rows)
    links = {row.key: _title(row) for row in cards if row.key}
    table = max(grids, key=lambda grid: len(grid.rows), default=None)
    if table and (not links or len(table.rows) > len(cards)):
        links = _row_links(table) or links
    body = _record_texts(table) if table else []
    is_table = len(body) > len(cards) or bool(table and table.missing_rows is not None)
    listed = body if is_table else [[value.text for value in row.values if value.text] for row in cards]
    size = page_size(doc) or len(listed)
    counts = stated_counts(doc, size, _record_nodes(doc, main, grids)) if with_counts else ()
    if (short := shortfall(doc, len(listed))) and short.total:
        counts = (Count(short.total, Plainness.PLAIN, "its data"), *counts)
    return Leads(
        control="missing pager" if short else None,
        is_listing=True,
        records=b"".join(map(_digest, records)),
        items=tuple(links),
        item_names=tuple(_digest([name]).hex() if name else "" for name in links.values()),
        listed=_listed(listed),
        table_index=table.index if table and is_table else None,
        counts=(*_row_count(table if is_table else None, len(listed)), *counts),
    )


def text_leads(doc: TextIndex) -> Leads:
    """Of a page with no records, such as part of an article."""
    return Leads(records=_digest(node.text for node in doc.text_nodes))


def _row_count(table: Grid | None, found: int) -> list[Count]:
    """What its `aria-rowcount` says of its records."""
    if table is None or table.missing_rows is None:
        return []
    return [Count(found + table.missing_rows, Plainness.PLAIN, "aria-rowcount")]


def _listed(records: Sequence[Sequence[str]]) -> bytes:
    bare = [[_QUERY.sub("", text) if "?" in text else text for text in record] for record in records]
    if len(set(map(tuple, bare))) < len(set(map(tuple, records))):  # Only their queries tell them apart.
        bare = list(map(list, records))
    return b"".join(
        _digest(sorted(record)) + _digest(sorted(filter(_is_lasting, record)) or record[:1])
        for record in bare
    )


def _is_lasting(text: str) -> bool:
    return bool(_LINK.fullmatch(text) or (text and not _DIGIT.search(text)))


def _record_texts(grid: Grid) -> list[list[str]]:
    """Of the rows that look like records: no header, footer, or line across the table."""
    rows = [[grid.cells[at] for at in dict.fromkeys(row) if at != NO_CELL] for row in grid.rows]
    body = [
        [cell.content.text for cell in row]
        for row in rows
        if len(row) > 1
        and not all(cell.header or cell.box.group != "tbody" for cell in row if cell.content.text)
    ]
    has_digits = [any(map(_DIGIT.search, row)) for row in body[:2]]
    has_header = any(all(cell.header or cell.box.group == "thead" for cell in row) for row in rows[:2])
    return body[1:] if not has_header and has_digits == [False, True] else body


def _record_nodes(doc: TextIndex, main: FoundList | None, grids: Sequence[Grid]) -> set[int]:
    """The text nodes of the cards and of the tables' records."""
    spans = [(doc.nodes[card[0]], doc.nodes[card[-1]]) for card in main.cards] if main else []
    texts = {text for grid in grids for row in _record_texts(grid) for text in row}
    cells = (doc.nodes[at] for tag in ("td", "th") for at in doc.by_tag.get(tag, ())) if texts else ()
    spans += ((cell, cell) for cell in cells if doc.text(cell.start, cell.end) in texts)
    return {at for first, last in spans for at in range(first.start, last.end)}


def _digest(texts: Iterable[str]) -> bytes:
    return blake2b("\n".join(texts).encode(errors="surrogatepass"), digest_size=DIGEST_BYTES).digest()


def _title(card: Row) -> str:
    return next((value.text for value in card.values if value.text and not _LINK.fullmatch(value.text)), "")


def _row_links(grid: Grid) -> dict[str, str]:
    """The links of the first column that gives most rows one of their own, each with its text.

    Words come before icons.
    """
    if not any(cell.content.links for cell in grid.cells):
        return {}
    rows = list(_body_rows(grid))
    linked = [
        [cell.content for cell in column if cell and cell.content.links] for column in zip(*rows, strict=True)
    ]
    sizes = [len({content.links[0] for content in column}) for column in linked]
    naming = [
        column
        for column, size in zip(linked, sizes, strict=True)
        if 2 * size > len(rows) and size >= 0.9 * max(sizes)
    ]
    best = max(naming, key=lambda column: any(content.link_share for content in column), default=[])
    return {content.links[0]: content.text for content in best}


def _body_rows(grid: Grid) -> Iterator[list[GridCell | None]]:
    """Without the header, whose links sort the table. Rows are not yet told from labels by their looks."""
    rows = [[None if at == NO_CELL else grid.cells[at] for at in row] for row in grid.rows]
    linked = [sum(bool(cell and cell.content.links) for cell in row) for row in rows]
    start = int(len(rows) > 1 and linked[0] > max(linked[1:]))
    for row in rows[start:]:
        if not all(cell.header or cell.box.group == "thead" for cell in row if cell):
            yield row
