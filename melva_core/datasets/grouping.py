"""Groups a site's tables into datasets by shape, and its lists by template. A shape keeps its view."""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

from duckdb import DuckDBPyConnection

from melva_core import limits
from melva_core.datasets.names import identifier, shortened
from melva_core.store.history import SHAPE
from melva_core.store.lookup import Lookup, execute_for
from melva_core.values.date_mentions import hints_at_time
from melva_core.values.lexicon import Phrases
from melva_core.values.scale_lines import closing_scale

_UNNAMED = re.compile(r"column_\d+|column|section")  # Keys that Melva made up.
_MANY_CAPTIONS = 5  # So many one-off captions name their pages, not kinds of table.
_MANY_SUBJECTS = 200
_NUMBERING = re.compile(r"^(?:\w+\.? )?(?:\w\.)?\d[\d.-]*")  # As in "Table 3.1." and "F.2."
_WORD = re.compile(r"[^\W\d]+")
_COUNTING = Phrases("pager.counted", "pager.records", "pager.page", "number.of", "number.to")
_NAME_WORDS = 6


def folded(label: str) -> str:
    return sys.intern(" ".join(label.casefold().split()))


@dataclass(frozen=True, slots=True)
class TableShape:
    key: str  # As it is stored.
    layout: str
    caption: str
    labels: tuple[str, ...]  # Of a matrix, those of its columns.
    tables: int  # How many the site now has.
    is_wordy: bool = False  # Hardly any of its values are figures. Known only until it has a view.
    template: str | None = None  # Of a list.
    added: frozenset[str] = frozenset()  # The labels of a person's own fields.

    @classmethod
    def parse(cls, key: str, tables: int = 0, is_wordy: bool = False) -> Self:
        layout, caption, labels, *template = json.loads(key)
        labels = tuple(map(sys.intern, dict.fromkeys(labels)))
        return cls(key, layout, caption or "", labels, tables, is_wordy, *template)

    @property
    def named(self) -> list[str]:
        """The labels that the page wrote."""
        return [label for label in self.labels if not (_UNNAMED.fullmatch(label) or label in self.added)]

    @property
    def width(self) -> int:
        return sum(label not in self.added for label in self.labels)

    @property
    def is_by_period(self) -> bool:
        """Whether its labels are all years or dates, which say nothing of what it is about."""
        return self.layout == "matrix" and all(map(hints_at_time, self.named))


def note_shapes(connection: DuckDBPyConnection, sites: Collection[str]) -> None:
    """Brings `view_tables` up to date with the sites' record sets. What it loses goes to `left_tables`."""
    statements = (
        """CREATE OR REPLACE TEMP TABLE site_pages AS
           SELECT site, url, extractor, concat(rows_hash, language) AS rows_hash FROM _melva.pages
           JOIN _melva.extractions USING (site, url)
           WHERE site IN $keys AND extractor IN ('tables', 'lists')""",
        """CREATE OR REPLACE TEMP TABLE left_tables AS FROM (FROM _melva.view_tables WHERE site IN $keys)
           ANTI JOIN site_pages USING (site, url, extractor, rows_hash)""",
        """DELETE FROM _melva.view_tables WHERE site IN $keys
           AND (site, url, extractor) IN (SELECT site, url, extractor FROM left_tables)""",
        f"""INSERT INTO _melva.view_tables BY NAME
           WITH arrived AS (
               SELECT site, url, extractor, set_index, rows_hash, {SHAPE} AS shape
               FROM _melva.record_sets JOIN site_pages USING (site, url, extractor)
               ANTI JOIN _melva.view_tables USING (site, url, extractor) WHERE site IN $keys
           ), digests AS (  -- Hashed twice, or two rows could swap their last values unnoticed.
               SELECT site, url, extractor, set_index, bit_xor(hash(hash(r))) AS digest
               FROM _melva.rows r SEMI JOIN arrived USING (site, url, extractor)
               WHERE site IN $keys AND valid_to IS NULL GROUP BY ALL)
           SELECT * RENAME (set_index AS table_index)
           FROM arrived LEFT JOIN digests USING (site, url, extractor, set_index)""",
    )
    for statement in statements:
        execute_for(connection, sites, statement)


