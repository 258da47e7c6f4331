"""Tells a page that should have given triples from a home page or a login."""

from melva_core.analysis.regions import in_boilerplate
from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.address_shapes import is_home
from melva_core.extract.triples.model import Blank
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.patterns.templates import template_of


def blank_of(doc: TextIndex, rules: SiteRules) -> Blank | None:
    """What a page that gave nothing says of itself. None if it is plainly no entity."""
    if is_home(doc.url) or _is_login(doc):
        return None
    return "by address" if template_of(doc, rules.templates) is None else "alike"


def _is_login(doc: TextIndex) -> bool:
    return any(
        doc.nodes[at].attributes.get("type", "").lower() == "password"
        and not (doc.nodes[at].hidden or in_boilerplate(doc, at))
        for at in doc.by_tag.get("input", ())
    )
