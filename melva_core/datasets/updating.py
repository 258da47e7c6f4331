"""The last step of both flows."""

from contextlib import suppress

from melva_core.datasets.settings import ViewSettings
from melva_core.errors import Problem
from melva_core.store.connection import Busy, reading
from melva_core.store.runs import Run

_TOLD = 5  # The rest are in `problems`.


def update_views(run: Run, site: str, settings: ViewSettings | None = None) -> None:
    """With no `settings`, those that the site was last given hold."""
    before = run.totals.notices
    run.send("views", site=site, settings=settings.model_dump() if settings else None)
    if run.totals.notices > before:
        with suppress(Busy), reading(run.database, wait=0) as connection:
            rows = connection.execute(
                """SELECT site, url, stage, message, failure FROM _melva.problems
                   JOIN _melva.runs USING (run_id) WHERE key = ? AND site = ? AND stage = 'views'
                   ORDER BY contains(message, ' stays text: ')""",
                [run.key, site],
            ).fetchall()
            problems = [Problem(*row) for row in rows[:_TOLD]]
            if more := len(rows[_TOLD:]):
                problems.append(Problem(site, site, "views", f"and {more:,} more notes in `problems`", False))
            run.announce(problems)
