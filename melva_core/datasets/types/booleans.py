"""Recognises columns of yes and no."""

from babel import Locale

from melva_core.datasets.types.model import ColumnType, Hints, Reading, TypeSettings
from melva_core.datasets.types.profile import TextColumn, literal, near_miss
from melva_core.values.lexicon import listed

# Norway, Slovenia, Niger, north, Japanese: without a plainer word beside them, these are codes.
_CODES = {"NO", "SI", "NE", "N", "n", "Y", "y", "JA", "ja"}
_PAIRS = ({"Y", "N"}, {"y", "n"})


def read_booleans(
    column: TextColumn, locale: Locale | None, settings: TypeSettings, peers: Hints
) -> ColumnType | None:
    yes, no = _words(locale)
    written = {shape.form for shape in column.shapes}
    known = {form for form in written if form.lower() in yes + no}
    if known <= _CODES and known not in _PAIRS:
        return None
    if known != written:
        return near_miss(column, lambda shape: shape.form in known, "yes or no")
    return keep_booleans(column, Reading("boolean"), locale, settings, peers)


def keep_booleans(
    column: TextColumn, reading: Reading, locale: Locale | None, settings: TypeSettings, peers: Hints
) -> ColumnType:
    yes, no = _words(locale)
    known = sorted({shape.form for shape in column.shapes if shape.form.lower() in yes + no})
    cases = " ".join(f"WHEN {literal(form)} THEN {form.lower() in yes}" for form in known)
    sql = f"CASE {column.text} {cases} END" if known else "NULL::BOOLEAN"
    return ColumnType(
        "boolean", (("", sql),), has_misfits=column.is_partial or len(known) < len(column.shapes)
    )


def _words(locale: Locale | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
    language = locale.language if locale else "en"
    return listed("boolean.yes", language), listed("boolean.no", language)
