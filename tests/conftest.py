"""What tests share: one Prefect server and Dask cluster, started on first use, and sites on loopback."""

import os
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

# Collecting a test can import Prefect, which then makes its home and sends usage data.
_PREFECT_HOME = tempfile.TemporaryDirectory(prefix="melva-tests-")
for _name in [name for name in os.environ if name.startswith("PREFECT_")]:
    del os.environ[_name]
os.environ.update(PREFECT_HOME=_PREFECT_HOME.name, DO_NOT_TRACK="1")
# As the commands have it. With tests in several processes, further threads would only spin.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


def pytest_collection_modifyitems(items):
    for item in items:
        if "services" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


def pytest_unconfigure():
    _PREFECT_HOME.cleanup()


@pytest.fixture(scope="session")
def services():
    """The shared server and cluster, as `api_url` and `scheduler`. PREFECT_API_URL is set from here on."""
    from melva_flows.runtime.local import runtime

    with runtime(workers=2) as started:
        yield started


@pytest.fixture(autouse=True)
def no_server_unless_asked_for(request, monkeypatch):
    """Else a test would run on Prefect if an earlier test had started `services`."""
    if "services" not in request.fixturenames:
        monkeypatch.delenv("PREFECT_API_URL", raising=False)


@pytest.fixture
def scheduler_address(services, monkeypatch):
    """For a test that asks for the shared cluster only in some of its cases."""
    monkeypatch.setenv("PREFECT_API_URL", services.api_url)
    return services.scheduler


@pytest.fixture(scope="session")
def melva_command():
    return str(Path(sys.executable).with_name("melva"))


@pytest.fixture
def melva_process(melva_command, tmp_path):
    """Run the installed command to its end, in the test's own folder."""

    def run(*arguments, **options):
        command = [melva_command, *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=240, **options)

    return run


class LoopbackSite(ThreadingHTTPServer):
    """Serves `pages`, by path, and keeps the paths asked for in `requests`.

    A page is text, or a tuple of status, headers and bytes. Any other path is a 404.
    """

    def __init__(self, pages):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages = dict(pages)
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        page = self.server.pages.get(self.path, (404, {}, b"Not found"))
        if isinstance(page, str):
            kind = {".css": "text/css", ".js": "text/javascript"}.get(Path(self.path).suffix, "text/html")
            page = (200, {"Content-Type": f"{kind}; charset=utf-8"}, page.encode())
        status, headers, body = page
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve_site():
    """Start a LoopbackSite from a dict of pages. It stops when the test ends."""
    sites = []

    def serve(pages):
        sites.append(site := LoopbackSite(pages))
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        return site

    yield serve
    for site in sites:
        site.shutdown()
        site.server_close()
