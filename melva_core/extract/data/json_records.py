"""The record set of a JSON source, and where it leads."""

import re
from collections.abc import Sequence
from hashlib import blake2b
from urllib.parse import unquote, urlsplit

from melva_core import limits
from melva_core.document.json_answer import Answer, bare, is_name_of_records
from melva_core.document.json_fields import JsonField, fields_of, id_names
from melva_core.document.page import Page
from melva_core.document.urls import is_web
from melva_core.errors import PageError
from melva_core.extract.leads import DIGEST_BYTES, Leads
from melva_core.extract.records import RecordSet, Row, Value
from melva_core.pagination.json_pages import paging_of

_NO_NAME = re.compile(
    r"\d*|v\d+|api|json|index|page|search|query|graphql|list|all|d|response|source|embedded"
)


def json_sets(page: Page) -> tuple[RecordSet, ...]:
    """One, or none if it has no record. Raises `PageError` if it cannot be read."""
    records = _flattened(page.answer)
    if not records:
        return ()
    names = dict.fromkeys(name for record in records for name in record)
    # A null in place of an object is no field of its own.
    parents = {name[:at] for name in names if "." in name for at, each in enumerate(name) if each == "."}
    rows = tuple(
        Row(
            tuple(
                Value(name, text, type=kind)
                for name, (text, kind) in record.items()
                if text is not None or name not in parents
            ),
            key=key,
        )
        for record, key in zip(records, _keys(records), strict=True)
    )
    return (RecordSet(0, "records", rows, _name(page.answer, page.url)),)


def json_leads(page: Page, sets: Sequence[RecordSet]) -> Leads:
    rows = sets[0].rows if sets else ()
    contents = [
        _digest(sorted([value[:2] for value in row.values if value.text is not None])) for row in rows
    ]
    names = (own if row.key is None else _digest(row.key) for row, own in zip(rows, contents, strict=True))
    paging = paging_of(page.answer, page.url, page.paging_headers, page.next_link)
    return Leads(
        paging.next_page,
        is_listing=bool(rows),
        records=b"".join(contents),
        listed=b"".join(own + name for own, name in zip(contents, names, strict=True)),
        table_index=0,
        counts=paging.counts,
        is_data=True,
        is_guess=paging.is_guess,
    )


def source_name(url: str) -> str | None:
    """The last words of its path that say what it holds: "boats", of /api/v2/boats/page/3."""
    parts = unquote(urlsplit(url).path).split("/") if is_web(url) else url.split("/")[-1:]
    for part in reversed(parts):
        words = re.findall(r"[^\W\d_]{2,}", part.partition(".")[0])
        if words := [word for word in words if not _NO_NAME.fullmatch(word.lower())]:
            return " ".join(words)
    return None


def _flattened(answer: Answer) -> list[dict[str, JsonField]]:
    records, values = [], 0
    for record in answer.records:
        if fields := fields_of(record):
            records.append(fields)
        if (values := values + len(fields)) > limits.MAX_JSON_VALUES:
            raise PageError(f"the JSON's records have more than {limits.MAX_JSON_VALUES:,} values")
    return records


def _keys(records: Sequence[dict[str, JsonField]]) -> Sequence[str | None]:
    """The id of each record, if all have one of their own. Its view may yet find a better key."""
    for name in id_names(records[0])[:1]:
        keys = [record.get(name, (None, None))[0] for record in records]
        if all(keys) and len(set(keys)) == len(keys):
            return keys
    return [None] * len(records)


def _name(answer: Answer, url: str) -> str:
    """That of its array, if it says more than "data"; else that of its address."""
    keys = [key for key in answer.path if isinstance(key, str)]
    telling = (
        key for key in reversed(keys) if not (is_name_of_records(key) or _NO_NAME.fullmatch(bare(key)))
    )
    return next(telling, None) or source_name(url) or "records"


def _digest(value: object) -> bytes:
    return blake2b(ascii(value).encode(), digest_size=DIGEST_BYTES).digest()
