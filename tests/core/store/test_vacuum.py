from random import Random

from melva_core.document.page import Page
from melva_core.store import vacuum
from tests.storing import opened, packed, rows, store, wait_until_free


def test_large_batches_are_not_rewritten_until_the_next_run(tmp_path, monkeypatch):
    monkeypatch.setattr(vacuum, "_SLACK_BYTES", 10_000)
    database = tmp_path / "melva.duckdb"
    groups = "select count(distinct row_group_id) from pragma_storage_info('_melva.blobs')"
    with opened(database) as run:
        for number in range(4):
            run.write(tables=packed({Page("ferries", str(number), Random(number).randbytes(30_000)): []}))
            wait_until_free(database)
    assert rows(database, groups) == [(4,)]

    store(database, {})
    assert rows(database, groups) == [(1,)]