def site_shapes(lookup: Lookup[str], site: str) -> list[tuple[TableShape, int | None]]:
    """The shapes that the site has or that a view remembers, each with its view if it has one."""
    rows = lookup.rows(
        site,
        """SELECT site, shape, coalesce(tables, 0), view_id
           FROM (SELECT site, shape, count(*) AS tables FROM _melva.view_tables
                 WHERE site IN $keys GROUP BY ALL)
           FULL JOIN (FROM _melva.view_shapes WHERE site IN $keys) USING (site, shape)
           ORDER BY 3 DESC, shape""",
    )
    if all(view_id is not None for *_, view_id in rows):
        return [(TableShape.parse(key, tables), view_id) for key, tables, view_id in rows]
    wordy = lookup.rows(
        site,
        r"""SELECT site, t.shape FROM _melva.view_tables t
            JOIN _melva.rows r USING (site, url, extractor)
            WHERE site IN $keys AND view_id IS NULL AND table_index = set_index
                AND valid_to IS NULL AND layout = 'horizontal'
            GROUP BY site, t.shape
            HAVING avg(list_bool_or([regexp_matches(f.text, '^\PL{0,3}\d') FOR f IN fields])::INTEGER)
                < 0.5""",
    )
    keys = {key for (key,) in wordy}
    return [(TableShape.parse(key, tables, key in keys), view_id) for key, tables, view_id in rows]


def page_count(lookup: Lookup[str], site: str) -> int:
    found = lookup.rows(site, "SELECT site, count(*) FROM _melva.pages WHERE site IN $keys GROUP BY site")
    return sum(pages for (pages,) in found)


@dataclass(eq=False, slots=True)
class TableGroup:
    """A dataset: the tables or lists that share a typed view."""

    layout: str
    view_id: int | None = None
    shapes: list[TableShape] = field(default_factory=list)
    uses: Counter[str] = field(default_factory=Counter)  # How many tables have each label.
    captions: Counter[str] = field(default_factory=Counter)
    size: int = 0
    core: frozenset[str] = frozenset()  # The labels of at least half of the tables.

    def add(self, shape: TableShape, keys: frozenset[str]) -> None:
        weight = max(shape.tables, 1)
        self.shapes.append(shape)
        self.size += weight
        self.uses.update(dict.fromkeys(keys, weight))
        self.captions[folded(shape.caption)] += weight
        self.core = frozenset(key for key in self.core | keys if 2 * self.uses[key] >= self.size)

    def similarity(self, shape: TableShape, keys: frozenset[str]) -> float:
        """Returns how well a table's labels match the dataset's, or 0 if it does not belong."""
        known, central = len(keys & self.uses.keys()), len(keys & self.core)
        of_table, of_core = known / len(keys), central / max(len(self.core), 1)
        if shape.template:
            fits = False
        elif shape.caption and 2 * self.captions[folded(shape.caption)] >= self.size:
            overlaps = known >= 2 and min(of_table, of_core) >= 0.5
            fits = self.layout not in ("horizontal", "records") or overlaps or max(of_table, of_core) == 1
        elif self.layout == "vertical":  # Each product lists the attributes that it has.
            fits = known >= 2 and max(of_table, of_core) > 0.5 and (known >= 4 or of_table + of_core > 1)
        else:
            fits = known >= 2 and min(of_table, of_core) >= 0.5 and of_table + of_core >= 1.45
        return of_table + of_core if fits or of_table == of_core == 1 else 0.0

    def has_other_subject(self, shape: TableShape, keys: frozenset[str]) -> bool:
        """Whether only two labels, such as Name and Description, speak for a table with another title."""
        if len(keys & self.uses.keys()) > 2 or not (words := _title_words(shape.caption)):
            return False
        members = [each for each in self.shapes if each.tables]
        if not any(each.is_wordy for each in (shape, *members)):
            return False
        # Most titles must be like it, or else one short title would link all kinds of subject.
        titles = [_title_words(each.caption) for each in members]
        like = sum(not title or 2 * len(title & words) > min(len(title), len(words)) for title in titles)
        return bool(titles) and 2 * like <= len(titles)

    def has_title_of(self, shape: TableShape) -> bool:
        """Whether one of its tables has that caption, or has gone and so may only have been reworded."""
        title = _title_words(shape.caption)
        return any(not each.tables or _title_words(each.caption) == title for each in self.shapes)

    @property
    def caption(self) -> str:
        """The caption that most of its tables have, if it has words and is no mere count of rows."""
        caption, uses = self.captions.most_common(1)[0]
        return (
            caption
            if 2 * uses > self.size and any(map(str.isalnum, caption)) and not _is_count(caption)
            else ""
        )

    def names(self, headings: Container[str]) -> list[str]:
        """Returns names for its view, best first. `headings` stand above tables of many kinds."""
        labels = shortened(self.shapes[0].named)
        if self.caption and not (labels and self.caption in headings):
            title = _words([self.caption.removesuffix(closing_scale(self.caption))])
            return [_name(title), _name(title + _words(labels[:1]))]
        if not labels:
            return ["unlabelled"]
        names = [_name(_words(labels[:n])) for n in (2, 3)]
        return [*names, _name(shared)] if len(shared := self.shared_title()) > 1 else names

    def shared_title(self) -> list[str]:
        """The words that all its captions have, in order."""
        first, *others = ("" if _is_count(each) else each for each in self.captions)
        shared = _title_words(first).intersection(*map(_title_words, others))
        return _words(word for word in _WORD.findall(first) if word in shared)


