"""Each family of tables with its least confident one, and the tables that were rejected."""

from melva_core import limits
from melva_core.extract.tables.model import Cell
from melva_core.report import snippets
from melva_core.report.addresses import Addresses
from melva_core.report.drawing import draw
from melva_core.report.previews import preview
from melva_core.report.source import Listing, Row, Source

CONFIDENT = 0.9  # A table below it is one to check.
_CORNER = limits.REPORT_SAMPLE_ROWS, limits.REPORT_SAMPLE_COLUMNS

# Tables get their view at the end of a run. Those that have none yet are shown as one family.
_FAMILIES = f"""
SELECT site, view_name, table_count, doubtful, row_count, unnest(sample)
FROM (SELECT site, view_name, count(*) AS table_count, count(*) FILTER (confidence < {CONFIDENT}) AS doubtful,
             min({{'confidence': confidence, 'url': url, 'table_index': table_index,
                   'layout': layout, 'caption': caption}}) AS sample
      FROM "tables" WHERE site IN $sites GROUP BY site, view_name)
LEFT JOIN (SELECT view_name, row_count FROM data_views) USING (view_name)
ORDER BY sample.confidence, site, view_name"""

_REJECTIONS = """
SELECT site, reason, table_count, page_count, unnest(sample)
FROM (SELECT site, reason, count(*) AS table_count, count(DISTINCT url) AS page_count,
             min({'url': url, 'table_index': table_index}) AS sample
      FROM rejected_tables WHERE site IN $sites GROUP BY site, reason)
ORDER BY table_count DESC, site, reason"""


def families(source: Source, addresses: Addresses) -> Listing:
    found = source.first(limits.REPORT_FAMILIES, _FAMILIES)
    return Listing([row | _sample(source, addresses, row) for row in found.rows], found.total)


def doubtful_tables(source: Source) -> int:
    query = f'SELECT count(*) AS total FROM "tables" WHERE site IN $sites AND confidence < {CONFIDENT}'
    return int(source.of_sites(query)[0]["total"])


def rejections(source: Source, addresses: Addresses) -> Listing:
    found = source.first(limits.REPORT_LIST_ROWS, _REJECTIONS)
    for row in found.rows:
        page = addresses.ending(row["site"], row["url"])
        beyond_help = row["reason"].startswith(("empty:", "unreadable:", "corrected:"))
        row["toml"] = None if beyond_help else snippets.acceptance_toml(row["site"], page, row["table_index"])
    return found


def _sample(source: Source, addresses: Addresses, family: Row) -> Row:
    site, url, index, view = family["site"], family["url"], family["table_index"], family["view_name"]
    [table] = source.rows(
        f"""SELECT coalesce(max(row_index + row_span), 0) AS height,
                   coalesce(max(col_index + col_span), 0) AS width,
                   list((cell_index, row_index, col_index, left(text, {limits.REPORT_CELL_CHARS + 1}), role,
                         []::VARCHAR[], row_span, col_span) ORDER BY row_index, col_index)
                       FILTER (row_index < {_CORNER[0]} AND col_index < {_CORNER[1]}) AS corner
            FROM cells WHERE site = ? AND url = ? AND table_index = ?""",
        site,
        url,
        index,
    )
    cells = [Cell(*fields) for fields in table["corner"] or ()]
    page = addresses.ending(site, url)
    queries = [*([snippets.view_sql(view)] if view else []), snippets.cells_sql(site, page, index)]
    return {
        "drawing": draw(cells, (table["height"], table["width"]), _CORNER),
        "preview": preview(source, view, (url, index)) if view else None,
        "sql": "\n\n".join(queries),
        "toml": snippets.reading_toml(site, page, index, family["layout"], cells),
    }
