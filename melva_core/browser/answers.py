"""The JSON that a page was given: its arrays of records, and whether they say that the page shows too few."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from melva_core.browser.subrequests import Exchange, Reply, Subrequest
from melva_core.document.json_answer import Answer
from melva_core.document.json_data import Json, JsonPath, arrays_in, parse_json, scalars_in, value_at
from melva_core.document.tree import Element
from melva_core.errors import PageError
from melva_core.pagination.counts import Shortfall
from melva_core.pagination.json_pages import is_paging_header, stated_length

_FEWEST_SHOWN = 5  # Fewer may be shown by chance, or as a teaser.


class Answered(NamedTuple):
    request: Subrequest
    reply: Reply
    data: Json


def asked_arrays(exchanges: Sequence[Exchange]) -> Iterator[tuple[list[Answered], JsonPath, list[Json]]]:
    """Each array with its pages joined, after the answers that gave them and its place in those."""
    endpoints: dict[tuple[str, str], dict[object, Answered]] = defaultdict(dict)
    for request, reply in exchanges:
        address = urlsplit(request.url)
        endpoint = endpoints[request.method, address.netloc + re.sub(r"\d+", "", address.path)]
        with suppress(PageError):
            endpoint.setdefault(reply.body, Answered(request, reply, parse_json(reply.body)))
    for answered in endpoints.values():
        for path in dict.fromkeys(path for each in answered.values() for path, _ in arrays_in(each.data)):
            answers = [each for each in answered.values() if isinstance(value_at(each.data, path), list)]
            yield answers, path, [record for each in answers for record in value_at(each.data, path)]


def shortfall_of(root: Element, exchanges: Sequence[Exchange]) -> Shortfall | None:
    """By the array of which the page has the most records. None if nothing says that there are more."""
    texts = {" ".join(text.split()) for text in root.itertext()} if exchanges else set()
    arrays = ((_shown(records, texts), answers, path) for answers, path, records in asked_arrays(exchanges))
    shown, answers, path = max(arrays, key=lambda each: sum(each[0]), default=([], [], ()))
    # A pager shows the first records. A page that picks among them leaves the others out by design.
    if (count := sum(shown)) < _FEWEST_SHOWN or 10 * sum(shown[:count]) < 9 * count:
        return None
    request, reply, data = answers[-1]
    headers = "\n".join(f"{name}: {value}" for name, value in reply.headers.items() if is_paging_header(name))
    records = [each if isinstance(each, dict) else {} for each in value_at(data, path)]
    total, goes_on = stated_length(Answer(data, path, records), request.url, headers, len(answers))
    if total is None and goes_on:
        return Shortfall(count, None)
    total = total or len(shown)
    return Shortfall(count, total) if total > count else None


def _shown(records: Sequence[Json], texts: Container[str]) -> list[bool]:
    """For each distinct record, whether the page has it, by the field that best tells them apart."""
    flat = list({ascii(record): scalars_in(record) for record in records}.values())
    found = []
    for field in flat[0] if flat else ():
        values = [" ".join(str(record.get(field)).split()) for record in flat]
        # A small number also stands in a pager.
        is_telling = not all(value.isdecimal() and len(value) < 4 for value in values)
        if is_telling and 10 * len(set(values)) >= 9 * len(values):
            found.append([value in texts for value in values])
    return max(found, key=sum, default=[])
