"""The end of a refresh: one message for each alert, with the changes that it has not yet sent.

`_melva.alerts` has for each alert and site the last run that is dealt with. It moves only after the
message has been taken, so a kill or a receiver that is down can repeat a message, but never lose one.
"""

from collections.abc import Collection

from duckdb import DuckDBPyConnection

from melva_core.alerts.changes import changes_in
from melva_core.alerts.checks import Alerts, in_words, watched_by
from melva_core.alerts.messages import body_of, title_of
from melva_core.datasets.types.profile import literal
from melva_core.errors import MelvaError, Problem
from melva_core.pipeline.observer import Observer
from melva_core.store.connection import reading_despite_lock
from melva_core.store.package import AlertSent, RunEnded
from melva_core.store.runs import Run
from melva_core.store.sites import locked

_LOCK = "/alerts"  # No site has such a name.


def send_alerts(run: Run, alerts: Alerts, observer: Observer) -> None:
    """`run` has ended. An alert that fails makes it a failed one, and the others are still sent."""
    if not alerts.by_name:
        return
    failures = []
    with locked(run.database, [_LOCK], lambda _: None):
        for name in alerts.by_name:
            try:
                _send(run, alerts, name, observer)
            except MelvaError as error:
                failures.append(_problem(run, name, f"{error}. Its changes wait for the next run"))
    if failures:
        run.write(problems=failures)
        run.end(RunEnded("failed"), wait=True)


def unsent_periods(
    connection: DuckDBPyConnection, name: str, sites: Collection[str]
) -> tuple[str, dict[str, int]]:
    """SQL for the runs of these sites that an alert has not dealt with, and each site's last such run."""
    periods = connection.execute(
        """SELECT site, sent_run, logged_run FROM _melva.alerts a JOIN _melva.sites s ON s.name = site
           WHERE a.name = ? AND site IN ? AND logged_run > sent_run""",
        [name, list(sites)],
    ).fetchall()
    unsent = " OR ".join(f"site = {literal(site)} AND run_id > {sent}" for site, sent, _ in periods)
    return unsent or "false", {site: logged for site, _, logged in periods}


def _send(run: Run, alerts: Alerts, name: str, observer: Observer) -> None:
    from melva_core.alerts.receiver import Receiver  # Apprise is slow to import.

    alert, sites = alerts.by_name[name], set(run.started.sites)
    with reading_despite_lock(run.database) as connection, in_words():
        watched = watched_by(connection, alerts, alert)
        # What waits on a topic's other sites goes too. An alert on other sites alone is left to their runs.
        concerned = watched if watched and watched.sites & sites else None
        period, reached = unsent_periods(connection, name, sites.union(concerned.sites if concerned else ()))
        changes = changes_in(connection, concerned, period, alert.when)
    if watched is None:
        run.write(
            problems=[_problem(run, name, f"there is no view or topic {alert.view} yet", failure=False)]
        )
    if changes.total:
        receiver, title = Receiver(alert.notify_env), title_of(name, alert.view, changes.total)
        receiver.send(title, body_of(changes, alert.when, receiver.room - len(title) - 2))
        observer.alerted(name, changes.total)
    if reached:
        run.write(AlertSent(name, reached))


def _problem(run: Run, name: str, message: str, *, failure: bool = True) -> Problem:
    return Problem(next(iter(run.started.sites)), f"alerts.{name}", "alerts", message, failure)
