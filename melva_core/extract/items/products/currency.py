"""Tells which currency a shown price is in."""

import re

from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.extract.facts import Fact
from melva_core.extract.items.products.price_tags import PriceTag
from melva_core.values.currencies import DOLLARS, code_of, may_stand_for

# A country's domain, or a first folder such as `/us/` or `/en-ca/`.
_COUNTRY = re.compile(r"https?://(?:[^/]+/(?:[a-z]{2}[-_])?(?=us/|ca/|au/|nz/)|[^/]+\.)([a-z]{2})(?:[:/]|$)")
_SETTING = re.compile(r"""urrency(?:_?[cC]ode)?\\?["']? ?[:=] ?\\?["']([A-Z]{3})\b""")


def currency_of(doc: TextIndex, tag: PriceTag, stated: Fact | None, language: str | None) -> Fact | None:
    """Its sign's. For a sign that several share, the stated one, or the one to which the page points."""
    sign, found = tag.money.sign, _COUNTRY.match(doc.url.lower())
    if code := code_of(sign, language):
        return Fact(code, "shown", tag.node)
    if stated:
        return stated if may_stand_for(sign, str(stated.value)) else None
    if sign == "$":
        codes = {*_settings(doc), *([DOLLARS.get(found[1])] if found else [])} - {None}
        code = codes.pop() if len(codes) == 1 and codes <= {*DOLLARS.values()} else None
    elif language and "-" not in language:  # With no country, it is the language's own, as `ru-ru` is.
        code = code_of(sign, f"{language}-{found[1] if found else language}")
    return Fact(code, "shown", tag.node) if code else None


@cached_per_page
def _settings(doc: TextIndex) -> set[str]:
    """The codes that the page's scripts give under a key such as `currency`."""
    return {code for script in doc.scripts.values() for code in _SETTING.findall(script)}
