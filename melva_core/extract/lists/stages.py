"""From a document to the record sets of its lists."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from melva_core.analysis.groups.card_pattern import classes_in
from melva_core.analysis.groups.find import Card, Group, find_groups
from melva_core.analysis.groups.outline import elements_of
from melva_core.document.page import Page
from melva_core.document.text_index import TextIndex
from melva_core.document.urls import is_web
from melva_core.extract.corrections import digest, name_of
from melva_core.extract.lists.cards.read import CardPieces, read_cards
from melva_core.extract.lists.columns.choose import Column, choose_columns, to_rows
from melva_core.extract.lists.corrections import about_lists, claim_on
from melva_core.extract.lists.named_cards import named_group
from melva_core.extract.lists.templates import CardSample, ListSignature, ListTemplate
from melva_core.extract.records import RecordSet, Row
from melva_core.scoring.shipped import weights_version
from melva_core.settings import Settings

# Raise it with any change that can alter a result, so that stored pages are read again.
_VERSION = 9


@dataclass(frozen=True, slots=True)
class FoundList:
    records: RecordSet
    cards: tuple[Card, ...]  # Where each of its rows stands.
    main: bool
    is_stored: bool  # It is the main list and no data table, or the user has asked for it.
    signature: ListSignature | None = None  # Of a list that has a say in the site's templates.
    is_named: bool = False  # The setting `cards` has found it.
    pieces: Sequence[CardPieces] = ()  # Of all its cards, where its columns are yet to be settled.

    def settled(self, templates: Sequence[ListTemplate]) -> "FoundList":
        """In the columns of the site's template, if its pieces were kept and nothing else differs."""
        if not (self.signature and self.pieces and (site := self.signature.like_but_for_columns(templates))):
            return self
        own = self.signature.template
        if site.columns == own.columns:
            return self
        # A field that is too rare on the site to get a column may be on every card of this page.
        columns = choose_columns(self.signature.cards, site.columns)
        records = replace(self.records, rows=tuple(to_rows(self.pieces, columns)))
        signature = replace(self.signature, template=replace(own, columns=site.columns))
        return replace(self, records=records, signature=signature)


def version(settings: Settings) -> str:
    """A text that differs whenever the same page could give other rows."""
    corrections = " ".join(map(name_of, about_lists(settings.corrections)))
    return f"{_VERSION}/{weights_version('lists')}/{digest(corrections, 8)}"


def host_of(url: str) -> str:
    return urlsplit(url).netloc if is_web(url) else ""


def read_lists(
    doc: TextIndex,
    settings: Settings,
    templates: Sequence[ListTemplate] = (),
    tables: Sequence[Sequence[str]] = (),
    *,
    every: bool = True,
    earlier: Sequence[ListTemplate] | None = None,
) -> tuple[FoundList, ...]:
    """The page's lists, best first. Without `every`, only the main one and those that the user has named.

    `tables` has the texts of the cells of each of its data tables. With `earlier`, the templates of the
    pages before it, the main list is yet to be `settled`, and meanwhile takes the columns of a like one.
    """
    host, corrections = host_of(doc.url), about_lists(settings.corrections)
    found = []
    for index, (group, known) in enumerate(known_groups(doc, templates, settings.cards)):
        is_named = bool(group.pattern.selector)
        if not (every or group.main or corrections or (known and known.is_data)):
            continue
        cards = read_cards(doc, group)
        claim = claim_on(corrections, doc.url, index, cards)
        if (
            not (claim or is_named or (known and known.is_data))
            and _are_tables(doc, group, tables)
            and not _are_linked(cards)
        ):
            continue
        # The same markup may hold a listing on one page, and a strip of related items on another.
        template = known if known and (group.main or claim or not known.is_main) else None
        template = template or ListTemplate.new(host, group.pattern, is_main=group.main)
        template = replace(template, claim=claim or template.claim, records=())
        is_table = template.is_data is None and _is_a_table(group, cards, tables)
        if is_table and not group.main:
            continue
        sample = CardSample().add(cards).cards
        like = next((each for each in earlier or () if each.covers(host, template.pattern)), None)
        rows = _rows(cards, like.columns) if like and group.main and not is_table else ()
        if not rows:
            template = replace(template, columns=choose_columns(sample, template.columns))
            if not (rows := _rows(cards, template.columns)):
                continue
        is_table = is_table and not _says_more(doc, group, template.columns)
        is_listing = is_named if settings.cards else group.main and not is_table
        is_stored = is_listing if template.is_data is None else template.is_data
        has_say = is_stored or template.claim
        signature = ListSignature(template, tuple(sample), bool(claim), (doc.url,)) if has_say else None
        records = RecordSet(index, "list", rows, group.caption, group.confidence, template=template.name)
        is_main = group.main and template.is_data is not False
        pieces = cards if signature and earlier is not None else ()
        found.append(FoundList(records, group.cards, is_main, is_stored, signature, is_named, pieces))
    return tuple(found)


