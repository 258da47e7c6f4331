"""The shapes of telephone numbers and postal addresses."""

import re

TELEPHONE = re.compile(
    r"(?<![\w.,/-])"
    r"(?!\d{5}-\d{4}$|\d\d[./-]\d\d[./-]\d{4}\b|\d+\b(?![ .)/-]+\d))"  # No postcode, date or bare number.
    r"(?:(?:\+|\(?0)\d(?:[ .()/-]{0,2}\d){6,13}"  # After a plus or a zero,
    r"|(?:1[ .-])?\(?\d{3}[ .)-]{1,2}\d{3}[ .-]\d{4})"  # or grouped as in North America.
    r"(?![\w-]|[.,:]\d)"
)
POSTCODE = re.compile(
    r"[^\W\d_],? \d{5}(?:-\d{4})?(?:$|,| [A-Z])"  # After a town or a state.
    r"|(?:^|, )(?:[A-Z]{1,2}-)?(?:\d{5}|(?!19|20)\d{4}|\d{4} ?[A-Z]{2}|\d\d-\d{3}|\d{3} \d\d)"
    r" [A-ZÀ-Ž][^\W\d]{2}"  # Before a town.
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d(?:[A-Z]{2}|[A-Z]\d)\b|〒 ?\d{3}"  # British, Canadian and Japanese.
)
_TOWN = re.compile(r"\d{5} [A-ZÀ-Þ]\D{2,40}|[A-Z][a-z]\D{1,30}, (?:[A-Z]{2}(?: \d{5})?|(?P<region>\D{3,40}))")


def is_town(text: str, *, in_any_region: bool = False) -> bool:
    """Whether a text is a town after its postcode, or before the code of its state.

    `in_any_region` also allows a region's name, and so a person's such as "Marsh, Ann".

    >>> is_town("40599 Düsseldorf"), is_town("Huntsville, AL"), is_town("2026 Edition"), is_town("Ely, Kent")
    (True, True, False, False)
    """
    found = _TOWN.fullmatch(text)
    return found is not None and (not found["region"] or (in_any_region and not re.search(" [a-z]", text)))
