"""The CPU time of whole processes."""

import os
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

Command = Sequence[str | Path]

READ = (sys.executable, "-m", "melva_cli", "read", "--render", "never", "--format", "jsonl")
_TURN_SECONDS = 0.15
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def environment(*, one_thread: bool) -> dict[str, str]:
    """With BLAS on one thread or as it comes, and with bytecode kept, as that of an installed package is."""
    dropped = (*_THREAD_LIMITS, "PYTHONDONTWRITEBYTECODE")
    kept = {name: value for name, value in os.environ.items() if name not in dropped}
    return kept | dict.fromkeys(_THREAD_LIMITS if one_thread else (), "1")


def least_cpu_seconds(*commands: Command, repeats: int = 5) -> list[float]:
    """The best time of each command. They take turns, so that a busy spell hits all alike."""
    rounds = [[_cpu_seconds(command) for command in commands] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


def _cpu_seconds(command: Command) -> float:
    before = _children_seconds()
    subprocess.run(command, capture_output=True, check=True, env=environment(one_thread=True))
    return _children_seconds() - before


def cpu_seconds_in_turns(*runs: tuple[Command, Mapping[str, str]]) -> list[float]:
    """The time of each long command, in its environment.

    They take turns of a split second, as a shared machine's speed drifts by a tenth within one run.
    """
    used: dict[int, float] = {}
    processes = []
    try:
        for command, env in runs:
            processes.append(
                subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            )
            processes[-1].send_signal(signal.SIGSTOP)
        while running := [each for each in processes if each.returncode is None]:
            for process in running:
                before = _children_seconds()
                process.send_signal(signal.SIGCONT)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_TURN_SECONDS)
                process.send_signal(signal.SIGSTOP)
                used[process.pid] = _children_seconds() - before  # A child is counted once it has ended.
                if process.returncode:
                    raise subprocess.CalledProcessError(process.returncode, process.args)
    finally:
        for process in processes:
            process.kill()
    return [used[process.pid] for process in processes]


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def tree_cpu_seconds(command: Command) -> float:
    """With all its descendants, which are watched: nobody waits for Chromium's, so no account has them."""
    used: dict[int, float] = {}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen(command, env=environment(one_thread=True), **quiet) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                for each in (process, *process.children(recursive=True)):
                    used[each.pid] = sum(each.cpu_times()[:2])
            time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return sum(used.values())
