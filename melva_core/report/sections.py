"""Queries for the report's sections: datasets, rejected tables, relations, runs, changes and problems."""

import json

from melva_core import limits
from melva_core.extract.records import Cell
from melva_core.extract.triples.model import OWN_ITEM
from melva_core.report import snippets
from melva_core.report.column_order import by_worth
from melva_core.report.drawing import draw
from melva_core.report.source import Addresses, Excerpt, QueryRow, Source, preview

CONFIDENT = 0.5  # A table below it is one to check.
CONFIDENT_LIST = 0.9  # Above it, hardly any main list is wrong.
_CORNER = limits.REPORT_SAMPLE_ROWS, limits.REPORT_SAMPLE_COLUMNS

# Tables get their view at the end of a run. Those that have none yet are shown as one dataset.
_DATASETS = f"""
SELECT site, view_name, table_count, doubtful, row_count, unnest(sample)
FROM (SELECT site, view_name, count(*) AS table_count, count(*) FILTER (confidence < {CONFIDENT}) AS doubtful,
             min({{'confidence': confidence, 'url': url, 'table_index': table_index,
                   'layout': layout, 'caption': caption}}) AS sample
      FROM "tables" WHERE site IN $sites GROUP BY site, view_name)
LEFT JOIN (SELECT view_name, row_count FROM data_views) USING (view_name)
ORDER BY sample.confidence, site, view_name"""

_DOUBTFUL = f"""
SELECT site, view_name, part, min(confidence) AS confidence, arg_min(url, (confidence, url)) AS url
FROM (SELECT site, view_name, url, confidence, 'tables' AS part FROM "tables" WHERE confidence < {CONFIDENT}
      UNION ALL
      SELECT site, view_name, url, confidence, 'lists' FROM lists WHERE confidence < {CONFIDENT_LIST})
WHERE site IN $sites GROUP BY ALL ORDER BY confidence, site, view_name"""

_REJECTIONS = """
SELECT site, reason, table_count, page_count, unnest(sample)
FROM (SELECT site, reason, count(*) AS table_count, count(DISTINCT url) AS page_count,
             min({'url': url, 'table_index': table_index}) AS sample
      FROM rejected_tables WHERE site IN $sites GROUP BY site, reason)
ORDER BY table_count DESC, site, reason"""

_RELATIONS = f"""
WITH found AS (
    SELECT site, relation, count(*) AS triple_count, count(DISTINCT url) AS page_count,
           count(DISTINCT url) FILTER (pattern_index IS NULL) AS item_pages
    FROM triples GROUP BY ALL
), examples AS (
    SELECT site, relation, arg_min(object, (-uses, object), {limits.REPORT_EXAMPLES}) AS samples
    FROM (SELECT site, relation, left(object, {limits.REPORT_CELL_CHARS + 1}) AS object, count(*) AS uses
          FROM triples GROUP BY 1, 2, 3)
    GROUP BY ALL
), rules AS (
    SELECT site, relation, min(pattern_index) AS position, count(*) AS pattern_count,
           list({{'pattern': pattern, 'origin': origin, 'round': round, 'confidence': confidence}}
                ORDER BY round, pattern_index)[:{limits.REPORT_EXAMPLES}] AS patterns
    FROM patterns GROUP BY ALL
)
SELECT site, relation, samples, patterns, item_pages, coalesce(pattern_count, 0) AS pattern_count,
       coalesce(triple_count, 0) AS triple_count, coalesce(page_count, 0) AS page_count,
       coalesce(site_pages, 0) AS site_pages
FROM rules FULL JOIN found USING (site, relation) LEFT JOIN examples USING (site, relation)
LEFT JOIN (SELECT site, count(*) AS site_pages FROM pages GROUP BY site) USING (site)
WHERE site IN $sites ORDER BY site, position, relation"""

_ROUNDS = """
SELECT round, coalesce(pattern_count, 0) AS pattern_count, coalesce(triple_count, 0) AS added,
       sum(added) OVER (ORDER BY round) AS reached
FROM (SELECT round, count(*) AS pattern_count FROM patterns WHERE site IN $sites GROUP BY round)
FULL JOIN (SELECT round, count(*) AS triple_count FROM triples WHERE site IN $sites GROUP BY round)
    USING (round)
ORDER BY round"""

