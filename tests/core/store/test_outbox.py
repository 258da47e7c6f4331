"""The database is moved, replaced or held by another program while a run needs it."""

import itertools
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from melva_core.store import connection
from melva_core.store.connection import reading, reading_despite_lock
from melva_core.store.locking import Busy, StoreError
from melva_core.store.outbox import Outbox, waiting_files
from tests.storing import opened, packed, rows, store, table, wait_until_free


@pytest.fixture
def database(tmp_path):
    store(tmp_path / "melva.duckdb", sailing_to("Oban"))
    return tmp_path / "melva.duckdb"


def sailing_to(port):
    return {"a": [table({"Port": port})]}


def ports(database):
    return [port for (port,) in rows(database, "select data->>'Port' from records")]


@contextmanager
def held_open(database):
    hold = "import duckdb,sys; c = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold, database], **pipes) as shell:
        shell.stdout.readline()
        yield


@pytest.mark.parametrize("fate", ["moved", "replaced", "overwritten"])
def test_rows_wait_for_a_database_that_went_away_and_land_in_no_other(database, tmp_path, fate):
    aside, backup = tmp_path / "aside.duckdb", shutil.copyfile(database, tmp_path / "backup.duckdb")
    with opened(database) as run:
        wait_until_free(database)
        (shutil.copyfile if fate == "overwritten" else shutil.move)(database, aside)
        if fate != "moved":
            shutil.copyfile(backup, database)
        run.write(tables=packed(sailing_to("Uig")))
        assert not run.flush()
    assert (run.totals.failures, run.totals.waiting, database.exists()) == (1, 2, fate != "moved")
    assert "moved or replaced" in run.problems[0].message

    with opened(database) as other:
        pass
    assert (other.totals.failures, len(waiting_files(database))) == (0, 2)
    assert "2 batches belong to a database that was moved" in other.problems[0].message
    assert "Uig" not in ports(database)

    aside.replace(database)
    store(database, {})
    assert (ports(database), waiting_files(database)) == (["Uig"], [])


def test_a_run_that_cannot_read_its_moved_database_fails_and_is_no_wrong_call(database):
    with pytest.raises(StoreError, match="cannot go on"), opened(database):
        database.unlink()
        with reading(database):
            pass


def test_a_run_counts_its_changed_pages_whoever_lands_them(database, monkeypatch):
    monkeypatch.setattr("melva_core.store.outbox._FIRST_WAIT_SECONDS", 0)
    with opened(database) as run:
        with held_open(database):
            run.write(tables=packed(sailing_to("Uig")))
        Outbox(database).drain("another run", 0)
    assert run.totals.changed_pages == 1


def test_waiting_for_a_program_that_keeps_writing_ends_and_copies_nothing(database, monkeypatch):
    monkeypatch.setenv("MELVA_LOCK_WAIT", "0.1")
    clock = itertools.count()
    monkeypatch.setattr(connection, "_last_write", lambda _: next(clock))
    monkeypatch.setattr(shutil, "copyfile", lambda *_: pytest.fail("the file was copied"))
    with held_open(database), pytest.raises(Busy, match="keeps writing"), reading_despite_lock(database):
        pass


def test_a_new_file_has_the_storage_format_of_duckdb_1(database):
    query = "select tags['storage_version'] from duckdb_databases() where database_name = 'melva'"
    assert rows(database, query) == [("v1.0.0+",)]


def test_a_run_that_never_pauses_still_gives_another_program_its_turn(database):
    query = [sys.executable, "-m", "melva_cli", "sql", "--db", database, "from records"]
    with opened(database) as run, subprocess.Popen(query, stdout=subprocess.DEVNULL) as reader:
        while reader.poll() is None:
            run.write(tables=packed(sailing_to("Uig")))
    assert reader.returncode == 0
