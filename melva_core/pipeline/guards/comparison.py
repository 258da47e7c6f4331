"""Compares the page that came with the stored one whose rows it would replace."""

from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass

from melva_core.pipeline.guards.outline import Line, PageOutline, steady, words_of
from melva_core.store.pages import StoredRow

_SAME_MARKUP = 0.8


@dataclass(frozen=True, slots=True)
class Comparison:
    """Shares are of the record sets at stake: those that lost values, or all if none did."""

    values: float  # The share of the old values that still stand on the page.
    rows: float  # Likewise of the old rows.
    columns: float  # The share of the old columns that are extracted again.
    has_labels: bool  # Their labels still stand on the page, with or without values.
    has_frame: bool  # So do the headings and texts around them.
    has_markup: bool  # It is marked up as before, under the same headings.
    adds_markup: bool  # It has markup that the stored page had not, so it is no mere part of that.
    gained_password: bool
    lost_password: bool
    body: int  # As `PageOutline.body`, but pages that each keep a text of their own do not share it.
    skeleton: frozenset[str]


def compare(
    old: PageOutline, new: PageOutline, rows: Sequence[StoredRow], lost: Set[str], found: Collection[str]
) -> Comparison:
    """`lost` names the columns that have fewer values than the stored `rows`, and `found` all it has now."""
    sets = {row.record_set for row in rows if not lost.isdisjoint(row.columns)}
    rows = [row for row in rows if row.record_set in sets or not sets]
    columns = {column for row in rows for column in row.columns}
    labels = _standing([column.partition(":")[2] for column in columns], old, new)
    values = [_standing([row.label or "", *row.texts], old, new) for row in rows]
    old_texts = {line.text for line in old.lines}
    body = frozenset(line.text if line.text in old_texts else steady(line.text) for line in new.lines)
    return Comparison(
        values=_share([stands for row in values for stands in row]),
        # A row is known by its first value, as the others may well recur in other rows.
        rows=_share([row[0] and 2 * sum(row) > len(row) for row in values if row]),
        columns=_share([column in found for column in columns]),
        has_labels=len(labels) > 1 and _share(labels) > 2 / 3,
        has_frame=_has_frame(old, new, rows),
        has_markup=likeness(old.skeleton, new.skeleton) >= _SAME_MARKUP and _keeps_headings(old, new),
        adds_markup=len(new.skeleton - old.skeleton) > (1 - _SAME_MARKUP) * len(new.skeleton),
        gained_password=new.has_password and not old.has_password,
        lost_password=old.has_password and not new.has_password,
        body=hash(body - {""}),
        skeleton=new.skeleton,
    )


def likeness(one: Set[str], other: Set[str]) -> float:
    return len(one & other) / (len(one | other) or 1)


def _standing(texts: Sequence[str], old: PageOutline, new: PageOutline) -> list[bool]:
    """For each text that could be seen on the old page, whether it can on the new one."""
    return [words <= new.words for words in map(words_of, texts) if words and words <= old.words]


def _share(flags: Sequence[bool]) -> float:
    return sum(flags) / len(flags) if flags else 0.0


def _has_frame(old: PageOutline, new: PageOutline, rows: Sequence[StoredRow]) -> bool:
    values = {text.casefold() for row in rows for text in row.texts}
    data = values | {name.partition(":")[2].casefold() for row in rows for name in row.columns}
    data |= {text.casefold() for row in rows for text in (row.label, row.caption) if text}
    old_headings, new_headings = _headings(old.lines), _headings(new.lines)
    kept = [line for line in old_headings if _is_among(line, new_headings)]
    if any(line.text in values for line in kept):  # It is still about the same thing.
        return True
    if old_headings and min(line.heading for line in old_headings) not in (line.heading for line in kept):
        return False
    # The first heading may be the site's name, so the one above the rows counts too.
    start = next((at for at, line in enumerate(old.lines) if line.text in values and not line.heading), 0)
    above = _headings(old.lines[:start])[-1:]
    if above and above[0] not in kept and not all(_is_among(line, old_headings) for line in new_headings):
        return False
    data_words = words_of(" ".join(data))
    frame = {
        steady(line.text)
        for line in old.lines
        if line.is_own and (line in kept if line.heading else not words_of(line.text) <= data_words)
    }
    present = {steady(line.text) for line in (*new.lines, *kept)}
    return _share([text in present for text in frame if text]) >= 1 / 2


def _keeps_headings(old: PageOutline, new: PageOutline) -> bool:
    headings = _headings(new.lines)
    return all(_is_among(line, headings) for line in _headings(old.lines))


def _headings(lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if line.heading and line.is_own][:100]


def _is_among(heading: Line, others: Sequence[Line]) -> bool:
    """A heading may hold a date or a count, so half of its words are enough."""
    text, words = steady(heading.text), words_of(heading.text)
    return any(
        (text and steady(other.text) == text) or likeness(words, words_of(other.text)) >= 1 / 2
        for other in others
    )
