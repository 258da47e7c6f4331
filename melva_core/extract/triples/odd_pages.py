"""Finds the pages that differ from the rest of their site: one pass learns what is usual, one compares."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import get_args

from melva_core.extract.text_features import describe_text
from melva_core.extract.triples.address_shapes import AddressShapes
from melva_core.extract.triples.model import OWN_ITEM
from melva_core.extract.triples.summary import Finding, Oddity, OddKind, PageFindings, Summary
from melva_core.extract.triples.value_shapes import fit, has_shape_of

_NEARLY_ALL = 0.8
_RARE_FORM = 0.1  # Of a relation's values.
_EXAMPLES = 8  # Of each form.
_LEAST_FIT = 0.15  # Names and sentences vary far more than figures do.

Form = tuple[int, int]  # A text's sequence of character classes, and its rough length.


class _Field:
    """What a relation is like on the pages that have it."""

    def __init__(self) -> None:
        self.pages = self.single = 0
        self._forms: Counter[Form] = Counter()
        self._examples: dict[Form, dict[str, None]] = defaultdict(dict)

    def add(self, values: Sequence[Finding]) -> None:
        self.pages += 1
        self.single += len(values) == 1
        for value in values:
            self._forms[form := _form(value.text)] += 1
            if len(self._examples[form]) < _EXAMPLES:
                self._examples[form][value.text] = None

    @cached_property
    def _usual_forms(self) -> list[Form]:
        """There are none if the values are too varied for one to stand out."""
        total = self._forms.total()
        forms = [form for form, count in self._forms.most_common() if count > max(1, _RARE_FORM * total)]
        return forms if sum(self._forms[form] for form in forms) >= _NEARLY_ALL * total else []

    @cached_property
    def usual(self) -> list[str]:
        return [text for form in self._usual_forms for text in self._examples[form]]

    def has_other_shape(self, text: str) -> bool:
        if not self.usual or _form(text) in self._usual_forms:
            return False
        if all(map(_has_digit, self.usual)) and not _has_digit(text):
            return True
        return not has_shape_of(text, self.usual) and fit(text, self.usual) < _LEAST_FIT


class UsualPage:
    """What a site's pages are like. It keeps counts and a few values, however many pages it is given."""

    def __init__(self, pages: Iterable[PageFindings]) -> None:
        self._entities: Counter[str | None] = Counter()  # By type, as an article need have no price.
        self._fields: dict[str | None, dict[str, _Field]] = defaultdict(lambda: defaultdict(_Field))
        self._addresses = AddressShapes()
        for page in pages:
            self._entities[kind := _type_of(page)] += bool(page.values)
            self._addresses.add(page.url, gave=bool(page.values), is_blank=page.blank is not None)
            for relation, values in _by_relation(page).items():
                self._fields[kind][relation].add(values)

    def gave_nothing(self, page: PageFindings) -> bool:
        """Whether a page is like the others, but has no value."""
        if page.values or page.on_cards or not (page.blank and self._entities.total()):
            return False
        return page.blank == "alike" or self._addresses.is_usual(page.url)

    def differences(self, page: PageFindings) -> Iterator[tuple[Oddity, list[Finding]]]:
        """Each way in which a page is odd, with the values that make it so."""
        if self.gave_nothing(page):
            yield Oddity("nothing", (), self._entities.total()), []
        own, kind = _by_relation(page), _type_of(page)
        for relation, field in self._fields[kind].items() if own else ():
            values = own.get(relation, [])
            if not values and field.pages >= _NEARLY_ALL * self._entities[kind]:
                yield Oddity("missing", (relation,), self._entities[kind]), []
            if len(values) > 1 and field.single >= _NEARLY_ALL * field.pages:
                yield Oddity("several", (relation,), field.pages), values
            elif unlike := [value for value in values if field.has_other_shape(value.text)]:
                yield Oddity("shape", (relation,), field.pages, field.usual[0]), unlike


def summary_of(site: str, seeded: Sequence[str], pages: Callable[[], Iterable[PageFindings]]) -> Summary:
    """`pages` is called twice. `seeded` relations are listed even if nothing was found."""
    summary, usual = Summary(site, seeded), UsualPage(pages())
    found: dict[tuple[OddKind, tuple[str, ...], str | None], Oddity] = {}
    for page in pages():
        summary.add_page(page)
        for oddity, values in usual.differences(page):
            found.setdefault((oddity.kind, oddity.relations, _type_of(page)), oddity).add(page.url, values)
    if empty := found.get(("nothing", (), None)):
        empty.among += empty.count
    summary.oddities = sorted(_joined(found.values()), key=lambda each: get_args(OddKind).index(each.kind))
    return summary


def _joined(oddities: Iterable[Oddity]) -> Iterable[Oddity]:
    """A page that lacks ten relations is named once, so that it crowds out no other."""
    joined: dict[object, Oddity] = {}
    for at, each in enumerate(oddities):
        names_all = each.kind == "missing" and each.count == len(each.pages)
        first = joined.setdefault(tuple(page.url for page in each.pages) if names_all else at, each)
        if first is not each:
            first.relations += each.relations
    return joined.values()


def _by_relation(page: PageFindings) -> dict[str, list[Finding]]:
    values = defaultdict(list)
    for value in page.values:
        values[value.relation].append(value)
    return values


def _type_of(page: PageFindings) -> str | None:
    return next(
        (each.text for each in page.values if (each.relation, each.pattern) == ("type", OWN_ITEM)), None
    )


def _form(text: str) -> Form:
    return describe_text(text)[1], len(text).bit_length() // 2


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
