"""A rendered page as a template, which shows other records just as the page would."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from melva_core.document.json_data import JsonPath
from melva_core.document.snapshot import Snapshot
from melva_core.document.tree import Element
from melva_core.feeds.formats import Record, TextFormat, UnknownValue, learn_wording

FEWEST_ROWS = 5
_ROW = "data-melva-row"
_TEXT, _TAIL = "#text", "#tail"
_POSITION = ("#",)  # A made-up field: the record's number.
_SHOWING = ("display", "visibility", "text-decoration-line")
_MOST_STATES = 12

RowPlace = tuple[int, str]  # An element of a row, and its attribute, its text or the text after it.


class RowTemplate(NamedTuple):
    frame: str  # A snapshot with one row.
    size: int  # The rows that it had.
    wordings: tuple[tuple[RowPlace, TextFormat], ...]
    # Each field, with its values if they are few and not shown. Another one might be shown, as "Sold out".
    states: tuple[tuple[JsonPath, tuple[str, ...] | None], ...]

    def fill(self, records: Sequence[Record], *, is_counted: bool) -> str:
        """The snapshot of the page with these records. Raises `UnknownValue`.

        With `is_counted`, the page would state their number wherever it stated the old one.
        """
        snapshot, states = Snapshot.load(self.frame), dict(self.states)
        [model] = snapshot.root.iterfind(f".//*[@{_ROW}]")
        del model.attrib[_ROW]
        rows, wordings = [], [(place, each, sorted(each.fields, key=str)) for place, each in self.wordings]
        written: dict[tuple[object, ...], str] = {}  # A column has few values, and may have many formats.
        choices = [(field, known) for field, known in self.states if known]
        for number, record in enumerate(records, 1):
            if any(field not in states for field, value in record.items() if value is not None):
                raise UnknownValue
            if any(str(record.get(field)) not in known for field, known in choices):
                raise UnknownValue
            rows.append(snapshot.copy_of(model, snapshot))
            elements, numbered = list(rows[-1].iter()), {**record, _POSITION: str(number)}
            for (at, name), wording, fields in wordings:
                if (key := (at, name, *map(numbered.get, fields))) not in written:
                    written[key] = wording.write(numbered)
                _write(elements[at], name, written[key])
        holder = model.getparent()
        assert holder is not None
        place = holder.index(model)
        holder.remove(model)
        if len(rows) != self.size and _recount(snapshot.root, self.size, len(rows)) and not is_counted:
            raise UnknownValue
        holder[place:place] = rows
        return snapshot.dump()


def like_rows(snapshot: Snapshot) -> dict[int, list[Element]]:
    """By their number, the like siblings that hold the most text. Rows with other markup make none."""
    found = []
    for holder in (each for each in snapshot.root.iter() if len(each) >= FEWEST_ROWS):
        alike = defaultdict(list)
        for child in holder:
            alike[_markup(snapshot, child)].append(child)
        if len(rows := max(alike.values(), key=len)) >= FEWEST_ROWS:
            found.append((sum(len(text) for row in rows for text in row.itertext()), rows))
    return {len(rows): rows for _, rows in sorted(found, key=lambda each: each[0])}


def learn_template(
    snapshot: Snapshot, rows: Sequence[Element], records: Sequence[Record], language: str | None
) -> RowTemplate | None:
    """None unless the records give every text of the rows. Only then is the snapshot changed."""
    read = [dict(_places(row)) for row in rows]
    columns = {
        place: [each.get(place, "") for each in read] for place in {key for each in read for key in each}
    }
    varying = {place: texts for place, texts in sorted(columns.items()) if len(set(texts)) > 1}
    ordered = _in_order_of(list(varying.values()), records)
    if ordered == list(records):
        ordered = [{**record, _POSITION: str(number)} for number, record in enumerate(records, 1)]
    wordings = {}
    for place in sorted(varying, key=lambda place: place[1] not in (_TEXT, _TAIL)):
        if wording := learn_wording(varying[place], ordered, language):
            wordings[place] = wording
        elif place[1] in (_TEXT, _TAIL):
            return None
    shown = {field for wording in wordings.values() for field in wording.fields}
    if not shown - {_POSITION}:
        return None
    model, elements = rows[0], list(rows[0].iter())
    for at, name in varying.keys() - wordings.keys():  # Such as an id, or the class of every other row.
        common = set.intersection(*(set(text.split()) for text in varying[at, name]))
        elements[at].set(name, " ".join(word for word in varying[at, name][0].split() if word in common))
    for row in rows[1:]:
        if (holder := row.getparent()) is not None:
            holder.remove(row)
    model.set(_ROW, "")
    return RowTemplate(snapshot.dump(), len(rows), tuple(wordings.items()), tuple(_states(records, shown)))


def _states(
    records: Sequence[Record], shown: set[JsonPath]
) -> Iterator[tuple[JsonPath, tuple[str, ...] | None]]:
    for field in dict.fromkeys(field for record in records for field in record):
        values = tuple(dict.fromkeys(str(record.get(field)) for record in records))
        is_state = field not in shown and len(values) <= min(_MOST_STATES, len(records) / 2)
        yield field, values if is_state else None


def _in_order_of(columns: Sequence[Sequence[str]], records: Sequence[Record]) -> list[Record]:
    """The records as the page has sorted them, if a field that it shows tells them apart."""
    for field in records[0]:
        by_value = {str(record.get(field)): record for record in records}
        for texts in columns if len(by_value) == len(records) else ():
            if by_value.keys() == {text.strip() for text in texts}:
                return [by_value[text.strip()] for text in texts]
    return list(records)


def _markup(snapshot: Snapshot, row: Element) -> tuple[object, ...]:
    return tuple(
        (each.tag, len(each), *(value for name, value in snapshot.styles[each] if name in _SHOWING))
        for each in row.iter()
    )


def _places(row: Element) -> Iterator[tuple[RowPlace, str]]:
    for at, element in enumerate(row.iter()):
        texts = {_TEXT: element.text or "", _TAIL: element.tail or "", **element.attrib}
        yield from (((at, name), text if text.strip() else text[:1] and " ") for name, text in texts.items())


def _write(element: Element, name: str, text: str) -> None:
    try:
        if name in (_TEXT, _TAIL):
            setattr(element, name[1:], text)
        else:
            element.set(name, text)
    except ValueError:  # XML cannot hold it.
        raise UnknownValue from None


def _recount(root: Element, old: int, new: int) -> bool:
    """Writes the new number of rows where the old one stands. Returns whether it does anywhere."""
    number = re.compile(rf"(?<![\d.,]){f'{old:,}'.replace(',', '[^0-9]?')}(?![.,]?\d)")
    is_stated = False
    for element in root.iter():
        for name, text in ((_TEXT, element.text), (_TAIL, element.tail)):
            if text and number.search(text):
                _write(element, name, number.sub(str(new), text))
                is_stated = True
        if (stated := element.get("aria-rowcount", "")).isdecimal():
            element.set("aria-rowcount", str(int(stated) + new - old))
            is_stated = True
    return is_stated
