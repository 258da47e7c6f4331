"""Writes SQL and TOML for a person to paste. Whatever a page wrote stays inside a string."""

import re
from collections.abc import Sequence
from itertools import groupby

from melva_core import limits
from melva_core.datasets.names import quoted
from melva_core.extract.records import Cell, Role
from melva_core.settings import OwnField
from melva_core.sources.sites import is_url
from melva_core.validation import toml_string


def view_sql(view: str) -> str:
    return f"select * from data.{view if re.fullmatch('[a-z_][a-z0-9_]*', view) else quoted(view)};"


def list_sql(view: str) -> str:
    return f"{view_sql(view)}\n\n{view_sql(view).replace('data.', 'history.', 1)}"


def cells_sql(site: str, page: str, table: int) -> str:
    """Returns a query for a table's cells. `page` is a URL, or the end of a path."""
    on_page = f"url = {_literal(page)}" if is_url(page) else f"ends_with(url, {_literal(page)})"
    return (
        "select row_index, col_index, role, text from cells\n"
        f"where site = {_literal(site)} and table_index = {table}\n  and {on_page};"
    )


def relation_sql(site: str, relation: str) -> str:
    return (
        "select url, object, xpath from triples\n"
        f"where site = {_literal(site)} and relation = {_literal(relation)};"
    )


def correction_toml(site: str, page: str, table: int, layout: str, cells: Sequence[Cell]) -> str:
    """Returns a correction that states how the table is read now, for a person to change what is wrong."""
    lines = [_correction_head(site, page, table)]
    for key, texts in (("labels", _texts(cells, "label")), ("values", _texts(cells, "value"))):
        if texts:
            lines.append(f"{key} = [{', '.join(map(toml_string, texts))}]")
    lines.append(f"layout = {toml_string(layout)}  # horizontal, vertical or matrix")
    return "\n".join([*lines, "# data = false  # if it is not data at all"])


def list_toml(site: str, page: str, index: int) -> str:
    return f"{_correction_head(site, page, index, 'list')}\ndata = false"


def field_toml(site: str, field: OwnField) -> str:
    stated = field.model_dump(exclude_defaults=True).items()
    return "\n".join(
        [f"[[sites.{_key(site)}.fields]]", *(f"{key} = {_value(value)}" for key, value in stated)]
    )


def acceptance_toml(site: str, page: str, table: int) -> str:
    return f"{_correction_head(site, page, table)}\ndata = true"


def pattern_toml(site: str, key: str, relation: str, pattern: str) -> str:
    """`key` is drop or pin."""
    named = f"relation = {toml_string(relation)}\npattern = {toml_string(pattern)}"
    return f"[[sites.{_key(site)}.{key}]]\n{named}"


def not_entities_toml(site: str, addresses: Sequence[str]) -> str:
    return f"# In {site_header(site)}\nnot_entities = [{', '.join(map(toml_string, addresses))}]"


def site_header(site: str) -> str:
    return f"[sites.{_key(site)}]"


def _value(value: str | bool) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    # A regular expression is easier to change without doubled backslashes.
    return f"'{value}'" if "\\" in value and "'" not in value and value.isprintable() else toml_string(value)


def _key(site: str) -> str:
    return site if re.fullmatch("[A-Za-z0-9_-]+", site) else toml_string(site)


def _correction_head(site: str, page: str, index: int, kind: str = "table") -> str:
    return f"[[sites.{_key(site)}.corrections]]\npage = {toml_string(page)}\n{kind} = {index}"


def _texts(cells: Sequence[Cell], role: Role) -> list[str]:
    # A correction names a cell by its whole text, and a long one may have been cut.
    texts = (c.text for c in cells if c.role == role and 0 < len(c.text) <= limits.REPORT_CELL_CHARS)
    # Values change from one refresh to the next, so one is enough to show how.
    return list(dict.fromkeys(texts))[: limits.REPORT_EXAMPLES if role == "label" else 1]


def _literal(text: str) -> str:
    """Returns an SQL string. Characters that would not survive being copied are given by number."""
    parts = []
    for printable, run in groupby(text, str.isprintable):
        if printable:
            parts.append("'" + "".join(run).replace("'", "''") + "'")
        else:
            parts.extend(f"chr({ord(character)})" for character in run)
    return " || ".join(parts) or "''"
