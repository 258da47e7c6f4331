"""Lays out a view's texts in the temporary table `staged`, with a column `cN` for its Nth field.

`linksN` has that field's links, and `datetimeN` the `datetime` of its `time` element, if any row has one.
`writtenN` has its text where that is a relative date, if any is.
`members` has a row for each table, card or page that they are from.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import PublishedView
from melva_core.datasets.fields import ROW_LABEL, Field
from melva_core.extract.records import WORKED_OUT
from melva_core.store.lookup import Lookup, execute_for

PAGE_ORDER = "length(url), url"  # That in which a person would page through a listing.
MEMBER_ORDER = {
    "tables": "url, set_index, caption",
    "list": f"{PAGE_ORDER}, set_index, row_index, valid_from, row_id",
    "entities": "url, set_index, row_index, valid_from, row_id",
}
# What a view needs of a stored value.
_FIELD = (
    "STRUCT(name VARCHAR, text VARCHAR, links VARCHAR[], cell INTEGER, heading VARCHAR, datetime VARCHAR,"
    " type VARCHAR)"
)
# Words in one cell across most of a row, such as "Did not play", are about the row and of no one column.
_REMARK = r"""if(len([1 FOR f IN fields IF f.cell = middle.cell]) > greatest(2, len(fields) / 2)
                 AND regexp_full_match(middle.text, '\D*\pL\D*'), middle.text, NULL)"""
CURRENT = "valid_to IS NULL AND NOT is_copy"  # The rows that a view is to show.


@dataclass(frozen=True, slots=True)
class Staged:
    fields: Sequence[Field]
    links: tuple[int, ...]  # For each field, the most links that one row has.
    timed: tuple[int, ...] = ()  # The fields with a `datetime`.
    relative: tuple[int, ...] = ()  # Those with one that was worked out.
    lists: frozenset[int] = frozenset()  # The fields that are lists.
    crowded: tuple[int, ...] = ()  # Those that are not, though `severalN` has more than one value for a row.
    numbers: tuple[int, ...] = ()  # Those with values that a workbook stores as numbers.


def copy_rows(
    connection: DuckDBPyConnection, sites: Collection[str], view_ids: Collection[int], copy: str
) -> None:
    """Copies the stored rows of these views to the database `copy`, each with its view and its caption.

    `is_copy` is for a current row that repeats the record of another.
    """
    chosen = f"view_id IN ({', '.join(map(str, view_ids))})"
    own = f"""(SELECT * REPLACE (fields::{_FIELD}[] AS fields), false AS is_copy
               FROM _melva.rows WHERE site IN $keys) own"""
    statements = (
        f"""CREATE TABLE {copy}._melva.view_rows AS
            SELECT own.* EXCLUDE (site), view_id, caption FROM {own} JOIN (
                SELECT site, url, extractor, table_index AS set_index, view_id, shape->>1 AS caption
                FROM _melva.view_tables WHERE {chosen}) USING (site, url, extractor, set_index)
                WHERE valid_to IS NULL
            UNION ALL SELECT own.* EXCLUDE (site), view_id, shape->>1 FROM {own}
                JOIN (FROM _melva.past_shapes WHERE {chosen}) USING (site, shape) WHERE valid_to IS NOT NULL
            UNION ALL SELECT own.* EXCLUDE (site), view_id, NULL FROM {own} JOIN _melva.views USING (site)
                WHERE {chosen} AND kind = 'entities' AND extractor = 'triples'""",
        # A row that the view has shown may since have gone to another, with its table.
        f"""INSERT INTO {copy}._melva.view_rows
            SELECT own.* EXCLUDE (site) REPLACE (valid_from AS valid_to), view_id, shape->>1 FROM {own} JOIN (
                SELECT DISTINCT row_id, view_id FROM _melva.versions
                ANTI JOIN {copy}._melva.view_rows USING (row_id, view_id) WHERE {chosen}) USING (row_id)""",
    )
    for statement in statements:
        execute_for(connection, sites, statement)


def rows_of(view: PublishedView, condition: str) -> str:
    """A query for some of the view's stored rows."""
    return f"FROM _melva.view_rows WHERE view_id = {view.view_id} AND {condition}"


def placed(view: PublishedView, rows: str) -> str:
    """A query for the `member` and `record_index` of these rows, as staging them would number them."""
    if view.kind == "tables":  # Tables are far fewer to sort than their rows.
        members = f"({_table_members(rows)})"
        return f"SELECT member, row_index AS record_index, r.url, r.caption, row_id {_joined(rows, members)}"
    return f"""SELECT row_number() OVER (ORDER BY {MEMBER_ORDER[view.kind]}) AS member,
                      0 AS record_index, url, caption, row_id FROM ({rows})"""


def _table_members(rows: str) -> str:
    return f"""SELECT url, set_index AS table_index, caption,
                      row_number() OVER (ORDER BY {MEMBER_ORDER["tables"]}) AS member
               FROM (SELECT DISTINCT url, set_index, caption FROM ({rows}))"""


