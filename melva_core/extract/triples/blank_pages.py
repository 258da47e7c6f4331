"""Tells a page that should have given triples from a listing, a home page or a login."""

from melva_core.document.boilerplate import in_boilerplate
from melva_core.document.text_index import TextIndex
from melva_core.extract.lists.stages import read_lists
from melva_core.extract.triples.address_shapes import is_home
from melva_core.extract.triples.model import Blank
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.patterns.templates import template_of
from melva_core.settings import Settings


def blank_of(doc: TextIndex, rules: SiteRules) -> Blank | None:
    """What a page that gave nothing says of itself. None if it is plainly no entity."""
    if is_home(doc.url) or _is_login(doc) or _is_listing(doc):
        return None
    return "by address" if template_of(doc, rules.templates) is None else "alike"


def _is_login(doc: TextIndex) -> bool:
    return any(
        doc.nodes[at].attributes.get("type", "").lower() == "password"
        and not (doc.nodes[at].hidden or in_boilerplate(doc, at))
        for at in doc.by_tag.get("input", ())
    )


def _is_listing(doc: TextIndex) -> bool:
    """Its records lead to other pages, as the steps of a recipe do not."""
    rows = next((each.records.rows for each in read_lists(doc, Settings(), every=False) if each.main), ())
    return 2 * sum(any(value.links for value in row.values) for row in rows) > len(rows)
