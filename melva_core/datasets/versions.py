"""Brings a view's versions up to date, run by run, and logs their changes.

A version is a stored row with the time for which the view showed what it says. One comparison decides
both whether a version goes on and whether a change is logged, so `history` and `changes` cannot disagree.
"""

from collections.abc import Mapping, Sequence, Set
from datetime import datetime
from typing import NamedTuple

import pyarrow as pa
from babel import Locale

from melva_core.datasets import cards
from melva_core.datasets.catalogue import PublishedView, ViewColumn
from melva_core.datasets.changes import ChangeLog
from melva_core.datasets.comparison import SEPARATOR, URL, ComparedRow, Succession, ViewComparison
from melva_core.datasets.copy import Copy
from melva_core.datasets.fields import Field
from melva_core.datasets.identity import Identity
from melva_core.datasets.rereading import unchanged_pages, upgraded_pages
from melva_core.datasets.staging import json_copies
from melva_core.datasets.types.profile import literal
from melva_core.store.lookup import Lookup
from melva_core.store.packing import to_arrow

_SUCCESSIONS = {"position": pa.int64(), "before": pa.int64(), "after": pa.int64()}
_SUCCESSIONS |= {"is_change": pa.bool_(), "same": pa.list_(pa.string()), "is_news": pa.bool_()}


class RunMoment(NamedTuple):
    """A run whose rows the view shows, or would have shown if the database had been free."""

    run_id: int
    started_at: datetime
    ended_by: datetime | None  # The start of the site's next run.
    is_logged: bool  # Its changes are in the log already.


class Losses(NamedTuple):
    removed: int  # The records that have no successor.
    added: int


def moments_of(by_view: Lookup[int], view: PublishedView) -> list[RunMoment]:
    """The site's last run, and those before it that ended while their views could not be built."""
    rows = by_view.rows(
        view.view_id,
        """SELECT view_id, run_id, started_at, ended_by, shown_run IS NULL AND run_id <= logged_run
           FROM (SELECT *, lead(started_at) OVER (PARTITION BY site ORDER BY run_id) AS ended_by
                 FROM _melva.runs)
           JOIN _melva.sites USING (site) JOIN (FROM _melva.views WHERE view_id IN $keys) USING (site)
           LEFT JOIN (SELECT DISTINCT view_id, run_id, true AS was_held FROM _melva.holds)
               USING (view_id, run_id)
           WHERE ended_by IS NULL OR status NOT IN ('interrupted', 'running') AND was_held IS NULL
               AND (shown_run IS NULL OR run_id > coalesce(logged_run, 0))
           ORDER BY run_id""",
    )
    return [RunMoment(run_id, start, end, bool(is_logged)) for run_id, start, end, is_logged in rows]


def shown_rows(view: PublishedView) -> str:
    """A query for the `row_id` of each row that the view shows."""
    return f"SELECT row_id FROM _melva.versions WHERE view_id = {view.view_id} AND valid_to IS NULL"


