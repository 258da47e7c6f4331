"""A page's style sheets in cascade order, each split into rules filed under what their subject must have."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from melva_core.document.css.conditions import is_supported, media_applies
from melva_core.document.css.declarations import MAY_MATTER
from melva_core.document.css.drawn_signs import sign_rules
from melva_core.document.css.selectors import is_for_another_browser, split_list, subjects
from melva_core.document.decode import decode_sheet
from melva_core.document.tree import Element
from melva_core.document.urls import resolve_sheet
from melva_core.limits import MAX_CSS_DEPTH, MAX_CSS_VALUE_CHARS

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_COMMENT = re.compile(rf"""/\*.*?(?:\*/|\Z)|<!--|-->|({_STRING}|url\([^()"']*\))""", re.S)
_STATEMENT = re.compile(
    rf"""((?:[^{{}};"'\\(]++|{_STRING}|\\.|\([^(){{}}"']*\)|["'(\\])*+)([{{}};]|\Z)""", re.S
)
_FLAT_BLOCK = re.compile(rf"""((?:[^{{}}"'\\]++|{_STRING}|\\.|["'])*+)(?:}}|\Z)""", re.S)
_PLAIN_RULE = re.compile(r"""([^{};"'\\(@]*+)\{([^{}"'\\]*+)\}""")  # As most are.
_AT_RULE = re.compile(r"@([\w-]*)\s*(.*)", re.S)
_IMPORT = re.compile(
    r"""(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^\s)]+))\s*\)?\s*(layer(?:\(([^)]*)\))?)?"""
    r"\s*(?:supports(\((?:[^()]|\([^()]*\))*\)))?(.*)",
    re.I | re.S,
)


# A selector, its block, which is parsed only if it ever matches, its layer and its position. A sheet has
# thousands, and a class would take longer to make.
StyleRule = tuple[str, str, str, int]


@dataclass(slots=True)
class StyleSheet:
    imports: list[tuple[str, str]] = field(default_factory=list)  # Reference and layer.
    layers: list[str] = field(default_factory=list)  # In order of first mention.
    rules: dict[str, list[StyleRule]] = field(default_factory=dict)  # By `subject_key`.


@dataclass(slots=True)
class _Scope:
    applies: bool = True
    layer: str = ""
    selectors: str = ""  # Of the rule around, where rules are nested.


@lru_cache(maxsize=64)  # The pages of a site share their sheets.
def parse_sheet(text: str) -> StyleSheet:
    if "/*" in text or "<!--" in text or "-->" in text:
        text = _COMMENT.sub(lambda match: match[1] or "", text)
    sheet, scopes, at = StyleSheet(), [_Scope()], 0
    while at < len(text):
        scope = scopes[-1]
        if not scope.selectors and len(scopes) < MAX_CSS_DEPTH and (plain := _PLAIN_RULE.match(text, at)):
            at = plain.end()
            if scope.applies:
                _add_rule(sheet, scope.layer, plain[1].strip(), plain[2], at)
            continue
        if not (statement := _STATEMENT.match(text, at)):
            break
        head, end, at = statement[1].strip(), statement[2], statement.end()
        if end != "{":
            if head.startswith("@"):
                _read_directive(sheet, scope, head)
            elif scope.applies:
                _add_rule(sheet, scope.layer, scope.selectors, head, at)
            if end == "}" and len(scopes) > 1:
                scopes.pop()
            continue
        inner = _enter(sheet, scope, head, at) if len(scopes) < MAX_CSS_DEPTH else _Scope(applies=False)
        if block := _FLAT_BLOCK.match(text, at):
            at = block.end()
            if inner.applies:
                _add_rule(sheet, inner.layer, inner.selectors, block[1], at)
        else:
            scopes.append(inner)
    return sheet


def join_layers(outer: str, inner: str) -> str:
    return f"{outer}.{inner}" if outer and inner else outer or inner


def _enter(sheet: StyleSheet, scope: _Scope, head: str, position: int) -> _Scope:
    if not scope.applies:
        return scope
    if not (at_rule := _AT_RULE.match(head)):
        if scope.selectors:
            nested = (part if "&" in part else f"& {part}" for part in split_list(head))
            head = ",".join(nested).replace("&", f":is({scope.selectors})")
        return _Scope(len(head) <= MAX_CSS_VALUE_CHARS or not scope.selectors, scope.layer, head)
    name, condition = at_rule[1].lower(), at_rule[2]
    if name == "layer":
        sheet.layers.append(join_layers(scope.layer, condition or f"@{position}"))
        return _Scope(True, sheet.layers[-1], scope.selectors)
    applies = media_applies(condition) if name == "media" else name == "supports" and is_supported(condition)
    return _Scope(applies, scope.layer, scope.selectors)


def _read_directive(sheet: StyleSheet, scope: _Scope, head: str) -> None:
    if not scope.applies or not (at_rule := _AT_RULE.match(head)):
        return
    if at_rule[1].lower() == "layer":
        sheet.layers += [join_layers(scope.layer, name.strip()) for name in at_rule[2].split(",")]
    elif at_rule[1].lower() == "import" and not sheet.rules and (found := _IMPORT.match(at_rule[2])):
        href = found[1] or found[2] or found[3]
        if href and media_applies(found[7]) and (not found[6] or is_supported(found[6])):
            sheet.imports.append((href, (found[5] or f"@{len(sheet.imports)}") if found[4] else ""))


def _add_rule(sheet: StyleSheet, layer: str, selectors: str, block: str, position: int) -> None:
    if not selectors or (":-" in selectors and is_for_another_browser(selectors)):
        return
    rules = sign_rules(selectors, block) if "content" in block else []
    if MAY_MATTER.search(block.lower()):
        rules.append((selectors, block))
    for listed, declared in rules:
        for selector, key in subjects(listed):
            sheet.rules.setdefault(key, []).append((selector, declared, layer, position))


class PageSheets:
    """The sheets that apply, each with the layer that it was imported into, and those not at hand."""

    def __init__(self, fetched: Mapping[str, bytes], root: Element, base: str) -> None:
        self.sheets: list[tuple[StyleSheet, str]] = []
        self.missing: list[str] = []
        self._fetched = fetched
        for element in _sheet_elements(root):
            # A sheet is imported once for each element, which also ends cycles.
            self._seen: set[str] = set()
            if element.tag == "style":
                self._add(parse_sheet(element.text or ""), base, "", 0)
            else:
                self._link(resolve_sheet(base, element.get("href", "")), "", 0)

    def _link(self, address: str, layer: str, depth: int) -> None:
        if address in self._seen or depth > MAX_CSS_DEPTH:
            return
        self._seen.add(address)
        if address in self._fetched:
            self._add(_parse_bytes(self._fetched[address]), address, layer, depth)
        else:
            self.missing.append(address)

    def _add(self, sheet: StyleSheet, base: str, layer: str, depth: int) -> None:
        for href, inner in sheet.imports:
            self._link(resolve_sheet(base, href), join_layers(layer, inner), depth + 1)
        self.sheets.append((sheet, layer))


@lru_cache(maxsize=64)
def _parse_bytes(data: bytes) -> StyleSheet:
    return parse_sheet(decode_sheet(data))


def _sheet_elements(root: Element) -> Iterator[Element]:
    for element in root.iter("style", "link"):
        if element.tag == "link":
            relations = element.get("rel", "").lower().split()
            is_off = "alternate" in relations or element.get("disabled") is not None
            if "stylesheet" not in relations or is_off or not element.get("href", "").strip():
                continue
        is_css = element.get("type", "").partition(";")[0].strip().lower() in ("", "text/css")
        # `media="print" onload="this.media='all'"` is the usual way to load a sheet late.
        if is_css and (media_applies(element.get("media", "")) or "media" in element.get("onload", "")):
            yield element
