"""Lays out a view's texts in the temporary table `staged`, with a column `cN` for its Nth field.

`linksN` has that field's links, and `datetimeN` the `datetime` of its `time` element, if any row has one.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from melva_core import limits
from melva_core.datasets.catalogue import Column, View
from melva_core.datasets.grouping import TableGroup, folded

ROW_LABEL = ""  # The field for the labels of a matrix's rows. No other key is empty.
# Words in one cell across most of a row, such as "Did not play", are about the row and of no one column.
_REMARK = r"""if(len([1 FOR f IN fields IF f.cell = middle.cell]) > greatest(2, len(fields) / 2)
                 AND regexp_full_match(middle.text, '\D*\pL\D*'), middle.text, NULL)"""


@dataclass(frozen=True, slots=True)
class Staged:
    fields: list[str]
    keys: list[Column]  # The columns that say where a row is from.
    lists: frozenset[int] = frozenset()  # The fields with several values.
    left_out: int = 0  # Fields beyond the limit.
    links: tuple[int, ...] = ()  # For each field, the most links that one row has.
    timed: tuple[int, ...] = ()  # The fields with a `datetime`.


def stage_tables(
    connection: DuckDBPyConnection, view: View, dataset: TableGroup, old: Sequence[Column]
) -> Staged:
    spellings, left_out = _spellings(dataset, old)
    labels: list[str] = []
    texts = []
    most_links, with_datetimes = _extras(connection, view)
    links, timed = [], []
    for number, (name, written) in enumerate(spellings.items()):
        places = range(len(labels) + 1, len(labels) + len(written) + 1)
        text = f"coalesce({', '.join(f'texts[{place}]' for place in places)})"
        texts.append(f"{'label' if name == ROW_LABEL else text} AS c{number}")
        links.append(max(most_links.get(label, 0) for label in written))
        if links[-1]:
            texts.append(f"{_extra('links', name, places)} AS links{number}")
        if with_datetimes.intersection(written):
            timed.append(number)
            texts.append(f"{_extra('datetime', name, places)} AS datetime{number}")
        labels += written
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE members AS
            SELECT url, table_index, caption, row_number() OVER (ORDER BY url, table_index) AS member
            FROM _melva.view_tables JOIN "tables" USING (site, url, table_index)
            WHERE view_id = {view.view_id}"""
    )
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE staged AS
            SELECT member, row_index AS record_index, footer, NULL::VARCHAR AS wording,
                   {_REMARK} AS remark, {", ".join(texts)}
            FROM (SELECT member, row_index, label, label_links, label_datetime, footer, fields,
                         fields[len(fields) // 2 + 1] AS middle,
                         [f.name FOR f IN fields] AS names,
                         [fields[list_position(names, wanted)].text FOR wanted IN $labels] AS texts
                  FROM _melva.rows r JOIN members m ON m.url = r.url AND table_index = set_index
                  WHERE site = $site AND extractor = 'tables' AND valid_to IS NULL)""",
        {"site": view.site, "labels": labels},
    )
    keys = [Column("url"), Column("table_index", kind="integer")]
    captions = {shape.caption for shape in dataset.shapes if shape.tables}
    if len(captions) > 1 or any(column.name == "caption" and column.field is None for column in old):
        keys.append(Column("caption"))
    return Staged(list(spellings), keys, left_out=left_out, links=tuple(links), timed=tuple(timed))


def _extras(connection: DuckDBPyConnection, view: View) -> tuple[dict[str, int], set[str]]:
    """For each label, the most links that one of its values has; and the labels with a `datetime`."""
    rows = connection.execute(
        """WITH own AS (
               SELECT r.* FROM _melva.rows r
               JOIN _melva.view_tables t ON t.site = r.site AND t.url = r.url AND table_index = set_index
               WHERE r.site = ? AND view_id = ? AND extractor = 'tables' AND valid_to IS NULL)
           SELECT name, coalesce(max(len(links)), 0), count(datetime) FROM (
               SELECT f.name, f.links, f.datetime FROM (SELECT unnest(fields) AS f FROM own)
               UNION ALL SELECT ?, label_links, label_datetime FROM own)
           GROUP BY name""",
        [view.site, view.view_id, ROW_LABEL],
    ).fetchall()
    return {name: links for name, links, _ in rows}, {name for name, _, datetimes in rows if datetimes}


def _extra(part: str, field: str, places: Iterable[int]) -> str:
    """SQL for the `links` or the `datetime` of a field, whose spellings are at these places in `$labels`."""
    if field == ROW_LABEL:
        return f"label_{part}"
    found = (f"fields[list_position(names, $labels[{place}])].{part}" for place in places)
    return f"coalesce({', '.join(found)})"


def stage_entities(connection: DuckDBPyConnection, view: View, old: Sequence[Column]) -> Staged:
    connection.execute(
        """CREATE OR REPLACE TEMP TABLE facts AS
           SELECT url, f.name AS relation, min(label) AS subject, list(f.text ORDER BY place) AS objects,
                  flatten(list(f.links ORDER BY place)) AS links
           FROM (SELECT url, label, unnest(fields) AS f, generate_subscripts(fields, 1) AS place
                 FROM _melva.rows WHERE site = ? AND extractor = 'triples' AND valid_to IS NULL)
           GROUP BY url, relation""",
        [view.site],
    )
    found = connection.execute(
        """SELECT relation, max(len(objects)) > 1, max(len(links)) FROM facts
           GROUP BY relation ORDER BY count(*) DESC, relation"""
    ).fetchall()
    most_links = {relation: links for relation, _, links in found}
    many = {relation for relation, is_many, _ in found if is_many}
    many |= {column.field for column in old if column.type.endswith("[]")}
    relations = list(dict.fromkeys([*_fields(old), *most_links]))
    fields = relations[: limits.MAX_VIEW_COLUMNS]
    texts = [
        f"any_value(objects{'' if relation in many else '[1]'}) FILTER (relation = ${n + 1}) AS c{n}"
        for n, relation in enumerate(fields)
    ]
    links = tuple(most_links.get(relation, 0) for relation in fields)
    texts += (
        f"any_value(links) FILTER (relation = ${n + 1}) AS links{n}" for n, most in enumerate(links) if most
    )
    connection.execute(
        """CREATE OR REPLACE TEMP TABLE members AS
           SELECT url, min(subject) AS subject, row_number() OVER (ORDER BY url) AS member
           FROM facts GROUP BY url"""
    )
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE staged AS
            SELECT member, 0 AS record_index, {", ".join(texts)}
            FROM facts JOIN members USING (url) GROUP BY member""",
        fields,
    )
    lists = frozenset(n for n, relation in enumerate(fields) if relation in many)
    return Staged(fields, [Column("url"), Column("subject")], lists, len(relations) - len(fields), links)


def _fields(columns: Sequence[Column]) -> list[str]:
    return list(dict.fromkeys(column.field for column in columns if column.field is not None))


def _spellings(dataset: TableGroup, old: Sequence[Column]) -> tuple[dict[str, list[str]], int]:
    """The labels of each field, and how many had no room. `Crew` is `CREW`, unless a table has both."""
    uses: Counter[str] = Counter()
    twins: set[str] = set()
    for shape in dataset.shapes:
        uses.update(dict.fromkeys(shape.labels, shape.tables))
        twins.update(fold for fold, count in Counter(map(folded, shape.labels)).items() if count > 1)
    known = _fields(old) or ([ROW_LABEL] if dataset.layout == "matrix" else [])
    spellings = {field: [field] for field in known}
    by_fold = {folded(field): field for field in reversed(known)}
    for label in uses:
        if label not in spellings:
            field = label if folded(label) in twins else by_fold.setdefault(folded(label), label)
            spellings.setdefault(field, []).append(label)
    by_use = sorted(list(spellings)[len(known) :], key=lambda field: -uses[field])
    left_out = set(by_use[max(limits.MAX_VIEW_COLUMNS - len(known), 0) :])
    return {field: labels for field, labels in spellings.items() if field not in left_out}, len(left_out)
