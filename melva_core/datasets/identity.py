"""Finds what tells the rows of a view apart: the key of its contract, a link, or a unique column."""

import re
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from babel import Locale
from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import PublishedView, ViewColumn
from melva_core.datasets.fields import ROW_LABEL, Field
from melva_core.datasets.pagination import is_paginated
from melva_core.document.json_fields import id_names
from melva_core.values.ages import age_in

_KEY_COLUMNS = 4  # A key stands at the left.
_NAMING = ("text", "date", "timestamp")
_NO_VALUES = ("_link", "_links", "_written")


class Identity(NamedTuple):
    """How the rows of one view are told apart. The numbers are the positions of its columns."""

    values: tuple[int, ...]  # Those in which a difference is a change.
    texts: tuple[int, ...]  # Those that have no other type, links and `url` among them.
    names: tuple[int, ...]  # Those that can name a row, best first.
    written: Mapping[int, int]  # For each with relative dates, the column that has them as written.
    key: tuple[int, ...] | None = None  # With no columns, a table has one row. With None, there is no key.
    link: int | None = None  # That of each row's own page, if it identifies the row.
    spans_pages: bool = False  # A row is the same row on any page.
    is_paginated: bool = False  # Its captions may count the pages.
    is_of_cards: bool = False  # In place of one `key`, each card has the shortest that no other has.
    is_row_per_page: bool = False

    @property
    def has_key(self) -> bool:
        return self.is_of_cards or self.key is not None

    def place_of(self, page: str | None, caption: str | None) -> Hashable:
        """What two rows must share to be one."""
        if self.is_paginated:
            caption = re.sub(r"\d", "", caption or "")
        return None if self.spans_pages else page, caption


class _Key(NamedTuple):
    columns: tuple[int, ...]
    spans_pages: bool


def find_identity(
    connection: DuckDBPyConnection,
    view: PublishedView,
    columns: Sequence[ViewColumn],
    fields: Sequence[Field],
    ignored_names: Collection[str],
    locale: Locale | None,
) -> Identity:
    """By the rows of `built`, which are those of all the view's pages."""
    ignored_fields = {c.field for c in columns if c.is_main and c.name in ignored_names}
    ignored = {n for n, c in enumerate(columns) if c.name in ignored_names or c.field in ignored_fields}
    own = {column.name: n for n, column in enumerate(columns) if column.field is None}
    subject = (own["subject"],) if view.kind == "entities" else ()
    # A link that changes under the same text is kept up to date, but is no change.
    said = (n for n, c in enumerate(columns) if c.field is not None and c.suffix not in _NO_VALUES)
    values = tuple(n for n in (*subject, *said) if n not in ignored)
    texts = tuple(n for n, c in enumerate(columns) if c.kind == "text" and (c.is_link or not c.suffix))
    main = {column.field: n for n, column in enumerate(columns) if column.is_main}
    written = {main[column.field]: n for n, column in enumerate(columns) if column.suffix == "_written"}
    names = tuple(n for n in _names(connection, view, columns, locale) if n not in {*written, *ignored})
    identity = Identity(
        values, texts, subject or names, written, is_row_per_page=view.layout in (None, "vertical")
    )
    stated = {field.key for field in fields if field.terms.key}
    if stated:
        key = tuple(n for n, column in enumerate(columns) if column.is_main and column.field in stated)
        paginated = view.kind == "tables" and is_paginated(connection, view)
        return identity._replace(key=key, spans_pages=True, is_paginated=paginated)
    if view.kind == "list":
        link = next((n for n in values if columns[n].is_main and columns[n].field == "link"), None)
        return identity._replace(link=link, spans_pages=True, is_of_cards=True)
    if view.kind == "entities":
        return identity._replace(
            key=(), spans_pages=_first_unique(connection, columns, [_Key(subject, True)]) is not None
        )
    paginated = is_paginated(connection, view)
    keys = [key for key in _candidates(view, columns, names, paginated) if ignored.isdisjoint(key.columns)]
    found = _first_unique(connection, columns, keys)
    identity = identity._replace(
        spans_pages=paginated or bool(found and found.spans_pages), is_paginated=paginated
    )
    if view.layout == "matrix" or found is None:
        return identity
    if found.columns and (first := columns[found.columns[0]]).is_link:
        text = next(n for n, column in enumerate(columns) if column.is_main and column.field == first.field)
        identity = identity._replace(link=found.columns[0], names=(text,))
    return identity._replace(key=found.columns)


