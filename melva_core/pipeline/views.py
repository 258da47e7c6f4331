"""The last step of every run: the typed views."""

from melva_core.datasets.refresh import refresh_views
from melva_core.errors import Problem
from melva_core.store.connection import writing
from melva_core.store.package import Counts, LoadPackage
from melva_core.store.packing import problem_tables
from melva_core.store.runs import Run
from melva_core.store.writer import write

_TOLD = 5  # The rest are in `problems`.


def build_views(run: Run) -> None:
    """Builds those that were requested, also by an earlier run that found the database in use."""
    while run.flush():
        with writing(run.database) as connection:
            due = connection.execute(
                "SELECT name FROM _melva.sites WHERE views_due ORDER BY rowid"
            ).fetchall()
            if not due:
                return
            [(site,), *others] = due
            problems, gained = refresh_views(connection, site)
            connection.execute(
                "UPDATE _melva.sites SET views_due = false, accept_loss = NULL, retype = NULL WHERE name = ?",
                [site],
            )
            failures = [problem for problem in problems if problem.failure]
            counts = Counts(failures=len(failures), notices=len(problems) - len(failures))
            write(connection, LoadPackage(run.key, None, problem_tables(problems), counts))
        notices = [problem for problem in problems if not problem.failure]
        told = sorted(notices, key=lambda notice: " stays text: " in notice.message)[:_TOLD]
        if more := len(notices) - len(told):
            told.append(Problem(site, site, "views", f"and {more:,} more notes in `problems`", failure=False))
        run.announce([*failures, *told], counts + Counts(changes=gained if site in run.started.sites else 0))
        if not others:
            return
