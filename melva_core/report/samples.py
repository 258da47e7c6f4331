"""A card or a page as the report draws it: each text with its column, and the lines that would read it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from melva_core import limits
from melva_core.extract.items.read import PLAIN_KEYS, in_item_form
from melva_core.extract.lists.cards.card_tree import TextRun
from melva_core.report import snippets
from melva_core.report.marking import Mark
from melva_core.report.pointing import Pointer, SampleCard, Target
from melva_core.report.source import Source

_UNSHOWN = ("link", "image", "type", "currency", "best_rating", "worst_rating")
_VALUES = f"""
SELECT url, row_index, coalesce(column_name, f.name) AS name, f.text AS text
FROM (SELECT url, row_index, unnest(fields) AS f, generate_subscripts(fields, 1) AS n FROM _melva.rows
      WHERE site = ? AND url IN (SELECT unnest(?::VARCHAR[])) AND extractor = ? AND set_index = ?
          AND row_index < {limits.REPORT_CARDS} AND valid_to IS NULL)
LEFT JOIN (SELECT field, column_name FROM _melva.view_columns JOIN _melva.views USING (view_id)
           WHERE view_name = ? AND coalesce(suffix, '') = '') ON field = f.name
WHERE f.text IS NOT NULL AND f.name NOT IN {_UNSHOWN} ORDER BY n"""


class Spot(NamedTuple):
    """A text to draw."""

    sample: SampleCard
    run: TextRun
    mark: Mark | None


class DrawnText(NamedTuple):
    text: str
    column: str | None
    starts_line: bool
    replaces: bool  # Its field has the name of its column.
    toml: str | None
    found: int  # On how many of the samples that field reads something.
    reads: list[tuple[int, str]]  # Some of the samples, its own first, each with what is read.


class DrawnSample(NamedTuple):
    """`texts` has the parts that the template tells apart, by name."""

    names: list[str]  # Of all the samples.
    texts: dict[str, list[DrawnText]]
    left_out: int


def stored_values(
    source: Source, site: str, urls: Sequence[str], record_set: tuple[str, int], view: str
) -> dict[tuple[str, int], list[tuple[str, str]]]:
    """By page and row, the texts that a page may show, each with its column in the view."""
    found: dict[tuple[str, int], list[tuple[str, str]]] = {}
    for row in source.rows(_VALUES, site, list(urls), *record_set, view):
        found.setdefault((row["url"], row["row_index"]), []).append((row["name"], row["text"]))
    return found


def column_names(source: Source, view: str) -> list[str]:
    rows = source.rows("SELECT column_name FROM data_columns WHERE view_name = ?", view)
    return [row["column_name"] for row in rows]


def drawn_texts(
    site: str, pointer: Pointer, spots: Sequence[Spot], columns: Collection[str]
) -> list[DrawnText]:
    """A text of another sample than the first is left out if a field before it reads it already."""
    places = [pointer.place_of(spot.sample, spot.run) for spot in spots]
    # Sample by sample, as the extractor's search holds one page at a time.
    reads = [
        [next(iter(pointer.values(place, sample)), "") if place else "" for place in places]
        for sample in pointer.samples
    ]
    drawn, names = list[DrawnText](), dict[Target | None, str]()
    last: Spot | None = None
    for n, ((sample, run, mark), place) in enumerate(zip(spots, places, strict=True)):
        if sample is not pointer.samples[0] and place in names:
            continue
        own, values = pointer.samples.index(sample), [each[n] for each in reads]
        if place not in names:
            is_column = mark is not None and _is_value(values[own], mark, sample, pointer)
            taken = {*columns, *names.values()}
            names[place] = mark.column if mark and is_column else pointer.name_of(sample, run, place, taken)
        found = sum(map(bool, values))
        # What few samples have, as a sale's badge, may soon be on none. That must not fail a run.
        field = pointer.field(names[place], place, optional=2 * found <= len(values)) if place else None
        texts = sample.document.text_index.text_nodes
        since = texts[last.run.end : run.start + 1] if last and last.sample is sample else None
        drawn.append(
            DrawnText(
                run.text,
                mark.column if mark else None,
                starts_line=since is None or any(each.starts_line for each in since),
                replaces=names[place] in columns,
                toml=snippets.field_toml(site, field) if field else None,
                found=found,
                reads=_shown(values, own),
            )
        )
        last = spots[n]
    return drawn


def _is_value(read: str, mark: Mark, sample: SampleCard, pointer: Pointer) -> bool:
    """Whether the field gives just what the column has, so that it loses nothing by taking its place."""
    if pointer.of == "item" and mark.column in PLAIN_KEYS:
        read = in_item_form(mark.column, read, sample.document.locale).get(mark.column, read)
    return mark.value is not None and read.replace(" ", "") == mark.value.replace(" ", "")


def _shown(values: Sequence[str], own: int) -> list[tuple[int, str]]:
    """Among the others are one with a value and one without, if there are such."""
    others = [n for n in range(len(values)) if n != own]
    unlike = {bool(values[n]): n for n in reversed(others)}.values()
    chosen = sorted([*dict.fromkeys([*unlike, *others])][: limits.REPORT_READINGS])
    return [(n, values[n]) for n in (own, *chosen)]