def _names(
    connection: DuckDBPyConnection, view: PublishedView, columns: Sequence[ViewColumn], locale: Locale | None
) -> tuple[int, ...]:
    main = [n for n, column in enumerate(columns) if column.is_main and column.field != "section"]
    if main and columns[main[0]].kind == "integer" and _is_running_number(connection, main[0]):
        main = main[1:]
    if view.kind == "list":
        main = [n for n in main if columns[n].field not in ("link", "image")]
        main.sort(key=lambda n: (columns[n].field != "title", columns[n].kind not in ("date", "timestamp")))
    else:
        main = main[:_KEY_COLUMNS]
    kinds = (*_NAMING, "quantity") if view.kind == "list" else _NAMING  # A size tells variants apart.
    # A number can name a row only in the first place. Further right, it is a measure.
    names = [n for n in main if columns[n].kind in kinds or (n == main[0] and columns[n].kind == "integer")]
    samples = ", ".join(["0", *(f"t{n}::VARCHAR" for n in names)])
    rows = connection.execute(f"SELECT {samples} FROM built LIMIT 20").fetchall()

    def ages(place: int) -> bool:
        found = [age_in(row[place], locale) for row in rows if row[place]]
        return 2 * sum(bool(age and age.is_past) for age in found) > len(found)

    return tuple(n for place, n in enumerate(names, 1) if columns[n].field == ROW_LABEL or not ages(place))


def _candidates(
    view: PublishedView, columns: Sequence[ViewColumn], names: Sequence[int], paginated: bool
) -> Iterator[_Key]:
    links = {column.field: n for n, column in enumerate(columns) if column.suffix == "_link"}
    if view.layout == "vertical":
        yield _Key((), False)
    if view.layout in ("records", "horizontal") and not links:
        # An id may well run from 1 as a rank does, but it stays with its record.
        main = {column.field: n for n, column in enumerate(columns) if column.is_main and column.field}
        ids = (name for name in id_names(main) if view.layout == "records" or name.lower().endswith("id"))
        yield from (_Key((main[name],), True) for name in ids)
    for place, n in enumerate(names):
        if columns[n].field in links:
            yield _Key((links[columns[n].field],), True)
        yield _Key((n,), True)
        if place == 0 and not paginated:
            yield _Key((n,), False)
    yield from (_Key((n,), True) for n in links.values())
    sections = [n for n, column in enumerate(columns) if column.is_main and column.field == "section"]
    for count in range(1, len(names) + 1):
        yield _Key((*names[:count], *sections), paginated)
    yield _Key((), False)


def _first_unique(
    connection: DuckDBPyConnection, columns: Sequence[ViewColumn], keys: Sequence[_Key]
) -> _Key | None:
    """The first of these that no two rows share, totals aside."""
    values = ", ".join(f"t{n}" for n, column in enumerate(columns) if column.field is not None)

    def is_unique(key: _Key) -> bool:
        parts = ", ".join(f"t{n}" for n in key.columns)
        tests = [f"count(DISTINCT row(member, {parts or 0})) = count(*)"]
        if key.spans_pages:  # The same row may stand on two pages, but that is slower to count.
            distinct = f"count(t{key.columns[0]}) = count(*) AND count(DISTINCT row({parts}))"
            tests = [f"{distinct} = count(*)", f"{distinct} = count(DISTINCT row({values}))"]
        query = "SELECT {} FROM built WHERE total IS NULL"
        return any(connection.execute(query.format(test)).fetchall()[0][0] for test in tests)

    return next(filter(is_unique, keys), None)


def _is_running_number(connection: DuckDBPyConnection, n: int) -> bool:
    """Whether it is a rank, which an inserted row gives to another."""
    query = f"SELECT min(t{n}) <= 1 AND max(t{n}) <= count(*) FROM built"
    return bool(connection.execute(query).fetchall()[0][0])
