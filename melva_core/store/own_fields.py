"""A site's own fields as its last refresh had them, and what they have matched."""

from collections import defaultdict
from pathlib import Path

from melva_core.extract.own_matches import Matches
from melva_core.settings import OwnSettings
from melva_core.store.connection import looking_up, reading
from melva_core.store.lookup import Lookup


def own_settings(lookup: Lookup[str], site: str) -> OwnSettings:
    found = lookup.rows(site, "SELECT site, settings FROM _melva.own_settings WHERE site IN $keys")
    return OwnSettings.model_validate_json(found[0][0] if found else "{}")


def load_own_settings(database: Path, site: str) -> OwnSettings:
    with looking_up(database) as lookup:
        return own_settings(lookup, site)


def site_matches(database: Path, site: str) -> tuple[dict[str, list[Matches]], set[str]]:
    """What the definitions match in the site's rows, by page; and those whose values a view has shown."""
    by_page = defaultdict(list)
    with reading(database) as connection:
        rows = connection.execute(
            f"""SELECT url, {", ".join(Matches._fields)} FROM _melva.own_matches
                WHERE site = ? AND extractor <> 'items' ORDER BY length(url), url""",
            [site],
        ).fetchall()
        shown = connection.execute("SELECT definition FROM _melva.own_columns WHERE site = ?", [site])
        definitions = {definition for (definition,) in shown.fetchall()}
    for url, *rest in rows:
        by_page[url].append(Matches(*rest))
    return by_page, definitions
