"""Cuts from an inferred value what the template adds to it, as in `by Ann Lee` or `€9.80 incl. VAT`."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from os.path import commonprefix

from melva_core.analysis.spans import Found
from melva_core.analysis.text_keys import inline_label
from melva_core.extract.triples.patterns.pattern import Delimiters
from melva_core.extract.triples.transfer.fields import SiteField
from melva_core.extract.triples.value_shapes import ValueShape, shape_of

_LEAST_VALUES = 3  # Fewer may begin alike by chance.
_MARK = re.compile(r"[:：|·»]\s*$|\s[-–—]\s$")
_OPENING_MARK = re.compile(r"\s[-–—|·»(]")
_WORD_START = re.compile(r"(?<=\s)\S")


def without_affixes(field: SiteField, known: Sequence[ValueShape]) -> SiteField:
    """The field without the words that all its values begin or end with, if it is then more like the known.

    A brand, a year, a month and a unit may be constant too, but belong to the value.
    """
    values = list(dict.fromkeys(field.values))
    if len(values) < _LEAST_VALUES or (field.pattern.delimiters and not field.pattern.delimiters.label):
        return field
    label = field.pattern.delimiters.left if field.pattern.delimiters else ""
    # After one label, a second one opens the next field.
    prefixes = (
        [""] if label or (field.pattern.anchor and inline_label(values[0])) else ["", *_prefixes(values)]
    )
    cuts = [Delimiters(left, right) for left in prefixes for right in ("", *_suffixes(values))]
    cuts = [cut for cut in cuts if all(_cuts_only_affixes(cut, value) for value in values)]
    if len(cuts) < 2:
        return field

    def likeness(cut: Delimiters) -> float:
        shape = shape_of([cut.apply(value)[0] for value in values])
        return max(shape.similarity(other) + shape.shared_tokens(other) for other in known)

    if (best := max(cuts, key=likeness)) == Delimiters():
        return field
    found = {
        page: [Found(best.apply(text)[0], span) for text, span in each] for page, each in field.found.items()
    }
    delimiters = best._replace(left=label or best.left)
    return replace(field, pattern=field.pattern._replace(delimiters=delimiters), found=found)


def _prefixes(values: list[str]) -> list[str]:
    """Those that end in a mark or a small word such as `by`, or that stand before a figure."""
    first, shared = values[0], len(commonprefix(values))  # noqa: RUF071  # Texts, not paths.
    ends = [start.start() for start in _WORD_START.finditer(first[: shared + 1])]
    return [
        first[:end]
        for end in ends
        if not any(map(_is_of_a_figure, first[:end]))
        and (
            _MARK.search(first[:end])
            or first[:end].split()[-1].islower()
            or all(_is_of_a_figure(value[end]) for value in values)
        )
    ]


def _suffixes(values: list[str]) -> list[str]:
    """Those that open with a mark, or that follow a sum of money, which has its unit already."""
    ending = commonprefix([value[::-1] for value in values])[::-1]  # noqa: RUF071  # Texts, not paths.
    suffixes = [ending[space.start() :] for space in re.finditer(r"\s", ending)]
    return [
        suffix
        for suffix in suffixes
        if _OPENING_MARK.match(suffix) or all(_is_money(value.removesuffix(suffix)) for value in values)
    ]


def _cuts_only_affixes(cut: Delimiters, value: str) -> bool:
    return cut.apply(value) == [value.removeprefix(cut.left).removesuffix(cut.right)]


def _is_of_a_figure(character: str) -> bool:
    return character.isdigit() or unicodedata.category(character) == "Sc"


def _is_money(text: str) -> bool:
    return _is_of_a_figure(text[-1:] or " ") and any(unicodedata.category(each) == "Sc" for each in text)
