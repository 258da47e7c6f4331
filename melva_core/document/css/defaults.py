"""What a browser draws with no style sheet: its defaults and presentational attributes (HTML 15.3)."""

import re
from collections.abc import Iterator, Mapping

from melva_core.document.css.declarations import Declarations, expand, parse_block
from melva_core.document.css.values import legacy_color

_DEFAULTS = {
    "area base basefont datalist head link meta noembed noframes param rp script style template title": (
        "display: none"
    ),
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 header hgroup hr html legend li listing "
    "main menu nav ol optgroup option p plaintext pre search section summary ul xmp "
    "table thead tbody tfoot tr td th col colgroup": "display: block",
    "b strong": "font-weight: bolder",
    "th h1 h2 h3 h4 h5 h6": "font-weight: bold",
    "address cite dfn em i var": "font-style: italic",
    "del s strike": "text-decoration: line-through",
    "u ins": "text-decoration: underline",
    "code kbd listing plaintext pre samp tt xmp": "font-family: monospace",
    "h1": "font-size: 2em",
    "h2": "font-size: 1.5em",
    "h3": "font-size: 1.17em",
    "h5": "font-size: 0.83em",
    "h6": "font-size: 0.67em",
    "big": "font-size: larger",
    "small sub sup": "font-size: smaller",
    "sup": "vertical-align: super",
    "dialog": "background: white; color: black; border: solid",
    "mark": "background: yellow; color: black",
    "caption center": "text-align: -webkit-center",
    "th": "text-align: -internal-center",
    "button input select textarea": "font: 13.333px arial; color: black; text-align: start",
    "button select": "background: #efefef; border: 1px solid",
    "button input select textarea meter progress": "display: inline-block",
    "button": "text-align: center",
}
_BLOCKS_BY_TAG = {
    tag: [block for tags, block in _DEFAULTS.items() if f" {tag} " in f" {tags} "]
    for tag in " ".join(_DEFAULTS).split()
}
_QUIRKS_TABLE = "font-weight: normal; font-style: normal; font-size: medium; text-align: start"
_TABLE_PARTS = {"thead", "tbody", "tfoot", "tr", "td", "th"}
_ALIGNS_BLOCKS = _TABLE_PARTS | {"div", "p"}
_FONT_SIZES = ("x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large")

_MASKED_MAIL = "data-cfemail"  # A proxy has put "[email protected]" in the place of an address.
STYLING_ATTRIBUTES = frozenset(
    {"align", "bgcolor", "border", "color", "face", "hidden", "link", "open", "popover", "rules", "size"}
    | {"text", "type", _MASKED_MAIL}
)


def default_declarations(tag: str, attributes: Mapping[str, str], quirks: bool) -> Declarations:
    """An element's default declarations. Names that start with one hyphen inform its descendants."""
    found = [pair for block in _BLOCKS_BY_TAG.get(tag, ()) for pair in parse_block(block)[0]]
    if tag == "table" and quirks:
        found += (*parse_block(_QUIRKS_TABLE)[0], ("color", "-body"))
    if tag == "a" and "href" in attributes:
        found += (("color", "-link"), ("text-decoration-line", "underline"))
    if tag == "body" and (link := legacy_color(attributes.get("link", ""))):
        found.append(("-link", link))
    if tag == "table":
        found.append(("-cell-borders", _cell_borders(attributes)))
    if tag == "details" and "open" not in attributes:
        found.append(("-folded", "yes"))
    for name, value in _presentation(tag, attributes):
        found += expand(name, value)
    return tuple(found)


def _presentation(tag: str, attributes: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    if (
        "hidden" in attributes
        or _MASKED_MAIL in attributes
        or ("open" not in attributes if tag == "dialog" else "popover" in attributes)
        or (tag == "input" and attributes.get("type", "").lower() == "hidden")
    ):
        yield "display", "none"
    if "bgcolor" in attributes and (tag in _TABLE_PARTS or tag in ("table", "body")):
        yield "background-color", legacy_color(attributes["bgcolor"])
    if align := attributes.get("align", "").lower():
        yield from _alignment(tag, "center" if align in ("middle", "absmiddle") else align)
    if tag == "body":
        yield "color", legacy_color(attributes.get("text", ""))
    elif tag == "table" and _has_border(attributes):
        yield "border", "1px outset"
    elif tag == "font":
        yield "color", legacy_color(attributes.get("color", ""))
        yield "font-family", attributes.get("face", "").lower()
        if size := re.match(r"\s*([+-]?)(\d{1,6})", attributes.get("size", "")):
            step = int(size[0]) + (3 if size[1] else 0)
            yield "font-size", _FONT_SIZES[min(max(step, 1), 7) - 1]


def _alignment(tag: str, align: str) -> Iterator[tuple[str, str]]:
    if tag in ("table", "img", "iframe", "object", "embed", "input", "hr", "caption"):
        if align in ("left", "right") and tag not in ("hr", "caption"):
            yield "float", align
    elif align in ("left", "right", "center"):
        yield "text-align", f"-webkit-{align}" if tag in _ALIGNS_BLOCKS else align
    elif align == "justify":
        yield "text-align", align


def _has_border(attributes: Mapping[str, str]) -> bool:
    return "border" in attributes and not re.match(r"\s*0+(?!\d)", attributes["border"])


def _cell_borders(attributes: Mapping[str, str]) -> str:
    """The sides on which a table's attributes give its cells a border."""
    every = "top right bottom left"
    by_rules = {"all": every, "rows": "top bottom", "cols": "left right", "none": "", "groups": ""}
    return by_rules.get(attributes.get("rules", "").lower(), every if _has_border(attributes) else "")
