"""Counts the records of a chain, and chooses the number by which the site counts them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from melva_core.extract.leads import Leads, Listed
from melva_core.pagination.counts import Count, Plainness

_FEWEST_FOR_BARE = 5  # A smaller number agrees with the records by chance.


class Census(NamedTuple):
    records: Counter[Listed]
    repeats: int  # Records that an earlier page had, without those that the site repeats by design.
    is_scattered: bool  # They are not only at the top of its pages, where advertisements stand.
    stated: int | None = None  # On the first page that says it.
    wording: str | None = None
    is_proven: bool = False  # That count was right when the listing was last read to its end.
    has_moved: bool = False  # Its pages state different numbers.

    @property
    def found(self) -> int:
        return self.records.total()

    @property
    def is_short(self) -> bool:
        return self.stated is not None and self.found < self.stated

    @property
    def is_vouched_for(self) -> bool:
        """Whether the site's own count shows that no record was missed."""
        return self.is_proven and not self.is_short

    @property
    def is_shuffled(self) -> bool:
        """Whether its pages overlap as those of a random order do."""
        return self.is_scattered and self.repeats > 1 and 4 * self.repeats >= self.found


def records_of(pages: Iterable[Leads]) -> Counter[Listed]:
    """One that several pages have counts once. Twins on one page are two."""
    records: Counter[Listed] = Counter()
    for page in pages:
        for record, count in Counter(page.listed_records()).items():
            records[record] = max(records[record], count)
    return records


def take_census(pages: Sequence[Leads], proven: str | None, *, has_ended: bool) -> Census:
    """`proven` is the wording of the count that was right last time, if one was."""
    records = records_of(pages)
    listed = [page.listed_records() for page in pages if page.listed]
    top = len(listed[0]) // 3 if listed else 0
    census = Census(records, _repeats(listed), _repeats([page[top:] for page in listed]) > 0)
    by_wording: dict[str, list[Count]] = {}
    for count in (count for page in pages for count in page.counts):
        by_wording.setdefault(count.wording, []).append(count)
    found = census.found
    firsts = [counts[0] for counts in by_wording.values()]
    plausible = [each for each in firsts if each.wording == proven or _is_plausible(each, found, has_ended)]
    if not plausible:
        return census
    best = max(plausible, key=lambda each: (each.wording == proven, each.number == found, each.plainness))
    # A shop words its count otherwise once it has a single page, or a new season.
    is_proven = proven is not None and (best.wording == proven or best.plainness == Plainness.PLAIN)
    has_moved = len({each.number for each in by_wording[best.wording]}) > 1
    return census._replace(stated=best.number, wording=best.wording, is_proven=is_proven, has_moved=has_moved)


def _is_plausible(count: Count, found: int, has_ended: bool) -> bool:
    if not has_ended:
        return count.number > found and count.plainness >= Plainness.WORDY
    if count.number == found:
        return count.plainness >= Plainness.WORDY or found >= _FEWEST_FOR_BARE
    return count.plainness == Plainness.PLAIN and found > 0 and 4 * count.number >= 3 * found


def _repeats(pages: Sequence[Sequence[Listed]]) -> int:
    """Pinned records stand in the same place on every page. Some pagers begin a page with the last record."""
    uses = Counter(record for page in pages for record in set(page))
    placed = Counter(each for page in pages for each in enumerate(page))
    pinned = {record for (_, record), count in placed.items() if count == len(pages)}
    if len(pages) > 2 and all(one[-1] == other[0] for one, other in pairwise(pages)):
        pinned.update(page[0] for page in pages)
    return sum(count - 1 for record, count in uses.items() if record not in pinned)
