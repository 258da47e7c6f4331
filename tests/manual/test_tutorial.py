"""The tutorial, followed from its first block to its last, on free ports."""

import os
import re
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress

import pytest

from tests.manual.pages import ROOT, blocks, check_console, user_environment


@contextmanager
def in_background(script, folder, **streams):
    with subprocess.Popen(
        ["sh", "-ec", script],
        cwd=folder,
        env=user_environment(),
        start_new_session=True,
        text=True,
        **streams,
    ) as shell:
        try:
            yield shell
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGTERM)


def wait_for(port):
    deadline = time.monotonic() + 60
    while True:
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.slow
def test_from_a_url_to_a_scheduled_checked_refresh(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        ports = {"8000": one.getsockname()[1], "8001": other.getsockname()[1]}
    steps = [
        (language, re.sub("800[01]", lambda shown: str(ports[shown[0]]), text))
        for language, text in blocks("docs/tutorial.md")
    ]
    (_, set_up), *middle, (_, serve) = steps
    (tmp_path / "data").symlink_to(ROOT / "data")
    folder = tmp_path / "tutorial"
    with ExitStack() as stack:
        stack.enter_context(in_background(f"{set_up}wait", tmp_path))
        wait_for(ports["8000"])
        for language, text in middle:
            if language == "toml":
                with (folder / "melva.toml").open("a") as config:
                    config.write(text)
            elif language == "sh":
                monkeypatch.setenv(*re.match(r"export (\w+)=(.+)", text).groups())
                stack.enter_context(in_background(f"{text}wait", folder))
                wait_for(ports["8001"])
            else:
                check_console(text, folder)
        served = stack.enter_context(
            in_background(f"exec {serve.strip()} --port 0", folder, stderr=subprocess.PIPE)
        )
        deployments = (line for line in served.stderr if "site-refresh/pottery" in line)
        assert "0 7 * * * (UTC), next at" in next(deployments, "")
        served.terminate()
        served.communicate(timeout=120)
