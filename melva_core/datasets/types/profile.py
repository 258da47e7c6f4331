"""Reduces a column of any length to its few shapes, such as `9,999.99`, inside DuckDB."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from duckdb import DuckDBPyConnection

from melva_core.datasets.types.model import TEXT, ColumnType

_MISSING = re.compile(
    r"[-—―]{0,3}|\?|…|\.\.\.?|#?n/a|n\.? ?a\.?|n\. ?d\.|k\. ?a\.|null|nan"
    r"|#(?:div/[09]|value|ref|num|null)!|#name\?",  # A spreadsheet's errors. A shape has 9 for 0.
    re.IGNORECASE,
)
# Full-width, Arabic, Persian, Devanagari, Bengali and Thai.
_ZEROS = "\uff10\u0660\u06f0\u0966\u09e6\u0e50"
_DIGITS = "".join(chr(ord(zero) + n) for zero in _ZEROS for n in range(10))
ARABIC_DECIMAL_MARK = "\u066b"
_VARIANTS = _DIGITS + ARABIC_DECIMAL_MARK + "\u066c\u066a．，％＋（）／－−–‑’ʼ\u00a0\u202f\u2009\u2007\u3000"
_PLAIN = "0123456789" * len(_ZEROS) + ".'%.,%+()/----''     "
_INVISIBLE = "\u200b\u200e\u200f\u061c\ufe0f"
_NEARLY_ALL = 0.8
# No column of one type comes near these.
_MAX_SHAPES = 5000
_MAX_CHARS = 80
_FIRST_ROWS = 4 * _MAX_SHAPES

Groups = list[
    list[Any]
]  # For each key: its count, an example as written and plain, the key, and whether a text is not plain.


@dataclass(frozen=True)
class TextShape:
    """Texts that differ only in their digits. These are all 9, but a first digit 0 stays, as does m2."""

    form: str
    count: int
    example: str
    plain: str  # An example with plain digits, signs and spaces, as `form` has them.
    key: str  # What `_KEY` gives for its texts.


@dataclass(frozen=True)
class TextColumn:
    """A column's profile: the shapes of the values that are not missing, commonest first."""

    connection: DuckDBPyConnection
    texts_sql: str
    shapes: tuple[TextShape, ...]
    text: str  # A template for the text with plain digits, signs and spaces.
    is_partial: bool = False  # Some values have none of its shapes.
    counts_reviews: bool = False

    def only(self, shapes: Iterable[TextShape]) -> Self:
        """The column in which the values of all other shapes are misfits."""
        kept = tuple(shapes)
        return self if len(kept) == len(self.shapes) else replace(self, shapes=kept, is_partial=True)

    def by_shape(self, sql: Mapping[TextShape, str]) -> str:
        """A template that gives for each value the text that its shape's SQL does, or else NULL."""
        if not sql:
            return "NULL::VARCHAR"
        key, keys = _KEY.replace(TEXT, self.text), ", ".join(literal(shape.key) for shape in sql)
        branches = {each: n for n, each in enumerate(dict.fromkeys(sql.values()))}
        if len(branches) == 1:
            return f"CASE WHEN {key} IN ({keys}) THEN {next(iter(branches))} END"
        # The lambda names the branch, so that the key is worked out once and not for each.
        branch = f"{[branches[each] for each in sql.values()]}[list_position([{keys}], {key})]"
        cases = " ".join(f"WHEN {n} THEN {each}" for each, n in branches.items())
        return f"list_transform([{branch}], lambda branch: CASE branch {cases} END)[1]"

    @property
    def _is_kept(self) -> str:
        return (
            f"{self.by_shape(dict.fromkeys(self.shapes, literal('')))} IS NOT NULL"
            if self.is_partial
            else "true"
        )

    def ask(self, aggregates: str) -> tuple[Any, ...]:
        """Evaluates a template of aggregates over the distinct values of its shapes that hold a digit."""
        [row] = self.connection.execute(
            f"SELECT {aggregates.replace(TEXT, 'raw')}"
            f" FROM (SELECT DISTINCT raw FROM ({self.texts_sql}) AS texts(raw))"
            f" WHERE regexp_matches(raw, '[0-9{_DIGITS}]') AND {self._is_kept.replace(TEXT, 'raw')}"
        ).fetchall()
        return row


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