def _joined(rows: str, members: str) -> str:
    """The rows of tables, as `r`, each with its table among the members."""
    return f"""FROM ({rows}) r JOIN {members} m ON m.url = r.url AND table_index = set_index
               AND m.caption IS NOT DISTINCT FROM r.caption"""


def json_copies(view: PublishedView, valid: str) -> str:
    """A query for the `row_id` of each row that was `valid`, and repeats a record with an id."""
    return f"""SELECT row_id FROM ({rows_of(view, valid)}) WHERE key IS NOT NULL
               QUALIFY row_number() OVER (PARTITION BY key, hash(fields) ORDER BY length(url), url) > 1"""


def mark_json_copies(connection: DuckDBPyConnection, view: PublishedView) -> None:
    connection.execute(
        f"""UPDATE _melva.view_rows SET is_copy = true
            WHERE view_id = {view.view_id} AND row_id IN ({json_copies(view, "valid_to IS NULL")})"""
    )


def stage_tables(
    connection: DuckDBPyConnection, rows: str, fields: Sequence[Field], lists: Collection[int] = ()
) -> Staged:
    """The texts of the fields that are `lists` are JSON."""
    labels: list[str] = []
    texts = []
    most_links, with_datetimes, typed = _extras(connection, rows)
    links, timed = [], []
    for number, field in enumerate(fields):
        places = range(len(labels) + 1, len(labels) + len(field.labels) + 1)
        text = f"coalesce({', '.join([*(f'texts[{place}]' for place in places), 'NULL::VARCHAR'])})"
        if number in lists:
            text = _as_list(text)
        texts.append(f"{'label' if field.key == ROW_LABEL else text} AS c{number}")
        links.append(max((most_links.get(label, 0) for label in field.labels), default=0))
        if links[-1]:
            texts.append(f"{_extra('links', field, places)} AS links{number}")
        if with_datetimes.intersection(field.labels):
            timed.append(number)
            texts.append(f"{_extra('datetime', field, places)} AS datetime{number}")
        labels += field.labels
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE members AS {_table_members(rows)};
            CREATE OR REPLACE TEMP TABLE staged AS
            SELECT member, row_index AS record_index, row_id, valid_to, footer, NULL::VARCHAR AS wording,
                   false AS is_summary, {_REMARK} AS remark, {", ".join(texts)}
            FROM (SELECT member, r.*, fields[len(fields) // 2 + 1] AS middle,
                         [f.name FOR f IN fields] AS names,
                         [fields[list_position(names, wanted)].text FOR wanted IN $labels] AS texts
                  {_joined(rows, "members")})""",
        {"labels": labels},
    )
    numbers = tuple(n for n, field in enumerate(fields) if typed.intersection(field.labels))
    relative = _note_written(connection, timed)
    return Staged(fields, tuple(links), tuple(timed), relative, frozenset(lists), numbers=numbers)


def relations_of(connection: DuckDBPyConnection, rows: str) -> dict[str, bool]:
    """For each relation, commonest first: whether a row has several values for it."""
    found = connection.execute(
        f"""SELECT relation, max(objects) > 1 FROM (
                SELECT f.name AS relation, count(*) AS objects
                FROM (SELECT row_id, unnest(fields) AS f FROM ({rows}))
                GROUP BY row_id, relation)
            GROUP BY relation ORDER BY count(*) DESC, relation"""
    ).fetchall()
    return dict(found)


def repeated_labels(by_view: Lookup[int], view: PublishedView) -> set[str]:
    """Those of the repeated fields of its current cards or items."""
    query = f"""SELECT DISTINCT view_id, unnest([f.name FOR f IN fields IF f.cell IS NOT NULL])
                FROM _melva.view_rows WHERE view_id IN $keys AND {CURRENT}"""
    return {label for (label,) in by_view.rows(view.view_id, query)}


def stage_records(
    connection: DuckDBPyConnection, rows: str, fields: Sequence[Field], lists: Collection[int], kind: str
) -> Staged:
    """For entities and cards, which may have several values in a field. `kind` is their view's."""
    numbers = {label: n for n, field in enumerate(fields) for label in field.labels}
    number = "coalesce(($2::INTEGER[])[list_position($1::VARCHAR[], f.name)], -1)"  # Of the field of `f`.
    by_label = [list(numbers), list(numbers.values())]
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE members AS
            SELECT row_id, url, label AS subject, caption,
                   row_number() OVER (ORDER BY {MEMBER_ORDER[kind]}) AS member
            FROM ({rows})"""
    )
    found = connection.execute(
        f"""SELECT field, max(objects), coalesce(max(links), 0), sum(datetimes) FROM (
                SELECT {number} AS field,
                       count(*) AS objects, sum(len(f.links)) AS links, count(f.datetime) AS datetimes
                FROM (SELECT row_id, unnest(fields) AS f FROM ({rows}))
                WHERE f.text IS NOT NULL GROUP BY row_id, field)
            GROUP BY field""",
        by_label,
    )
    sizes = {n: counts for n, *counts in found.fetchall()}
    owns: list[str] = []
    texts: list[str] = []
    links, timed, crowded = [], [], []
    for n in range(len(fields)):
        most_objects, most_links, datetimes = sizes.get(n, (0, 0, 0))
        own, objects = f"own{n}", f"[f.text FOR f IN own{n}]"
        if most_objects > 1:
            owns.append(f"nullif(list_where(stated, [k = {n} FOR k IN numbers]), []) AS {own}")
        else:  # The same, in far less time for a view of many columns.
            owns.append(f"stated[list_position(numbers, {n}):list_position(numbers, {n})] AS {own}")
        parts = {"c": objects if n in lists else f"if(len({own}) = 1, {own}[1].text, NULL)"}
        if most_objects > 1 and n not in lists:
            crowded.append(n)
            parts["several"] = f"if(len({own}) > 1, array_to_string({objects}, '; '), NULL)"
        if datetimes and n not in lists:
            timed.append(n)
            parts["datetime"] = f"if(len({own}) = 1, {own}[1].datetime, NULL)"
        if most_links:
            parts["links"] = f"flatten([f.links FOR f IN {own}])"
        links.append(most_links)
        texts += (f"{sql} AS {name}{n}" for name, sql in parts.items())
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE staged AS
            SELECT member, 0 AS record_index, row_id, valid_to, {", ".join(texts)}
            FROM (SELECT row_id, valid_to, {", ".join(owns)} FROM (
                SELECT *, [{number} FOR f IN stated] AS numbers FROM (
                    SELECT *, [f FOR f IN fields IF f.text IS NOT NULL] AS stated FROM ({rows})))
                WHERE len(stated) > 0)
            JOIN members USING (row_id)""",
        by_label,
    )
    relative = _note_written(connection, timed)
    return Staged(fields, tuple(links), tuple(timed), relative, frozenset(lists), tuple(crowded))


