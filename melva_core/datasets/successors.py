"""Lets a table keep its view, and a column its name, when a caption or a label is reworded."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import PublishedView
from melva_core.datasets.grouping import TableShape, folded
from melva_core.store.lookup import Lookup

TextCounts = Counter[tuple[str, str]]  # Of one column: how often each page has each text.

_TELLING_VALUES = 3  # Two columns of yes and no agree by chance.


def inherit_views(lookup: Lookup[str], site: str) -> None:
    """Gives each new shape the view of the table that it has replaced, if most of its columns go on.

    It reads the `left_tables` of `note_shapes`.
    """
    left = "FROM left_tables WHERE site IN $keys AND extractor = 'tables'"
    if not lookup.rows(site, f"SELECT DISTINCT site {left}"):
        return
    place = "row_number() OVER (PARTITION BY site, url ORDER BY table_index) AS place"
    replacements = lookup.rows(
        site,
        f"""WITH own AS (FROM _melva.view_tables WHERE site IN $keys AND extractor = 'tables'),
            lost AS (SELECT *, {place} FROM ({left}) ANTI JOIN own USING (site, url, shape)
                     WHERE view_id IS NOT NULL),
            won AS (SELECT *, {place} FROM own ANTI JOIN left_tables USING (site, url, shape)
                    WHERE view_id IS NULL)
            SELECT site, lost.view_id, lost.shape, won.shape, list(url)
            FROM lost JOIN won USING (site, url, place)
            WHERE (site, won.shape) NOT IN (SELECT site, shape FROM _melva.view_shapes)
            GROUP BY ALL ORDER BY count(*) DESC, 2, 3, 4""",
    )
    connection = lookup.connect()
    heirs: dict[str, int] = {}
    rewordings = set()
    for view_id, old_key, new_key, urls in replacements:
        old, new = TableShape.parse(old_key), TableShape.parse(new_key)
        if old.layout != new.layout or heirs.get(new_key, view_id) != view_id:
            continue
        reworded = list(_rewordings(connection, site, old, new, urls))
        shared = len(set(map(folded, old.labels)).intersection(map(folded, new.labels))) + len(reworded)
        if 2 * shared > max(len(old.labels), len(new.labels)) and (old.named or old.labels == new.labels):
            heirs[new_key] = view_id
            rewordings |= {(site, view_id, *pair) for pair in reworded}
    if heirs:
        connection.execute(
            "INSERT INTO _melva.view_shapes SELECT ?, unnest(?), unnest(?)",
            [site, list(heirs.values()), list(heirs)],
        )
    if rewordings:
        connection.executemany("INSERT INTO _melva.rewordings VALUES (?, ?, ?, ?)", sorted(rewordings))


def stored_rewordings(by_view: Lookup[int], view: PublishedView) -> list[tuple[str, str]]:
    """Each label that has taken the place of another, with that one, oldest first."""
    query = "SELECT view_id, label, earlier FROM _melva.rewordings WHERE view_id IN $keys ORDER BY rowid"
    return by_view.rows(view.view_id, query)


def _rewordings(
    connection: DuckDBPyConnection, site: str, old: TableShape, new: TableShape, urls: list[str]
) -> Iterator[tuple[str, str]]:
    """Each new label, with the lost one whose values it has."""
    lost, won = _others(old, new), _others(new, old)
    if not (lost and won):
        return
    before = _values(connection, site, urls, old, has_ended=True)
    after = _values(connection, site, urls, new, has_ended=False)
    for label in won:
        matches = [earlier for earlier in lost if _goes_on(earlier, before[earlier], label, after[label])]
        if len(matches) == 1:
            lost.remove(matches[0])
            yield label, matches[0]


def _others(shape: TableShape, other: TableShape) -> list[str]:
    known = set(map(folded, other.labels))
    return [label for label in shape.labels if folded(label) not in known]


def _goes_on(earlier: str, before: TextCounts, label: str, after: TextCounts) -> bool:
    numbers = [re.findall(r"\d+", each) for each in (earlier, label)]
    if all(numbers) and numbers[0] != numbers[1]:  # Another year is another column, whatever its values.
        return False
    shared = before & after
    is_similar = folded(earlier) in folded(label) or folded(label) in folded(earlier)
    is_telling = len({text for _, text in shared}) >= _TELLING_VALUES or is_similar
    return is_telling and 2 * shared.total() > min(before.total(), after.total())


def _values(
    connection: DuckDBPyConnection, site: str, urls: list[str], shape: TableShape, *, has_ended: bool
) -> dict[str, TextCounts]:
    """Signs and spaces are left out, since a unit may have moved into the label."""
    chosen = (
        "WHERE shape = $3 QUALIFY valid_to = max(valid_to) OVER (PARTITION BY url)"
        if has_ended
        else """r WHERE valid_to IS NULL AND (url, set_index) IN (
                    SELECT url, table_index FROM _melva.view_tables WHERE site = $1 AND shape = $3)"""
    )
    rows = connection.execute(
        rf"""SELECT f.name, url, regexp_replace(f.text, '[^\pL\pN]', '', 'g') FROM (
                 SELECT url, unnest(fields) AS f FROM (
                     FROM (FROM _melva.rows WHERE site = $1 AND extractor = 'tables' AND url IN $2) {chosen}))
             WHERE f.text IS NOT NULL""",
        [site, urls, shape.key],
    ).fetchall()
    values: dict[str, TextCounts] = defaultdict(Counter)
    for label, url, text in rows:
        values[label][url, text] += 1
    return values
