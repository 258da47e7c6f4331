"""Puts the values of a person's own fields into the rows that the extractors have read."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from melva_core.document.document import Document
from melva_core.errors import PageError
from melva_core.extract.facts import Fact, Facts
from melva_core.extract.items.read import PLAIN_KEYS, UNTYPED, in_item_form
from melva_core.extract.lists.stages import FoundList
from melva_core.extract.own_fields import OwnValue, Scope, parts_of, read_field
from melva_core.extract.own_matches import Matches, definition_of, definition_of_cards
from melva_core.extract.records import UNSTATED, RecordSet, Row, Value
from melva_core.settings import OwnField, OwnSettings

_ROW_LABEL = "label"  # What a matrix's view calls the labels of its rows.


class _Found(NamedTuple):
    """What a field reads in a record set."""

    field: OwnField
    label: str  # Of the column that it replaces, or else its own name.
    readings: list[list[OwnValue]]  # For each row.
    replaces: bool

    def matches(self, extractor: str, index: int) -> Matches:
        counts = [len({reading.text for reading in each}) for each in self.readings]
        several = 0 if self.field.all else sum(count > 1 for count in counts)
        found = sum(map(bool, counts))
        return Matches(
            extractor, index, definition_of(self.field), len(counts), found, several, self.replaces
        )


def in_lists(
    lists: Sequence[FoundList], document: Document, settings: OwnSettings
) -> tuple[tuple[FoundList, ...], list[Matches]]:
    """A field belongs to each kind of list in which it has ever matched, and leaves the others alone."""
    fields, changed, matches = settings.fields_of("card"), [], list[Matches]()
    if settings.cards:
        main = next((each for each in lists if each.main), None)
        count = len(main.cards) if main else 0
        named = count if main and main.is_named else 0
        matches.append(Matches("lists", None, definition_of_cards(settings.cards), count, named))
    for each in map(with_seeded_parts, lists):
        if fields and (signature := each.signature):
            template = signature.template
            names = {template.name_of(label): label for label in each.records.columns}

            def scopes(cards: Sequence[Sequence[int]] = each.cards) -> list[Scope]:
                return [[document.elements[at] for at in card] for card in cards]

            found = list(_read(fields, each.records, names, document, scopes))
            matches += (one.matches("lists", each.records.index) for one in found)
            own = {*template.own, *(definition_of(one.field) for one in found if any(one.readings))}
            records = _written(each.records, [one for one in found if definition_of(one.field) in own])
            signature = replace(signature, template=replace(template, own=tuple(sorted(own))))
            each = replace(each, records=records, signature=signature)
        changed.append(each)
    return tuple(changed), matches


def leading_settings(own: OwnSettings) -> OwnSettings:
    """Those that decide where a listing leads. Other fields leave its records the same to a crawl."""
    links = tuple(field for field in own.fields_of("card") if field.name.casefold() == "link")
    return OwnSettings.model_construct(fields=links, cards=own.cards)


def with_seeded_parts(found: FoundList) -> FoundList:
    """With a column for each part of a text that seeds have marked."""
    if not (found.signature and (parts := found.signature.template.parts)):
        return found
    fields = [OwnField(name=part.relation, column=part.label, regex=part.regex) for part in parts]
    return replace(found, records=_written(found.records, list(_read(fields, found.records))))


def in_tables(
    sets: Sequence[RecordSet], fields: Sequence[OwnField]
) -> tuple[tuple[RecordSet, ...], list[Matches]]:
    """A table in which a field matches nothing gets no column for it, but loses the one that it replaces."""
    changed, matches = [], list[Matches]()
    for each in sets:
        found = list(_read(fields, each))
        matches += (one.matches("tables", each.index) for one in found)
        changed.append(_written(each, [one for one in found if any(one.readings) or one.replaces]))
    return tuple(changed), matches


def in_entity(
    entity: RecordSet, document: Document, fields: Sequence[OwnField], extractor: str, *, is_item: bool
) -> tuple[RecordSet, list[Matches]]:
    """`is_item` asks for prices and dates as an item writes them."""
    found = list(_read(fields, entity, None, document, lambda: [[document.root]]))
    matches = [one.matches(extractor, entity.index) for one in found]
    for at, (_, label, [readings], _) in enumerate(found):
        if is_item and label in PLAIN_KEYS:
            plain = [in_item_form(label, each.text, document.locale).get(label) for each in readings]
            readings = [OwnValue(text) if text else each for each, text in zip(readings, plain, strict=True)]
            found[at] = found[at]._replace(readings=[readings])
    return _written(entity, found), matches


def in_facts(
    facts: Facts | None, document: Document, fields: Sequence[OwnField]
) -> tuple[Facts | None, list[Matches]]:
    """The page's item. One that had none gets one if a field matches."""
    stated = facts or {"type": UNTYPED}
    values = [
        Value(key, text)
        for key, fact in stated.items()
        for text in ([fact.value] if isinstance(fact.value, str) else fact.value)
    ]
    entity, matches = in_entity(
        RecordSet(0, "entity", (Row(tuple(values)),)), document, fields, "items", is_item=True
    )
    if not (facts or any(each.found for each in matches)):
        return None, matches
    changed: Facts = {}
    for key in entity.columns:
        own = [value for value in entity.rows[0].values if value.column == key]
        texts = tuple(value.text or "" for value in own)
        is_own = own[0].confidence is not None
        changed[key] = Fact(texts[0] if own[0].cell is None else texts, "shown") if is_own else stated[key]
    return changed, matches


