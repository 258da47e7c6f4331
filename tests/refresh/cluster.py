"""A cluster as an operator starts it: `dask scheduler` and `dask worker`, each in a folder of its own."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.refresh.project import eventually

FLOW_FOLDER = "only-for-the-flow"
# The cluster lasts for the whole session, and watching itself would take a fifth of a core from other tests.
_AT_REST = {
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL": "10s",
    "DASK_DISTRIBUTED__WORKER__MEMORY__MONITOR_INTERVAL": "10s",
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
}
# One machine cannot hide a folder from a process, so each says when it reaches into one of the flow's.
_WATCH = f"""
import sys

def watch(event, arguments):
    if event in ("open", "os.listdir", "os.scandir", "os.mkdir") and {FLOW_FOLDER!r} in str(arguments[0]):
        print("TRESPASS", event, arguments[0], file=sys.stderr, flush=True)

sys.addaudithook(watch)
print("WATCHING", file=sys.stderr, flush=True)
"""


@dataclass
class Cluster:
    folder: Path
    processes: list
    address: str = ""

    def logs(self):
        return "".join(log.read_text(errors="replace") for log in self.folder.glob("*/log"))

    def descendants(self):
        return [child for parent in self.processes for child in parent.children(recursive=True)]

    def kill_sender(self, request):
        """SIGKILL for the worker that made this request. Its nanny starts another."""
        return _kill(self.descendants(), lambda it: request.port in _ports(it))

    def kill_browsers(self):
        return _kill(self.descendants(), is_browser)

    def start(self, name, *arguments):
        (home := self.folder / name).mkdir()
        (home / "watch.py").write_text(_WATCH)
        # Neither the flow's secrets nor its Prefect settings.
        environment = {key: value for key, value in os.environ.items() if not key.startswith("PREFECT_")}
        environment |= {"PREFECT_HOME": str(home), "OMP_NUM_THREADS": "1"} | _AT_REST
        environment.pop("DASK_LOGGING__DISTRIBUTED", None)
        command = [Path(sys.executable).with_name("dask"), *arguments, "--preload", "watch.py"]
        command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with (home / "log").open("wb") as log:
            self.processes.append(
                psutil.Popen(command, cwd=home, env=environment, stdout=log, stderr=subprocess.STDOUT)
            )


@contextmanager
def operated_cluster(folder):
    from distributed import Client

    cluster = Cluster(folder, [])
    try:
        cluster.start("scheduler", "scheduler", "--port", "0", "--scheduler-file", "address.json")
        file = folder / "scheduler" / "address.json"
        eventually(lambda: file.exists() and file.read_text().endswith("}"), "the scheduler")
        cluster.address = json.loads(file.read_text())["address"]
        for name in ("first", "second"):
            cluster.start(name, "worker", cluster.address, "--nthreads", "1", "--local-directory", ".")
        with Client(cluster.address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield cluster
    finally:
        _kill([*cluster.processes, *cluster.descendants()], lambda _: True)
        for process in cluster.processes:
            process.wait()


def is_browser(process):
    return "chrom" in process.name()


def _ports(process):
    return {connection.laddr.port for connection in process.net_connections("tcp")}


def _kill(processes, chosen):
    killed = []
    for process in processes:
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            if chosen(process):
                process.kill()
                killed.append(process)
    return killed
