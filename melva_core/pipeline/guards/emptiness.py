"""Says why a site has never given a row."""

from pathlib import Path

from melva_core.errors import PageError, Problem
from melva_core.pipeline.guards.outline import outline_of
from melva_core.store.connection import looking_up, reading
from melva_core.store.pages import stored_pages

_LOOKED_AT = 3  # Pages.


def emptiness_failure(database: Path, site: str, run: str) -> list[Problem]:
    """Empty if the site has or had rows, or the run with this key has already failed for it."""
    reason = _why_no_rows(database, site, run)
    return [Problem(site, site, "refresh", f"the site gave no row: {reason}")] if reason else []


def _why_no_rows(database: Path, site: str, run: str) -> str | None:
    with looking_up(database) as lookup:
        if lookup.rows(site, "SELECT DISTINCT site FROM _melva.views WHERE site IN $keys"):
            return None
    with reading(database) as connection:
        [(is_explained, urls, rejections, notice)] = connection.execute(
            f"""WITH told AS (FROM _melva.problems SEMI JOIN (FROM _melva.runs WHERE key = $2) USING (run_id)
                              WHERE site = $1)
                SELECT EXISTS (FROM _melva.rows WHERE site = $1) OR EXISTS (FROM told WHERE failure),
                       (SELECT list(url ORDER BY url)[:{_LOOKED_AT}] FROM _melva.pages WHERE site = $1),
                       (SELECT list(DISTINCT reason ORDER BY reason) FROM _melva.rejections WHERE site = $1),
                       (SELECT min(url || ': ' || message) FROM told)""",
            [site, run],
        ).fetchall()
    if is_explained:
        return None
    if not urls:
        return f"it has no page that can be read ({notice})" if notice else "it has no page"
    for page in stored_pages(database, site, urls):
        try:
            if outline_of(page).has_password:
                return f"{page.url} asks for a password. Give the site a `login`, or the cookies of a session"
        except PageError:
            continue
    if rejections:
        return f"every table was rejected ({'; '.join(rejections[:3])}). See the view rejected_tables"
    return "no table, list or item was found on its pages. To read more of it, see --depth and --render"
