"""From a document to the record sets of its lists."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from melva_core.document.text_index import TextIndex
from melva_core.document.urls import is_web
from melva_core.extract.lists.cards import CardPieces, read_cards
from melva_core.extract.lists.columns import choose_columns, to_row
from melva_core.extract.lists.corrections import about_lists, claim_on
from melva_core.extract.lists.groups import Group, find_groups
from melva_core.extract.lists.templates import CardSample, ListSignature, ListTemplate
from melva_core.extract.records import RecordSet
from melva_core.extract.tables.corrections import name_of
from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.signatures import digest
from melva_core.settings import Settings

# Raise it with any change that can alter a result, so that stored pages are read again.
_VERSION = 1


@dataclass(frozen=True, slots=True)
class FoundList:
    records: RecordSet
    main: bool
    is_stored: bool  # It is the main list and no data table, or the user has asked for it.
    signature: ListSignature | None = None  # Of a list that has a say in the site's templates.


def version(settings: Settings) -> str:
    """A text that differs whenever the same page could give other rows."""
    return f"{_VERSION}/{digest(' '.join(map(name_of, about_lists(settings.corrections))), 8)}"


def host_of(url: str) -> str:
    return urlsplit(url).netloc if is_web(url) else ""


def read_lists(
    doc: TextIndex,
    settings: Settings,
    templates: Sequence[ListTemplate] = (),
    tables: Sequence[Grid] = (),
    *,
    every: bool = True,
) -> tuple[FoundList, ...]:
    """The page's lists, best first. Without `every`, only the main one and those that the user has named."""
    host, corrections = host_of(doc.url), about_lists(settings.corrections)
    templates = [each for each in templates if each.host == host]
    wanted = [t.pattern for t in templates if t.is_main and not (t.claim and not t.claim.data)]
    found = []
    for index, group in enumerate(find_groups(doc, wanted)):
        known = next((each for each in templates if each.pattern.is_like(group.pattern)), None)
        if not (every or group.main or corrections or (known and known.claim)):
            continue
        cards = read_cards(doc, group)
        claim = claim_on(corrections, doc.url, index, cards)
        # The same markup may hold a listing on one page, and a strip of related items on another.
        template = known if known and (group.main or claim or not known.is_main) else None
        template = template or ListTemplate.new(host, group.pattern, is_main=group.main)
        sample = CardSample().add(cards).cards
        columns = choose_columns(sample, template.columns)
        template = replace(template, columns=columns, claim=claim or template.claim, records=())
        rows = tuple(to_row(card, columns) for card in cards)
        if not any(value.text for row in rows for value in row.values):
            continue
        is_data = template.claim.data if template.claim else group.main
        is_stored = is_data and (bool(template.claim) or not _is_a_table(group, cards, tables))
        signature = (
            ListSignature(template, tuple(sample), bool(claim)) if is_stored or template.claim else None
        )
        records = RecordSet(index, "list", rows, group.caption, group.confidence, template=template.name)
        found.append(FoundList(records, group.main and is_data, is_stored, signature))
    return tuple(found)


def _is_a_table(group: Group, cards: Sequence[CardPieces], tables: Sequence[Grid]) -> bool:
    """Whether the cards are the rows of one of the page's data tables."""
    if group.table is None:
        return False
    texts = ["\n".join(grid.texts) for grid in tables]
    probes = cards[:8]
    return any(2 * sum(any(p.text in text for p in card) for card in probes) > len(probes) for text in texts)
