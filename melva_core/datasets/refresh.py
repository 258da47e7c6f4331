"""Brings one site's views up to date, within the caller's transaction.

What is due is read from the database, so a run completes whatever an earlier one left undone.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import sha256

from duckdb import DuckDBPyConnection

from melva_core import limits
from melva_core.datasets import catalogue
from melva_core.datasets.building import build_rows, former_types, texts_of
from melva_core.datasets.catalogue import View, rename_views
from melva_core.datasets.datetimes import adopt_datetimes
from melva_core.datasets.grouping import TableGroup, group, headings_of, note_shapes, page_count, site_shapes
from melva_core.datasets.names import free_name, identifier, joined
from melva_core.datasets.notices import column_notices, notice
from melva_core.datasets.settings import ViewSettings
from melva_core.datasets.staging import stage_entities, stage_tables
from melva_core.datasets.types.columns import decide_types
from melva_core.errors import Problem

# Raise it with any change that can alter a view's rows, so that stored views are built again.
_BUILDER_VERSION = "4"


def refresh_views(connection: DuckDBPyConnection, site: str) -> list[Problem]:
    """Rebuilds the views whose rows or settings have changed, and returns the notices."""
    settings = _settings(connection, site)
    note_shapes(connection, site)
    datasets, left_over = group(site_shapes(connection, site), page_count(connection, site))
    notices = []
    if tables := sum(shape.tables for shape in left_over):
        message = f"a site has at most {limits.MAX_VIEWS:,} views, so {tables:,} tables are only in `records`"
        notices.append(notice(site, message))
    _add_views(connection, site, datasets)
    catalogue.store_groups(connection, site, datasets)
    notices += [notice(site, message) for message in rename_views(connection, site, settings.views)]
    by_id = {dataset.view_id: dataset for dataset in datasets}
    contents = _contents(connection, site)
    terms = _BUILDER_VERSION + settings.model_dump_json(exclude={"views"})
    for view in catalogue.stored_views(connection):
        if view.site == site:
            content, languages = contents.get(view.view_id, (0, []))
            if (fingerprint := sha256(f"{terms}{content}".encode()).hexdigest()) != view.fingerprint:
                notices += _rebuild(connection, view, by_id.get(view.view_id), _language(languages), settings)
                connection.execute(
                    f"""UPDATE _melva.views SET fingerprint = '{fingerprint}',
                            row_count = (SELECT count(*) FROM {view.table}),
                            table_count = (SELECT count(*) FROM _melva.view_tables
                                           WHERE view_id = {view.view_id})
                        WHERE view_id = {view.view_id}"""
                )
    return notices


def _settings(connection: DuckDBPyConnection, site: str) -> ViewSettings:
    stored = connection.execute("SELECT settings FROM _melva.view_settings WHERE site = ?", [site])
    return ViewSettings.model_validate_json(next(iter(stored.fetchall()), ("{}",))[0])


def _add_views(connection: DuckDBPyConnection, site: str, datasets: Sequence[TableGroup]) -> None:
    views = catalogue.stored_views(connection)
    holders = {name: view.site for view in views for name in (view.name, view.given_name)}
    next_id = max((view.view_id for view in views), default=0) + 1
    own_name = identifier(site, "site")

    def add(name: str, kind: str, layout: str | None) -> int:
        nonlocal next_id
        catalogue.add_view(connection, View(site, next_id, name, name, kind, layout, None))
        holders[name] = site
        next_id += 1
        return next_id - 1

    has_triples = connection.execute("FROM triples WHERE site = ? LIMIT 1", [site])
    if has_triples.fetchall() and not any(view.site == site and view.kind == "entities" for view in views):
        add(free_name([own_name, joined(own_name, "pages")], holders), "entities", None)
    # Each site's name is kept for the view of its entities.
    kept = {
        identifier(name, "site") for (name,) in connection.execute("SELECT name FROM _melva.sites").fetchall()
    }
    headings = headings_of(datasets)
    for dataset in datasets:
        if dataset.view_id is None:
            names = dataset.names(headings)
            if holders.get(names[0], site) != site:
                names = [joined(own_name, name) for name in names]
            dataset.view_id = add(free_name(names, kept | holders.keys()), "tables", dataset.layout)


def _contents(connection: DuckDBPyConnection, site: str) -> dict[int, tuple[int, list[str]]]:
    """For each view with rows, a digest of them and the languages of their pages."""
    rows = connection.execute(
        """WITH parts AS (
               SELECT view_id, url, concat(table_index, ' ', rows_hash) AS content
               FROM _melva.view_tables WHERE site = $1
               UNION ALL
               SELECT view_id, url, rows_hash FROM _melva.extractions
               SEMI JOIN _melva.record_sets USING (site, url, extractor) JOIN _melva.views USING (site)
               WHERE site = $1 AND extractor = 'triples' AND kind = 'entities'
           )
           SELECT view_id, bit_xor(md5_number(concat(url, ' ', language, ' ', content))),
                  coalesce(list(DISTINCT language) FILTER (language <> ''), [])
           FROM parts LEFT JOIN (SELECT url, language FROM _melva.pages WHERE site = $1) USING (url)
           GROUP BY view_id""",
        [site],
    ).fetchall()
    return {view_id: (content, languages) for view_id, content, languages in rows}


def _language(languages: Sequence[str]) -> str | None:
    """The pages' one language. Pages in several are no evidence of how numbers are written."""
    for tags in ({tag.lower() for tag in languages}, {tag.lower().split("-")[0] for tag in languages}):
        if len(tags) == 1:
            return languages[0] if len(languages) == 1 else tags.pop()
    return None


def _rebuild(
    connection: DuckDBPyConnection,
    view: View,
    dataset: TableGroup | None,
    language: str | None,
    settings: ViewSettings,
) -> Iterator[Problem]:
    old = catalogue.stored_columns(connection, view)
    staged = (
        stage_tables(connection, view, dataset, old) if dataset else stage_entities(connection, view, old)
    )
    if old and not connection.execute("FROM staged LIMIT 1").fetchall():
        connection.execute(f"DELETE FROM {view.table}")  # Its columns keep their types.
        return
    texts = dict(zip(staged.fields, texts_of(connection, view, staged), strict=True))
    decide = partial(decide_types, connection, language=language, settings=settings)
    adopt_datetimes(connection, staged, old, decide)
    queries = {f"c{n}": f"SELECT {sql} FROM staged" for n, sql in enumerate(texts.values())}
    types = decide(queries) | former_types(connection, staged, queries, old)
    columns = build_rows(connection, view, staged, [types[name] for name in queries], old)
    catalogue.store_columns(connection, view, columns)
    catalogue.publish(connection, view)
    yield from column_notices(connection, view, old, columns, texts, decide)
    if staged.left_out:
        message = f"data.{view.name} has no room for {staged.left_out:,} rare labels. They are in `records`"
        yield notice(view.site, message)
