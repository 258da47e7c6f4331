"""Tells the field with a company's name, where nothing in the markup does."""

from collections.abc import Sequence

from melva_core.document.urls import split_link
from melva_core.extract.lists.columns.features import folder_words
from melva_core.extract.lists.columns.fields import CardField
from melva_core.values.lexicon import listed

_LEGAL_FORMS, _JOBS = (frozenset(listed(f"card.{key}")) for key in ("legal_form", "job"))
_LONGEST = 45  # The mean length of names.
_SEVERAL = 3


def has_legal_forms(field: CardField) -> bool:
    """Whether several of its names, and a third of them, end as "Acme Ltd" does."""
    names = field.texts if field.length < _LONGEST else ()
    count = sum(name.rpartition(" ")[2].rstrip(".").casefold() in _LEGAL_FORMS for name in names)
    return count >= max(2, len(names) / 3)


def is_employer(field: CardField, fields: Sequence[CardField]) -> bool:
    """Whether it is the first name beside the title, on a board with the jobs of several employers.

    One employer's own list has a department there. It has neither a logo nor a site for each job.
    """
    roles = {each.column.role: each for each in fields}
    if not ("title" in roles and "link" in roles) or _JOBS.isdisjoint(
        folder_words(roles["link"].pieces[0].text)
    ):
        return False
    least = 0.8 * len(roles["title"].cells)
    names = (each for each in fields if len(each.cells) > least and _holds_names(each))
    if field is not min(names, key=lambda each: each.place, default=None):
        return False
    links = (each for each in fields if each.kind == "link")
    has_logos = "image" in roles and len(roles["image"].texts) >= _SEVERAL
    hosts = ({split_link(link).netloc for link in each.texts} for each in links)
    return has_logos or any(len(each) >= _SEVERAL for each in hosts)


def _holds_names(field: CardField) -> bool:
    is_varied = len(field.texts) >= _SEVERAL and field.variety > 0.5 and not field.column.repeated
    is_plain = field.kind == "text" and not field.column.role and not field.has_figures
    return is_varied and is_plain and field.length < _LONGEST
