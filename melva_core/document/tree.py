"""Parses HTML5, CSS selectors and CSS declarations, with turbohtml."""

import re
from functools import cached_property, lru_cache
from typing import cast

import turbohtml
from lxml import etree
from turbohtml import convert
from turbohtml import etree as bridge
from turbohtml.cssom import StyleDeclaration

from melva_core.document.assembly import flatten_shadow_roots, place_streamed
from melva_core.document.comments import table_comments, uncomment
from melva_core.errors import PageError
from melva_core.limits import MAX_DEPTH, MAX_ELEMENTS

Element = etree._Element

# A picture may have thousands. Its first one stays, by which an icon is told from another.
_FURTHER_SHAPES = (
    "svg :is(path, polygon, polyline, rect, circle, ellipse, line, stop):empty:not(:first-child)"
)
_TOO_DEEP = "/*" * (MAX_DEPTH + 1)
_COUNT = "count(/descendant::*)"  # Twice as fast as `//*`.
_UNPROBED_CHARS = 2**22  # However deep it nests, a page of this size is parsed in seconds.
_FIRST_PROBE_CHARS = 2**17
# In text, ">" is always escaped. A search that starts with a space would be twice as slow.
_DEFAULT_NAMESPACE = re.compile(rb'xmlns="(?<= xmlns=")[^"<>]*"(?=[^<>]*>)')
# Up to a semicolon that is not escaped, quoted, or inside a comment or brackets.
_DECLARATION = re.compile(
    r"""(?:[^;\\"'/({]++|\\.|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|/\*.*?(?:\*/|\Z)"""
    r"|\([^()]*+\)|\{[^{}]*+\}|[^;])++",
    re.S,
)


class Tree:
    """A page parsed by the HTML5 rules, as lxml elements that CSS selectors can find."""

    def __init__(self, text: str, *, uncommented: bool = False) -> None:
        # XML cannot hold these two, and dropping them would join words.
        self._dom = _parse(text.replace("\f", " ").replace("\v", " "))
        self.has_commented_tables = bool(table_comments(self._dom))
        if uncommented:
            uncomment(self._dom)
        if self._dom.select_one("template"):
            place_streamed(self._dom)
            flatten_shadow_roots(self._dom)
            for template in self._dom.select("template"):
                template.replace_with(turbohtml.Element("template"))
        html = self._dom.root
        if html is None:
            raise PageError("the page is empty")
        html.remove(_FURTHER_SHAPES)
        count = int(cast("float", self._dom.xpath(_COUNT)))
        if count > MAX_ELEMENTS:
            raise PageError(f"the page has more than {MAX_ELEMENTS:,} elements")
        if count > MAX_DEPTH:
            _check_depth(self._dom)
        self.root = _to_lxml(html, count)
        self.quirks = _is_in_quirks_mode(html)

    def select(self, selector: str) -> list[Element]:
        """The elements that match; none for a selector that is not understood."""
        try:
            return [self._lxml_elements[node] for node in self._dom.select(selector)]
        except ValueError:
            return []

    def attribute_values(self, name: str) -> set[str]:
        """The values that an attribute has anywhere on the page."""
        return set(cast("list[str]", self._dom.xpath(f"//@{name}")))

    @cached_property
    def _lxml_elements(self) -> dict[turbohtml.Element, Element]:
        return dict(zip(self._dom.select("*"), self.root.iter(), strict=True))


def _parse(text: str) -> turbohtml.Document:
    """Parses a page. The start of a very large one is checked first, to refuse it early and cheaply."""
    if len(text) > 3 * MAX_ELEMENTS and text.count("<") - text.count("</") > MAX_ELEMENTS:
        raise PageError(f"the page has more than {MAX_ELEMENTS:,} elements")
    end = _FIRST_PROBE_CHARS
    while len(text) > max(_UNPROBED_CHARS, 4 * end):
        _check_depth(_build(text[:end]))
        end *= 4
    return _build(text)


def _check_depth(dom: turbohtml.Document) -> None:
    if dom.xpath(_TOO_DEEP):
        raise PageError(f"the page nests elements more than {MAX_DEPTH} deep")


def _build(text: str) -> turbohtml.Document:
    # With scripting on, as in a browser, the content of <noscript> is not markup.
    return turbohtml.parse(text, positions=False, scripting=True, allow_declarative_shadow_roots=False)


def _is_in_quirks_mode(html: turbohtml.Element) -> bool:
    # The library has no property for it, but only in quirks mode do class names match in any case.
    probe = turbohtml.Element("p", {"class": "A"})
    html.append(probe)
    matches = probe.matches(".a")
    probe.extract()
    return matches


def _to_lxml(html: turbohtml.Element, count: int) -> Element:
    """Converts the tree. XML text is twice as fast as the library's bridge, but can lose elements."""
    root, is_intact = _from_xml(html.encode(options=turbohtml.Html(xml=True)))
    if not is_intact or root.xpath(_COUNT) != count:
        root = bridge.to_lxml(bridge.ElementView(html))
    return root


def _from_xml(xml: bytes) -> tuple[Element, bool]:
    """The parsed root, and whether undeclared prefixes, as in <o:p>, were the only fault."""
    parser = etree.XMLParser(
        huge_tree=True, recover=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root = etree.fromstring(_DEFAULT_NAMESPACE.sub(b"", xml), parser)
    return root, not parser.error_log.filter_from_fatals()


def specificity(selector: str) -> tuple[int, int, int]:
    """The specificity of one selector; zero for one that is not understood."""
    try:
        return convert.css_specificity(selector)[0]
    except ValueError:
        return (0, 0, 0)


def split_declarations(block: str) -> list[tuple[str, str, bool]]:
    """Each property of a declaration block, with its value and whether it is `!important`."""
    # One at a time: the library keeps only the last of a name, which may be the invalid one.
    return [found for each in _DECLARATION.findall(block) for found in _parse_declaration(each)]


@lru_cache(maxsize=8192)  # Few blocks are alike, but most of their declarations are.
def _parse_declaration(text: str) -> tuple[tuple[str, str, bool], ...]:
    parsed = StyleDeclaration.parse(text)
    return tuple([(name, parsed[name], parsed.important(name)) for name in parsed])
