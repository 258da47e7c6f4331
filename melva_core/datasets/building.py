"""From the texts in `staged` to a view's table of typed rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import cast

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import Column, View
from melva_core.datasets.names import free_name, identifier, joined, quoted, shortened
from melva_core.datasets.scales import mentions_scale, scale_of
from melva_core.datasets.staging import ROW_LABEL, Staged
from melva_core.datasets.totals import footer_totals, further_summaries, named_footers, total_rows, wording
from melva_core.datasets.types.model import ColumnType, Kind

_OWN_NAMES = {
    "tables": ("url", "table_index", "caption", "is_total", "total_label"),
    "entities": ("url", "subject"),
}
_SCALE, _REMARK = "_scale", "_remark"  # They mark those columns, whose names a label may have taken.
_NUMERIC = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT", "DECIMAL", "DOUBLE")


def has_totals(view: View) -> bool:
    return view.layout in ("horizontal", "matrix")


def own_text(n: int) -> str:
    """SQL for the text of a table's Nth field, unless it is a total's label or a remark on the whole row."""
    return f"nullif(nullif(c{n}, wording), remark)"


def texts_of(connection: DuckDBPyConnection, view: View, staged: Staged) -> list[str]:
    """SQL for the texts of each field that are to decide its type."""
    if not has_totals(view):
        return [f"unnest(c{n})" if n in staged.lists else f"c{n}" for n in range(len(staged.fields))]
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE worded AS
            FROM (SELECT rowid AS place, {wording(len(staged.fields))} AS label FROM staged)
            WHERE label IS NOT NULL;
            UPDATE staged SET wording = label FROM worded WHERE staged.rowid = place;
            CREATE OR REPLACE TEMP TABLE summaries AS {further_summaries()};
            ALTER TABLE staged ADD COLUMN is_summary BOOLEAN;
            UPDATE staged SET wording = c0, is_summary = true FROM summaries WHERE staged.rowid = place"""
    )
    if _has_footer(connection):
        connection.execute(f"UPDATE staged SET wording = c0 WHERE rowid IN ({named_footers()})")
    return [own_text(n) for n in range(len(staged.fields))]


def former_types(
    connection: DuckDBPyConnection, staged: Staged, queries: Mapping[str, str], old: Sequence[Column]
) -> dict[str, ColumnType]:
    """A typed column that has lost all its values keeps its type, so that queries on it still run."""
    typed = {c.field: c for c in old if not c.suffix and c.kind != "text"}
    types = {}
    for field, (name, query) in zip(staged.fields, queries.items(), strict=True):
        has_value = f"FROM ({query}) t(written) WHERE lower(written) NOT IN ('-', '–', '—', 'n/a') LIMIT 1"
        if (was := typed.get(field)) and not connection.execute(has_value).fetchall():
            types[name] = ColumnType(cast("Kind", was.kind), (("", f"NULL::{was.type.removesuffix('[]')}"),))
    return types


