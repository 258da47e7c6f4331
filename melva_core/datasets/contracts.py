"""Says why the rows in `built` must not be published: a column that cannot be read, or a broken contract."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import PublishedView, ViewColumn
from melva_core.datasets.misfits import Misfits
from melva_core.datasets.names import quoted
from melva_core.datasets.notices import describe_misfits
from melva_core.datasets.settings import Contract
from melva_core.datasets.types.profile import shown
from melva_core.errors import accept_advice
from melva_core.validation import suggestion

_ROWS = "FROM built WHERE total IS NULL"


class Breach(NamedTuple):
    reason: str
    loss: str | None = None  # Its name, if `--accept-loss` can accept it.


def misfit_breaches(
    connection: DuckDBPyConnection,
    view: PublishedView,
    contract: Contract,
    misfits: Iterable[Misfits],
    old: Sequence[ViewColumn],
) -> Iterator[Breach]:
    """Words in place of some values cost only those. A full column that cannot be read holds its view."""
    published = {column.source: column.name for column in old}
    for each in misfits:
        terms, said = contract.columns.get(each.column.name), describe_misfits(each)
        if each.are_several and terms and terms.single:
            yield Breach(f"{said}, and its contract says that it is single")
        elif each.doubt and 5 * each.wrong > each.values:  # A setting would mend it.
            yield Breach(said)
        elif _is_unreadable(each, _count(connection, _ROWS)):
            if (name := published.get(each.column.source)) is None:
                yield Breach(said)
            elif _count(connection, f"FROM {view.table} WHERE {quoted(name)} IS NOT NULL") > 2 * (
                each.values - each.wrong
            ):
                advice = (
                    f"If the column has changed for good, run once with --retype. {accept_advice(view.site)}"
                )
                yield Breach(f"{said}. {advice}", f"values of view {view.view_id}: {each.column.field}")


def _is_unreadable(misfits: Misfits, rows: int) -> bool:
    return 2 * misfits.wrong > rows and (
        misfits.wrong == misfits.values or 2 * misfits.figures > misfits.values
    )


def contract_breaches(
    connection: DuckDBPyConnection, contract: Contract, columns: Sequence[ViewColumn]
) -> Iterator[str]:
    positions = {column.name: n for n, column in enumerate(columns) if column.is_main}
    for name in contract.columns:
        if name not in positions:
            yield f"its contract names a column {name} that it does not have; {suggestion(name, positions)}"
    names = [column.name for column in columns]
    for name in (name for name in contract.ignore if name not in names):
        yield f"its contract ignores a column {name} that it does not have; {suggestion(name, names)}"
    needed = {
        name: positions[name]
        for name, terms in contract.columns.items()
        if name in positions and (terms.required or terms.key)
    }
    for name, n in needed.items():
        [(count, url)] = connection.execute(f"SELECT count(*), min(url) {_ROWS} AND t{n} IS NULL").fetchall()
        if count:
            verb = "is" if count == 1 else "are"
            yield f"{name} is required, but {count:,} of its values {verb} missing, as on {url}"
    if key := [name for name in needed if contract.columns[name].key]:
        parts = ", ".join(f"t{needed[name]}::VARCHAR" for name in key)
        query = (
            f"SELECT concat_ws(', ', {parts}) AS key {_ROWS} GROUP BY key HAVING count(*) > 1 ORDER BY key"
        )
        if repeated := [text for (text,) in connection.execute(f"{query} LIMIT 3").fetchall() if text]:
            yield f"its key, {' and '.join(key)}, is the same in several rows: {shown(repeated)}"
    if contract.min_rows and (rows := _count(connection, _ROWS)) < contract.min_rows:
        yield f"it has {rows:,} rows, and min_rows is {contract.min_rows:,}"


def loss_breach(
    connection: DuckDBPyConnection,
    view: PublishedView,
    contract: Contract,
    removed: int,
    accepted: Collection[str],
) -> Breach | None:
    """More rows may go by as many as were refused and are now `accepted`."""
    if contract.max_removed is None:
        return None
    name, rows = f"rows of view {view.view_id}: ", _count(connection, f"FROM {view.table}")
    granted = max((int(loss.removeprefix(name)) for loss in accepted if loss.startswith(name)), default=0)
    if removed - granted <= contract.most_removed(rows):
        return None
    reason = f"{removed:,} of its {rows:,} rows would go, and max_removed is {contract.max_removed}"
    return Breach(f"{reason}. {accept_advice(view.site)}", f"{name}{removed}")


def _count(connection: DuckDBPyConnection, rows: str) -> int:
    [(count,)] = connection.execute(f"SELECT count(*) {rows}").fetchall()
    return int(count)
