"""What the makers of the archives share. It must run with each of their releases installed."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from melva_core.store.outbox import Outbox
from tests.release import shop
from tests.release.views import public_views

_HOLD = "import duckdb; held = duckdb.connect('melva.duckdb', read_only=True); print(flush=True); input()"


@contextmanager
def making(name):
    """Gives the shop's server, in a folder with `seeds.csv`, and archives the database that is made there.

    With it go its outbox, `stored.json` with the public views as they are, and `drained.json` with them as
    they are once the outbox has been written.
    """
    archive = Path(__file__).absolute().with_name(name)
    with TemporaryDirectory() as folder, chdir(folder), shop.serving() as server:
        os.environ.update(SHOP_PROXY=server.proxy, MELVA_LOCK_WAIT="0")
        Path("seeds.csv").write_text(shop.SEEDS)
        yield server
        _write_views("melva.duckdb", "stored.json")
        shutil.copy("melva.duckdb", "copy.duckdb")
        shutil.copytree("melva.duckdb.outbox", "copy.duckdb.outbox")
        Outbox(Path("copy.duckdb")).drain("", 0)
        _write_views("copy.duckdb", "drained.json")
        with tarfile.open(archive, "w:xz") as tar:
            for member in ("melva.duckdb", "melva.duckdb.outbox", "stored.json", "drained.json"):
                tar.add(member, filter=_anonymous)


@contextmanager
def held_open():
    """Has another process hold the database, so that what a run writes waits in the outbox."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", _HOLD], **pipes) as holder:
        holder.stdout.readline()
        yield


def _write_views(database, name):
    with duckdb.connect(database, read_only=True) as connection:
        Path(name).write_text(json.dumps(public_views(connection)))


def _anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)
