"""Finds the values that do not fit their column, and keeps them for the view `misfits`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from melva_core.datasets.building import texts_of
from melva_core.datasets.catalogue import PublishedView, ViewColumn
from melva_core.datasets.staging import Staged
from melva_core.datasets.types.model import ColumnType
from melva_core.datasets.types.profile import is_missing


class Misfits(NamedTuple):
    """Those of one column."""

    column: ViewColumn
    are_several: bool  # They are several values where the column holds one.
    wrong: int
    figures: int  # How many of them have a digit.
    values: int  # How many the column has, these included.
    examples: list[str]  # The new ones first.
    url: str  # Of the first example.
    is_news: bool
    doubt: str | None  # Why values of the right form were not read, if any were not.


def store_misfits(
    connection: DuckDBPyConnection,
    view: PublishedView,
    staged: Staged,
    types: Sequence[ColumnType],
    columns: Sequence[ViewColumn],
) -> list[Misfits]:
    """Replaces those stored for the view by those in `staged`."""
    main = {column.field: column for column in columns if column.is_main}
    own = f"_melva.misfits WHERE view_id = {view.view_id}"
    suspects = list(_suspects(view, staged, types))
    if suspects:
        connection.execute(f"CREATE OR REPLACE TEMP TABLE told AS FROM {own}")
    connection.execute(f"DELETE FROM {own}")
    found = []
    for n, are_several, query in suspects:
        column = main[staged.fields[n].key]
        connection.execute(
            f"""CREATE OR REPLACE TEMP TABLE judged AS {query};
                INSERT INTO _melva.misfits SELECT ?, {view.view_id}, ?, url, written FROM judged
                    WHERE is_wrong""",
            [view.site, column.name],
        )
        [(wrong, figures, values, examples, url, is_news)] = connection.execute(
            r"""SELECT count(*), count(*) FILTER (regexp_matches(written, '\pN')),
                      (SELECT count(*) FROM judged),
                      list(written ORDER BY is_new DESC, url, written)[:9],
                      first(url ORDER BY is_new DESC, url, written), bool_or(is_new)
               FROM (SELECT *, written NOT IN (SELECT text FROM told WHERE column_name = ?) AS is_new
                     FROM judged WHERE is_wrong)""",
            [column.name],
        ).fetchall()
        if wrong:
            examples, doubt = list(dict.fromkeys(examples)), None if are_several else types[n].doubt
            found.append(Misfits(column, are_several, wrong, figures, values, examples, url, is_news, doubt))
    return found


def _suspects(
    view: PublishedView, staged: Staged, types: Sequence[ColumnType]
) -> Iterator[tuple[int, bool, str]]:
    """For each field that may have misfits, a query for its values: `url`, `written` and `is_wrong`."""
    source = "FROM staged JOIN members USING (member)"
    for n, (kind, texts) in enumerate(zip(types, texts_of(view, staged), strict=True)):
        if kind.has_misfits:
            query = f"""SELECT *, ({kind.columns("written")[0][1]}) IS NULL AS is_wrong
                        FROM (SELECT url, {texts} AS written {source}) WHERE NOT {is_missing("written")}"""
            yield n, False, query
    for n in staged.crowded:
        query = f"""SELECT url, coalesce(several{n}, c{n}) AS written, several{n} IS NOT NULL AS is_wrong
                    {source} WHERE written IS NOT NULL"""
        yield n, True, query
