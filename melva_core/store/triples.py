"""Which pages are due for extraction, and the landing of their triples: a batch whole, or not at all."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

import pyarrow as pa

from melva_core.errors import Problem
from melva_core.relations.model import Triple
from melva_core.relations.summary import Summary
from melva_core.store.connection import reading, writing
from melva_core.store.landing import land_problems
from melva_core.store.parcel import to_arrow
from melva_core.store.patterns import StoredRules
from melva_core.store.runs import Counts, add_counts, utc_now

_TEXT, _INT = pa.string(), pa.int32()
_PAGE_COLUMNS = dict.fromkeys(("site", "url", "model", "fingerprint"), _TEXT)
_TRIPLE_COLUMNS = dict.fromkeys(("site", "url", "model", "subject", "relation", "object", "xpath"), _TEXT) | {
    "confidence": pa.float64(),
    "pattern_index": _INT,
    "round": _INT,
}
_SAME_FACT = """old.site = new.site AND old.url = new.url AND old.relation = new.relation
    AND old.object = new.object AND old.subject IS NOT DISTINCT FROM new.subject"""


@dataclass(frozen=True, slots=True)
class TripleParcel:
    pages: pa.Table
    triples: pa.Table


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
) -> TripleParcel:
    """Each page as its URL, its fingerprint, and its triples with the index of their rule."""
    page_rows, rows = [], []
    for url, fingerprint, found in pages:
        key = rules.site, url, rules.model
        page_rows.append((*key, fingerprint))
        for t, rule in found:
            rows.append((*key, t.subject, t.relation, t.object, t.xpath, t.confidence, rule, rounds[rule]))
    return TripleParcel(to_arrow(page_rows, _PAGE_COLUMNS), to_arrow(rows, _TRIPLE_COLUMNS))


def land_triples(
    database: Path,
    run_id: int,
    parcel: TripleParcel | None,
    problems: Sequence[Problem],
    *,
    count_pages: bool,
) -> Counts:
    """A fact that stands keeps its `valid_from`, whichever pattern finds it now. Others are closed."""
    with writing(database) as connection:
        counts = land_problems(connection, run_id, problems)
        if parcel is not None:
            now, triples = f"TIMESTAMP '{utc_now()}'", parcel.triples
            connection.register("new_pages", parcel.pages)
            connection.register("new_triples", triples.append_column("position", pa.arange(0, len(triples))))
            connection.execute(
                f"""CREATE TEMP TABLE standing AS
                        SELECT site, url, subject, relation, object, min(valid_from) AS since
                        FROM _melva.triples SEMI JOIN new_pages USING (site, url)
                        WHERE valid_to IS NULL GROUP BY ALL;
                    DELETE FROM _melva.triples old USING new_triples new
                        WHERE valid_to IS NULL AND {_SAME_FACT};
                    UPDATE _melva.triples old SET valid_to = {now} FROM new_pages new
                        WHERE valid_to IS NULL AND old.site = new.site AND old.url = new.url;
                    INSERT INTO _melva.triples BY NAME
                        SELECT new.* EXCLUDE (position), coalesce(since, {now}) AS valid_from
                        FROM new_triples new LEFT JOIN standing old ON {_SAME_FACT} ORDER BY position;
                    DELETE FROM _melva.extractions old USING new_pages new
                        WHERE old.site = new.site AND old.url = new.url;
                    INSERT INTO _melva.extractions BY NAME FROM new_pages"""
            )
            counts += Counts(pages=len(parcel.pages) if count_pages else 0, triples=len(triples))
        add_counts(connection, run_id, counts)
    return counts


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
