"""What is stored for `max_age`: how each page's card and sitemap date stood when it was last fetched."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from melva_core.store.connection import reading_despite_lock

Signs = dict[str, list[str]]  # The values of each column of a card, and the like.
RowValues = dict[str, Any]  # A row, with the keys of `ROW_COLUMNS`.
ROW_COLUMNS = ("url", "extractor", "key", "label", "label_links", "fields")


class KnownSigns(NamedTuple):
    by_address: dict[str, Signs]  # Not of stale pages, nor of those that list records and are no item.
    languages: dict[str, str]  # By page.
    have_misled: bool  # Pages changed although their signs had not.
    view_settings: str  # As JSON.
    columns: list[tuple[str, str, str, str, str]]  # The view's name and kind; the name, label and suffix.


def load_signs(database: Path, site: str) -> KnownSigns:
    with reading_despite_lock(database, migrated=True) as connection:
        signed = connection.execute(
            """SELECT a.url, signs, p.url, language
               FROM _melva.addresses a JOIN _melva.pages p ON p.site = a.site AND p.url = page_url
               WHERE a.site = $1 AND signs IS NOT NULL AND stale IS NULL AND (
                   contains(signs, '"lists:') OR p.url IN (SELECT url FROM _melva.items WHERE site = $1)
                   OR p.url NOT IN (SELECT url FROM _melva.record_sets
                                    WHERE site = $1 AND extractor = 'lists'))""",
            [site],
        ).fetchall()
        [(have_misled, settings)] = connection.execute(
            """SELECT bool_or(signs_misled) IS TRUE, coalesce(max(settings), '{}')
               FROM _melva.sites LEFT JOIN _melva.view_settings ON site = name WHERE name = ?""",
            [site],
        ).fetchall()
        columns = connection.execute(
            """SELECT DISTINCT view_name, v.kind, column_name, unnest([field, coalesce(label, field)]), suffix
               FROM _melva.view_columns JOIN _melva.views v USING (site, view_id)
               WHERE site = ? AND field IS NOT NULL""",
            [site],
        ).fetchall()
    by_address = {address: json.loads(signs) for address, signs, *_ in signed}
    languages = {url: language for *_, url, language in signed if language}
    return KnownSigns(by_address, languages, have_misled, settings, columns)


def current_rows(database: Path, site: str, urls: Collection[str]) -> list[RowValues]:
    """Those of these pages, in their order."""
    if not urls:
        return []
    with reading_despite_lock(database, migrated=True) as connection:
        rows = connection.execute(
            """SELECT url, extractor, key, label, label_links,
                      [{name: f.name, text: f.text, links: f.links} FOR f IN fields]
               FROM _melva.rows WHERE site = ? AND valid_to IS NULL AND url IN (SELECT unnest(?::VARCHAR[]))
               ORDER BY url, extractor, set_index, row_index""",
            [site, list(urls)],
        ).fetchall()
    return [dict(zip(ROW_COLUMNS, row, strict=True)) for row in rows]
