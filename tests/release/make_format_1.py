"""Writes format-1.tar.xz. Run it with commit 45e4a61 installed: it reaches into that release's modules.

The database holds days 1 to 3 of the shop, and the pages of day 4. The triples of day 4 and the pages of
day 5 wait in the outbox. `stored.json` has the public views as they are, and `drained.json` as they are
once the outbox has been written.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from contextlib import ExitStack, chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import duckdb

from melva_cli.main import main
from melva_core.store.outbox import Outbox
from melva_core.store.runs import Run
from tests.release import shop
from tests.release.views import public_views

HOLD = "import duckdb; held = duckdb.connect('melva.duckdb', read_only=True); print(flush=True); input()"


def write_views(database, name):
    with duckdb.connect(database, read_only=True) as connection:
        Path(name).write_text(json.dumps(public_views(connection)))


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def make(archive):
    Path("melva.toml").write_text(shop.CONFIG.partition("[sites.shop.views]")[0])
    Path("seeds.csv").write_text(shop.SEEDS)
    with shop.serving() as server, ExitStack() as stack:
        os.environ.update(SHOP_PROXY=server.proxy, MELVA_LOCK_WAIT="0")
        assert main(["run", "--seeds", "seeds.csv"]) == 0
        Path("melva.toml").write_text(shop.CONFIG)  # That release can rename only a view that it has built.
        for server.day in (2, 3):
            assert main(["run"]) == 0
        settle, holders = Run.settle, []

        def settle_then_lock(run):
            settled = settle(run)
            if not holders:
                pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
                holders.append(stack.enter_context(subprocess.Popen([sys.executable, "-c", HOLD], **pipes)))
                holders[0].stdout.readline()
            return settled

        with patch.object(Run, "settle", settle_then_lock):
            for server.day in (4, 5):
                assert main(["run"]) == 1
    write_views("melva.duckdb", "stored.json")
    shutil.copy("melva.duckdb", "copy.duckdb")
    shutil.copytree("melva.duckdb.outbox", "copy.duckdb.outbox")
    Outbox(Path("copy.duckdb")).drain("", 0)
    write_views("copy.duckdb", "drained.json")
    with tarfile.open(archive, "w:xz") as tar:
        for name in ("melva.duckdb", "melva.duckdb.outbox", "stored.json", "drained.json"):
            tar.add(name, filter=anonymous)


if __name__ == "__main__":
    target = Path(__file__).absolute().with_name("format-1.tar.xz")
    with TemporaryDirectory() as folder, chdir(folder):
        make(target)