def _rows(cards: Sequence[CardPieces], columns: Sequence[Column]) -> tuple[Row, ...]:
    """None at all if no card has a value in these columns."""
    rows = tuple(to_rows(cards, columns))
    return rows if any(value.text for row in rows for value in row.values) else ()


def known_groups(
    doc: TextIndex, templates: Sequence[ListTemplate], cards: str | None = None
) -> list[tuple[Group, ListTemplate | None]]:
    """The page's groups, best first, each with the template that is like it.

    `cards` names those of the main list. Without it, the selector that a template was found by does.
    """
    cards = cards or next((each.pattern.selector for each in templates if each.pattern.selector), None)
    found = _found_groups(doc, [each for each in templates if not each.pattern.selector])
    if not (cards and (named := named_group(doc, cards))):
        return found
    heads = {card[0] for card in named.cards}
    others = [
        (replace(group, main=False), known)
        for group, known in found
        if heads.isdisjoint(card[0] for card in group.cards)
    ]
    host = host_of(doc.url)
    return [(named, next((each for each in templates if each.covers(host, named.pattern)), None)), *others]


def _found_groups(
    doc: TextIndex, templates: Sequence[ListTemplate]
) -> list[tuple[Group, ListTemplate | None]]:
    host = host_of(doc.url)
    templates = sorted((each for each in templates if each.host == host), key=lambda each: not each.is_chosen)
    known = [each.pattern_on(doc.url) for each in templates if each.is_main and each.is_data is not False]
    groups = find_groups(doc, known, [each.pattern for each in templates if each.is_data])
    pairs = [(group, next((t for t in templates if t.covers(host, group.pattern)), None)) for group in groups]
    chosen = next((pair for pair in pairs if pair[1] and pair[1].is_chosen), None)
    if chosen is None or not any(group.main for group in groups):
        return pairs
    others = [(replace(pair[0], main=False), pair[1]) for pair in pairs if pair is not chosen]
    return [(replace(chosen[0], main=True), chosen[1]), *others]


def may_gain(page: Page, new: Sequence[ListTemplate], has: Collection[str]) -> bool:
    """Whether a new template may find what the page alone did not show, such as a lone card.

    `has` names the templates of the lists that were found on it.
    """
    host = host_of(page.url)
    patterns = [each.pattern for each in new if each.host == host and each.name not in has]
    classes = classes_in(page.snapshot or page.html) if patterns else ""
    return any(pattern.may_match(classes) for pattern in patterns if not pattern.selector)


def _is_a_table(group: Group, cards: Sequence[CardPieces], tables: Sequence[Sequence[str]]) -> bool:
    """Whether the cards are the rows of one of the page's data tables."""
    if group.table is None:
        return False
    texts = ["\n".join(cells) for cells in tables]
    probes = cards[:8]
    return any(2 * sum(any(p.text in text for p in card) for card in probes) > len(probes) for text in texts)


def _says_more(doc: TextIndex, group: Group, columns: Sequence[Column]) -> bool:
    """Whether linked cards fill a table with no labels, and span its rows or divide its cells."""
    first = group.cards[0]
    if group.table is None or doc.nodes[first[0]].start != doc.nodes[group.table].start:
        return False
    cells = [doc.nodes[at] for at in elements_of(doc, first) if doc.nodes[at].parent in first]
    texts = [each for each in columns if each.name and not any("@" in slot for slot in each.slots)]
    return (
        any(each.role == "link" for each in columns)
        and all(cell.tag == "td" for cell in cells)
        and (len(first) > 1 or len(texts) > len(cells))
    )


def _are_linked(cards: Sequence[CardPieces]) -> bool:
    """Whether the first words of each card lead to a page of its own."""
    firsts = (next((piece for piece in card if piece.kind == "text"), None) for card in cards)
    return len({piece.link for piece in firsts if piece} - {None}) == len(cards)


def _are_tables(doc: TextIndex, group: Group, tables: Sequence[Sequence[str]]) -> bool:
    """Whether the cards are whole data tables, with little beside them but their headings."""
    first = elements_of(doc, group.cards[0])
    if not (tables and any(at in first for at in doc.by_tag.get("table", ()))):
        return False
    cells = {text for texts in tables for text in texts}
    spans = (doc.text_nodes[doc.nodes[card[0]].start : doc.nodes[card[-1]].end] for card in group.cards[:8])
    texts = [each.text for span in spans for each in span if not each.hidden]
    return 3 * sum(text in cells for text in texts) > 2 * len(texts)
