"""Names a field by its label, by its usual name, or else by what the markup calls it."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import count

from melva_core.extract.lists.cards.markup_names import field_name, word_set
from melva_core.extract.lists.cards.pieces import ADDRESSES, unit_of
from melva_core.extract.lists.cards.slots import parse_slot
from melva_core.extract.lists.columns.companies import has_legal_forms, is_employer
from melva_core.extract.lists.columns.features import BY, folder_words
from melva_core.extract.lists.columns.fields import CardField
from melva_core.extract.lists.columns.roles import cannot_be, may_be
from melva_core.values.contacts import TELEPHONE, is_town
from melva_core.values.fields import field_called, fields_named
from melva_core.values.words import words

# Only a field with that role may have one of these names.
RESERVED = word_set("title link image price old_price date rating")
UNNAMED = "field_1"
_ICON_WORDS = word_set("fa fas far fab bi mdi icon icons svg solid regular outline lucide octicon ico fw alt")
_NUMBER = re.compile(r"#\d+")  # As that of a post in its thread.
_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|zip)(?:$|\?)", re.I)
# Not a bare "4:30", which may be a length.
_TIME = re.compile(r"(?:\d\d?(?::\d\d)? ?(?:[ap]\.?m\.?|Uhr)(?: ?[-–] ?)?){1,2}", re.I)
_LEVELS = 3
_NEARLY_ALL = 0.8
_LONGEST_FACT = 80  # Characters.


def name_of(field: CardField, fields: Sequence[CardField], taken: Container[str], usual: str | None) -> str:
    """A name that is not taken. `fields` are all those of the list, named as far as they come before it."""
    first = ""
    for name in _names(field, fields, usual):
        if name and _fits(name, field):
            if name not in taken and name not in RESERVED:
                return name
            first = first or name
    return numbered(first, taken) if first else numbered("field", taken, start=1)


def _fits(name: str, field: CardField) -> bool:
    """A class such as `price` may also be on the words beside a price, and `review-count` on a score."""
    if field.slot.label:
        return True
    is_free = name not in RESERVED or name in (field.kind, "title") or field.has_figures
    return is_free and not cannot_be(name, field)


def is_made_up(name: str) -> bool:
    """Whether it has a number for want of a name of its own, so that another field may get it elsewhere."""
    stem, _, number = name.rpartition("_")
    return bool(stem) and number.isdecimal()


def numbered(stem: str, taken: Container[str], start: int = 2) -> str:
    return next(name for n in count(start) if (name := f"{stem}_{n}") not in taken)


def _names(field: CardField, fields: Sequence[CardField], usual: str | None) -> Iterator[str]:
    slot = field.slot
    if field.kind in ADDRESSES:
        contact = {"mailto": "email", "tel": "telephone"}.get(field.pieces[0].text.partition(":")[0])
        stem = _linked_name(field, fields) or contact or next(filter(None, _markup_names(field, fields)), "")
        stem = stem or "file" * (field.kind == "link" and all(map(_FILE.search, field.texts)))
        yield f"{stem}_{field.kind}" if stem and field.kind not in stem else stem or field.kind
        return
    yield "" if usual and BY.is_all_of(slot.label) else "_".join(words(slot.label))
    # By its place and its form alone, a company's name passes for an author's.
    is_guessed = usual == "author" and "author" not in fields_named(" ".join(sorted(field.words)))
    yield "company" if is_guessed and (has_legal_forms(field) or is_employer(field, fields)) else usual or ""
    yield "number" if all(map(_NUMBER.fullmatch, field.texts)) else ""
    has_siblings = any(other is not field and other.column.slots == field.column.slots for other in fields)
    unit, times = Counter(unit_of(piece.text) for piece in field.pieces).most_common(1)[0]
    is_unit = field.kind == "text" and 2 < len(unit) <= 20 and 2 * times > max(len(field.pieces), 2)
    unit = unit.replace(" ", "_") if is_unit else ""
    drawn = words(field_name(slot.icon.rpartition(".")[2].removeprefix("fa-").removeprefix("bi-")))
    icon = "_".join(word for word in drawn if word not in _ICON_WORDS and word.isalpha())
    if len({parse_slot(each).icon for each in field.column.slots}) > 1:
        icon = ""
    if has_siblings:
        yield unit
    marked = [*_markup_names(field, fields), icon]
    yield _usual_name(field, next(filter(None, marked), ""))
    folders = Counter("_".join(folder_words(each.link)[-1:]) if each.link else "" for each in field.pieces)
    folder, times = folders.most_common(1)[0]  # As in `/brands/acme`.
    yield _usual_name(field, folder) if times > _NEARLY_ALL * len(field.pieces) else ""
    yield field.filed
    yield "company" if not is_guessed and has_legal_forms(field) else ""
    yield from marked
    yield "time" if all(map(_TIME.fullmatch, field.texts)) else unit
    yield "telephone" if all(map(TELEPHONE.fullmatch, field.texts)) else ""
    yield "location" if all(map(is_town, field.texts)) else ""
    yield "company" if not is_guessed and is_employer(field, fields) else ""
    if field.kind != "text":
        yield "duration" if field.is_duration else field.kind


def _usual_name(field: CardField, name: str) -> str:
    """The usual field that a name in the markup ends with, as `job_location` and `employer_name` do."""
    said = name.removesuffix("_name").split("_")
    found = field_called(" ".join(said[-2:])) or field_called(said[-1]) or "title"
    is_fitting = (field.length < _LONGEST_FACT) != (found == "text")
    return found if found != "title" and is_fitting and may_be(found, field) else ""


def _markup_names(field: CardField, fields: Sequence[CardField]) -> Iterator[str]:
    """The names of its element, and of those around it that hold no other field."""
    steps, namespace = field.slot.steps, _namespace(fields)
    rivals = [
        other.slot.steps
        for other in fields
        if other is not field
        and other.kind not in ADDRESSES
        and other.column.slots != field.column.slots
        and not other.pieces[0].wording
    ]
    for level, step in enumerate(steps[:_LEVELS]):
        outer = steps[level:]
        if field.kind not in ADDRESSES and any(
            rival[-len(outer) :] == outer and (level or len(rival) == len(outer)) for rival in rivals
        ):
            return
        # A property says most. A class that other fields have too says nothing.
        shared = {name for rival in rivals for name in rival[0].names if field.kind not in ADDRESSES}
        for name in sorted(step.names, key=lambda name: (name[0] != "#", name in shared, len(name))):
            if name not in shared or level:
                yield field_name(name.lstrip("#")).removeprefix(namespace)


def _namespace(fields: Sequence[CardField]) -> str:
    """The abbreviation with which a framework opens its classes, as `ui_` in `ui-card-title`."""
    names = {words(name) for field in fields for step in field.slot.steps[:_LEVELS] for name in step.names}
    firsts = Counter(name[0] for name in names if len(name) > 1 and len(name[0]) < 4)
    return "".join(f"{word}_" for word, count in firsts.most_common(1) if count > 3)


def _linked_name(link: CardField, fields: Sequence[CardField]) -> str:
    """The name of the text that has these links, or that leads where these pictures do."""
    links = {n: cell[0].link or cell[0].text for n, cell in link.cells.items()}
    for other in (each for each in fields if each.kind not in ADDRESSES and not each.column.role):
        if other.column.name and all(n in other.cells and other.cells[n][0].link == links[n] for n in links):
            return other.column.name
    return ""
