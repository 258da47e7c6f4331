"""Picks out the tables of a page that hold data, and says why the others do not."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from melva_core.document.comments import is_commented
from melva_core.document.document import Document
from melva_core.errors import PageError
from melva_core.extract.corrections import digest, name_of
from melva_core.extract.tables.borrowed_headers import is_header_of
from melva_core.extract.tables.captions import Titles, own_caption
from melva_core.extract.tables.classifiers import Classifiers
from melva_core.extract.tables.corrections import matching_correction, on_page
from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.markup import (
    find_tables,
    is_part_of_grid,
    markup_of,
    row_groups,
)
from melva_core.extract.tables.model import Rejection
from melva_core.extract.tables.paper import paper_rejection, without_duplicates
from melva_core.extract.tables.reading import read_grid, read_plain_grid
from melva_core.extract.tables.rejection import is_bare_row, rejection_by_content, rejection_by_markup
from melva_core.extract.tables.roles.sample import body_rows
from melva_core.extract.tables.signatures import Decision, Signature, template_of
from melva_core.extract.tables.templates import Decisions, decision_for
from melva_core.settings import Settings

_REASONS = {
    "hidden": "hidden: it is not shown; the setting keep_hidden reads such tables",
    "empty": "empty: it has no text",
    "line": "framing: a single row or column with no labels",
    "framing": "framing: it arranges parts of the page",
    "header": "framing: it is the header of the next table, and is read with it",
    "part": "framing: it is part of an ARIA grid, and is read with it",
    "menu": "menu: it holds links to other pages",
    "corrected": "corrected: a correction says that it is not data",
    "form": "form: it arranges input fields",
}


class FoundTable(NamedTuple):
    table: int
    grid: Grid | None  # None where it was not worth laying out, or could not be read.
    rejection: Rejection | None  # By a rule.


def locate_tables(
    document: Document, settings: Settings, classifiers: Classifiers, decisions: Decisions
) -> Iterator[Grid | tuple[Rejection, Signature | None]]:
    """Yields a grid for each data table, and a rejection for each other one.

    A rejection has a signature only if there are corrections, since only they can bring the table back.
    """
    for index, grid, rejection in candidates(document, settings):
        if settings.method == "paper":
            yield (
                without_duplicates(grid) if grid else (rejection or Rejection(index, _REASONS["empty"]), None)
            )
            continue
        claim = decision = None
        place = grid.place if grid else ""
        template = template_of(grid, body_rows(grid)[1]) if grid and settings.corrections else ""
        if grid and settings.corrections:
            named = matching_correction(on_page(settings.corrections, document.url, index), grid)
            # To say how a table is read is to say that it is data.
            claim = Decision(data=named.data is not False, correction=name_of(named)) if named else None
            decision = claim or decision_for(template, place, decisions)
        if decision and decision.correction and (decision.data is not None or not rejection):
            rejection = Rejection(index, _REASONS["corrected"]) if decision.data is False else None
        elif grid and not rejection and (kind := rejection_by_content(grid, classifiers)):
            rejection = Rejection(index, _REASONS[kind])
        if grid and not rejection:
            yield grid
        elif rejection:
            obeyed = decision if decision and decision.data is False else None
            signature = Signature(index, template, place, claim=claim, obeyed=obeyed) if template else None
            yield rejection, signature


def candidates(document: Document, settings: Settings) -> Iterator[FoundTable]:
    """Yields every table of the page with its grid, and any rejection that its markup alone decides."""
    tables = sorted(find_tables(document.root), key=is_commented)  # The others keep their indexes.
    titles = Titles(document, tables)
    rows_of = {table: row_groups(table) for table in tables}
    heads = {body: head for head, body in pairwise(tables) if is_header_of(document, head, body, rows_of)}
    lent = set(heads.values())
    same_markup: Counter[str] = Counter()
    for index, table in enumerate(tables):
        style = document.style(table)
        hidden = not (style.displayed and style.visible)
        groups, markup = rows_of[table], markup_of(table)
        same_markup[markup] += 1
        if settings.method == "paper":
            reason = paper_rejection(table, groups, hidden)
        elif hidden and not settings.keep_hidden:
            reason = _REASONS["hidden"]
        elif table in lent:
            reason = _REASONS["header"]
        elif is_part_of_grid(table, groups):
            reason = _REASONS["part"]
        else:
            reason = _REASONS.get(rejection_by_markup(table, groups))
            # A correction may name a row by its texts.
            if not (reason or settings.corrections or table in heads) and is_bare_row(groups):
                reason = _REASONS["line"]
        rejection = Rejection(index, reason) if reason else None
        if rejection and not any(correction.data for correction in settings.corrections):
            yield FoundTable(index, None, rejection)
            continue
        try:
            if settings.method == "paper":
                grid = read_plain_grid(document, index, groups, unhide=hidden)
            else:
                grid = read_grid(document, table, index, groups, heads.get(table), unhide=hidden)
        except PageError as error:
            unreadable = Rejection(index, f"unreadable: {error}", failure=True)
            yield FoundTable(index, None, rejection or unreadable)
            continue
        if grid.slots.size:
            above = [] if settings.method == "paper" else titles.subtitles(heads.get(table, table))
            widest = max((len(cells) for group in groups for _, cells in group.rows), default=0)
            grid = replace(
                grid,
                caption=own_caption(document, table, unhide=hidden),
                heading=titles.heading(table) or None,
                lead_in=titles.lead_in(table),
                subtitles=(*above, *grid.subtitles),
                markup=markup,
                place=digest(f"{markup} {same_markup[markup]} {widest}", 8),
            )
            yield FoundTable(index, grid, rejection)
        else:
            yield FoundTable(index, None, rejection or Rejection(index, _REASONS["empty"]))