_RUNS = """
SELECT *, epoch(finished_at - started_at) AS seconds FROM runs
WHERE run_id IN (SELECT run_id FROM (SELECT run_id, unnest(sites) AS site FROM runs) WHERE site IN $sites)
ORDER BY run_id DESC"""

# Within a run, a value that moved or went says more than one that is new.
_CHANGES = """
SELECT * FROM changes WHERE site IN $sites
ORDER BY run_id DESC, kind = 'added', site, url, table_index, relation"""

# Those since the start of each site's last refresh, as in `melva status`.
_PROBLEMS = """
WITH latest AS (
    SELECT site, coalesce(max(run_id) FILTER (flow = 'site-refresh'), max(run_id)) AS since
    FROM (SELECT unnest(sites) AS site, run_id, flow FROM runs) GROUP BY site
)
SELECT site, failure, stage, message, count(DISTINCT url) AS page_count, min(url) AS url
FROM problems JOIN latest USING (site) WHERE site IN $sites AND run_id >= since
GROUP BY site, failure, stage, message ORDER BY failure DESC, page_count DESC, site, message"""


def datasets(source: Source, addresses: Addresses) -> Excerpt:
    """Returns each dataset with its least confident table, the least confident first."""
    found = source.first(limits.REPORT_DATASETS, _DATASETS)
    return Excerpt([row | _sample(source, addresses, row) for row in found.rows], found.total)


def doubtful_views(source: Source) -> Excerpt:
    """Returns the views with a list or a table to check, each with its least confident page."""
    return source.first(limits.REPORT_LIST_ROWS, _DOUBTFUL)


def rejections(source: Source, addresses: Addresses) -> Excerpt:
    found = source.first(limits.REPORT_LIST_ROWS, _REJECTIONS)
    for row in found.rows:
        page = addresses.ending(row["site"], row["url"])
        beyond_help = row["reason"].startswith(("empty:", "unreadable:", "corrected:"))
        row["toml"] = None if beyond_help else snippets.acceptance_toml(row["site"], page, row["table_index"])
    return found


def _sample(source: Source, addresses: Addresses, dataset: QueryRow) -> QueryRow:
    site, url, index, view = dataset["site"], dataset["url"], dataset["table_index"], dataset["view_name"]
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
        "toml": snippets.correction_toml(site, page, index, dataset["layout"], cells),
    }


def relations(source: Source) -> Excerpt:
    found = source.first(limits.REPORT_RELATIONS, _RELATIONS)
    for row in found.rows:
        site, relation = row["site"], row["relation"]
        row["sql"] = snippets.relation_sql(site, relation)
        own = [{"pattern": OWN_ITEM, "pages": row["item_pages"]}] if row["item_pages"] else []
        row["more_patterns"] = row["pattern_count"] - len(row["patterns"] or ())
        row["patterns"] = [*own, *(row["patterns"] or ())]
        for rule in row["patterns"]:
            rule |= {
                key: snippets.pattern_toml(site, key, relation, rule["pattern"]) for key in ("drop", "pin")
            }
    return found


def rounds(source: Source) -> Excerpt:
    return source.first(limits.REPORT_LIST_ROWS, _ROUNDS)


def runs(source: Source) -> Excerpt:
    return source.first(limits.REPORT_RUNS, _RUNS)


def problems(source: Source) -> Excerpt:
    return source.first(limits.REPORT_LIST_ROWS, _PROBLEMS)


def changes(source: Source) -> Excerpt:
    found = source.first(limits.REPORT_CHANGES, _CHANGES)
    return Excerpt([row | {"fields": _differences(row)} for row in found.rows], found.total)


def _differences(change: QueryRow) -> Excerpt:
    before, after = (json.loads(change[side] or "{}") for side in ("before", "after"))
    names = {"object": change["relation"]} if change["entity"] == "triple" else {}
    fields = [
        {"name": names.get(key, key), "before": _text(before.get(key)), "after": _text(after.get(key))}
        for key in by_worth([*(before | after)])
        if before.get(key) != after.get(key)
    ]
    return Excerpt(fields[: limits.REPORT_EXAMPLES], len(fields))


def _text(value: str | list[str] | None) -> str | None:
    """A card's repeated field, such as its tags, is a list."""
    return ", ".join(value) if isinstance(value, list) else value
