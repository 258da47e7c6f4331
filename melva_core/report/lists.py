"""The report's lists: for each view, one card as it stands on its page, beside the rows."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from melva_core import limits
from melva_core.document.text_index import TextIndex
from melva_core.errors import PageError
from melva_core.extract.lists.stages import FoundList, read_lists
from melva_core.extract.records import Row
from melva_core.report import snippets
from melva_core.report.source import Addresses, Excerpt, Source, preview
from melva_core.settings import Settings
from melva_core.store.list_templates import stored_templates
from melva_core.store.pages import pages_at

_VIEWS = """
SELECT site, view_name, table_count AS page_count, row_count, confidence, unnest(sample)
FROM (SELECT site, view_name, min(confidence) AS confidence,
             first({'url': url, 'list_index': list_index, 'caption': caption}
                   ORDER BY length(url), url) AS sample
      FROM lists WHERE site IN $sites GROUP BY site, view_name)
JOIN data_views USING (site, view_name) ORDER BY confidence, site, view_name"""


class CardText(NamedTuple):
    """A text of a card, and the column that it went to."""

    text: str
    column: str | None
    starts_line: bool


def lists(source: Source, addresses: Addresses) -> Excerpt:
    found = source.first(limits.REPORT_DATASETS, _VIEWS)
    for row in found.rows:
        site, url, view = row["site"], row["url"], row["view_name"]
        row.update(
            card=_first_card(source, site, url, row["list_index"]),
            preview=preview(source, view, first_of=url),
            sql=snippets.list_sql(view),
            toml=snippets.list_toml(site, addresses.ending(site, url), row["list_index"]),
        )
    return found


def _first_card(source: Source, site: str, url: str, index: int) -> list[CardText]:
    """Read again from the stored page, since only its rows are kept. Empty if it no longer has that list."""
    templates = stored_templates(source.connection, site)
    try:
        [doc] = (page.document.text_index for page in pages_at(source.connection, site, [url]))
        found = [each for each in read_lists(doc, Settings(), templates) if each.records.index == index]
    except PageError:
        return []
    return list(islice(_parts(doc, found[0]), limits.REPORT_CARD_TEXTS)) if found else []


def _parts(doc: TextIndex, found: FoundList) -> Iterator[CardText]:
    card, row = found.cards[0], found.records.rows[0]
    for node in doc.text_nodes[doc.nodes[card[0]].start : doc.nodes[card[-1]].end]:
        column = _column_of(node.text, row)
        if column or not node.hidden:
            shown = found.signature.template.name_of(column) if column and found.signature else column
            yield CardText(node.text, shown, node.starts_line)


def _column_of(text: str, row: Row) -> str | None:
    """That of the value which is this text, or else of one that is a part of it or has it as a part."""
    values = [value for value in row.values if value.text and value.column not in ("link", "image")]
    same = (value for value in values if value.text == text)
    near = (value for value in values if value.text and (value.text in text or text in value.text))
    return next((value.column for each in (same, near) for value in each), None)
