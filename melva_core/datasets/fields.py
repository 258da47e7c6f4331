"""Which labels feed which field of a view, and what its contract says of each."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from melva_core import limits
from melva_core.datasets.catalogue import ViewColumn
from melva_core.datasets.grouping import folded
from melva_core.datasets.names import identifier, shortened
from melva_core.datasets.settings import ColumnContract, Contract

ROW_LABEL = ""  # The field for the labels of a matrix's rows. No other key is empty.


class Field(NamedTuple):
    """What one main column of a view is read from."""

    key: str  # The label that it first had.
    labels: tuple[str, ...]
    name: str  # The name that its column should have.
    terms: ColumnContract


def fields_of(
    label_sets: Iterable[tuple[Sequence[str], int]],
    old: Sequence[ViewColumn],
    contract: Contract,
    rewordings: Iterable[tuple[str, str]] = (),
    seeded: Mapping[str, str] | None = None,
) -> tuple[list[Field], int]:
    """The fields, and how many had no room. `Crew` is `CREW`, unless a table has both.

    `label_sets` has the labels of each kind of record set, and how many there are of it.
    `seeded` has the names that seeds give to some labels.
    """
    uses: Counter[str] = Counter()
    together = []
    for labels, count in label_sets:
        uses.update(dict.fromkeys(labels, count))
        together.append(Counter(map(folded, labels)))
    twins = {fold for labels in together for fold, count in labels.items() if count > 1}
    names = {column.field: column.name for column in old if column.is_main and column.field is not None}
    by_fold = {folded(key): key for key in reversed(names)}
    for label, earlier in rewordings:  # Where a table has both, they are two things.
        if not any(folded(label) in labels and folded(earlier) in labels for labels in together):
            by_fold.setdefault(folded(label), by_fold.get(folded(earlier), earlier))
    stated = _stated_keys(contract, names, by_fold)
    by_fold |= {folded(label): key for key, name in stated.items() for label in contract.columns[name].labels}

    spellings: dict[str, list[str]] = {key: [] for key in names}
    for label in dict.fromkeys([*names, *uses]):
        key = label if folded(label) in twins else by_fold.setdefault(folded(label), label)
        spellings.setdefault(key, []).append(label)
    by_use = sorted(list(spellings)[len(names) :], key=lambda key: -uses[key])
    left_out = set(by_use[max(limits.MAX_VIEW_COLUMNS - len(names), 0) :])
    keys = [key for key in spellings if key not in left_out]
    fields = []
    for n, (key, short) in enumerate(zip(keys, shortened(keys), strict=True)):
        derived = "label" if key == ROW_LABEL else identifier(short, f"column_{n + 1}")
        wish = identifier(seeded[key], derived) if seeded and key in seeded else None
        name = stated.get(key) or wish or names.get(key) or derived
        terms = contract.columns.get(name) if key in stated or name not in stated.values() else None
        fields.append(Field(key, tuple(spellings[key]), name, terms or ColumnContract()))
    return fields, len(left_out)


def contract_aliases(contracts: Iterable[Contract]) -> dict[str, str]:
    """For each label that a contract names, the first of its column. Both are folded."""
    columns = (column for contract in contracts for column in contract.columns.values())
    return {folded(label): folded(column.labels[0]) for column in columns for label in column.labels}


def _stated_keys(contract: Contract, names: Mapping[str, str], by_fold: Mapping[str, str]) -> dict[str, str]:
    """The name of each column whose labels the contract states, by the key of its field."""
    keys = {name: key for key, name in names.items()}
    stated = {}
    for name, terms in contract.columns.items():
        if terms.labels:
            known = (by_fold[fold] for fold in map(folded, terms.labels) if fold in by_fold)
            stated[keys.get(name) or next(known, terms.labels[0])] = name
    return stated