def _read(
    fields: Sequence[OwnField],
    records: RecordSet,
    names: Mapping[str, str] | None = None,
    document: Document | None = None,
    scopes: Callable[[], Sequence[Scope]] = list,
) -> Iterator[_Found]:
    """What each field reads, unless the records lack its column. `names` has labels by what people see."""
    if not fields:
        return
    from melva_core.datasets.names import identifier, shortened  # It loads DuckDB.

    labels = records.columns
    seen = [*zip(shortened(labels), labels, strict=True), *zip(labels, labels, strict=True)]
    by_name = {
        identifier(name, "_"): label for name, label in reversed(list(names.items()) if names else seen)
    }

    def label_of(name: str) -> str | None:
        return name if name in labels and not names else by_name.get(identifier(name, "_"))

    selected: dict[str, list[list[OwnValue]]] = {}  # By name. These are what a `column` means by it.
    for field in sorted(fields, key=lambda field: field.column is not None):
        try:
            if field.column is None:
                assert document is not None
                readings = selected[field.name] = read_field(field, document, scopes())
                if not field.all:
                    selected[field.name] = [each[:1] for each in readings]
            elif whole := selected.get(field.column) or _column(records, field.column, label_of):
                readings = parts_of(field, whole)
            else:
                continue
        except PageError as error:
            raise PageError(f"the field {field.name}: {error}") from None
        label = label_of(field.name)
        # A seed may have given another name to the column that is stored under this one.
        free = f"{field.name}_" if field.name in labels else field.name
        yield _Found(field, label or free, readings, label is not None)


def _column(records: RecordSet, name: str, label_of: Callable[[str], str | None]) -> list[list[OwnValue]]:
    """Each row's values in a column of the typed view. Empty if there is no such column."""
    rows = records.rows
    if label := label_of(name):
        return [
            [OwnValue(v.text, v.datetime, v.links) for v in row.values if v.column == label and v.text]
            for row in rows
        ]
    if name == _ROW_LABEL and records.layout == "matrix":
        return [[OwnValue(row.label)] if row.label else [] for row in rows]
    if name.endswith("_link") and (label := label_of(name.removesuffix("_link"))):
        return [[OwnValue(link) for v in row.values if v.column == label for link in v.links] for row in rows]
    return []


def _written(records: RecordSet, found: Sequence[_Found]) -> RecordSet:
    """Each field takes the place of the column of its name, or else comes last."""
    if not found:
        return records
    rows = []
    # Such a column has the link of the value that Melva read, and so follows a field that replaces that.
    twins = set(records.columns) - {each.label for each in found} if records.layout == "list" else set()
    for at, row in enumerate(records.rows):
        columns: dict[str, list[Value]] = {}
        for value in row.values:
            columns.setdefault(value.column, []).append(value)
        for field, label, readings, _ in found:
            # A part has its link in the whole, and a link may be the record's own, or have a column already.
            is_linking = field.column in (None, field.name) and f"{label}_link" not in columns
            own = [
                each if is_linking and row.key not in each.links else each._replace(links=())
                for each in readings[at]
            ]
            if label in columns and not field.column and f"{label}_link" in twins:
                links = [link for each in readings[at][:1] for link in each.links]
                columns[f"{label}_link"] = [Value(f"{label}_link", next(iter(links), None))]
            values = columns[label] = _values(field, label, own, columns.get(label), records)
            if (records.layout, label) == ("list", "link"):
                row = row._replace(key=values[0].text)
            elif (records.layout, label) == ("entity", "title"):
                row = row._replace(label=values[0].text if values else None)
        rows.append(row._replace(values=tuple(value for values in columns.values() for value in values)))
    return replace(records, rows=tuple(rows))


def _values(
    field: OwnField, label: str, readings: Sequence[OwnValue], old: Sequence[Value] | None, records: RecordSet
) -> list[Value]:
    blank = Value(label, None, heading=label if records.layout == "matrix" else None)
    if records.layout == "entity":
        blank = blank._replace(confidence=1.0, round=0)
    elif old and records.layout != "list":  # It keeps its place in the table.
        blank = Value(label, None, cell=old[0].cell, heading=old[0].heading)
    if not readings:
        return [] if records.layout == "entity" else [blank]
    if records.layout == "records":
        blank = blank._replace(type=UNSTATED)
    values = [blank._replace(text=text, datetime=datetime, links=links) for text, datetime, links in readings]
    return [value._replace(cell=n) for n, value in enumerate(values)] if field.all else values[:1]
