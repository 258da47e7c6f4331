"""Finds columns by values that are known: those of earlier records, or a person's seeds."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from melva_core.analysis.text_keys import bare_key, inline_label
from melva_core.extract.lists.cards.pieces import ADDRESSES, CardPieces, Piece
from melva_core.extract.lists.cards.slots import parse_slot
from melva_core.extract.lists.columns.choose import choose_columns
from melva_core.extract.lists.columns.naming import is_made_up, numbered
from melva_core.extract.lists.columns.rows import CardReader, Column
from melva_core.values.currencies import without_signs
from melva_core.values.numbers import is_figure

SeedValue = tuple[str, str]  # A relation and a value.
KnownRecord = Mapping[str, str | Sequence[str] | None]
Keys = frozenset[str]

_SAME_RECORDS = 0.25  # The share of the cards, or of the records if they are fewer, that must be found again.
_AGREEING = 0.5  # The share of a column's values that must be unchanged.
_TELLING_CHARS = 4
_TELLING_RECORDS = 3
_PRICES = ("price", "old_price")


def refind_columns(
    cards: Sequence[CardPieces], known_columns: Sequence[Column], known_records: Sequence[KnownRecord]
) -> tuple[Column, ...] | None:
    """Columns for new markup under the old names, or None if these cards are not those records."""
    fresh = choose_columns(cards)
    pairs = _paired(cards, fresh, known_columns, known_records)
    if not pairs or len(pairs) < _SAME_RECORDS * min(len(cards), len(known_records)):
        return None
    old = {column.name: column for column in known_columns if column.name is not None}
    found = _agreeing(pairs, old, fresh)
    if len(found) < min(2, len({name for _, record in pairs for name in record})):
        return None
    for name, column in old.items():  # All its values have changed, or none of these cards had one.
        same = (
            n
            for n, new in enumerate(fresh)
            if (new.role == column.role if column.role else new.name == name and not is_made_up(name))
        )
        if name not in found and (n := next((n for n in same if n not in found.values()), None)) is not None:
            found[name] = n
    return under_old_names(fresh, old, found)


def under_old_names(
    fresh: Sequence[Column], old: Mapping[str, Column], found: Mapping[str, int]
) -> tuple[Column, ...]:
    """The old columns, each read as the fresh one that is `found` for it, and then the other fresh ones.

    A column that is not found again stays, with no slots.
    """
    columns = [_renewed(column, fresh, found.get(name)) for name, column in old.items()]
    roles = {column.role for column in columns}
    rest = [
        replace(new, role=None) if new.role in roles else new
        for n, new in enumerate(fresh)
        if n not in found.values()
    ]
    return (*columns, *_without_clashes(rest, old))


def reunited(
    cards: Sequence[CardPieces],
    columns: Sequence[Column],
    known_columns: Sequence[Column],
    known_records: Sequence[KnownRecord],
) -> tuple[Column, ...]:
    """The columns of one design, where cards that come from another show that a column of each is one field.

    The earlier of the two columns takes the values, and the later stays, with no slots.
    """
    old = {column.name: column for column in known_columns if column.name and column.slots}
    empty = {each.name: n for n, each in enumerate(columns) if each.name in old and not each.slots}
    if not empty or len(pairs := _paired(cards, columns, known_columns, known_records)) < _TELLING_RECORDS:
        return tuple(columns)
    mended = list(columns)
    for name, n in _agreeing(pairs, old, columns).items():
        own, values = columns[n], {record[name] for _, record in pairs if name in record}
        is_spare = own.name and own.name not in old and not own.role
        if empty.get(name, n) < n and is_spare and len(values) > 1:
            mended[empty[name]] = _renewed(old[name], columns, n)
            mended[n] = _renewed(own, columns, None)
    return tuple(mended)


def _paired(
    cards: Sequence[CardPieces],
    columns: Sequence[Column],
    known_columns: Sequence[Column],
    known_records: Sequence[KnownRecord],
) -> list[tuple[dict[int, Keys], dict[str, Keys]]]:
    """The values of each card that is a known record, by column, with those of that record, by name."""
    read = [
        {n: _keys([piece.text for piece in cell]) for n, cell in cells.items()}
        for cells in map(CardReader(columns).read, cards)
    ]
    records = [{name: _keys(value) for name, value in record.items() if value} for record in known_records]
    return _same_records(
        read, records, {column.name for column in known_columns if column.role in ("title", "link")}
    )


def _keys(value: str | Sequence[str]) -> Keys:
    return frozenset(map(_key, [value] if isinstance(value, str) else value))


def _key(text: str) -> str:
    """Equal despite case, white space, punctuation, a currency and a label."""
    return bare_key(without_signs(text.removeprefix(inline_label(text)) or text)) or text


def _same_records(
    cards: list[dict[int, Keys]], records: list[dict[str, Keys]], identifying: set[str | None]
) -> list[tuple[dict[int, Keys], dict[str, Keys]]]:
    """Cards with the records that they are, by a title, a link or else any value that only one record has."""
    owners: defaultdict[str, set[int]] = defaultdict(set)
    for n, record in enumerate(records):
        for key in frozenset[str]().union(
            *(keys for name, keys in record.items() if name in identifying or not identifying)
        ):
            if len(key) >= _TELLING_CHARS and not is_figure(key):
                owners[key].add(n)
    pairs = {}
    for card in cards:
        keys = sorted(frozenset[str]().union(*card.values()))
        votes = Counter(n for key in keys if len(owners.get(key, ())) == 1 for n in owners[key])
        for n, _ in votes.most_common(1):
            # One shared town or date is chance. Half of a record's values is not.
            if 2 * sum(not value.isdisjoint(keys) for value in records[n].values()) >= min(
                len(records[n]), len(card), 4
            ):
                pairs[n] = card, records[n]
    return list(pairs.values())


def _agreeing(
    pairs: list[tuple[dict[int, Keys], dict[str, Keys]]], old: Mapping[str, Column], fresh: Sequence[Column]
) -> dict[str, int]:
    """For each old column, the fresh one that has its values."""
    stated = Counter(name for _, record in pairs for name in record)
    agreed = Counter(
        (name, n)
        for card, record in pairs
        for name in record.keys() & old.keys()
        for n in card
        if card[n] == record[name]
    )
    found: dict[str, int] = {}
    for name, n in sorted(
        agreed,
        key=lambda pair: (-agreed[pair], fresh[pair[1]].name != pair[0], fresh[pair[1]].name is None, pair),
    ):
        # When a sale starts, the known prices are found in the column of old prices.
        is_swapped = (
            old[name].role in _PRICES and fresh[n].role in _PRICES and old[name].role != fresh[n].role
        )
        if (
            agreed[name, n] >= _AGREEING * stated[name]
            and name not in found
            and n not in found.values()
            and not is_swapped
        ):
            found[name] = n
    return found


def _renewed(old: Column, fresh: Sequence[Column], n: int | None) -> Column:
    if n is None:
        return Column(old.name, (), old.repeated, role=old.role)
    is_alone = sum(column.slots == fresh[n].slots for column in fresh) == 1
    repeated = fresh[n].repeated or (old.repeated and is_alone)
    return replace(fresh[n], name=old.name, role=old.role, repeated=repeated, constant=None)


def _without_clashes(columns: Sequence[Column], taken: Container[str]) -> list[Column]:
    names = {column.name for column in columns if column.name}
    kept = []
    for column in columns:
        name = column.name
        if name is not None and name in taken:
            stem = "field" if name.startswith("field_") else name
            while name in taken or name in names:
                names.add(name)
                name = numbered(stem, names)
            names.add(name)
        kept.append(replace(column, name=name))
    return kept


def name_columns(
    cards: Sequence[CardPieces], columns: Sequence[Column], examples: Sequence[SeedValue]
) -> tuple[tuple[Column, ...], list[SeedValue]]:
    """Names the column that has a relation's examples after it, and gives the examples left over.

    Other columns keep their names unless they clash. One that was left out is added at the end.
    """
    exact: defaultdict[str, set[int]] = defaultdict(set)
    loose: defaultdict[str, set[int]] = defaultdict(set)
    for cells in map(CardReader(columns).read, cards):
        for n, cell in cells.items():
            exact[bare_key(" ".join(piece.text for piece in cell))].add(n)
            for piece in cell:
                exact[bare_key(piece.text)].add(n)
                for key in _spellings(piece):
                    loose[key].add(n)

    def holders(value: str) -> dict[int, int]:
        """The columns that have a value, each with how closely."""
        close = exact.get(bare_key(value), set()) if bare_key(value) else set()
        return dict.fromkeys(loose.get(_key(value), ()), 2) | dict.fromkeys(close, 3)

    scores: Counter[tuple[str, int]] = Counter()
    for relation, value in examples:
        scores.update({(relation, n): closeness for n, closeness in holders(value).items()})
    chosen: dict[str, int] = {}
    for relation, n in sorted(
        scores,
        key=lambda pair: (
            -scores[pair],
            columns[pair[1]].name != pair[0],
            columns[pair[1]].name is None,
            columns[pair[1]].role == "old_price",
            pair[1],
        ),
    ):
        if relation not in chosen and n not in chosen.values():
            chosen[relation] = n
    named = {n: replace(columns[n], name=relation, constant=None) for relation, n in chosen.items()}
    others = [n for n in range(len(columns)) if n not in named]
    named |= zip(others, _without_clashes([columns[n] for n in others], chosen), strict=True)
    order = sorted(range(len(columns)), key=lambda n: columns[n].name is None and named[n].name is not None)
    unmatched = [
        (relation, value) for relation, value in examples if chosen.get(relation) not in holders(value)
    ]
    return tuple(named[n] for n in order), unmatched


def _spellings(piece: Piece) -> set[str]:
    """The ways in which a person may have copied a value."""
    found = {piece.text, f"{parse_slot(piece.slot).label} {piece.text}", piece.datetime or piece.text}
    if piece.kind in ADDRESSES:
        found.add("/" + piece.text.split("/", 3)[-1])  # As the markup has it.
    elif (
        len(figures := [word for word in piece.text.split() if is_figure(without_signs(word))]) == 1
        and len(piece.text) < 30
    ):
        found.add(figures[0])
    return set(map(_key, found))
