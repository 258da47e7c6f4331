"""Where a page of a listing leads: to its next page, and to the pages of its records."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import Literal, NamedTuple

from melva_core.document.text_index import TextIndex
from melva_core.extract.lists.templates import ListTemplate
from melva_core.extract.records import RecordSet
from melva_core.extract.tables.grid import NO_CELL, Grid, GridCell

Control = Literal["load more", "scripted pager"]
_DIGEST_BYTES = 8


class Leads(NamedTuple):
    """They are stored, so that a page that has not changed still leads on."""

    next_page: str | None = None
    control: Control | None = None  # What leads on instead, and was not used.
    is_listing: bool = False  # It has a main list or a data table.
    records: bytes = b""  # A digest of each record, end to end. Of its text, if it is no listing.
    items: Sequence[str] = ()  # The link of each record.
    canonical: str | None = None  # The address that the page gives as its own.
    template: ListTemplate | None = None  # Of its main list. It is not stored.

    def digests(self) -> set[bytes]:
        return {self.records[at : at + _DIGEST_BYTES] for at in range(0, len(self.records), _DIGEST_BYTES)}


def listing_leads(main: RecordSet | None, grids: Sequence[Grid]) -> Leads:
    """A record is known by all that it says, as two records may well share a link."""
    cards = main.rows if main else ()
    records = [sorted(value.text for value in row.values if value.text) for row in cards]
    records += ([grid.texts[cell] for cell in row] for grid in grids for row in grid.rows)
    links = [row.key for row in cards if row.key]
    table = max(grids, key=lambda grid: len(grid.rows), default=None)
    if table and (not links or len(table.rows) > len(cards)):
        links = _row_links(table) or links
    return Leads(is_listing=True, records=b"".join(map(_digest, records)), items=tuple(dict.fromkeys(links)))


def text_leads(doc: TextIndex) -> Leads:
    """Of a page with no records, such as part of an article."""
    return Leads(records=_digest(node.text for node in doc.text_nodes))


def _digest(texts: Iterable[str]) -> bytes:
    return blake2b("\n".join(texts).encode(errors="surrogatepass"), digest_size=_DIGEST_BYTES).digest()


def _row_links(grid: Grid) -> list[str]:
    """The links of the first column that gives most rows one of their own. Words come before icons."""
    if not any(cell.content.links for cell in grid.cells):
        return []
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
    return [content.links[0] for content in best]


def _body_rows(grid: Grid) -> Iterator[list[GridCell | None]]:
    """Without the header, whose links sort the table. Rows are not yet told from labels by their looks."""
    rows = [[None if at == NO_CELL else grid.cells[at] for at in row] for row in grid.rows]
    linked = [sum(bool(cell and cell.content.links) for cell in row) for row in rows]
    start = int(len(rows) > 1 and linked[0] > max(linked[1:]))
    for row in rows[start:]:
        if not all(cell.header or cell.box.group == "thead" for cell in row if cell):
            yield row