def headings_of(datasets: Iterable[TableGroup]) -> set[str]:
    """Returns the captions that too many datasets share to name any of them."""
    captions = Counter(dataset.caption for dataset in datasets)
    return {caption for caption, uses in captions.items() if uses >= 3}


def group(
    shapes: Sequence[tuple[TableShape, int | None]], pages: int, aliases: Mapping[str, str]
) -> tuple[list[TableGroup], list[TableShape]]:
    """Returns the datasets, largest first, and the shapes left over once there are too many.

    `aliases` has the label that each of some others means, both folded.
    """
    captions: Counter[tuple[int, str]] = Counter()
    for shape, _ in shapes:
        if not shape.named:
            captions[shape.width, folded(shape.caption)] += shape.tables
    one_offs = Counter(width for (width, _), tables in captions.items() if tables == 1)

    def keys_of(shape: TableShape) -> frozenset[str]:
        """Returns what a table is matched by: its labels or, with none, its width and caption."""
        if shape.template:
            return frozenset([f"\n{shape.template}"])
        if named := shape.named:
            return frozenset(aliases.get(label, label) for label in map(folded, named))
        width, caption = shape.width, folded(shape.caption)
        is_telling = captions[width, caption] > 1 or one_offs[width] < _MANY_CAPTIONS
        return frozenset([f"\n{width} {caption if is_telling else ''}"])

    alike: Counter[frozenset[str]] = Counter()
    for shape, _ in shapes:
        alike[keys_of(shape)] += shape.tables
    # Labels that come on most pages belong to the site's template, and the titles above them name the pages.
    usual = min(max(_MANY_CAPTIONS, pages // 2), _MANY_SUBJECTS)

    datasets: list[TableGroup] = []
    by_id: dict[int, TableGroup] = {}
    by_key: dict[tuple[str, str], dict[TableGroup, None]] = defaultdict(dict)
    left_over = []
    # The fullest tables come first, so that those with a few of their labels find them.
    for shape, view_id in sorted(shapes, key=lambda pair: (pair[1] is None, -len(pair[0].labels))):
        keys = keys_of(shape)
        if view_id is None:
            near = (dataset for key in sorted(keys) for dataset in by_key[shape.layout, key])
            candidates = list(dict.fromkeys(near))
            if shape.named and shape.is_by_period and not usual <= alike[keys] <= pages:
                candidates = [each for each in candidates if each.has_title_of(shape)]
            elif shape.named and not shape.template and alike[keys] < usual:
                candidates = [each for each in candidates if not each.has_other_subject(shape, keys)]
            dataset = _most_similar(candidates, shape, keys)
        else:
            dataset = by_id.get(view_id)
        if dataset is None:
            if not shape.labels:
                continue
            if view_id is None and len(datasets) >= limits.MAX_VIEWS:
                left_over.append(shape)
                continue
            datasets.append(dataset := TableGroup(shape.layout, view_id))
            if view_id is not None:
                by_id[view_id] = dataset
        dataset.add(shape, keys)
        for key in keys:
            by_key[shape.layout, key][dataset] = None
    for dataset in datasets:
        dataset.shapes.sort(key=lambda shape: -shape.tables)
    return sorted(datasets, key=lambda dataset: -dataset.size), left_over


def _most_similar(
    datasets: Iterable[TableGroup], shape: TableShape, keys: frozenset[str]
) -> TableGroup | None:
    scores = {dataset: score for dataset in datasets if (score := dataset.similarity(shape, keys))}
    return max(scores, key=scores.__getitem__, default=None)


@lru_cache(maxsize=4096)
def _title_words(caption: str) -> frozenset[str]:
    return frozenset(_WORD.findall(_NUMBERING.sub("", folded(caption))))


def _words(texts: Iterable[str]) -> list[str]:
    words = [word for word in " ".join(texts).split() if word not in "/|-–—"]
    return list(dict.fromkeys(words))[:_NAME_WORDS]


def _is_count(caption: str) -> bool:
    """Whether it says no more than "677 rows" or "Showing 1-20 of 113 results"."""
    said = _WORD.findall(caption)
    return any(map(str.isdecimal, caption)) and bool(said) and all(map(_COUNTING.is_all_of, said))


def _name(words: Sequence[str]) -> str:
    """A year or a number that opens it goes last, as a name cannot begin with a digit."""
    if len(words) > 1 and words[0].rstrip(".:").isdecimal() and words[1][0].isalpha():
        words = [*words[1:], words[0]]
    return identifier(" ".join(words), "listing")
