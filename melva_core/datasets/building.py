"""From the texts in `staged` to typed rows in the temporary table `built`.

Its columns `t0`, `t1` and so on are those of the view. Until the last step no name comes from a page, so none
can clash with those used here.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import PublishedView, ViewColumn
from melva_core.datasets.names import free_name, joined
from melva_core.datasets.scales import mentions_scale, scale_of
from melva_core.datasets.staging import Staged
from melva_core.datasets.totals import (
    footer_totals,
    further_summaries,
    mentions_total,
    named_footers,
    unworded_totals,
    worded_totals,
    wording,
)
from melva_core.datasets.types.model import ColumnType

_OWN_NAMES = {
    "tables": ("url", "table_index", "caption", "is_total", "total_label"),
    "entities": ("url", "subject"),
    "list": ("url",),
}
_SCALE, _REMARK = "_scale", "_remark"  # They mark those columns, whose names a label may have taken.
_LABEL = "coalesce(wording, c0, '')"  # By which a row that is no longer current is known for a total.
_NUMERIC = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT", "DECIMAL", "DOUBLE")


def own_text(n: int) -> str:
    """SQL for the text of a table's Nth field, unless it is a total's label or a remark on the whole row."""
    return f"nullif(nullif(c{n}, wording), remark)"


def texts_of(view: PublishedView, staged: Staged) -> list[str]:
    """SQL for the texts of each field that are to decide its type."""
    if view.has_totals:
        return [own_text(n) for n in range(len(staged.fields))]
    return [f"unnest(c{n})" if n in staged.lists else f"c{n}" for n in range(len(staged.fields))]


def mark_wordings(connection: DuckDBPyConnection, staged: Staged) -> None:
    """Sets `wording` on the rows that are called a total, or stand where one does."""
    may_have_wording, has_footer = _any(
        connection, "staged", mentions_total(len(staged.fields)), "footer IS NOT NULL"
    )
    if may_have_wording:
        connection.execute(
            f"""CREATE OR REPLACE TEMP TABLE worded AS
                FROM (SELECT rowid AS place, {wording(len(staged.fields))} AS label FROM staged)
                WHERE label IS NOT NULL;
                UPDATE staged SET wording = label FROM worded WHERE staged.rowid = place;
                CREATE OR REPLACE TEMP TABLE summaries AS {further_summaries()};
                UPDATE staged SET wording = c0, is_summary = true FROM summaries WHERE staged.rowid = place"""
        )
    if has_footer:
        connection.execute(f"UPDATE staged SET wording = c0 WHERE rowid IN ({named_footers()})")


def mark_past_wordings(connection: DuckDBPyConnection, staged: Staged, total_labels: Sequence[str]) -> None:
    """The same for past rows. Those around them are not at hand, so they go by the view's known totals."""
    connection.execute(
        f"""UPDATE staged
            SET wording = coalesce({wording(len(staged.fields))}, if(c0 IN $1::VARCHAR[], c0, NULL))""",
        [list(total_labels)],
    )


