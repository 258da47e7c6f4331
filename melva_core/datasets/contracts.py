"""Says why the rows in `built` must not be published: too many misfits, or a broken contract."""

from collections.abc import Iterable, Iterator, Sequence

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import Column, View
from melva_core.datasets.identity import Key
from melva_core.datasets.misfits import Misfits
from melva_core.datasets.names import quoted
from melva_core.datasets.notices import describe_misfits
from melva_core.datasets.settings import Contract
from melva_core.datasets.types.profile import shown
from melva_core.validation import suggestion

_MOST_MISFITS = 0.2
_ROWS = "FROM built WHERE total IS NULL"


def misfit_breaches(misfits: Iterable[Misfits], contract: Contract) -> Iterator[str]:
    for each in misfits:
        terms = contract.columns.get(each.column.name)
        if each.are_several and terms and terms.single:
            yield f"{describe_misfits(each)}, and its contract says that it is single"
        elif each.wrong > _MOST_MISFITS * each.values:
            advice = "" if each.doubt else ". If the column has changed for good, run once with --retype"
            yield describe_misfits(each) + advice


def contract_breaches(
    connection: DuckDBPyConnection, contract: Contract, columns: Sequence[Column]
) -> Iterator[str]:
    positions = {column.name: n for n, column in enumerate(columns) if column.is_main}
    for name in contract.columns:
        if name not in positions:
            yield f"its contract names a column {name} that it does not have; {suggestion(name, positions)}"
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
    if contract.min_rows:
        [(rows,)] = connection.execute(f"SELECT count(*) {_ROWS}").fetchall()
        if rows < contract.min_rows:
            yield f"it has {rows:,} rows, and min_rows is {contract.min_rows:,}"


def loss_breaches(
    connection: DuckDBPyConnection,
    view: View,
    contract: Contract,
    old: Sequence[Column],
    columns: Sequence[Column],
    key: Key | None,
) -> Iterator[str]:
    """Rows go by their key. With none, only their number can tell."""
    before = {(column.source, column.type): column.name for column in old}
    parts = {n: before.get((columns[n].source, columns[n].type)) for n in (key.columns if key else ())}
    pairs = [(quoted(name), f"t{n}") for n, name in parts.items() if name]
    if key and not key.spans_pages:
        pairs.append(("url", "url"))
    olds, news = (", ".join(side) for side in zip(("1", "1"), *pairs, strict=True))
    [(rows, removed)] = connection.execute(
        f"""SELECT (SELECT count(*) FROM {view.table}), count(*)
            FROM (SELECT {olds} FROM {view.table} EXCEPT ALL SELECT {news} FROM built)"""
    ).fetchall()
    if removed > contract.most_removed(rows):
        yield (
            f"{removed:,} of its {rows:,} rows would go, and max_removed is {contract.max_removed}. "
            "If they are really gone, run once with --accept-loss"
        )