def blank_missing(connection: DuckDBPyConnection, staged: Staged, everywhere: Sequence[str]) -> None:
    """Sets to NULL the words that a contract says mean a missing value."""
    lowered = "[lower(word) FOR word IN $1]"  # Python has another lower case for İ and a last Σ.
    for n, field in enumerate(staged.fields):
        if words := [*everywhere, *field.terms.missing]:
            kept = f"if(lower(c{n}) IN {lowered}, NULL, c{n})"
            if n in staged.lists:
                kept = f"nullif([text FOR text IN c{n} IF NOT list_contains({lowered}, lower(text))], [])"
            connection.execute(f"UPDATE staged SET c{n} = {kept}", [words])


def _note_written(connection: DuckDBPyConnection, timed: Sequence[int]) -> tuple[int, ...]:
    """Adds `writtenN` for the fields that have relative dates, and returns those."""
    relative = []
    for n in timed:
        is_relative = f"starts_with(datetime{n}, '{WORKED_OUT}')"
        if connection.execute(f"FROM staged WHERE {is_relative} LIMIT 1").fetchall():
            relative.append(n)
            connection.execute(
                f"""ALTER TABLE staged ADD COLUMN written{n} VARCHAR;
                    UPDATE staged SET written{n} = c{n}, datetime{n} = datetime{n}[2:] WHERE {is_relative}"""
            )
    return tuple(relative)


def _extras(connection: DuckDBPyConnection, rows: str) -> tuple[dict[str, int], set[str], set[str]]:
    """For each label, the most links of one value; the labels with a `datetime`; those with a `type`."""
    found = connection.execute(
        f"""WITH own AS ({rows})
            SELECT name, coalesce(max(len(links)), 0), count(datetime), count(type) FROM (
                SELECT f.name, f.links, f.datetime, f.type FROM (SELECT unnest(fields) AS f FROM own)
                UNION ALL SELECT ?, label_links, label_datetime, NULL FROM own)
            GROUP BY name""",
        [ROW_LABEL],
    ).fetchall()
    timed, typed = ({row[0] for row in found if row[place]} for place in (2, 3))
    return {name: links for name, links, *_ in found}, timed, typed


def _as_list(text: str) -> str:
    """SQL for the items of a JSON array, or for any other text as the only one."""
    return f"""CASE WHEN starts_with({text}, '[') AND json_valid({text}) THEN from_json({text}, '["VARCHAR"]')
                    WHEN {text} IS NOT NULL THEN [{text}] END"""


def _extra(part: str, field: Field, places: Iterable[int]) -> str:
    """SQL for the `links` or the `datetime` of a field, whose labels are at these places in `$labels`."""
    if field.key == ROW_LABEL:
        return f"label_{part}"
    found = (f"fields[list_position(names, $labels[{place}])].{part}" for place in places)
    return f"coalesce({', '.join(found)})"
