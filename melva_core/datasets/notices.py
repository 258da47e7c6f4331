"""What a person should know about a view's columns. Each thing is said once, when it comes about."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import PublishedView, ViewColumn
from melva_core.datasets.misfits import Misfits
from melva_core.datasets.names import quoted
from melva_core.datasets.types.profile import shown
from melva_core.errors import Problem

STAGE = "views"


def notice(site: str, message: str, url: str | None = None) -> Problem:
    return Problem(site, url or site, STAGE, message, failure=False)


def describe_misfits(misfits: Misfits) -> str:
    column = misfits.column
    holds = "one value for each page" if misfits.are_several else f"{column.kind}, {column.type}"
    share = f"{misfits.wrong:,} of {misfits.values:,} values"
    cause = f"as {misfits.doubt}" if misfits.doubt else f"such as {shown(misfits.examples)}"
    return f"{share} do not fit {column.name} ({holds}), {cause}"


def column_notices(
    view: PublishedView,
    old: Sequence[ViewColumn],
    new: Sequence[ViewColumn],
    switched: Iterable[ViewColumn],
    misfits: Iterable[Misfits],
) -> Iterator[Problem]:
    """`switched` are the columns whose site has taken another decimal mark or order of dates."""
    for column in switched:
        message = (
            f'data.{view.name}.{column.name} is now read by "{column.convention}", as the site writes it'
        )
        yield notice(view.site, message)
    doubted = {column.source for column in old if column.doubt}
    for column in new:
        if column.doubt and column.source not in doubted:
            message = f"data.{view.name}.{column.name} stays text: {column.doubt}"
            yield replace(notice(view.site, message), code="untyped column")
    for each in misfits:
        if each.is_news:
            message = f"data.{view.name}: {describe_misfits(each)}. They are NULL, and in `misfits`"
            yield notice(view.site, message, each.url)


def emptiness_notices(
    connection: DuckDBPyConnection, view: PublishedView, old: Sequence[ViewColumn], new: Sequence[ViewColumn]
) -> Iterator[Problem]:
    """Compares the published rows with those in `built`."""
    names = {column.source: column.name for column in old}
    kept = {n: column for n, column in enumerate(new) if column.is_main and column.source in names}
    before = ", ".join(["count(*)", *(f"count({quoted(names[column.source])})" for column in kept.values())])
    after = ", ".join(["count(*)", *(f"count(t{n})" for n in kept)])
    query = f"SELECT [{before}], (SELECT [{after}] FROM built) FROM {view.table}"
    [((rows, *had), (left, *has))] = connection.execute(query).fetchall()
    if rows and not left:
        yield notice(
            view.site, f"data.{view.name} is now empty. Its {rows:,} rows are in history.{view.name}"
        )
        return
    for column, was, now in zip(kept.values(), had, has, strict=True):
        if was and not now:
            yield notice(view.site, f"data.{view.name}.{column.name} is now empty. It had {was:,} values")
