"""Gives a site's tables their views, and finds the views whose rows or settings have changed.

What is due is read from the database, so a run completes whatever an earlier one left undone.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from melva_core import limits
from melva_core.datasets import catalogue
from melva_core.datasets.cards import list_names, seeded_names
from melva_core.datasets.catalogue import PublishedView, rename_views
from melva_core.datasets.fields import contract_aliases
from melva_core.datasets.grouping import TableGroup, group, headings_of, note_shapes, page_count, site_shapes
from melva_core.datasets.history import note_past_shapes
from melva_core.datasets.names import free_name, identifier, joined
from melva_core.datasets.notices import STAGE, notice
from melva_core.datasets.own_columns import OwnColumns, added_labels, own_columns
from melva_core.datasets.rebuild import RebuildOptions
from melva_core.datasets.settings import ViewSettings
from melva_core.datasets.successors import inherit_views
from melva_core.errors import Problem
from melva_core.settings import OwnSettings
from melva_core.store.lookup import Lookup
from melva_core.store.own_fields import own_settings
from melva_core.store.refusals import refused_losses
from melva_core.validation import suggestion

# Raise it with any change that can alter a view's rows, so that stored views are built again.
_BUILDER_VERSION = "10"


class Due(NamedTuple):
    """A view that must be built."""

    view: PublishedView
    dataset: TableGroup | None  # None for the view of the entities.
    fingerprint: str
    language: str | None
    seeded: Mapping[str, str]  # The names that seeds give to the columns of a list.
    own: OwnColumns
    is_steady: bool  # It is large, and only its rows have changed, so that most need no typing.


class ViewPlan(NamedTuple):
    site: str
    options: RebuildOptions
    due: Sequence[Due]
    problems: Sequence[Problem]


class GroupPlan(NamedTuple):
    """The plans of sites whose views are built together."""

    sites: Sequence[ViewPlan]
    copy: str  # The database in memory in which they are built.

    @property
    def due(self) -> list[Due]:
        return [due for plan in self.sites for due in plan.due]

    @property
    def due_sites(self) -> list[str]:
        return [plan.site for plan in self.sites if plan.due]


class _Assigned(NamedTuple):
    """A site whose tables have their views."""

    options: RebuildOptions
    own: OwnSettings
    datasets: dict[int | None, TableGroup]  # By view.
    problems: list[Problem]


def plan_views(connection: DuckDBPyConnection, sites: Sequence[str], copy: str) -> GroupPlan:
    """Also reserves the names of new views, which stay out of sight until they are published."""
    lookup, views = Lookup.on(connection, sites), catalogue.stored_views(connection)
    note_shapes(connection, sites)
    for site in sites:
        inherit_views(lookup, site)
    assigned = {site: _group_tables(lookup, site, views) for site in sites}
    catalogue.store_groups(connection, {site: each.datasets.values() for site, each in assigned.items()})
    plans = [_plan(lookup, site, assigned[site], [v for v in views if v.site == site]) for site in sites]
    return GroupPlan(plans, copy)


def _plan(lookup: Lookup[str], site: str, assigned: _Assigned, views: Sequence[PublishedView]) -> ViewPlan:
    options, own, datasets, problems = assigned
    settings = options.settings
    problems += _idle_contracts(lookup.connect(), site, settings, views)
    contents = _contents(lookup, site)
    due, names = [], seeded_names(lookup, site, datasets)
    if _was_interrupted(lookup, site):  # Its listings are half old, half new. Its entities are whole.
        views = [view for view in views if view.kind == "entities"]
    large = _large_views(lookup, site)
    for view in views:
        content, languages = contents.get(view.view_id, (0, []))
        contract = settings.contracts.get(view.name)
        seeded, language = names.get(view.view_id, {}), _language(languages)
        terms = (
            _BUILDER_VERSION,
            settings.of_types(),
            contract and contract.model_dump_json(),
            seeded,
            own.model_dump_json(),
            language,
        )
        basis = sha256(repr(terms).encode()).hexdigest()
        if f"{basis} {content}" != view.fingerprint or options.retype:
            defined = own_columns(lookup, view, own)
            is_steady = not defined.redefined and (
                view.view_id in large and (view.fingerprint or "").startswith(basis) and not options.retype
            )
            due.append(
                Due(
                    view,
                    datasets.get(view.view_id),
                    f"{basis} {content}",
                    language,
                    seeded,
                    defined,
                    is_steady,
                )
            )
    return ViewPlan(site, options, due, problems)


def _large_views(lookup: Lookup[str], site: str) -> set[int]:
    """Without the lists whose links lead to entities, as any of those may change with another page."""
    rows = lookup.rows(
        site,
        f"""SELECT site, view_id FROM _melva.views
            WHERE site IN $keys AND row_count >= {limits.LARGE_VIEW_ROWS}
            AND NOT (kind = 'list' AND site IN (SELECT site FROM _melva.views WHERE kind = 'entities'))""",
    )
    return {view_id for (view_id,) in rows}


def _was_interrupted(lookup: Lookup[str], site: str) -> bool:
    """Whether the site's last refresh was."""
    query = """SELECT site, arg_max(status, run_id) FROM (SELECT unnest(sites) AS site, * FROM _melva.runs)
               WHERE flow = 'site-refresh' AND site IN $keys GROUP BY site"""
    return lookup.rows(site, query) == [("interrupted",)]


