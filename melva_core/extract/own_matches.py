"""How many records a person's own fields have matched, and the failure of one that matches none."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from melva_core.errors import Problem
from melva_core.expressions import as_written
from melva_core.extract.corrections import digest
from melva_core.settings import OwnField, OwnSettings

STAGE = "fields"
CARDS = ""  # Stands for the setting `cards` among the names of fields.


class Matches(NamedTuple):
    """What one definition gave in one record set."""

    extractor: str
    set_index: int | None  # None for `cards`, which is about the page.
    definition: str
    records: int  # That it was tried on. For `cards`, those of any main list that the page seems to have.
    found: int
    several: int = 0  # Those in which it found more values than it keeps.
    replaces: bool = False  # Melva had a column of its name there.


def definition_of(field: OwnField) -> str:
    """A digest that differs whenever the field could read other values. Databases store it."""
    return digest(field.model_dump_json(exclude={"optional"}, exclude_defaults=True), 8)


def definition_of_cards(selector: str) -> str:
    return digest(f"cards {selector}", 8)


def version_of(fields: Sequence[OwnField]) -> str:
    """What they add to an extractor's version: nothing, if there are none."""
    return f"<{digest(' '.join(map(definition_of, fields)), 8)}>" if fields else ""


def without_fields(versions: Mapping[str, str]) -> dict[str, str]:
    """The extractors' versions, as far as they decide where a page leads."""
    return {name: re.sub(r"<\w+>", "", version) for name, version in versions.items()}


def described(field: OwnField) -> str:
    keys = ("css", "xpath", "column", "attribute", "regex")
    given = (f"{key} = {as_written(value)}" for key in keys if (value := getattr(field, key)))
    return f"the field {field.name} ({', '.join(given)})"


def match_problems(
    site: str, own: OwnSettings, by_page: Mapping[str, Sequence[Matches]], shown: Container[str] = ()
) -> Iterator[Problem]:
    """A failure for each definition that matches on no page, and a notice for each that may match amiss.

    Those that a view has `shown` are judged with that view.
    """

    def pages(definition: str) -> dict[str, Matches]:
        """Those with the most records come first."""
        own = ((url, m) for url, each in by_page.items() for m in each if m.definition == definition)
        return dict(sorted(own, key=lambda pair: -pair[1].records))

    def matches_anywhere(definition: str) -> bool:
        return any(m.found for each in by_page.values() for m in each if m.definition == definition)

    if own.cards and (named := definition_of_cards(own.cards)) not in shown and not matches_anywhere(named):
        message = f"cards = {as_written(own.cards)} matches nothing that is shown, here or on any other page"
        yield Problem(site, next(iter(pages(named)), site), STAGE, message)
    for field in own.fields:
        if (definition := definition_of(field)) in shown:
            continue
        tried = pages(definition)
        filled, records = [url for url in tried if tried[url].found], sum(m.records for m in tried.values())
        if not (field.optional or matches_anywhere(definition)):
            url = next(iter(tried or by_page), site)
            yield Problem(site, url, STAGE, f"{described(field)} {_why_not(field, bool(tried))}")
        elif field.all is None and (crowded := next((url for url in tried if tried[url].several), None)):
            message = (
                f"{described(field)} finds several values in one record, and keeps the first. "
                "With all = true it keeps a list"
            )
            yield Problem(site, crowded, STAGE, message, failure=False)
        elif _may_name_one_record(field) and len(filled) == 1 == tried[filled[0]].found < records:
            message = (
                f"{described(field)} matches in 1 of {records:,} records. Its id may be that one's alone"
            )
            yield Problem(site, filled[0], STAGE, message, failure=False)


def _may_name_one_record(field: OwnField) -> bool:
    return "#" in (field.css or "") or "@id" in (field.xpath or "")


def _why_not(field: OwnField, was_tried: bool) -> str:
    if field.column and was_tried:
        return "matches no value of that column, here or on any other page"
    if field.column:
        kinds = {"card": "list", "item": "item", "table": "table", None: "list, item or table"}
        return f"names a column that no {kinds[field.of]} of the site has"
    if field.of == "item":
        return "matches nothing that is shown on the page of any item"
    if was_tried:
        return 'matches nothing in any card, here or on any other page. For a whole page, add of = "item"'
    return 'has no card to be sought in: name the cards with cards, or add of = "item" for a whole page'
