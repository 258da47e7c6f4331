"""The typed view of one table on its own, built as any other is, but in memory."""

import duckdb
import pyarrow as pa

from melva_core.datasets.plan import plan_views
from melva_core.datasets.refresh import build_due_views, copy_inputs
from melva_core.document.page import Page
from melva_core.errors import Problem
from melva_core.extract.records import RecordSet
from melva_core.store import schema
from melva_core.store.package import Counts, LoadPackage, RunStarted
from melva_core.store.packing import Packer, record_set_tuples
from melva_core.store.writer import write

_SITE = "table"


def typed_rows(url: str, table: RecordSet, language: str | None) -> tuple[pa.Table, list[Problem]]:
    """Returns the view's rows, and the notices that a run would give of its columns."""
    page, packer = Page(_SITE, url, b""), Packer()
    packer.add_page(page, "")
    packer.add_extraction(page, "", language, "tables", "", record_set_tuples("tables", [table]))
    with duckdb.connect() as connection:
        connection.execute("CREATE SCHEMA _melva; ATTACH ':memory:' AS melva; USE melva")
        schema.create(connection)
        write(connection, LoadPackage("", RunStarted("", None, {_SITE: _SITE}), packer.tables(), Counts()))
        group = plan_views(connection, [_SITE], "memory")
        copy_inputs(connection, group)
        [due], [outcome] = group.due, build_due_views(connection.execute("USE memory"), group).values()
        return connection.table(due.view.table).to_arrow_table(), outcome.problems