def build_rows(
    connection: DuckDBPyConnection,
    view: View,
    staged: Staged,
    types: Sequence[ColumnType],
    old: Sequence[Column],
) -> list[Column]:
    """Replaces the view's table, and gives its columns."""
    values = _values(view, staged, types, old)
    typed = [n for n, kind in enumerate(types) if kind.kind != "text"]
    selected = [f"{sql} AS {_inner(n)}" for n, sql in enumerate(values.values())]
    if has_totals(view):
        # A label such as "Total" in a column of years is kept beside the row.
        displaced = " OR ".join(["is_summary", *(f"c{n} = wording" for n in typed)])
        selected += ["wording", "footer", f"({displaced}) IS TRUE AS displaced"]
        in_typed = ", ".join(["NULL", *(f"c{n}" for n in typed)])
        selected.append(f"if(remark IN ({in_typed}), nullif(remark, wording), NULL) AS remark")
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE typed AS
            SELECT member, record_index, {", ".join(selected)} FROM staged"""
    )
    sql_types = _types(connection, "typed")
    columns = {replace(column, type=sql_types[_inner(n)]): _inner(n) for n, column in enumerate(values)}
    outputs = {key: key.name for key in staged.keys} | columns
    source = "typed JOIN members USING (member)"
    if view.kind == "tables":
        may_have_scale = connection.execute(f"FROM members WHERE {mentions_scale('caption')} LIMIT 1")
        words = scale_of("caption") if may_have_scale.fetchall() else "NULL::VARCHAR"
        connection.execute(f"CREATE OR REPLACE TEMP TABLE members AS SELECT *, {words} AS scale FROM members")
        if scale := _optional(connection, _SCALE, "members", old, outputs):
            outputs[scale] = "scale"
    if has_totals(view):
        main = {column: sql for column, sql in columns.items() if not column.suffix}
        numbers = [sql for column, sql in main.items() if column.type.startswith(_NUMERIC)]
        texts = [sql for column, sql in main.items() if column.kind == "text" and column.field != "section"]
        totals = total_rows(numbers, texts)
        if _has_footer(connection):
            totals = f"FROM ({totals}) UNION FROM ({footer_totals(numbers)})"
        connection.execute(f"CREATE OR REPLACE TEMP TABLE totals AS {totals}")
        source += " LEFT JOIN (SELECT *, true AS marked FROM totals) USING (member, record_index)"
        outputs[Column("is_total", kind="boolean")] = "marked IS NOT NULL"
        had_label = any(column.name == "total_label" for column in old)
        if had_label or connection.execute("FROM typed WHERE displaced LIMIT 1").fetchall():
            outputs[Column("total_label")] = "if(marked, wording, NULL)"
        if remark := _optional(connection, _REMARK, "typed", old, outputs):
            outputs[remark] = "remark"
    # A query may take columns by position, so new ones come after all that the view has had.
    positions = {column.name: position for position, column in enumerate(old)}
    outputs = dict(sorted(outputs.items(), key=lambda output: positions.get(output[0].name, len(old))))
    connection.execute(
        f"""CREATE OR REPLACE TABLE {view.table} AS
            SELECT {", ".join(f"{sql} AS {quoted(column.name)}" for column, sql in outputs.items())}
            FROM {source} ORDER BY member, record_index"""
    )
    sql_types = _types(connection, view.table)
    return [replace(column, type=sql_types[column.name]) for column in outputs]


def _has_footer(connection: DuckDBPyConnection) -> bool:
    """Few views have one, and merely planning the queries about it would slow a site with many views."""
    return bool(connection.execute("FROM staged WHERE footer IS NOT NULL LIMIT 1").fetchall())


def _optional(
    connection: DuckDBPyConnection, mark: str, table: str, old: Sequence[Column], others: Iterable[Column]
) -> Column | None:
    """The view's column for the scale or the remarks, if it has had one or `table` has a value for it."""
    if had := next((column for column in old if column.suffix == mark), None):
        return had
    name = mark.removeprefix("_")
    if not connection.execute(f"FROM {table} WHERE {name} IS NOT NULL LIMIT 1").fetchall():
        return None
    return Column(free_name([name], {column.name for column in (*old, *others)}), suffix=mark)


def _values(
    view: View, staged: Staged, types: Sequence[ColumnType], old: Sequence[Column]
) -> dict[Column, str]:
    """Each column with its SQL. One that the view has had keeps its name, and is never dropped."""
    had = {(column.field, column.suffix): column for column in old}
    taken = {*_OWN_NAMES[view.kind], *(column.name for column in old)}
    names = {key: column.name for key, column in had.items()}

    def name_for(field: str, suffix: str, wish: str) -> str:
        if (field, suffix) not in names:
            names[field, suffix] = free_name([wish], taken)
            taken.add(names[field, suffix])
        return names[field, suffix]

    bases = [  # First, so that a label "Price unit" is not displaced by the unit of "Price".
        name_for(field, "", "label" if field == ROW_LABEL else identifier(label, f"column_{n + 1}"))
        for n, (field, label) in enumerate(zip(staged.fields, shortened(staged.fields), strict=True))
    ]
    values = {}
    for n, (field, kind, base) in enumerate(zip(staged.fields, types, bases, strict=True)):
        parts = _parts(kind, n, n in staged.lists, has_totals(view))
        if most := staged.links[n]:
            parts["_link"] = f"links{n}[1]"
            if most > 1 or (field, "_links") in had:
                parts["_links"] = f"links{n}"
        parts |= {s: f"NULL::{c.type}" for (f, s), c in had.items() if f == field and s not in parts}
        for suffix, sql in parts.items():
            column = Column(name_for(field, suffix, joined(base, suffix)), field or None, field, suffix)
            if not suffix:
                column = replace(
                    column, kind=kind.kind, doubt=kind.doubt, reader=kind.columns("written")[0][1]
                )
            values[column] = sql
    return values


def _parts(kind: ColumnType, n: int, is_list: bool, may_be_label: bool) -> dict[str, str]:
    if is_list:
        return {suffix: f"list_transform(c{n}, lambda item: {sql})" for suffix, sql in kind.columns("item")}
    return dict(kind.columns(own_text(n) if may_be_label and kind.kind != "text" else f"c{n}"))


def _inner(number: int) -> str:
    """Until the last step, no name comes from a page, so none can clash with those used here."""
    return f"t{number}"


def _types(connection: DuckDBPyConnection, table: str) -> Mapping[str, str]:
    return {name: kind for name, kind, *_ in connection.execute(f"DESCRIBE {table}").fetchall()}
