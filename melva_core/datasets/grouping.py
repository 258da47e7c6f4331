"""Groups a site's tables by their labels. A shape that has a view stays in it, so views are stable."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field

from melva_core import limits
from melva_core.datasets.names import identifier, shortened
from melva_core.datasets.shapes import Shape, folded

_MANY_CAPTIONS = 5  # So many one-off captions name their pages, not kinds of table.
_NAME_WORDS = 6


@dataclass(eq=False, slots=True)
class TableGroup:
    layout: str
    view_id: int | None = None
    shapes: list[Shape] = field(default_factory=list)
    marks: Counter[str] = field(default_factory=Counter)  # How many tables have each label.
    captions: Counter[str] = field(default_factory=Counter)
    size: int = 0
    core: frozenset[str] = frozenset()  # The labels of at least half of the tables.

    def add(self, shape: Shape, marks: frozenset[str]) -> None:
        weight = max(shape.tables, 1)
        self.shapes.append(shape)
        self.size += weight
        self.marks.update(dict.fromkeys(marks, weight))
        self.captions[folded(shape.caption)] += weight
        self.core = frozenset(mark for mark in self.core | marks if 2 * self.marks[mark] >= self.size)

    def likeness(self, shape: Shape, marks: frozenset[str]) -> float:
        """0 for a table that does not belong here."""
        known, central = len(marks & self.marks.keys()), len(marks & self.core)
        of_table, of_core = known / len(marks), central / max(len(self.core), 1)
        if shape.caption and 2 * self.captions[folded(shape.caption)] >= self.size:
            fits = self.layout != "horizontal" or min(of_table, of_core) >= 0.5 or max(of_table, of_core) == 1
        elif self.layout == "vertical":  # Each product lists the attributes that it has.
            fits = known >= 2 and max(of_table, of_core) > 0.5 and (known >= 4 or of_table + of_core > 1)
        else:
            fits = known >= 2 and min(of_table, of_core) >= 0.5 and of_table + of_core >= 1.45
        return of_table + of_core if fits or of_table == of_core == 1 else 0.0

    @property
    def caption(self) -> str:
        """The one that most of its tables have, if it has words."""
        caption, uses = self.captions.most_common(1)[0]
        return caption if 2 * uses > self.size and any(map(str.isalnum, caption)) else ""

    def names(self, headings: Container[str]) -> list[str]:
        """What its view could be called, best first. `headings` stand above tables of many kinds."""
        labels = shortened(self.shapes[0].named)
        if self.caption and not (labels and self.caption in headings):
            title = _words([self.caption])
            return [_name(title), _name(title + _words(labels[:1]))]
        return [_name(_words(labels[:n])) for n in (2, 3)] if labels else ["unlabelled"]


def headings_of(table_groups: Iterable[TableGroup]) -> set[str]:
    return {
        caption
        for caption, uses in Counter(table_group.caption for table_group in table_groups).items()
        if uses >= 3
    }


def group(shapes: Sequence[tuple[Shape, int | None]]) -> tuple[list[TableGroup], list[Shape]]:
    """The table_groups, and the shapes that are left over once there are too many."""
    captions: Counter[tuple[int, str]] = Counter()
    for shape, _ in shapes:
        if not shape.named:
            captions[len(shape.labels), folded(shape.caption)] += shape.tables
    one_offs = Counter(width for (width, _), tables in captions.items() if tables == 1)

    def marks_of(shape: Shape) -> frozenset[str]:
        if named := shape.named:
            return frozenset(map(folded, named))
        width, caption = len(shape.labels), folded(shape.caption)
        is_telling = captions[width, caption] > 1 or one_offs[width] < _MANY_CAPTIONS
        return frozenset([f"\n{width} {caption * is_telling}"])

    table_groups: list[TableGroup] = []
    by_id: dict[int, TableGroup] = {}
    by_mark: dict[tuple[str, str], dict[TableGroup, None]] = defaultdict(dict)
    left_over = []
    # The fullest tables come first, so that those with a few of their labels find them.
    for shape, view_id in sorted(shapes, key=lambda pair: (pair[1] is None, -len(pair[0].labels))):
        marks = marks_of(shape)
        if view_id is None:
            near = (table_group for mark in sorted(marks) for table_group in by_mark[shape.layout, mark])
            table_group = _likest(dict.fromkeys(near), shape, marks)
        else:
            table_group = by_id.get(view_id)
        if table_group is None:
            if not shape.labels or (view_id is None and len(table_groups) >= limits.MAX_VIEWS):
                left_over += [shape] * bool(shape.labels)
                continue
            table_groups.append(table_group := TableGroup(shape.layout, view_id))
            if view_id is not None:
                by_id[view_id] = table_group
        table_group.add(shape, marks)
        for mark in marks:
            by_mark[shape.layout, mark][table_group] = None
    for table_group in table_groups:
        table_group.shapes.sort(key=lambda shape: -shape.tables)
    return sorted(table_groups, key=lambda table_group: -table_group.size), left_over


def _likest(table_groups: Iterable[TableGroup], shape: Shape, marks: frozenset[str]) -> TableGroup | None:
    scores = {
        table_group: score for table_group in table_groups if (score := table_group.likeness(shape, marks))
    }
    return max(scores, key=scores.__getitem__, default=None)


def _words(texts: Iterable[str]) -> list[str]:
    words = [word for word in " ".join(texts).split() if word not in "/|-–—"]
    return list(dict.fromkeys(words))[:_NAME_WORDS]


def _name(words: Sequence[str]) -> str:
    return identifier(" ".join(words), "listing")
