"""Puts changes into words: each row's name, its old and new values, and its link."""

import re
from collections.abc import Iterator

from melva_core.alerts.changes import Change, Changes, Record
from melva_core.export.text import as_text, inert

_NAMES = ("title", "name", "subject", "label")
_PLACES = ("site", "url", "link", "table_index", "match_id")
_MOST_VALUES = 6
_LONGEST_VALUE = 160
# Chat services call everyone for these, also in plain text. The joiner cannot be seen.
_MENTION = re.compile(r"(?<!\w)@(?=(?:everyone|here|channel|all|room)\b)")


def title_of(alert: str, view: str, total: int) -> str:
    return f"{alert}: {total:,} change{'' if total == 1 else 's'} in {view}"


def body_of(changes: Changes, when: str | None, room: int | None = None) -> str:
    """As many whole rows as fit in `room` characters, and then how many more there are."""
    paragraphs = ["\n".join(lines_of(change, when)) for change in changes.first]
    size = sum(len(each) + 2 for each in paragraphs)
    while paragraphs and room and size + len(_rest(changes.total - len(paragraphs))) > room:
        size -= len(paragraphs.pop()) + 2
    return "\n\n".join(filter(None, [*paragraphs, _rest(changes.total - len(paragraphs))]))


def sample_body(view: str) -> str:
    row = {"title": "A sample", "price": "10.00", "link": "https://shop.example/sample"}
    sample = Change("shop", "changed", row, row | {"price": "9.00"})
    return f"This is a test. A change in {view} will look like this:\n\n{body_of(Changes([sample], 1), None)}"


def lines_of(change: Change, when: str | None = None) -> Iterator[str]:
    """The values that the condition `when` speaks of come first, and then the price."""
    row = change.new or change.old or {}
    texts = [key for key, value in row.items() if value and isinstance(value, str) and key not in _PLACES]
    named = next((key for key in (*_NAMES, *texts) if row.get(key)), None)
    name = _shown(row[named]) if named else "A row"
    yield f"{name} ({change.site})" + ("" if change.kind == "changed" else f": {change.kind}")
    asked = re.findall(r"\w+", (when or "").lower())
    keys = sorted((key for key in row if key not in _PLACES), key=lambda k: (k not in asked, k != "price"))
    if change.old and change.new:
        lines = [
            f"{key}: {_value(change.old, key)} → {_value(row, key)}"
            for key in keys
            if change.old[key] != row[key]
        ]
    else:
        given = (key for key in keys if key != named and row[key] is not None and row[key] is not False)
        lines = [
            f"{key}: {_value(row, key)}" for key in given if not key.endswith(("currency", "_unit", "_link"))
        ]
    yield from lines[:_MOST_VALUES]
    if link := next((row[key] for key in ("link", f"{named}_link", "url") if row.get(key)), None):
        yield inert(as_text(link))


def _value(row: Record, key: str) -> str:
    if row[key] is None:
        return "nothing"
    unit = (
        row.get(f"{key}_currency")
        or row.get(f"{key}_unit")
        or (key.endswith("price") and row.get("currency"))
    )
    return f"{_shown(row[key])} {_shown(unit)}" if unit else _shown(row[key])


def _shown(value: object) -> str:
    text = as_text(value)
    return _MENTION.sub(
        "@\u2060", inert(text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…")
    )


def _rest(count: int) -> str:
    return f"{count:,} more: see `melva alerts --since 1d`." if count else ""
