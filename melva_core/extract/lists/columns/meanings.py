"""Gives lined-up fields their roles and names, and leaves out those that are no data."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from melva_core.extract.lists.cards.pieces import ADDRESSES, OLD_PRICE, SALE_PRICE
from melva_core.extract.lists.columns.fields import CardField
from melva_core.extract.lists.columns.naming import UNNAMED, is_made_up, name_of, numbered
from melva_core.extract.lists.columns.roles import FITTED, RoleScorer
from melva_core.extract.lists.columns.rows import Column, ColumnRole
from melva_core.extract.lists.columns.scraps import is_caption, is_scrap, is_template

_ROLES: tuple[ColumnRole, ...] = ("title", "link", "image", "price", "date", "rating")
_LEADING = {"title": 0, "link": 1}


def settle(known: Sequence[CardField], new: Sequence[CardField], count: int) -> tuple[Column, ...]:
    """The columns of the known fields, and then of the new ones, which are in the order of the card."""
    new = list(new)
    woken = [field for field in known if field.column.name is None and field.texts - {field.column.constant}]
    fields = [field for field in (*known, *new) if field.cells or field.column.role]
    scorer = RoleScorer([field for field in fields if field.cells], count)
    _give_roles(scorer, fields, new, count, is_first=not known)
    filled = [field for field in (*known, *new) if field.cells]
    kept = [field for field in filled if field.column.name or field.column.role]
    link = next((field for field in kept if field.column.role == "link"), None)
    for field in (*woken, *new):
        if field.column.role or not field.cells:
            continue
        if field in new and is_template(field, link):
            field.column = replace(field.column, constant=field.pieces[0].text)
        elif not is_scrap(field, filled, kept, count, is_new=field in new):
            kept.append(field)
    is_any_nameless = any(not (field.column.name or field.column.role) for field in kept)
    usual = _usual_names(scorer, kept) if is_any_nameless else {}
    for author in (field for field, name in usual.items() if name == "author"):  # Only some have a link.
        plain = [field for field in new if field in kept and field not in usual]
        if other := _stand_in("author", author, kept, plain, count):
            _join(author, other, new)
            kept.remove(other)
    for field in (each for each in new if each in kept and not each.column.role and is_caption(each, kept)):
        if name_of(field, kept, (), usual.get(field)) == UNNAMED:
            field.column = replace(field.column, constant=field.pieces[0].text)
            kept.remove(field)
    chosen = [field for field in (*woken, *new) if field in kept]
    added = _named(chosen, known, kept, usual)
    stay, left_out = ([field for field in each if field not in chosen] for each in (known, new))
    added.sort(key=lambda field: _LEADING.get(field.column.role or "", 2))
    return tuple(field.column for field in (*stay, *added, *left_out))


def _usual_names(scorer: RoleScorer, fields: Sequence[CardField]) -> dict[CardField, str]:
    """The fields that are the author, the text and so on. One that two names fit takes the likelier."""
    free = [field for field in fields if not field.column.role]
    choices = [
        (name, choice) for name in FITTED if name not in _ROLES and (choice := scorer.choice(name, free))
    ]
    return {choice.candidate: name for name, choice in sorted(choices, key=lambda each: each[1].probability)}


def _named(
    fields: list[CardField], known: Sequence[CardField], kept: list[CardField], usual: Mapping[CardField, str]
) -> list[CardField]:
    """Names the fields, and returns them. One whose name a redesign left with no slots takes that column."""
    taken = {field.column.name for field in known if field.column.name}
    lost = {field.column.name: field for field in known if not field.column.slots and not field.column.role}
    added = list(fields)
    for field in sorted(
        fields, key=lambda field: (not field.column.role, field not in usual, field.kind in ADDRESSES)
    ):
        if (role := field.column.role) and not _keeps_label(field, kept):
            name = numbered(role, taken) if role in taken else role
        elif lost and (name := name_of(field, kept, (), usual.get(field))) in lost and not is_made_up(name):
            lost.pop(name).column = replace(field.column, name=name, constant=None)
            added.remove(field)
        else:
            name = name_of(field, kept, taken, usual.get(field))
        field.column = replace(field.column, name=name, constant=None)
        taken.add(name)
    return added


def _keeps_label(field: CardField, fields: Sequence[CardField]) -> bool:
    """Whether it has its role for want of a better: a plain cell under "Name", or one of several dates."""
    role = field.column.role
    if field.slot.label.casefold() in ("", role):
        return False
    has_rival = any(each.kind == "date" and each is not field for each in fields)
    is_plain = not (field.stands_out or field.pieces[0].wording)
    return (role == "date" and has_rival) or (role == "title" and is_plain)


def _give_roles(
    roles: RoleScorer, fields: list[CardField], new: list[CardField], count: int, *, is_first: bool
) -> None:
    """Gives the roles that are free to new fields, and joins to a role's field those that stand in for it."""
    sale = next((field for field in new if field.column.slots == (SALE_PRICE,)), None)
    if old := next((field for field in new if field.column.slots == (OLD_PRICE,)), None):
        if holder := next((field for field in fields if field.column.role == "old_price"), None):
            _join(holder, old, new)
        else:
            old.column = replace(old.column, role="old_price")
    for role in _ROLES:
        free = [field for field in new if field.cells and not field.column.role and field is not sale]
        holder = next((field for field in fields if field.column.role == role), None)
        if role == "price" and sale:
            if holder is None:
                holder, sale.column = sale, replace(sale.column, role="price")
            else:
                _join(holder, sale, new)
        if holder is None and (is_first or role not in _LEADING) and (holder := roles.best(role, free)):
            holder.column = replace(holder.column, role=role)
        while holder is not None and (other := _stand_in(role, holder, fields, new, count)):
            _join(holder, other, new)


def _stand_in(
    role: str, holder: CardField, fields: list[CardField], new: list[CardField], count: int
) -> CardField | None:
    """The field that has the role on the cards that lack its holder, as on a featured card."""
    is_bare = not set(holder.column.slots) - {SALE_PRICE}  # It has no markup yet for the other to agree with.
    if len(holder.cells) == count or _has_siblings(holder, fields):
        return None
    others = [
        field
        for field in new
        if field.cells
        and not field.column.role
        and holder.cells.keys().isdisjoint(field.cells)
        and (is_bare or (field.slot.label == holder.slot.label and not _has_siblings(field, fields)))
        and (is_bare or role not in ("date", "image") or field.slot.steps[0] == holder.slot.steps[0])
    ]
    if not others:
        return None
    rivals = [field for field in fields if field.cells.keys() - holder.cells.keys()]
    scored = RoleScorer(rivals, max(len(field.cells) for field in others))
    return scored.best(role, others, surely=role != "date")


def _has_siblings(field: CardField, fields: list[CardField]) -> bool:
    slots = set(field.column.slots) - {SALE_PRICE}
    return any(
        other is not field
        and other.column.rank != field.column.rank
        and not slots.isdisjoint(other.column.slots)
        for other in fields
    )


def _join(holder: CardField, other: CardField, new: list[CardField]) -> None:
    slots = sorted((*holder.column.slots, *other.column.slots), key=lambda slot: slot == SALE_PRICE)
    holder.column = replace(holder.column, slots=tuple(slots))
    if not holder.column.traits:
        holder.column = replace(holder.column, rank=other.column.rank, traits=other.column.traits)
    holder.cells = holder.cells | other.cells
    new.remove(other)
