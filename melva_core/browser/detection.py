"""A guess, from the bytes alone, at whether scripts build a page's content."""

import re

from melva_core.document.page import Page

_LITTLE_TEXT = 1000  # Characters: a menu and a footer, but no article or listing.
_HARDLY_ANY_TEXT = 200

_DATA_TYPE = re.compile(rb"""type\s*=\s*["']?[\w/+-]*(?:json|template|html|importmap|rules)""")
_EMPTY_BODY = re.compile(rb"<tbody[^<>]*>\s*+(?:<!--[^<>]*-->\s*+)*+</t(?:body>\s*+(?!<tbody|<tr)|able)")
_HEAD_ONLY = re.compile(rb"</thead>\s*+</table")
_NAMED_TABLE = re.compile(
    rb"<table[^<>]*\sid\s*=[^<>]*>\s*+(?:<tr[^<>]*>\s*+(?:<th[^<>]*>[^<]*+(?:</th>\s*+)?)++(?:</tr>\s*+)?)?</table"
)
_PLACEHOLDER_ROW = re.compile(
    rb"<tbody[^<>]*>\s*+<tr[^<>]*>\s*+<td[^<>]*colspan[^<>]*>[^<]{0,40}</td>\s*+</tr>\s*+</tbody"
)
_TEMPLATED_ROW = re.compile(rb"<tr\s[^<>]*(?:v-for|ng-repeat|x-for)\b|<template[^<>]*>\s*+<t[rd]\b")
_APP_ROOT = re.compile(
    rb"""<(?:div|main)\sid=["']?(?:root|app|__next|__nuxt)["']?>\s*+</|<app-root[^<>]*>\s*+</"""
)
_CONTAINER = re.compile(rb"<(?:div|main|section|[a-z]+-[a-z-]+)(?:\s[^<>]*)?>\s*+(?:loading[^<]{0,20})?</")
_BUILDS_CELLS = re.compile(
    rb"""insert(?:row|cell)\(|createelement\(\s*["'`]t[dhr]["'`]|\.append\(["']t[dr]["']"""
)
_GRID_LIBRARY = re.compile(
    rb"new tabulator\(|gridjs\.grid\(|aggrid\.|new handsontable\(|datatable\([^;]{0,400}?ajax"
)
# Plain searches are far quicker than the two patterns above, which cannot match without one of these.
_HINTS = (b"insert", b"createelement", b".append(", b"tabulator", b"grid", b"table(")
_CELL_MARKUP = re.compile(rb"<t[dh][\s>]")
_LOOP = re.compile(rb"\.(?:map|foreach|each)\(|for\s*\(")
_TEXT = re.compile(rb">([^<>]+)<")


def needs_browser(page: Page) -> bool:
    """Whether scripts seem to build the content. Raises `PageError` for bad UTF-16."""
    html = (page.html.encode() if b"\0" in page.body[:8] else page.body).lower()
    if b"<script" not in html:
        return False
    markup, scripts = _split(html, b"script")
    code = [script for script in scripts if not _DATA_TYPE.search(script.partition(b">")[0])]
    if not code:
        return False
    if any(map(_builds_table, code)) or _awaits_rows(markup) or _APP_ROOT.search(markup):
        return True
    text = _text_length(_split(_split(markup, b"style")[0], b"noscript")[0])
    if text >= _LITTLE_TEXT:
        return False
    return _CONTAINER.search(markup) is not None or (text < _HARDLY_ANY_TEXT and b"<td" not in markup)


def _split(html: bytes, tag: bytes) -> tuple[bytes, list[bytes]]:
    """The page without the elements of this name, and those elements."""
    first, *pieces = html.split(b"<" + tag)
    parts = [piece.partition(b"</" + tag) for piece in pieces]
    return b"<".join([first, *(after for _, _, after in parts)]), [inside for inside, _, _ in parts]


def _builds_table(script: bytes) -> bool:
    if b"<t" in script and _CELL_MARKUP.search(script):
        # Banners are written as one cell; data takes a loop, or several.
        return bool(_LOOP.search(script)) or len(_CELL_MARKUP.findall(script)) >= 4
    return any(word in script for word in _HINTS) and bool(
        _BUILDS_CELLS.search(script) or _GRID_LIBRARY.search(script)
    )


def _awaits_rows(markup: bytes) -> bool:
    patterns = (_EMPTY_BODY, _HEAD_ONLY, _NAMED_TABLE, _PLACEHOLDER_ROW, _TEMPLATED_ROW)
    return any(pattern.search(markup) for pattern in patterns)


def _text_length(markup: bytes) -> int:
    """The length of the text, counted only up to `_LITTLE_TEXT`."""
    total = 0
    for match in _TEXT.finditer(markup):
        total += len(match[1].strip())
        if total >= _LITTLE_TEXT:
            break
    return total
