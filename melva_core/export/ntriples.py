"""Writes N-Triples. A page is the subject, since two pages may be about things of one name."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from urllib.parse import quote

from melva_core.errors import UsageError
from melva_core.export.text import Rows, as_text, inert

_LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
_NEEDED = ("url", "relation", "object")
_WEB_ADDRESS = re.compile(r"(https?://[^/?#]*)([^#]*)(#?)(.*)", re.I | re.S)
_STRAY_PERCENT = re.compile("%(?![0-9a-fA-F]{2})")
_KEPT_IN_URL = "%/?:@!$&'()*+,;="  # RFC 3986, 3.3 to 3.5.


def triple_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """Yields a line for each row that has a value, and a label for each page with a `subject`."""
    names = [name.lower() for name in columns]
    if missing := [name for name in _NEEDED if name not in names]:
        raise UsageError(
            f"N-Triples need the columns url, relation and object, as in the view `triples`."
            f" Missing: {', '.join(missing)}"
        )
    last_label = None
    for row in rows:
        fields = dict(zip(names, row, strict=True))
        if fields["object"] is None:
            continue
        if fields["url"] is None or fields["relation"] is None:
            raise UsageError("N-Triples need a url and a relation for each object, and a row has NULL")
        page = f"<{_page_iri(as_text(fields.get('site')), as_text(fields['url']))}>"
        if (name := fields.get("subject")) and (page, name) != last_label:
            last_label = (page, name)  # A page's rows are stored together, and RDF ignores a repeat.
            yield f"{page} {_LABEL} {_literal(name)} .\n"
        relation = quote(as_text(fields["relation"]), safe="")
        yield f"{page} <urn:melva:relation:{relation}> {_literal(fields['object'])} .\n"


def _page_iri(site: str, url: str) -> str:
    if address := _WEB_ADDRESS.fullmatch(_STRAY_PERCENT.sub("%25", url)):
        origin, path, mark, fragment = address.groups()
        rest = quote(path, _KEPT_IN_URL) + mark + quote(fragment, _KEPT_IN_URL)
        return quote(origin, _KEPT_IN_URL + "[]") + rest
    if PurePosixPath(url).is_absolute():
        return f"file://{quote(url)}"
    # What a relative path was relative to is not known here, but within its site it names one page.
    return f"urn:melva:page:{quote(site, safe='')}:{quote(url)}"


def _literal(value: object) -> str:
    """Returns a quoted literal. The escapes that `inert` writes are all valid in N-Triples."""
    return '"' + inert(as_text(value).replace("\\", "\\\\").replace('"', '\\"')) + '"'