class Versions:
    """Works on the typed rows in `built` and, if there is an `identity`, on those in `past` too."""

    def __init__(
        self,
        copy: Copy,
        view: PublishedView,
        columns: Sequence[ViewColumn],
        fields: Sequence[Field],
        identity: Identity | None,
        locale: Locale | None,
        redefined: Set[str],
    ) -> None:
        """`redefined` has the names of the columns that a person now has read another way."""
        mended = {column.field for column in columns if column.name in redefined} - {None}
        self._redefined = {n: column.name for n, column in enumerate(columns) if column.field in mended}
        self._connection, self._by_site, self._view, self._columns = (
            copy.connection,
            copy.by_site,
            view,
            columns,
        )
        self._labels = {field.key: field.labels for field in fields}
        self._identity, self._locale = identity, locale
        self.typed = "FROM built UNION ALL BY NAME FROM past" if identity else "FROM built"

    def advance(self, moments: Sequence[RunMoment], names: Mapping[str, str], log: ChangeLog) -> Losses:
        """`names` has those that seeds give to the labels of cards."""
        connection, view = self._connection, self._view
        removed = added = 0
        for moment in moments:
            connection.execute(
                f"""CREATE OR REPLACE TEMP TABLE sides AS
                    SELECT row_id, shown.row_id IS NOT NULL AS was, state.row_id IS NOT NULL AS now, position
                    FROM ({shown_rows(view)}) shown FULL JOIN ({self._state(moment)}) state USING (row_id)"""
            )
            query = "SELECT count(*) FILTER (NOT now), count(*) FILTER (NOT was) FROM sides"
            [(lost, won)] = connection.execute(query).fetchall()
            if not (lost or won):
                continue
            is_last = moment.ended_by is None
            unchanged = unchanged_pages(self._by_site, view) if is_last else set()
            self._find_successions(unchanged, can_pair=bool(lost and won))
            if not moment.is_logged:
                upgraded = upgraded_pages(self._by_site, view) if is_last else set()
                log.add(view, moment.run_id, moment.started_at, names, upgraded)
                self._mark_rereadings(unchanged | upgraded)
                query = "SELECT count(*) - count(after), count(*) - count(before) FROM successions"
                [(gone, new)] = connection.execute(query).fetchall()
                removed, added = removed + gone, added + new
            self._apply(moment)
        return Losses(removed, added)

    def _state(self, moment: RunMoment) -> str:
        """A query for the rows that were current at the end of a run, each with its `position`."""
        if moment.ended_by is None:  # `built` is in order.
            return "SELECT row_id, row_number() OVER () AS position FROM built"
        position = "row_number() OVER (ORDER BY member, record_index) AS position"
        end = f"TIMESTAMP '{moment.ended_by}'"
        valid = f"valid_from < {end} AND coalesce(valid_to >= {end}, true)"
        rows = f"SELECT row_id FROM _melva.view_rows WHERE view_id = {self._view.view_id} AND {valid}"
        if self._view.kind == "list":
            cards.find_copies(self._connection, {self._view.view_id: self._locale}, valid)
            rows += " AND row_id NOT IN (SELECT row_id FROM copies)"
        elif self._view.layout == "records":
            rows += f" AND row_id NOT IN ({json_copies(self._view, valid)})"
        return f"SELECT row_id, {position} FROM ({self.typed}) WHERE row_id IN ({rows})"

    def _find_successions(self, unchanged: Set[str], *, can_pair: bool) -> None:
        """Fills the table `successions`. With nothing to pair, no row passes through Python."""
        source = """SELECT coalesce(position, row_id) AS position, if(was, row_id, NULL) AS before,
                           if(now, row_id, NULL) AS after, true AS is_change, NULL::VARCHAR[] AS same,
                           true AS is_news
                    FROM sides WHERE was <> now"""
        if can_pair:
            rows = [
                (
                    n,
                    each.before and each.before.row_id,
                    each.after and each.after.row_id,
                    each.is_change,
                    self._same(each),
                    not (each.differing and each.differing <= self._redefined.keys()),
                )
                for n, each in enumerate(self._compared(unchanged))
            ]
            self._connection.register("compared", to_arrow(rows, _SUCCESSIONS))
            source = "FROM compared"
        self._connection.execute(f"CREATE OR REPLACE TEMP TABLE successions AS {source}")

    def _mark_rereadings(self, unchanged: Set[str]) -> None:
        """Where a page did not change, a row that differs is no news of the site, and stays out of `diff`."""
        if unchanged:
            rows = f"""SELECT row_id FROM _melva.view_rows
                       WHERE view_id = {self._view.view_id} AND url IN (SELECT unnest($1))"""
            self._connection.execute(
                f"""UPDATE successions SET is_news = false
                    WHERE (before IS NULL OR before IN ({rows})) AND (after IS NULL OR after IN ({rows}))""",
                [list(unchanged)],
            )

    def _compared(self, unchanged: Set[str]) -> list[Succession]:
        assert self._identity is not None
        lost, won = self._records("was <> now")
        homes = _homes(self._by_site, self._view.site)
        comparison = ViewComparison(lost, won, self._staying, self._identity, homes, self._locale)
        return comparison.successions(unchanged)

    def _staying(self) -> list[ComparedRow]:
        """The unchanged rows that share a page, a name or a link with a changed one."""
        assert self._identity is not None
        if self._identity.is_row_per_page:
            return self._records("was AND now")[1]
        changed = f"FROM ({self.typed}) JOIN sides USING (row_id) WHERE was <> now"
        shared = [URL, *self._identity.names[:1], *filter(None, [self._identity.link])]
        return self._records(
            f"was AND now AND ({' OR '.join(f't{n} IN (SELECT t{n} {changed})' for n in shared)})"
        )[1]

    def _records(self, condition: str) -> tuple[list[ComparedRow], list[ComparedRow]]:
        """The rows that meet it: those that the view no longer has, and those that it has."""
        # That of cards is only a heading, and that of JSON only a name.
        caption = "NULL" if self._view.layout in ("list", "records") else "typed.caption"
        rows = self._connection.execute(
            f"""SELECT now, row_id, set_index, row_index, {caption}, label, key, {self._values()}
                FROM (FROM ({self.typed}) JOIN sides USING (row_id) WHERE {condition}) typed
                JOIN (FROM _melva.view_rows WHERE view_id = {self._view.view_id}) USING (row_id)
                ORDER BY member, record_index"""
        ).fetchall()
        sides: tuple[list[ComparedRow], list[ComparedRow]] = [], []
        for now, *row in rows:
            sides[now].append(ComparedRow(*row, page=row[-1][URL]))  # type: ignore[misc]
        return sides

    def _values(self) -> str:
        """SQL for the columns' values as texts. One that did not fit is known by what was written.

        One lambda serves all columns, and `nullif` has nothing large to repeat, since both are slow to plan.
        """
        joined = f"'string_agg', {literal(SEPARATOR)}"
        texts, labels = [], []
        for n, column in enumerate(self._columns):
            # The order of a JSON array has a meaning, as in a pair of coordinates.
            is_unordered = column.type.endswith("[]") and self._view.layout != "records"
            texts.append(
                f"list_aggregate(list_sort(t{n}::VARCHAR[]), {joined})" if is_unordered else f"t{n}::VARCHAR"
            )
            own = self._labels[column.field] if column.field is not None and column.is_main else ()
            labels.append(f"[{', '.join(map(literal, own))}]")
        stated = (
            f"list_filter(fields, lambda f: list_contains(([{', '.join(labels)}]::VARCHAR[][])[n], f.name))"
        )
        written = f"list_aggregate(list_transform({stated}, lambda f: f.text), {joined})"
        either = f"lambda text, n: CASE WHEN text <> '' THEN text ELSE {written} END"
        return (
            f"list_transform(list_transform([{', '.join(texts)}], {either}), lambda text: nullif(text, ''))"
        )

    def _same(self, succession: Succession) -> list[str]:
        """The labels of the values that go on unchanged, unless what they are about has another name."""
        before, after, differing = succession
        if not (before and after and differing and before.label == after.label):
            return []
        changed = {self._columns[n].field for n in differing}
        return [label for key, labels in self._labels.items() if key not in changed for label in labels]

    def _apply(self, moment: RunMoment) -> None:
        """A version that ends in the run that began it is dropped, and its successor takes its place."""
        view, own = self._view, f"view_id = {self._view.view_id}"
        time, run = f"TIMESTAMP '{moment.started_at}'", f"if(is_news, {moment.run_id}, NULL)"
        self._connection.execute(
            f"""CREATE OR REPLACE TEMP TABLE begun AS
                    SELECT after, if(valid_from = {time}, follows, before) AS follows,
                           if(valid_from = {time}, coalesce(added_in, {run}), {run}) AS added_in
                    FROM (FROM successions WHERE is_change AND after IS NOT NULL)
                    LEFT JOIN (FROM _melva.versions WHERE {own} AND valid_to IS NULL) ON row_id = before;
                UPDATE _melva.versions
                    SET row_id = if(is_change, row_id, after), valid_to = if(is_change, {time}, NULL),
                        removed_in = if(after IS NULL, {run}, NULL)
                    FROM successions WHERE {own} AND valid_to IS NULL AND row_id = before;
                DELETE FROM _melva.versions WHERE {own} AND valid_to = valid_from;
                INSERT INTO _melva.touched SELECT {view.view_id}, unnest([before, after]) FROM successions;
                INSERT INTO _melva.versions
                    SELECT ?, {view.view_id}, after, {time}, NULL, follows, added_in, NULL, ? FROM begun""",
            [view.site, list(self._redefined.values()) or None],
        )


def _homes(by_site: Lookup[str], site: str) -> dict[str, str]:
    """For each address that redirects, or whose page alone names another as canonical, that other address."""
    redirects = by_site.rows(
        site, "SELECT site, url, page_url FROM _melva.addresses WHERE site IN $keys AND url <> page_url"
    )
    named = by_site.rows(
        site,
        """SELECT site, min(url), canonical FROM _melva.leads WHERE site IN $keys AND canonical IS NOT NULL
           GROUP BY site, canonical HAVING count(*) = 1""",
    )
    canonical: dict[str, str] = dict(named)
    return canonical | {address: canonical.get(page, page) for address, page in redirects}
