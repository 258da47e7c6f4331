"""Typed views, copied out of a database into memory."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from melva_core import limits
from melva_core.datasets import catalogue
from melva_core.export.frames import data_frame
from melva_core.export.text import as_text
from melva_core.store.connection import reading_despite_lock
from melva_core.validation import nearest

if TYPE_CHECKING:
    import pandas


class View:
    """The rows of `data.NAME`. Polars, DuckDB and others take it as it is, by Arrow's stream interface."""

    def __init__(self, name: str, kind: str, columns: Mapping[str, str], rows: pa.Table) -> None:
        self.name = name
        self.kind = kind  # "list", "entities" or "tables".
        self.columns = dict(columns)  # The SQL type of each, by its name.
        self._rows = rows

    def to_arrow(self) -> pa.Table:
        """The rows with exactly the types that they have in SQL."""
        return self._rows

    def to_pandas(self) -> "pandas.DataFrame":
        """The rows as a data frame. Decimals become floats, unless that would change a digit."""
        return data_frame(self._rows)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._rows.__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        columns = ", ".join(f"{name} {type_}" for name, type_ in self.columns.items())
        return f"<View {self.name}: {len(self):,} {'row' if len(self) == 1 else 'rows'} of {columns}>"

    def _repr_html_(self) -> str:
        return _html([self], limits.NOTEBOOK_VIEW_ROWS)


class Views(Mapping[str, View]):
    """Views by name."""

    def __init__(self, views: Sequence[View]) -> None:
        self._views = {view.name: view for view in views}

    def __getitem__(self, name: str) -> View:
        if name in self._views:
            return self._views[name]
        close = nearest(str(name), self._views)
        hint = f"did you mean {close}?" if close else f"the views are: {', '.join(self._views) or 'none'}"
        raise KeyError(f"there is no view {name}; {hint}")

    def __iter__(self) -> Iterator[str]:
        return iter(self._views)

    def __len__(self) -> int:
        return len(self._views)

    def __repr__(self) -> str:
        return "{" + ",\n ".join(f"{name!r}: {view!r}" for name, view in self._views.items()) + "}"

    def _repr_html_(self) -> str:
        return _html(list(self._views.values()), limits.NOTEBOOK_SAMPLE_ROWS)


def load_views(database: Path, sites: Sequence[str]) -> Views:
    """Those of these sites: lists first, then entities, then tables."""
    kinds, views = ("list", "entities", "tables"), []
    with reading_despite_lock(database, migrated=True) as connection:
        own = [view for view in catalogue.published_views(connection) if view.site in sites]
        for view in sorted(own, key=lambda view: kinds.index(view.kind)):
            rows = connection.table(view.table)
            columns = dict(zip(rows.columns, map(str, rows.types), strict=True))
            views.append(View(view.name, view.kind, columns, rows.to_arrow_table()))
    return Views(views)


def _html(views: Sequence[View], most_rows: int) -> str:
    from melva_core.report.markup import assets, templates

    shown = []
    for view in views[: limits.NOTEBOOK_VIEWS]:
        columns = dict(islice(view.columns.items(), limits.NOTEBOOK_COLUMNS))
        corner = view.to_arrow().select(list(columns)).slice(0, most_rows)
        shown.append((view, columns, [list(map(as_text, row.values())) for row in corner.to_pylist()]))
    others = [view.name for view in views[len(shown) :]]
    return (
        templates()
        .get_template("notebook_views.html")
        .render(shown=shown, others=others, css=assets("views.css"))
    )