_TRANSLATED = f"translate({TEXT}, {literal(_VARIANTS + _INVISIBLE)}, {literal(_PLAIN)})"
# translate() is slow, and ASCII does not need it.
_PLAIN_CHARS = f"trim(CASE WHEN strlen({TEXT}) = length({TEXT}) THEN {TEXT} ELSE {_TRANSLATED} END)"
# Whether a raised 1 is a footnote or a power, the number is the same without it.
_PLAIN_TEXT = rf"regexp_replace({_PLAIN_CHARS}, '(\d)\^1$', '\1')"
# All digits become 9. The ends tell a first digit 0 and the power of a unit.
_KEY = (
    f"regexp_matches({TEXT}, '^[^0-9]*0')::INTEGER"
    f" || coalesce(nullif(regexp_extract({TEXT}, 'm([23])$', 1), ''), '-')"
    f" || regexp_replace(left({TEXT}, {_MAX_CHARS + 1}), '[0-9]', '9', 'g')"
)


def is_missing(text: str) -> str:
    """Returns SQL that tells whether a text marks a missing value."""
    return f"regexp_full_match({_PLAIN_TEXT.replace(TEXT, text)}, {literal(_MISSING.pattern)}, 'i')"


def profile_columns(connection: DuckDBPyConnection, texts_sql: Sequence[str]) -> list[TextColumn]:
    """Returns each column's profile. One with too many shapes to be anything but text is given none."""
    # The first rows are enough to show that a column is prose, which is the costliest to group.
    first = _group(connection, [f"FROM ({sql}) LIMIT {_FIRST_ROWS}" for sql in texts_sql])
    return [_profile(connection, sql, rows) for sql, rows in zip(texts_sql, first, strict=True)]


def _profile(connection: DuckDBPyConnection, texts_sql: str, rows: Groups) -> TextColumn:
    if len(rows) <= _MAX_SHAPES and sum(count for count, *_ in rows) == _FIRST_ROWS:
        [rows] = _group(connection, [texts_sql], f"LIMIT {_MAX_SHAPES + 1}")
    if len(rows) > _MAX_SHAPES:
        return TextColumn(connection, texts_sql, (), TEXT, is_partial=True)
    shapes = tuple(
        TextShape(_form(key), count, example, plain, key)
        for count, example, plain, key, _ in rows
        if key is not None and not _MISSING.fullmatch(key[2:])
    )
    return TextColumn(connection, texts_sql, shapes, _PLAIN_TEXT if any(row[-1] for row in rows) else TEXT)


def _group(connection: DuckDBPyConnection, texts_sql: Sequence[str], limit: str = "") -> list[Groups]:
    """All columns in one query, since its patterns take longer to compile than to run on a small one."""
    if not texts_sql:
        return []
    texts = (f"SELECT {n} AS place, raw FROM ({sql}) AS texts(raw)" for n, sql in enumerate(texts_sql))
    rows = connection.execute(
        f"""
        SELECT place, count(*) AS n, min(raw) AS example, min(text), {_KEY.replace(TEXT, "text")} AS key,
               bool_or(text <> raw)
        FROM (SELECT *, {_PLAIN_TEXT.replace(TEXT, "raw")} AS text FROM ({" UNION ALL ".join(texts)}))
        GROUP BY place, key ORDER BY n DESC, example {limit}
        """
    ).fetchall()
    groups: list[Groups] = [[] for _ in texts_sql]
    for place, *row in rows:
        groups[place].append(row)
    return groups


def _form(key: str) -> str:
    starts_with_zero, power, nines = key[0] == "1", key[1], key[2:]
    if len(nines) > _MAX_CHARS:
        return ""  # Its end is unseen, so it fits nothing.
    form = nines.replace("9", "0", 1) if starts_with_zero else nines
    return form if power == "-" else form[:-1] + power


def without_stray_words(column: TextColumn) -> TextColumn:
    """Returns the column without its values that have no digit, if they are few."""
    figures = [shape for shape in column.shapes if "9" in shape.key[2:]]
    return column.only(figures) if _count(figures) >= _NEARLY_ALL * _count(column.shapes) else column


def near_miss(column: TextColumn, fits: Callable[[TextShape], object], what: str) -> ColumnType | None:
    """Returns the text type with a reason, if only a few values keep the column from being `what`."""
    misfits = [shape for shape in column.shapes if not fits(shape)]
    total, wrong = _count(column.shapes), _count(misfits)
    if total - wrong < _NEARLY_ALL * total:
        return None
    examples = shown([shape.example for shape in misfits])
    return ColumnType(doubt=f"most values are {what}, but not {wrong} of {total}, such as {examples}")


def shown(texts: Sequence[str]) -> str:
    """Returns a few short examples for a message, with control characters escaped."""
    return ", ".join(repr(text if len(text) <= 40 else text[:39] + "…") for text in texts[:3])


def _count(shapes: Iterable[TextShape]) -> int:
    return sum(shape.count for shape in shapes)
