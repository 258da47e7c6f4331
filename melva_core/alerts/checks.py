"""Refuses an alert that could never be sent, before a run does any work."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from melva_core.alerts.changes import Watched, changes_in, find_watched
from melva_core.config.alerts import Alert
from melva_core.config.model import Config
from melva_core.datasets.catalogue import published_views
from melva_core.datasets.names import identifier
from melva_core.datasets.topics import topic_name
from melva_core.errors import UsageError
from melva_core.store import schema
from melva_core.store.connection import reading_despite_lock
from melva_core.store.locking import SETTINGS
from melva_core.validation import suggestion

_ANY_DIFF = Watched(
    frozenset(),
    """SELECT '' AS site, 0 AS run_id, TIMESTAMP '2000-01-01' AS changed_at, '' AS kind,
              NULL AS "old", NULL AS "new" """,
)


@dataclass(frozen=True, slots=True)
class Alerts:
    """Those of a `melva.toml`, with what else they need to know of it."""

    by_name: Mapping[str, Alert]
    sites: frozenset[str]  # Until each of them has been run, any view may be yet to come.
    promised: frozenset[str]  # The topics, views and columns that the file names, and the next run may make.


def alerts_of(config: Config) -> Alerts:
    sites = config.sites.values()
    promised = {topic_name(site.topic) for site in sites if site.topic}
    promised |= {name for site in sites for name in site.views.values()}
    promised |= {name for site in sites for contract in site.contracts.values() for name in contract.columns}
    promised |= {identifier(field.name, "_") for site in sites for field in site.fields}
    return Alerts(config.alerts, frozenset(config.sites), frozenset(promised))


def check_alerts(alerts: Alerts, database: Path) -> None:
    """Raises `UsageError` for the first fault in a receiver, a view's name or a condition."""
    if not alerts.by_name:
        return
    from melva_core.alerts.receiver import Receiver  # Apprise is slow to import.

    for name, alert in alerts.by_name.items():
        with faults_of(name):
            Receiver(alert.notify_env)
            _check_alone(alert)
    if database.exists():
        with reading_despite_lock(database) as connection:
            if schema.stored_version(connection) == schema.VERSION:
                for name, alert in alerts.by_name.items():
                    with faults_of(name):
                        _check_against(connection, alerts, alert)


def watched_by(connection: DuckDBPyConnection, alerts: Alerts, alert: Alert) -> Watched | None:
    """None while its view may be yet to come. Raises `UsageError` if it cannot."""
    if watched := find_watched(connection, alert.view):
        return watched
    views = published_views(connection)
    names = [view.name for view in views]
    is_early = alerts.sites - {view.site for view in views} and _unrun_sites(connection, alerts)
    if is_early or _plain(alert) in names:
        return None
    raise UsageError(f"there is no view or topic {alert.view}; {suggestion(_plain(alert), names)}")


@contextmanager
def in_words() -> Iterator[None]:
    """Turns what DuckDB says of a condition into a `UsageError`."""
    try:
        yield
    except duckdb.PermissionException as error:
        raise UsageError("its condition may read the database, and no other file") from error
    except duckdb.Error as error:
        said = " ".join(str(error).partition("LINE ")[0].split())
        raise UsageError(f"its condition cannot be used: {said}") from error


@contextmanager
def faults_of(name: str) -> Iterator[None]:
    """Names the alert in a `UsageError`."""
    try:
        with in_words():
            yield
    except UsageError as error:
        raise UsageError(f"alerts.{name}: {error}") from error


def _check_alone(alert: Alert) -> None:
    """With no view at hand, `old` and `new` may have any field, and a subquery any table."""
    with duckdb.connect() as connection:
        try:
            changes_in(connection.execute(SETTINGS), _ANY_DIFF, "false", alert.when)
        except (duckdb.BinderException, duckdb.CatalogException) as error:
            if re.search("Referenced (column|table)|Function with name|aggregates", str(error)):
                raise


def _check_against(connection: DuckDBPyConnection, alerts: Alerts, alert: Alert) -> None:
    watched = find_watched(connection, alert.view)
    if watched is None and topic_name(_plain(alert)) not in alerts.promised:
        watched_by(connection, alerts, alert)
    if watched:
        try:
            changes_in(connection, watched, "false", alert.when)
        except duckdb.BinderException:
            if alerts.promised.isdisjoint(re.findall(r"\w+", (alert.when or "").lower())):
                raise


def _plain(alert: Alert) -> str:
    return alert.view.rpartition(".")[2].lower()


def _unrun_sites(connection: DuckDBPyConnection, alerts: Alerts) -> frozenset[str]:
    done = connection.execute("SELECT unnest(sites) FROM _melva.runs WHERE status = 'done'").fetchall()
    return alerts.sites - {site for (site,) in done}
