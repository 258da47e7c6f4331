"""Each relation with its patterns, coverage and values, and what each round of expansion added."""

from melva_core import limits
from melva_core.report.previews import preview
from melva_core.report.snippets import relation_sql, view_sql
from melva_core.report.source import Listing, Source

_RELATIONS = f"""
WITH found AS (
    SELECT site, relation, count(*) AS triple_count, count(DISTINCT url) AS page_count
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
SELECT site, relation, samples, patterns, coalesce(pattern_count, 0) AS pattern_count,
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


def relations(source: Source) -> Listing:
    found = source.first(limits.REPORT_RELATIONS, _RELATIONS)
    rows = [row | {"sql": relation_sql(row["site"], row["relation"])} for row in found.rows]
    return Listing(rows, found.total)


def entities(source: Source) -> Listing:
    """The views that have a row for each page."""
    query = "SELECT * FROM data_views WHERE site IN $sites AND kind = 'entities' ORDER BY site"
    found = source.first(limits.REPORT_SITES, query)
    for row in found.rows:
        row.update(preview=preview(source, row["view_name"]), sql=view_sql(row["view_name"]))
    return found


def rounds(source: Source) -> Listing:
    return source.first(limits.REPORT_LIST_ROWS, _ROUNDS)
