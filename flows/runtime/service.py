"""A helper process that cannot outlive the one that started it.

The parent holds the child's standard input open and never writes to it. However the parent ends, even by
SIGKILL, the pipe closes, and the child takes down itself, its descendants and its folder.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from melva_core import limits
from melva_core.errors import MelvaError


@dataclass(frozen=True, slots=True)
class Service:
    process: subprocess.Popen[bytes]
    folder: Path

    def failure(self, what: str, fate: str = "did not start") -> MelvaError:
        """An error that ends with the service's own last words."""
        last_lines = (self.folder / "log").read_text(errors="replace").strip().splitlines()[-3:]
        return MelvaError(f"{what} {fate}: {' '.join(last_lines) or 'it gave no answer'}")

    def await_file(self, name: str, what: str) -> Path:
        """The file by which the service says that it is ready."""
        deadline = time.monotonic() + limits.SERVICE_START_SECONDS
        while not (self.folder / name).exists():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise self.failure(what)
            time.sleep(0.05)
        return self.folder / name


@contextmanager
def started(
    module: str, argument: int, environment: Mapping[str, str], pass_fds: Sequence[int] = ()
) -> Iterator[Service]:
    """Run `module`, which must call `follow_parent` first, and stop it on leaving."""
    folder = Path(tempfile.mkdtemp(prefix="melva-"))
    with (folder / "log").open("wb") as log:
        process = subprocess.Popen(
            # -P keeps the user's folder, and any prefect.py in it, off the import path.
            [sys.executable, "-P", "-m", module, str(folder), str(argument)],
            env={**environment, "TMPDIR": str(folder)},
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            pass_fds=pass_fds,
            start_new_session=True,  # Ctrl-C is for the parent, which still needs us to record it.
        )
    try:
        yield Service(process, folder)
    finally:
        _stop(process)
        shutil.rmtree(folder, ignore_errors=True)


def follow_parent() -> tuple[Path, int]:
    """In the child: end when the parent does. Gives the service's folder and its argument."""
    folder = Path(sys.argv[1])
    threading.Thread(target=_end_with_parent, args=(folder,), daemon=True).start()
    return folder, int(sys.argv[2])


def _end_with_parent(folder: Path) -> None:
    os.read(0, 1)
    # Chromium leaves our process group. SIGTERM lets Python's resource tracker free its semaphores first.
    for descendant in _descendants(os.getpid()):
        with suppress(psutil.NoSuchProcess):
            descendant.terminate()
    shutil.rmtree(folder, ignore_errors=True)
    os.killpg(0, signal.SIGTERM)
    os._exit(0)


def _stop(process: subprocess.Popen[bytes]) -> None:
    descendants = _descendants(process.pid) if process.poll() is None else []
    if process.stdin:
        process.stdin.close()
    deadline = time.monotonic() + limits.SERVICE_STOP_SECONDS
    while (process.poll() is None or any(map(_is_alive, descendants))) and time.monotonic() < deadline:
        time.sleep(0.02)
    for straggler in filter(_is_alive, descendants):
        with suppress(psutil.NoSuchProcess):
            straggler.kill()
    process.kill()
    process.wait()


def _descendants(pid: int) -> list[psutil.Process]:
    try:
        descendants: list[psutil.Process] = psutil.Process(pid).children(recursive=True)
    except psutil.NoSuchProcess:
        return []
    return descendants


def _is_alive(process: psutil.Process) -> bool:
    try:
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False