def build_rows(
    connection: DuckDBPyConnection,
    view: PublishedView,
    staged: Staged,
    types: Sequence[ColumnType],
    old: Sequence[ViewColumn],
    has_captions: bool,
) -> list[ViewColumn]:
    """Fills `built`, and gives the view's columns."""
    values = _values(view, staged, types, old)
    selected = [f"{sql} AS t{n}" for n, sql in enumerate(values.values())]
    if view.has_totals:
        # A label such as "Total" in a column of years is kept beside the row.
        displaced = " OR ".join(["is_summary", *(f"c{n} = wording" for n in _typed(types))])
        selected += ["wording", "footer", f"({displaced}) IS TRUE AS displaced"]
        selected += [f"{_remark(types)} AS remark", f"{_LABEL} AS label"]
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE typed AS
            SELECT member, record_index, row_id, {", ".join(selected)} FROM staged"""
    )
    sql_types = _types(connection, "typed")
    columns = {replace(column, type=sql_types[f"t{n}"]): f"typed.t{n}" for n, column in enumerate(values)}
    outputs = {key: key.name for key in _places(view, old, has_captions)} | columns
    source = "typed JOIN members USING (member)"
    if view.kind == "tables":
        has_scale = _note_scales(connection)
        if scale := _optional(_SCALE, has_scale, old, outputs):
            outputs[scale] = "scale" if has_scale else "NULL::VARCHAR"
    if view.has_totals:
        tests = "wording IS NOT NULL", "footer IS NOT NULL", "displaced", "remark IS NOT NULL"
        has_wording, has_footer, has_label, has_remark = _any(connection, "typed", *tests)
        main = {column: f"t{n}" for n, column in enumerate(columns) if not column.suffix}
        numbers = [sql for column, sql in main.items() if column.type.startswith(_NUMERIC)]
        texts = [sql for column, sql in main.items() if column.kind == "text" and column.field != "section"]
        totals = unworded_totals(numbers, texts)
        if has_wording:
            totals += f" UNION FROM ({worded_totals(numbers, texts)})"
        if has_footer:
            totals += f" UNION FROM ({footer_totals(numbers)})"
        source += f" LEFT JOIN (SELECT *, true AS marked FROM ({totals})) USING (member, record_index)"
        outputs[ViewColumn("is_total", kind="boolean")] = "marked IS NOT NULL"
        if has_label or any(column.name == "total_label" for column in old):
            outputs[ViewColumn("total_label")] = "if(marked, wording, NULL)"
        if remark := _optional(_REMARK, has_remark, old, outputs):
            outputs[remark] = "remark"
    # A query may take columns by position, so new ones come after all that the view has had.
    positions = {column.source: position for position, column in enumerate(old)}
    outputs = dict(sorted(outputs.items(), key=lambda output: positions.get(output[0].source, len(old))))
    total = "if(marked, label, NULL)" if view.has_totals else "NULL::VARCHAR"
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE built AS
            SELECT member, record_index, url, caption, typed.row_id, {total} AS total,
                   {", ".join(f"{sql} AS t{n}" for n, sql in enumerate(outputs.values()))}
            FROM {source} ORDER BY member, record_index"""
    )
    sql_types = _types(connection, "built")
    return [replace(column, type=sql_types[f"t{n}"]) for n, column in enumerate(outputs)]


def build_past_rows(
    connection: DuckDBPyConnection,
    view: PublishedView,
    staged: Staged,
    types: Sequence[ColumnType],
    columns: Sequence[ViewColumn],
    total_labels: Sequence[str],
) -> None:
    """Fills `past` as `built` is filled, and with the same columns."""
    is_total = f"list_contains($labels::VARCHAR[], {_LABEL})"
    own = {"is_total": is_total, "total_label": f"if({is_total}, wording, NULL)"}
    marked = {_SCALE: scale_of("caption"), _REMARK: _remark(types)}
    parts = {field.key: _parts(view, staged, n, types[n]) for n, field in enumerate(staged.fields)}

    def sql_of(column: ViewColumn) -> str:
        if column.field is None:
            return marked.get(column.suffix) or own.get(column.name, column.name)
        return parts[column.field].get(column.suffix, "NULL")

    selected = (f"({sql_of(column)})::{column.type} AS t{n}" for n, column in enumerate(columns))
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE past AS
            SELECT member, record_index, url, caption, staged.row_id, {", ".join(selected)}
            FROM staged JOIN members USING (member)""",
        {"labels": list(total_labels)} if view.has_totals else {},
    )


def _places(view: PublishedView, old: Sequence[ViewColumn], has_captions: bool) -> list[ViewColumn]:
    """The columns that say where a row is from."""
    if view.kind != "tables":
        return [ViewColumn(name) for name in _OWN_NAMES[view.kind]]
    places = [ViewColumn("url"), ViewColumn("table_index", kind="integer")]
    return [*places, ViewColumn("caption")] if has_captions or ViewColumn("caption") in old else places


def _typed(types: Sequence[ColumnType]) -> list[int]:
    return [n for n, kind in enumerate(types) if kind.kind != "text"]


def _remark(types: Sequence[ColumnType]) -> str:
    """SQL for a remark that a typed column has no place for."""
    in_typed = ", ".join(["NULL", *(f"c{n}" for n in _typed(types))])
    return f"if(remark IN ({in_typed}), nullif(remark, wording), NULL)"


def _any(connection: DuckDBPyConnection, table: str, *conditions: str) -> Sequence[bool]:
    """Whether any row meets each. Merely planning a query about what few views have would slow them all."""
    tests = ", ".join(f"bool_or({condition}) IS TRUE" for condition in conditions)
    return connection.execute(f"SELECT {tests} FROM {table}").fetchall()[0]


def _note_scales(connection: DuckDBPyConnection) -> bool:
    """Whether a caption states a scale. If so, `members` has the column `scale`."""
    if not any(_any(connection, "members", mentions_scale("caption"))):
        return False
    scaled = f"SELECT *, {scale_of('caption')} AS scale FROM members"
    connection.execute(f"CREATE OR REPLACE TEMP TABLE members AS {scaled}")
    return any(_any(connection, "members", "scale IS NOT NULL"))


def _optional(
    mark: str, has_value: bool, old: Sequence[ViewColumn], others: Iterable[ViewColumn]
) -> ViewColumn | None:
    """The view's column for the scale or the remarks, if it has had one or has a value for it."""
    if had := next((column for column in old if column.suffix == mark), None):
        return had
    name = free_name([mark.removeprefix("_")], {column.name for column in (*old, *others)})
    return ViewColumn(name, suffix=mark) if has_value else None


