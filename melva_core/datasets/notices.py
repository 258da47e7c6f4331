"""What a person should know about a view's columns. Each thing is said once, when it comes about."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import Column, View
from melva_core.datasets.types.model import ColumnType
from melva_core.errors import Problem

STAGE = "views"
_SUSPECTS = 12
_SHOWN_CHARS = 80

Decide = Callable[[Mapping[str, str]], Mapping[str, ColumnType]]


def notice(site: str, message: str, url: str | None = None) -> Problem:
    return Problem(site, url or site, STAGE, message, failure=False)


def column_notices(
    connection: DuckDBPyConnection,
    view: View,
    old: Sequence[Column],
    new: Sequence[Column],
    texts: Mapping[str, str],
    decide: Decide,
) -> Iterator[Problem]:
    """`texts` has the SQL for each field's texts in `staged`."""
    before = {column.name: column for column in old}
    for column in new:
        if column.field is None or column.suffix:
            continue
        was, name = before.get(column.name), f"data.{view.name}.{column.name}"
        if was and was.kind != "text" and column.kind == "text":
            if misfit := _misfit(connection, was, texts[column.field], decide):
                url, text = misfit
                cause = f"{text[:_SHOWN_CHARS]!r} does not fit" + (
                    f". {column.doubt}" if column.doubt else ""
                )
                yield notice(view.site, f"{name} was {was.kind}, and is now text: {cause}", url)
        elif column.doubt and not (was and was.doubt):
            yield notice(view.site, f"{name} stays text: {column.doubt}")
        elif was and column.type.endswith("[]") and not was.type.endswith("[]"):
            yield notice(view.site, f"{name} is now a list, because a page has several values for it")


def _misfit(
    connection: DuckDBPyConnection, was: Column, texts: str, decide: Decide
) -> tuple[str, str] | None:
    """The page and the value that the column's former type cannot hold."""
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE suspects AS
            SELECT min(url) AS url, arg_min(written, (url, written)) AS written, is_read,
                   row_number() OVER (ORDER BY is_read, count(*), form) AS rank
            FROM (SELECT url, written, TRY({was.reader}) IS NOT NULL AS is_read,
                         regexp_replace(written, '[1-9]\\d*', '9', 'g') AS form
                  FROM (SELECT url, {texts} AS written FROM staged JOIN members USING (member))
                  WHERE written IS NOT NULL)
            GROUP BY is_read, form"""
    )
    suspects = connection.execute(
        f"SELECT url, written FROM suspects ORDER BY rank LIMIT {_SUSPECTS}"
    ).fetchall()
    usual = "SELECT max(rank) FROM suspects WHERE is_read"
    # A dash is unread too, but does no harm. So each suspect is tried beside the commonest kind of value.
    trials = {
        str(rank): f"SELECT written FROM suspects WHERE rank IN ({rank}, ({usual}))"
        for rank in range(1, len(suspects) + 1)
    }
    kinds = decide(trials) if trials else {}
    guilty = [suspect for rank, suspect in zip(trials, suspects, strict=True) if kinds[rank].kind == "text"]
    return next(iter(guilty or suspects), None)