def _group_tables(lookup: Lookup[str], site: str, views: list[PublishedView]) -> _Assigned:
    """Gives each table of the site a view, and each view its name. It keeps `views` as they are stored."""
    options, own = _options(lookup, site), own_settings(lookup, site)
    added, aliases = added_labels(lookup, site, own), contract_aliases(options.settings.contracts.values())
    shapes = [(replace(shape, added=added), view_id) for shape, view_id in site_shapes(lookup, site)]
    datasets, left_over = group(shapes, page_count(lookup, site), aliases)
    views += _add_views(lookup, site, datasets, views)
    note_past_shapes(lookup, site, datasets)
    notices = []
    if tables := sum(shape.tables for shape in left_over):
        message = f"a site has at most {limits.MAX_VIEWS:,} views, so {tables:,} tables are only in `records`"
        notices.append(notice(site, message))
    notices += (
        notice(site, each) for each in rename_views(lookup.connect(), views, site, options.settings.views)
    )
    return _Assigned(options, own, {dataset.view_id: dataset for dataset in datasets}, notices)


def _idle_contracts(
    connection: DuckDBPyConnection, site: str, settings: ViewSettings, views: Sequence[PublishedView]
) -> Iterator[Problem]:
    """A contract that checks nothing would give false comfort, so it fails the run."""
    names = [view.name for view in views]
    for name in sorted(settings.contracts.keys() - set(names)):
        entities = identifier(site, "site")
        is_early = not connection.execute("FROM _melva.rules WHERE site = ?", [site]).fetchall()
        if not (
            is_early and name == settings.views.get(entities, entities)
        ):  # It comes with the first triples.
            hint = f"; {suggestion(name, names)}" if names else ""
            yield Problem(
                site, site, STAGE, f"contracts.{name} in melva.toml names no view of this site{hint}"
            )


def _options(lookup: Lookup[str], site: str) -> RebuildOptions:
    [(settings, accept_loss, retype)] = lookup.rows(
        site,
        """SELECT name, coalesce(settings, '{}'), accept_loss IS TRUE, retype IS TRUE
           FROM _melva.sites LEFT JOIN _melva.view_settings ON site = name WHERE name IN $keys""",
    )
    accepted = refused_losses(lookup, site) if accept_loss else frozenset()
    return RebuildOptions(ViewSettings.model_validate_json(settings), accepted, retype)


def _add_views(
    lookup: Lookup[str], site: str, datasets: Sequence[TableGroup], views: Sequence[PublishedView]
) -> list[PublishedView]:
    lacks_entities = not any(view.site == site and view.kind == "entities" for view in views) and bool(
        lookup.rows(site, "SELECT DISTINCT site FROM triples WHERE site IN $keys")
    )
    if not lacks_entities and all(dataset.view_id is not None for dataset in datasets):
        return []
    connection = lookup.connect()
    holders = {name: view.site for view in views for name in (view.name, view.given_name)}
    next_id = max((view.view_id for view in views), default=0) + 1
    own_name = identifier(site, "site")
    added: list[PublishedView] = []

    def add(name: str, kind: str, layout: str | None) -> int:
        added.append(PublishedView(site, next_id + len(added), name, name, kind, layout, None))
        holders[name] = site
        return added[-1].view_id

    if lacks_entities:
        add(free_name([own_name, joined(own_name, "pages")], holders), "entities", None)
    # Each site's name is kept for the view of its entities.
    kept = {
        identifier(name, "site") for (name,) in connection.execute("SELECT name FROM _melva.sites").fetchall()
    }
    headings = headings_of(dataset for dataset in datasets if dataset.layout != "list")
    for dataset in sorted(datasets, key=lambda dataset: dataset.layout == "list"):
        if dataset.view_id is None:
            kind = "list" if dataset.layout == "list" else "tables"
            names = list_names(connection, site, dataset) if kind == "list" else dataset.names(headings)
            if holders.get(names[0], site) != site:
                names = [joined(own_name, name) for name in names]
            dataset.view_id = add(free_name(names, kept | holders.keys()), kind, dataset.layout)
    catalogue.add_views(connection, added)
    return added


def _contents(lookup: Lookup[str], site: str) -> dict[int, tuple[int, list[str]]]:
    """For each view with rows, a digest of them and the languages of their pages."""
    rows = lookup.rows(
        site,
        """WITH parts AS (
               SELECT site, view_id, url,
                      concat(table_index, shape, coalesce(digest::VARCHAR, rows_hash)) AS content
               FROM _melva.view_tables WHERE site IN $keys
               UNION ALL
               SELECT site, view_id, url, rows_hash FROM _melva.extractions
               SEMI JOIN _melva.record_sets USING (site, url, extractor) JOIN _melva.views USING (site)
               WHERE site IN $keys AND extractor = 'triples' AND kind = 'entities'
               UNION ALL  -- A list's links are written as the addresses of the entities.
               SELECT site, view_id, NULL, bit_xor(md5_number(url))::VARCHAR FROM _melva.record_sets
               JOIN _melva.views USING (site) WHERE site IN $keys AND extractor = 'triples' AND kind = 'list'
               GROUP BY site, view_id
           )
           SELECT site, view_id, bit_xor(md5_number(concat(url, ' ', language, ' ', content))),
                  coalesce(list(DISTINCT language) FILTER (language <> ''), [])
           FROM parts LEFT JOIN (SELECT site, url, language FROM _melva.pages WHERE site IN $keys)
           USING (site, url) GROUP BY site, view_id""",
    )
    return {view_id: (content, languages) for view_id, content, languages in rows}


def _language(languages: Sequence[str]) -> str | None:
    """The pages' one language. Pages in several are no evidence of how numbers are written."""
    for tags in ({tag.lower() for tag in languages}, {tag.lower().split("-")[0] for tag in languages}):
        if len(tags) == 1:
            return languages[0] if len(languages) == 1 else tags.pop()
    return None
