"""Which pages are due for extraction, and their triples on the way into and out of the database."""

from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

import pyarrow as pa

from melva_core.extract.triples.model import Precedent, Triple
from melva_core.extract.triples.summary import Summary
from melva_core.store.connection import reading
from melva_core.store.parcel import Parcel, to_arrow
from melva_core.store.patterns import StoredRules

_TEXT, _INT = pa.string(), pa.int32()
_PAGE_COLUMNS = dict.fromkeys(("site", "url", "model", "fingerprint"), _TEXT)
_TRIPLE_COLUMNS = dict.fromkeys(("site", "url", "model", "subject", "relation", "object", "xpath"), _TEXT) | {
    "confidence": pa.float64(),
    "pattern_index": _INT,
    "round": _INT,
}


def due_pages(database: Path, rules: StoredRules) -> dict[str, str]:
    """The pages whose triples came from other content, rules or code, each with its new fingerprint."""
    with reading(database) as connection:
        return dict(
            connection.execute(
                """SELECT url, md5(concat_ws('/', ?, ?, body_hash, snapshot_hash, content_type)) AS wanted
                   FROM _melva.pages LEFT JOIN _melva.extractions USING (site, url)
                   WHERE site = ? AND wanted IS DISTINCT FROM fingerprint ORDER BY url""",
                [version("melva"), rules.model, rules.site],
            ).fetchall()
        )


def pack_triples(
    rules: StoredRules, rounds: Sequence[int], pages: Iterable[tuple[str, str, Sequence[tuple[Triple, int]]]]
) -> Parcel:
    """Each page as its URL, its fingerprint, and its triples with the index of their rule."""
    page_rows, rows = [], []
    for url, fingerprint, found in pages:
        key = rules.site, url, rules.model
        page_rows.append((*key, fingerprint))
        for t, rule in found:
            rows.append((*key, t.subject, t.relation, t.object, t.xpath, t.confidence, rule, rounds[rule]))
    return {"extractions": to_arrow(page_rows, _PAGE_COLUMNS), "triples": to_arrow(rows, _TRIPLE_COLUMNS)}


def changed_sample(database: Path, rules: StoredRules, due: Sequence[str], most: int) -> Precedent:
    """The triples of some due pages whose content changed while their patterns did not."""
    with reading(database) as connection:
        rows = connection.execute(
            """SELECT url, facts, count(*) OVER (), sum(due::INTEGER) OVER ()
               FROM (SELECT url, url IN (SELECT unnest(?::VARCHAR[])) AS due,
                            list((relation, object) ORDER BY pattern_index, xpath) AS facts
                     FROM _melva.triples WHERE site = ? AND model = ? AND valid_to IS NULL GROUP BY url)
               QUALIFY due ORDER BY md5(url) LIMIT ?""",
            [list(due), rules.site, rules.model, most],
        ).fetchall()
    return Precedent({url: facts for url, facts, *_ in rows}, rows[0][3] / rows[0][2] if rows else 0.0)


def stored_summary(database: Path, site: str, seeded: Sequence[str]) -> Summary:
    summary = Summary(site, seeded)
    with reading(database) as connection:
        connection.execute(
            """SELECT url, t.relation, object, coalesce(pattern, 'an earlier pattern')
               FROM pages LEFT JOIN triples t USING (site, url)
               LEFT JOIN patterns USING (site, model, pattern_index)
               WHERE site = ? ORDER BY url, pattern_index, xpath, object""",
            [site],
        )
        chunks: Iterator[list[tuple[str, ...]]] = iter(lambda: connection.fetchmany(2048), [])
        for _, rows in groupby((row for chunk in chunks for row in chunk), key=lambda row: row[0]):
            summary.add_page((relation, text, pattern) for _, relation, text, pattern in rows if relation)
    return summary
