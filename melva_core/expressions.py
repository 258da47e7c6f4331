"""Checks the CSS selectors, XPaths and regular expressions that a person writes, with no page at hand."""

import re

_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_INNERMOST_PREDICATE = re.compile(r"\[([^\[\]]*)\]")
# A slash that no step comes before, other than the one that opens the expression.
_INNER_ABSOLUTE = re.compile(r"(?:[\w)\]]\s*\(+|[\[,=<>+]|\s(?:and|or)\s)[\s(]*/")


def as_written(expression: str) -> str:
    """In quotes for a message, with its backslashes single, so that a position in it can be counted."""
    return f"'{expression}'" if expression.isprintable() else repr(expression)


def checked_css(selector: str) -> str:
    """Returns the selector, or raises `ValueError`. One that begins with `>` means children."""
    import turbohtml

    if "::" in _QUOTED.sub("", selector):
        raise ValueError(
            f"{as_written(selector)} has a pseudo-element. Leave it out: the text is read, "
            'or an attribute with attribute = "href"'
        )
    selector = f":scope {selector.strip()}" if selector.lstrip().startswith(">") else selector
    try:
        turbohtml.Element("html").select(selector)
    except (ValueError, RecursionError) as error:
        hint = ". An XPath goes into xpath" if selector.startswith(("/", "./")) else ""
        raise ValueError(f"{error}{hint}") from None
    return selector


def checked_xpath(path: str) -> str:
    """Returns the XPath, or raises `ValueError`."""
    import turbohtml

    try:
        turbohtml.XPath(path)
        # A wrong call shows only when it is made, so each predicate is tried alone, and each side of it.
        rest, parts = _QUOTED.sub("''", path), list[str]()
        while predicates := _INNERMOST_PREDICATE.findall(rest):
            rest, parts = _INNERMOST_PREDICATE.sub(" ", rest), parts + predicates
        for part in (*parts, rest):
            turbohtml.parse("").xpath(re.sub(r"(?<=[\w)'.])\s+(?:and|or)\s(?=\s*[\w(@'.$])", " = ", part))
    except (ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"invalid XPath {as_written(path)}: {str(error).removeprefix('xpath: ')}") from None
    return path


def checked_regex(pattern: str) -> str:
    """Returns the regular expression, or raises `ValueError`."""
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"invalid regular expression {as_written(pattern)}: {error}") from None
    return pattern


def is_absolute(path: str) -> bool:
    """Whether an XPath begins at the page's root."""
    return path.lstrip("( \t\n").startswith("/")


def has_inner_absolute(path: str) -> bool:
    """Whether an XPath goes back to the page's root within a call or a predicate, as `count(//a)` does."""
    return _INNER_ABSOLUTE.search(_QUOTED.sub("''", path)) is not None
