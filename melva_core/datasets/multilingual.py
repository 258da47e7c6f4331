"""Keeps the pages of one language from deciding how those of another write numbers and dates."""

from collections.abc import Callable, Collection, Mapping, Sequence

from duckdb import DuckDBPyConnection

from melva_core.datasets.types.model import ColumnType
from melva_core.datasets.types.profile import literal


def disputed_fields(
    connection: DuckDBPyConnection,
    site: str,
    types: Sequence[ColumnType],
    settled: Collection[int],
    decide: Callable[[str, str], Mapping[int, ColumnType]],
) -> dict[int, ColumnType]:
    """The text type for each field that the pages of one language would read otherwise on their own.

    `decide` takes SQL for some rows of `staged`, and their language.
    """
    unsettled = {n: kind.convention for n, kind in enumerate(types) if kind.convention and n not in settled}
    pages = f"FROM members JOIN (FROM _melva.pages WHERE site = {literal(site)}) USING (url)"
    query = f"SELECT DISTINCT lower(language) {pages} WHERE language <> '' ORDER BY 1"
    languages = connection.execute(query).fetchall() if unsettled else []
    disputed = {}
    for (language,) in languages if len(languages) > 1 else ():
        members = f"SELECT member {pages} WHERE lower(language) = {literal(language)}"
        alone = decide(f"staged WHERE member IN ({members})", language)
        for n, convention in unsettled.items():
            if alone[n].convention not in (None, convention):
                doubt = (
                    f"its pages in {language!r} seem to write it otherwise than the rest:"
                    " read each language as a site of its own, or set language"
                )
                disputed[n] = ColumnType(doubt=doubt)
    return disputed