def _values(
    view: PublishedView, staged: Staged, types: Sequence[ColumnType], old: Sequence[ViewColumn]
) -> dict[ViewColumn, str]:
    """Each column with its SQL. One that the view has had keeps its name, and is never dropped."""
    had = {(column.field, column.suffix): column for column in old}
    # A contract may rename a column, and with it those of its units and links.
    renamed = {f.key for f in staged.fields if (was := had.get((f.key, ""))) and was.name != f.name}
    kept = [column for column in old if column.field not in renamed]
    taken = {*_OWN_NAMES[view.kind], *(column.name for column in kept)}
    names = {(column.field, column.suffix): column.name for column in kept}

    def name_for(field: str, suffix: str, wish: str) -> str:
        if (field, suffix) not in names:
            is_json_key = view.layout == "records" and wish in _OWN_NAMES[view.kind]
            names[field, suffix] = free_name([f"record_{wish}" if is_json_key else wish], taken)
            taken.add(names[field, suffix])
        return names[field, suffix]

    # First, so that a label "Price unit" is not displaced by the unit of "Price".
    bases = [name_for(field.key, "", field.name) for field in staged.fields]
    values = {}
    for n, ((key, *_), kind, base) in enumerate(zip(staged.fields, types, bases, strict=True)):
        parts = _parts(view, staged, n, kind)
        if staged.links[n] == 1 and (key, "_links") not in had:
            del parts["_links"]
        parts |= {s: f"NULL::{c.type}" for (f, s), c in had.items() if f == key and s not in parts}
        for suffix, sql in parts.items():
            column = ViewColumn(name_for(key, suffix, joined(base, suffix)), key or None, key, suffix)
            if not suffix:
                earlier = had[key, ""].doubt if (key, "") in had else None
                doubt = (kind.doubt or earlier) if kind.kind == "text" else None
                column = replace(column, kind=kind.kind, doubt=doubt, convention=kind.convention)
            values[column] = sql
    return values


def _parts(view: PublishedView, staged: Staged, n: int, kind: ColumnType) -> dict[str, str]:
    """SQL for each column of the Nth field, by its suffix."""
    if n in staged.lists:
        parts = {suffix: f"list_transform(c{n}, lambda item: {sql})" for suffix, sql in kind.columns("item")}
    else:
        parts = dict(kind.columns(own_text(n) if view.has_totals and kind.kind != "text" else f"c{n}"))
    if n in staged.relative and kind.kind != "text":
        parts["_written"] = f"written{n}"
    return parts | {"_link": f"links{n}[1]", "_links": f"links{n}"} if staged.links[n] else parts


def _types(connection: DuckDBPyConnection, table: str) -> Mapping[str, str]:
    return {name: kind for name, kind, *_ in connection.execute(f"DESCRIBE {table}").fetchall()}
