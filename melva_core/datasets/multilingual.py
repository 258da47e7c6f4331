"""Keeps the pages of one language from deciding how those of another write numbers and dates."""

from collections.abc import Callable, Collection, Mapping, Sequence

from duckdb import DuckDBPyConnection

from melva_core.datasets.types.model import ColumnType
from melva_core.datasets.types.profile import literal

_PAGES = "FROM members JOIN _melva.pages USING (url)"


def disputed_fields(
    connection: DuckDBPyConnection,
    types: Sequence[ColumnType],
    settled: Collection[int],
    decide: Callable[[str, str], Mapping[int, ColumnType]],
) -> dict[int, ColumnType]:
    """The text type for each field that the pages of one language would read otherwise on their own.

    `decide` takes SQL for some rows of `staged`, and their language.
    """
    unsettled = {n: kind.convention for n, kind in enumerate(types) if kind.convention and n not in settled}
    query = f"SELECT DISTINCT lower(language) {_PAGES} WHERE language <> '' ORDER BY 1"
    languages = connection.execute(query).fetchall() if unsettled else []
    disputed = {}
    for (language,) in languages if len(languages) > 1 else ():
        members = f"SELECT member {_PAGES} WHERE lower(language) = {literal(language)}"
        alone = decide(f"staged WHERE member IN ({members})", language)
        for n, convention in unsettled.items():
            if alone[n].convention not in (None, convention):
                doubt = (
                    f"its pages in {language!r} seem to write it otherwise than the rest:"
                    " read each language as a site of its own, or set language"
                )
                disputed[n] = ColumnType(doubt=doubt)
    return disputed
