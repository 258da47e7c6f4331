"""A user's folder, with its melva.toml and its database, and the ways to run Melva in it."""

import json
import subprocess
import sys
import time
from collections import Counter
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from urllib.parse import urlsplit

import duckdb
import psutil

from melva_cli.main import main
from tests.refresh.origin import PATIENCE

COMMAND = str(Path(sys.executable).with_name("melva"))
# With seeds, one command also logs a run of seed-expand.
OF_LAST_COMMAND = "run_id >= (select max(run_id) from runs where flow = 'site-refresh')"
_CONTENT = {
    "pages": "status",
    "tables": "table_index, layout, caption, confidence",
    "records": "table_index, record_index, data",
    "cells": "table_index, row_index, col_index, text, role",
}


@dataclass
class Project:
    folder: Path
    scheduler: str | None
    workers: int | None
    processes: list = field(default_factory=list)

    @property
    def database(self):
        return self.folder / "melva.duckdb"

    def configure(self, **sites):
        """A site is its settings, or only its Origin."""
        lines = ['database = "melva.duckdb"']
        cluster = {"scheduler": self.scheduler, "workers": self.workers}
        lines += [f"{key} = {_toml(value)}" for key, value in cluster.items() if value]
        for name, site in sites.items():
            settings = site if isinstance(site, dict) else {"start": site.url}
            if settings["start"].startswith("http"):
                settings = {"depth": 5, "rate": 1000, "retries": 0} | settings
            lines += [f"[sites.{name}]", *(f"{key} = {_toml(value)}" for key, value in settings.items())]
        (self.folder / "melva.toml").write_text("\n".join(lines))

    def melva(self, *arguments):
        """In this process, which saves the seconds that importing Prefect takes."""
        with chdir(self.folder), redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
            status = main(arguments)
        return subprocess.CompletedProcess(arguments, status, out.getvalue(), err.getvalue())

    def run(self, *arguments, expect=0):
        done = self.melva("run", *self._options(), *arguments)
        assert expect is None or done.returncode == expect, done.stderr
        return done

    def start(self, *arguments, **options):
        """A run in a process of its own. What it prints is in `said`."""
        with (self.folder / "said").open("wb") as said:
            command = [COMMAND, "run", *self._options(), *arguments]
            return self.spawn(command, stdout=said, stderr=said, **options)

    def spawn(self, command, **options):
        self.processes.append(process := subprocess.Popen(command, cwd=self.folder, **options))
        return process

    @property
    def said(self):
        return (self.folder / "said").read_text()

    def rows(self, query):
        with eventually(self._connect, "the database to be free") as connection:
            return connection.execute(query).fetchall()

    def value(self, query):
        [(value,)] = self.rows(query)
        return value

    def paths(self, view, where="true"):
        return {path_of(url) for (url,) in self.rows(f'select url from "{view}" where {where}')}

    def last_run(self, *columns):
        return self.rows(f"select {', '.join(columns)} from runs order by run_id desc limit 1")[0]

    def last_changes(self):
        """The path, kind, before and after of each change that the last run made."""
        found = self.rows(f'select url, kind, "before", "after" from changes where {OF_LAST_COMMAND}')
        return [
            (path_of(url), kind, json.loads(old or "null"), json.loads(new or "null"))
            for url, kind, old, new in found
        ]

    def last_failures(self):
        return self.paths("problems", f"failure and {OF_LAST_COMMAND}")

    def content(self):
        """For each path, all its rows in the current views."""
        content = {}
        query = " union all ".join(
            f"select url, '{view}', row({columns})::varchar from \"{view}\""
            for view, columns in _CONTENT.items()
        )
        for url, *row in self.rows(query):
            content.setdefault(path_of(url), Counter())[tuple(row)] += 1
        return content

    def waiting_batches(self):
        return [path for path in (self.folder / "melva.duckdb.outbox").rglob("*") if path.is_file()]

    def _options(self):
        """The engine is named, since another test may have left a Prefect server running."""
        return "--config", "melva.toml", "--engine", "prefect" if self.scheduler or self.workers else "inline"

    def _connect(self):
        try:
            return duckdb.connect(self.database, read_only=True)
        except duckdb.Error as error:
            if "Could not set lock" not in str(error):
                raise
            return None


def path_of(url):
    return urlsplit(url).path or "/"


def eventually(probe, what, pause=0.05):
    deadline = time.monotonic() + PATIENCE
    while not (found := probe()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(pause)
    return found


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value)
