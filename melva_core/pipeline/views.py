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
            notices = refresh_views(connection, site)
            connection.execute("UPDATE _melva.sites SET views_due = false WHERE name = ?", [site])
            counts = Counts(notices=len(notices))
            write(connection, LoadPackage(run.key, None, problem_tables(notices), counts))
        told = sorted(notices, key=lambda notice: " stays text: " in notice.message)[:_TOLD]
        if more := len(notices) - len(told):
            told.append(Problem(site, site, "views", f"and {more:,} more notes in `problems`", failure=False))
        run.announce(told, counts)
        if not others:
            return
